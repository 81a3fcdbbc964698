//! A copy of a sentence in one spelling (half-width, lower case, Simplified), and phrase matching on it.
//! A list of phrases is written `a|b|c`.

use std::{collections::HashMap, ops::Range, sync::LazyLock};

/// Stands for each character of a link or a title, which no rule can then read.
pub(crate) const HIDDEN: char = '\u{fffc}';

/// Pairs of a Traditional character and its Simplified form, for the words that the rules and classifier know.
/// zhconv has a full table, but its licence (GPL) does not fit ours.
const SIMPLIFIED: &str = "後后點点時时週周禮礼個个號号這这鐘钟兩两聽听尋寻晝昼節节國国慶庆農农曆历歷历陰阴陽阳臘腊閏闰\
    過过內内來来現现間间當当頭头裡里裏里聖圣誕诞勞劳動动兒儿婦妇親亲師师萬万復复雙双樹树軍军黨党夥伙誌志燈灯\
    驚惊蟄蛰穀谷滿满種种處处數数單单隔隔從从開开會会議议記记別别約约訂订準准備备將将該该遲迟為为說说發发覺觉\
    剛刚經经與与於于並并還还線线樓楼門门電电碼码塊块錢钱歲岁頁页條条張张層层題题項项費费報报畫画劃划計计戶户\
    專专務务審审評评測测試试產产業业資资術术學学習习筆笔書书讀读課课複复練练識识論论靈灵創创選选寫写薦荐網网\
    鏈链連连結结視视頻频軟软體体買买賣卖藥药醫医遞递繳缴飯饭媽妈爺爷貓猫車车機机場场飛飞運运髮发險险銀银幫帮\
    給给辦办進进職职標标簽签郵邮聯联繫系總总統统設设調调實实驗验詞词語语義义錄录歡欢難难們们麼么嗎吗沒没無无\
    闆板團团隊队績绩際际碼码級级願愿環环護护紀纪愛爱見见長长對对應应關关問问顯显幾几邊边區区碩硕壹一貳二參参";

static TRADITIONAL: LazyLock<HashMap<char, char>> =
    LazyLock::new(|| SIMPLIFIED.chars().step_by(2).zip(SIMPLIFIED.chars().skip(1).step_by(2)).collect());

const CLAUSE_ENDS: [char; 7] = [',', ';', '!', '?', '。', '\n', '…'];

/// One character for each of the source's, so that positions carry over.
pub(crate) fn fold(text: &str) -> String {
    let one = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8).to_ascii_lowercase(),
        '\u{3000}' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\t' | '\r' => ' ',
        '’' | '‘' => '\'',
        '“' | '”' => '"',
        '–' | '—' | '−' => '-',
        '〜' => '~',
        '∶' | '︰' => ':',
        '〇' | '○' => '零',
        c if c.is_ascii() => c.to_ascii_lowercase(),
        c => TRADITIONAL.get(&c).copied().unwrap_or(c),
    };
    text.chars().map(one).collect()
}

/// Where the links, paths and addresses are.
pub(crate) fn links(folded: &str) -> Vec<Range<usize>> {
    const ENDINGS: &str =
        ".com|.org|.net|.io|.dev|.cn|.co|.app|.ai|.me|.tv|.edu|.gov|.xyz|.so|.sh|.be|.fm|.rs|.info|.im";
    let is_link = |run: &str| {
        let host = run.split('/').next().unwrap_or_default().trim_end_matches(['.', ',', ')']);
        run.contains("://")
            || run.starts_with("www.")
            || (host.contains('.') && ENDINGS.split('|').any(|end| host.ends_with(end)))
    };
    let runs = folded.split(|c: char| !c.is_ascii_graphic() || c == ',').filter(|run| is_link(run));
    runs.map(|run| (run.as_ptr() as usize - folded.as_ptr() as usize, run.len()))
        .map(|(at, len)| at..at + len)
        .collect()
}

/// Hides links, tags, titles and quotations: a date inside them is not the user's appointment.
pub(crate) fn hide_quoted(folded: &str) -> String {
    let mut hidden = links(folded);
    // Chinese has no space to end a tag, so one that runs on into digits or a clause is left to be read.
    let is_whole =
        |tag: &Range<usize>| folded[tag.clone()].is_ascii() || folded[tag.clone()].chars().count() <= 6;
    hidden.extend(crate::text::tag_ranges(folded).into_iter().filter(is_whole));
    for (open, close) in [('《', '》'), ('「', '」'), ('"', '"'), ('`', '`')] {
        let mut from = 0;
        while let Some(start) = folded[from..].find(open).map(|at| from + at + open.len_utf8()) {
            let Some(end) = folded[start..].find(close).map(|at| start + at) else { break };
            from = end + close.len_utf8();
            // Quotation marks around the whole memo came along with a paste.
            if open == '《' || start > open.len_utf8() || from < folded.trim_end().len() {
                hidden.push(start..end);
            }
        }
    }
    folded
        .char_indices()
        .map(|(at, c)| if hidden.iter().any(|range| range.contains(&at)) { HIDDEN } else { c })
        .collect()
}

