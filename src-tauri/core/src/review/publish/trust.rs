//! Whose word counts on a pull request: which markers are ours, and who may call a finding false.

use std::{collections::HashMap, sync::LazyLock};

use regex::Regex;

use super::history::marker;
use crate::{
    Result,
    review::{RepoName, Reviews},
    services::github::{
        Session,
        shapes::{Pull, Remark},
    },
};

const ACTIONS_BOT: &str = "github-actions[bot]";

impl Reviews {
    /// Those of `remarks` that have a marker and come from an account that posts for this user.
    pub(super) async fn ours<'a>(
        &self,
        reader: &Session,
        repo: &RepoName,
        mut remarks: Vec<&'a Remark>,
    ) -> Result<Vec<&'a Remark>> {
        remarks.retain(|remark| remark.state.as_deref() != Some("PENDING") && marker(&remark.body).is_some());
        let mut logins = self.context.settings().await?.review.trusted_logins;
        logins.push(ACTIONS_BOT.to_owned());
        let is_among = |logins: &[String], remark: &Remark| {
            logins.iter().any(|login| login.eq_ignore_ascii_case(&remark.user.login))
        };
        let is_other_app =
            |remark: &&Remark| remark.user.login.ends_with("[bot]") && !is_among(&logins, remark);
        if remarks.iter().any(is_other_app) {
            logins.extend(self.services.github.app_name().await?);
        }
        if !reader.is_anonymous() && !remarks.iter().all(|remark| is_among(&logins, remark)) {
            let mut sessions = vec![reader.clone(), self.services.github.writer(repo.owner()).await?];
            // The App must not repeat what the user's sweep has posted.
            if let Some(user) = self.services.github.as_user() {
                let own = user.reader(repo.owner()).await?;
                if !own.is_anonymous() {
                    sessions.extend([own, user.writer(repo.owner()).await?]);
                }
            }
            for session in &sessions {
                let has_other_app = remarks
                    .iter()
                    .any(|remark| remark.user.login.ends_with("[bot]") && !is_among(&logins, remark));
                match session.login().await? {
                    Some(login) => logins.push(login),
                    None if has_other_app => logins.push(session.app_login().await?),
                    None => {}
                }
            }
        }
        remarks.retain(|remark| is_among(&logins, remark));
        Ok(remarks)
    }
}

/// The teammates' replies that call one of `ours` a false positive.
pub(super) async fn objections<'a>(
    reader: &Session,
    repo: &RepoName,
    pull: &Pull,
    ours: &[&Remark],
    comments: &'a [Remark],
) -> Result<Vec<&'a Remark>> {
    let (mut upheld, mut can_push) = (Vec::new(), HashMap::new());
    for reply in comments {
        let login = reply.user.login.as_str();
        if !ours.iter().any(|our| reply.in_reply_to_id == Some(our.id)) || !calls_it_false(&reply.body) {
            continue;
        }
        // A member whose membership is private is shown as a contributor, as is anyone with one merged commit.
        let is_evident = is_evidently_teammate(reply, pull);
        if !is_evident && !reader.is_anonymous() && !login.is_empty() && !can_push.contains_key(login) {
            can_push.insert(login, reader.can_push(repo, login).await?);
        }
        if is_evident || can_push.get(login) == Some(&true) {
            upheld.push(reply);
        }
    }
    Ok(upheld)
}

/// A stranger must not be able to talk an error off a public pull request, least of all their own.
fn is_evidently_teammate(reply: &Remark, pull: &Pull) -> bool {
    let is_private = pull.base.repo.as_ref().is_some_and(|repo| repo.private);
    let has_pushed = reply.user.login == pull.user.login && !pull.is_from_fork();
    let is_member =
        matches!(reply.author_association.as_deref(), None | Some("OWNER" | "MEMBER" | "COLLABORATOR"));
    is_private || has_pushed || is_member
}

fn calls_it_false(reply: &str) -> bool {
    static PHRASE: LazyLock<Regex> = LazyLock::new(|| {
        let denial = r"(?:\bnot|n['’]t|\bno|\bnever)\s+(?:think\s+(?:\S+\s+){1,2})?(?:really\s+)?(?:an?\s+)?|(?:不是|并非|不算|没有|不像|非)个?";
        Regex::new(&format!(r"(?i)({denial})?(?:false[\s-]positive|误报)s?(\s*[?？吗])?"))
            .expect("a valid pattern")
    });
    let mut own_words = reply.lines().filter(|line| !line.trim_start().starts_with('>'));
    own_words
        .any(|line| PHRASE.captures_iter(line).any(|found| found.get(1).is_none() && found.get(2).is_none()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_an_objection_from_its_denial() {
        for (reply, expected) in [
            ("机器人误报", true),
            ("False positive: the caller checks this", true),
            ("No, this is a false-positive.", true),
            ("这不是误报，已修复", false),
            ("这是误报吗", false),
            ("Not a false positive, fixed", false),
            ("I don't think it's a false positive", false),
            ("false positive?", false),
            ("> reply “false positive” to dismiss\n\nGood catch", false),
        ] {
            assert_eq!(calls_it_false(reply), expected, "{reply}");
        }
    }
}
