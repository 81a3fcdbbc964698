//! Credentials that can be told by their shape alone: providers' keys, webhooks and passwords in addresses.
//! The keys here are those that `gitleaks` lacks, or knows at one length only while the provider has issued several.

use std::ops::Range;

use super::secret_names::{is_password, is_placeholder};

/// A provider, the prefixes of its keys, and the least length of the rest.
const FORMATS: [(&str, &str, usize); 25] = [
    ("AWS", "AKIA ASIA", 16),
    ("GitHub", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 30),
    ("GitLab", "glpat- gldt- glrt-", 20),
    ("Slack", "xoxb- xoxp- xoxa- xoxr- xoxs- xapp-", 20),
    ("Stripe", "sk_live_ rk_live_ whsec_", 16),
    ("Anthropic", "sk-ant-", 24),
    ("OpenAI / DeepSeek", "sk-", 20),
    ("Google", "AIza", 30),
    ("Google", "GOCSPX- ya29.", 24),
    ("npm", "npm_", 36),
    ("PyPI", "pypi-AgE", 40),
    ("Hugging Face", "hf_", 30),
    ("SendGrid", "SG.", 40),
    ("Alibaba Cloud", "LTAI", 12),
    ("Tencent Cloud", "AKID", 28),
    ("DigitalOcean", "dop_v1_ doo_v1_", 40),
    ("Shopify", "shpat_ shpss_ shpca_", 30),
    ("Tavily", "tvly-", 24),
    ("Groq", "gsk_", 40),
    ("Grafana", "glsa_ glc_", 32),
    ("Resend", "re_", 32),
    ("Docker", "dckr_pat_", 24),
    ("Vault", "hvs.", 24),
    ("age", "AGE-SECRET-KEY-1", 50),
    ("JWT", "eyJ", 60),
];

/// A provider, and what comes before the secret part of its webhook addresses.
const WEBHOOKS: [(&str, &str); 6] = [
    ("Slack", "hooks.slack.com/services/"),
    ("Feishu", "/open-apis/bot/v2/hook/"),
    ("DingTalk", "/robot/send?access_token="),
    ("WeCom", "/webhook/send?key="),
    ("Discord", "discord.com/api/webhooks/"),
    ("Telegram", "api.telegram.org/bot"),
];

/// Each key in the line: its provider, and where its secret part is.
pub(super) fn keys(line: &str) -> Vec<(&'static str, Range<usize>)> {
    let in_key = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    let mut found = Vec::new();
    let mut start = 0;
    for piece in line.split_inclusive(|c| !in_key(c)) {
        let word = piece.trim_end_matches(|c| !in_key(c) || c == '.');
        let before = &line[..start];
        // Inside base64 data, any prefix turns up by chance.
        let in_data =
            before.ends_with('+') && start > 1 || piece.ends_with('+') || before.ends_with("base64,");
        if word.len() >= 16 && !in_data {
            let scheme = before.ends_with("Bearer ").then_some(("Bearer", 0)).filter(|_| is_random(word, 20));
            let key = provider(word).or(bot(word, before)).or(scheme).filter(|_| !is_placeholder(word));
            found.extend(key.map(|(name, prefix)| (name, start + prefix..start + word.len())));
        }
        start += piece.len();
    }
    for (name, lead) in WEBHOOKS {
        let Some((_, rest)) = line.split_once(lead) else { continue };
        let secret = rest.split(|c| !in_key(c) && c != '/' && c != ':').next().unwrap_or_default();
        if is_random(secret, 20) && !is_placeholder(secret) {
            let start = line.len() - rest.len();
            found.push((name, start..start + secret.len()));
        }
    }
    found
}

fn provider(word: &str) -> Option<(&'static str, usize)> {
    FORMATS.into_iter().find_map(|(name, prefixes, least)| {
        let rest = prefixes.split(' ').find_map(|prefix| word.strip_prefix(prefix))?;
        let fits = match name {
            "AWS" => {
                rest.len() == least && rest.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
            }
            "GitHub" => rest.len() >= least && rest.split('_').any(|part| part.len() >= 20),
            "JWT" => rest.len() >= least && rest.contains(".eyJ") && rest.matches('.').count() == 2,
            "Resend" => rest.find('_') == Some(8) && is_random(rest, least),
            "Alibaba Cloud" | "Tencent Cloud" => rest.len() <= 36 && is_random(rest, least),
            _ => {
                is_random(rest, least)
                    || (rest.len() >= least && rest.split(['-', '_', '.']).any(|part| part.len() >= 24))
            }
        };
        fits.then_some((name, word.len() - rest.len()))
    })
}

/// Chat bots' tokens have no prefix: they start with the bot's id.
fn bot(word: &str, before: &str) -> Option<(&'static str, usize)> {
    let follows_id = before
        .strip_suffix(':')
        .is_some_and(|id| id.bytes().rev().take_while(u8::is_ascii_digit).count() >= 8);
    let name = match word.split('.').map(str::len).collect::<Vec<_>>()[..] {
        [33..=36] if follows_id && word.starts_with("AA") => "Telegram",
        [23..=28, 6 | 7, 27..=40] if word.starts_with(['M', 'N', 'O']) => "Discord",
        _ => return None,
    };
    is_random(word, 30).then_some((name, 0))
}

/// Long enough, and made by a generator rather than of words.
pub(super) fn is_random(text: &str, least: usize) -> bool {
    let class = |b: &u8| (b.is_ascii_digit(), b.is_ascii_uppercase());
    let jumbled = |part: &str| {
        let runs: Vec<&[u8]> = part.as_bytes().chunk_by(|a, b| class(a) == class(b)).collect();
        let numbers = runs.iter().filter(|run| run[0].is_ascii_digit()).count();
        let in_words: usize = runs
            .iter()
            .filter(|run| run.len() >= 3 && run[0].is_ascii_lowercase())
            .map(|run| run.len())
            .sum();
        let is_long_mix = part.len() >= 24
            && numbers > 0
            && runs.iter().any(|run| run.len() >= 6 && run[0].is_ascii_digit());
        part.len() >= 8 && (numbers >= 3 || is_long_mix || (runs.len() >= 4 && in_words * 2 < part.len()))
    };
    text.len() >= least && text.split(|c: char| !c.is_ascii_alphanumeric()).any(jumbled)
}

/// The password in `scheme://user:password@host` or Go's `user:password@tcp(host)`, and whether the host
/// is one that only a developer's own machine or an example would name.
pub(super) fn address_passwords(line: &str) -> Vec<(Range<usize>, bool)> {
    let password = |(at, _): (usize, &str)| {
        let is_edge = |c: char| c.is_whitespace() || "\"'`".contains(c);
        let from = line.floor_char_boundary(at.saturating_sub(200));
        let head = line[from..at].rsplit(is_edge).next()?;
        let host = line[at + 1..].split(|c| is_edge(c) || c == '/' || c == '@').next()?;
        let credentials =
            head.rsplit_once("://").map(|(_, rest)| rest).or(host.starts_with("tcp(").then_some(head))?;
        let (user, password) = credentials.split_once(':')?;
        let is_last_at = !line[at + 1 + host.len()..].starts_with('@');
        let is_local = ["localhost", "127.0.0.1", "example."].iter().any(|name| host.contains(name));
        (is_last_at && !credentials.contains('/') && user != password && is_password(password))
            .then_some((at - password.len()..at, is_local))
    };
    line.match_indices('@').filter_map(password).collect()
}