/// How many bytes at the start of `text` spell `phrase`. Stray spaces, hyphens and apostrophes are passed over.
pub(crate) fn spells(text: &str, phrase: &str) -> Option<usize> {
    let mut rest = text;
    for wanted in phrase.chars() {
        rest = match wanted {
            ' ' => rest.trim_start_matches([' ', '-', '.', '\'']),
            'a'..='z' if rest.len() < text.len() => {
                rest.strip_prefix('\'').unwrap_or(rest).strip_prefix(wanted)?
            }
            _ if wanted.is_ascii() => rest.strip_prefix(wanted)?,
            _ => rest.trim_start_matches(' ').strip_prefix(wanted)?,
        };
    }
    let splits_a_word = phrase.ends_with(is_letter) && rest.starts_with(is_letter);
    (!splits_a_word).then_some(text.len() - rest.len())
}

pub(crate) fn ends_with(text: &str, phrases: &str) -> bool {
    closing(text, phrases).is_some()
}

/// Where the longest of `phrases` that `text` ends with begins.
pub(crate) fn closing(text: &str, phrases: &str) -> Option<usize> {
    let text = text.trim_end_matches(' ');
    phrases.contains(text.chars().next_back()?).then_some(())?;
    let start = |phrase: &str| {
        let rest = text.strip_suffix(phrase)?;
        (!(phrase.starts_with(is_letter) && rest.ends_with(is_letter))).then_some(rest.len())
    };
    those(phrases, |phrase| phrase.last() == text.as_bytes().last()).filter_map(start).min()
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

pub(crate) fn has_words(text: &str) -> bool {
    text.contains(|c: char| c.is_alphanumeric() || c == HIDDEN)
}

pub(crate) fn starts_with(text: &str, phrases: &str) -> bool {
    openings(text.trim_start_matches(' '), phrases).next().is_some()
}

/// For each of `phrases` that `text` starts with, how many bytes spell it.
pub(crate) fn openings<'a>(text: &'a str, phrases: &'a str) -> impl Iterator<Item = usize> + 'a {
    let first = &text.as_bytes()[..text.chars().next().map_or(0, char::len_utf8)];
    those(phrases, move |phrase| phrase.starts_with(first)).filter_map(move |phrase| spells(text, phrase))
}

/// The phrases whose bytes pass a quick test. Most of a reading's time goes into such lists.
fn those<'a>(phrases: &'a str, may_fit: impl Fn(&[u8]) -> bool + 'a) -> impl Iterator<Item = &'a str> {
    let all = phrases.as_bytes().split(|byte| *byte == b'|');
    all.filter(move |phrase| may_fit(phrase)).flat_map(str::from_utf8)
}

pub(crate) fn occurrences<'a>(text: &'a str, phrase: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let found = text.contains(phrase).then(|| text.match_indices(phrase)).into_iter().flatten();
    found.map(|(at, _)| at..at + phrase.len()).filter(move |range| {
        !(phrase.starts_with(is_letter) && text[..range.start].ends_with(is_letter)
            || phrase.ends_with(is_letter) && text[range.end..].starts_with(is_letter))
    })
}

pub(crate) fn mentions(text: &str, phrases: &str) -> bool {
    let mut has = [false; 256];
    text.bytes().for_each(|byte| has[usize::from(byte)] = true);
    those(phrases, |phrase| phrase.iter().all(|byte| has[usize::from(*byte)]))
        .any(|phrase| occurrences(text, phrase).next().is_some())
}

/// The clause that holds `range`.
pub(crate) fn clause(text: &str, range: &Range<usize>) -> Range<usize> {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let opening =
        before.rsplit(CLAUSE_ENDS).next().and_then(|part| part.rsplit(". ").next()).unwrap_or_default();
    let closing =
        after.split(CLAUSE_ENDS).next().and_then(|part| part.split(". ").next()).unwrap_or_default();
    range.start - opening.len()..range.end + closing.len()
}

pub(crate) fn is_letter(c: char) -> bool {
    c.is_ascii_lowercase()
}

/// The next token: a word, a run of digits, or any other single character.
pub(crate) fn token(text: &str) -> &str {
    let end = match text.chars().next() {
        Some('a'..='z') => text.find(|c| !is_letter(c)),
        Some('0'..='9') => text.find(|c: char| !c.is_ascii_digit()),
        other => other.map(char::len_utf8),
    };
    &text[..end.unwrap_or(text.len())]
}
