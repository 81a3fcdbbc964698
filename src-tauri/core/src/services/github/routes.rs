//! The routes that review uses. They go through octocrab's generic calls, because its typed ones cannot page
//! files or create a review with comments, and fail a whole page on one unfamiliar value.

use http::HeaderMap;
use serde_json::{Value, json};
use url::Url;

use super::{
    GithubFault, Listed, PullRef, RepoName, Session, Tagged, Undelivered,
    session::JSON,
    shapes::{File, Found, Hit, Pull, Remark, Repository, User},
};
use crate::Result;

const RAW: &str = "application/vnd.github.raw+json";

impl Session {
    /// `None` for the token of an Actions job or an app, which is no user and is refused here.
    pub(super) async fn user(&self) -> Result<Option<(User, HeaderMap)>> {
        match self.get(&self.endpoint.join("user"), JSON, "/user").await {
            Ok(answer) => Ok(Some((self.parse(&answer)?, answer.headers))),
            Err(failure) => match failure.error.fault() {
                Some(
                    GithubFault::Forbidden { message, .. } | GithubFault::NeedsPermission { message, .. },
                ) if message.starts_with("Resource not accessible by integration") => Ok(None),
                _ => Err(failure.into()),
            },
        }
    }

    pub(crate) async fn login(&self) -> Result<Option<String>> {
        if self.is_anonymous() {
            return Ok(None);
        }
        let ask = || async { self.user().await.map(|user| user.map(|(user, _)| user.login)) };
        self.account.login.get_or_try_init(ask).await.cloned()
    }

    /// The name that a token without a `login` posts under, such as `github-actions[bot]`.
    pub(crate) async fn app_login(&self) -> Result<String> {
        let ask = || async {
            let data = self.query("{viewer{login}}", "/graphql").await?;
            let login = data["viewer"]["login"].as_str().ok_or_else(|| self.unexpected())?;
            Ok(format!("{}[bot]", login.trim_end_matches("[bot]")))
        };
        let login = self.account.app_login.get_or_try_init(ask).await;
        Ok(login.map_err(|cause| GithubFault::AppUnnamed { cause })?.clone())
    }

    /// GitHub tells only those who can push themselves, so a refusal means no.
    pub(crate) async fn can_push(&self, repo: &RepoName, login: &str) -> Result<bool> {
        let url = with_segments(self.in_repo(repo, "collaborators"), [login, "permission"]);
        let answer = match self.get(&url, JSON, repo.as_str()).await {
            Err(Undelivered { status: Some(403 | 404), .. }) => return Ok(false),
            answer => answer?,
        };
        Ok(matches!(
            self.parse::<Value>(&answer)?["permission"].as_str(),
            Some("admin" | "maintain" | "write")
        ))
    }

    /// Open pull requests that match one qualifier, such as `author:@me`.
    pub(crate) async fn search(&self, qualifier: &str) -> Result<Listed<Found>> {
        let mut url = self.endpoint.join("search/issues");
        url.query_pairs_mut()
            .append_pair("q", &format!("is:pr is:open archived:false {qualifier}"))
            .append_pair("sort", "updated");
        let Listed { value: pages, withheld } = self.pages::<Found>(url, qualifier).await?;
        let mut all = Found::default();
        for page in pages {
            all.items.extend(page.items);
            all.total_count = page.total_count;
            all.incomplete_results |= page.incomplete_results;
        }
        Ok(Listed { value: all, withheld })
    }

    pub(crate) async fn repositories(&self) -> Result<Listed<Vec<Repository>>> {
        let mut url = self.endpoint.join("user/repos");
        url.query_pairs_mut().append_pair("sort", "pushed");
        let Listed { value: pages, withheld } = self.pages::<Vec<Repository>>(url, "/user/repos").await?;
        Ok(Listed { value: pages.concat(), withheld })
    }

    /// Like each `…_since`, gives `None` if nothing has changed since the answer that had `etag`.
    pub(crate) async fn open_pulls_since(
        &self,
        repo: &RepoName,
        etag: Option<&str>,
    ) -> Result<Option<Tagged<Vec<Hit>>>> {
        let mut url = self.in_repo(repo, "pulls");
        url.query_pairs_mut().append_pair("state", "open");
        self.rows_since(url, repo.as_str(), etag).await
    }

    pub(crate) async fn pull(&self, pull: &PullRef) -> Result<Tagged<Pull>> {
        let known = self.last_pull(pull);
        let fresh = self.pull_since(pull, known.as_ref().and_then(|known| known.etag.as_deref())).await?;
        fresh.or(known).ok_or_else(|| self.unexpected())
    }

    pub(crate) async fn pull_since(
        &self,
        pull: &PullRef,
        etag: Option<&str>,
    ) -> Result<Option<Tagged<Pull>>> {
        let url = self.in_pull(pull, "");
        let answer = self.get_since(&url, JSON, &pull.to_string(), etag).await?;
        if answer.is_unchanged() {
            return Ok(None);
        }
        let fresh = Tagged::new(self.parse::<Pull>(&answer)?, &answer);
        self.keep(url.as_str(), &fresh);
        Ok(Some(fresh))
    }

    /// As this process last read it, which may be long ago.
    pub(crate) fn last_pull(&self, pull: &PullRef) -> Option<Tagged<Pull>> {
        self.recall(self.in_pull(pull, "").as_str())
    }

    /// At most 3,000, and of whatever the head is while each page is read.
    pub(crate) async fn files(&self, pull: &PullRef) -> Result<Vec<File>> {
        let pages = self.pages::<Vec<File>>(self.in_pull(pull, "/files"), &pull.to_string()).await?;
        Ok(pages.value.into_iter().flatten().collect())
    }

    pub(crate) async fn reviews(&self, pull: &PullRef) -> Result<Vec<Remark>> {
        Ok(self.remarks(pull, "/reviews").await?.value)
    }

    pub(crate) async fn comments(&self, pull: &PullRef) -> Result<Tagged<Vec<Remark>>> {
        self.remarks(pull, "/comments").await
    }

    pub(crate) async fn comments_changed_since(&self, pull: &PullRef, etag: &str) -> Result<bool> {
        Ok(self.remarks_since(pull, "/comments", Some(etag)).await?.is_some())
    }

    async fn remarks(&self, pull: &PullRef, list: &str) -> Result<Tagged<Vec<Remark>>> {
        let known = self.recall::<Vec<Remark>>(self.in_pull(pull, list).as_str());
        let fresh =
            self.remarks_since(pull, list, known.as_ref().and_then(|known| known.etag.as_deref())).await?;
        fresh.or(known).ok_or_else(|| self.unexpected())
    }

    async fn remarks_since(
        &self,
        pull: &PullRef,
        list: &str,
        etag: Option<&str>,
    ) -> Result<Option<Tagged<Vec<Remark>>>> {
        let url = self.in_pull(pull, list);
        let fresh = self.rows_since::<Remark>(url.clone(), &pull.to_string(), etag).await?;
        if let Some(fresh) = fresh.as_ref().filter(|fresh| fresh.etag.is_some()) {
            self.keep(url.as_str(), fresh);
        }
        Ok(fresh)
    }

    /// A small file on the branch that `pull` is for, as it is now. Call it with a `pull` that was just read.
    pub(crate) async fn base_file(
        &self,
        repo: &RepoName,
        path: &str,
        pull: &Pull,
    ) -> Result<Option<Vec<u8>>> {
        let url = self.file_url(repo, path, &pull.base.name);
        // A 404 has no ETag. But a file cannot appear without a push, whose time each pull request carries.
        let pushed_at = pull.base.repo.as_ref().and_then(|repo| repo.pushed_at);
        let absence = pushed_at.map(|pushed_at| format!("{url} absent at {}", pushed_at.0));
        if absence.as_ref().is_some_and(|absence| self.recall::<()>(absence).is_some()) {
            return Ok(None);
        }
        let known = self.recall::<Vec<u8>>(url.as_str());
        let etag = known.as_ref().and_then(|known| known.etag.as_deref());
        match self.get_since(&url, RAW, &format!("{repo}/{path}"), etag).await {
            Ok(answer) if answer.is_unchanged() => Ok(known.map(|known| known.value)),
            Ok(answer) => {
                self.keep(url.as_str(), &Tagged::new(answer.body.clone(), &answer));
                Ok(Some(answer.body))
            }
            Err(Undelivered { status: Some(404), .. }) => {
                if let Some(absence) = absence {
                    self.keep(&absence, &Tagged::<()>::default());
                }
                Ok(None)
            }
            Err(failure) => Err(failure.into()),
        }
    }

    /// A file's bytes at a commit or branch; `None` if it is not there.
    pub(crate) async fn contents(&self, repo: &RepoName, path: &str, at: &str) -> Result<Option<Vec<u8>>> {
        match self.get(&self.file_url(repo, path, at), RAW, &format!("{repo}/{path}")).await {
            Ok(answer) => Ok(Some(answer.body)),
            Err(Undelivered { status: Some(404), .. }) => Ok(None),
            Err(failure) => Err(failure.into()),
        }
    }

    /// The commit that a pull request's diff starts from.
    pub(crate) async fn merge_base(&self, repo: &RepoName, pull: &Pull) -> Result<String> {
        Ok(self.compare(repo, &pull.base.sha, &pull.head.sha).await?.merge_base_commit.sha)
    }

    /// Gives the address of the new review, if GitHub names one.
    pub(crate) async fn create_review(
        &self,
        pull: &PullRef,
        review: &Value,
    ) -> Result<Option<String>, Undelivered> {
        let answer = self.post(&self.in_pull(pull, "/reviews"), review, &pull.to_string()).await?;
        let created: Remark = self.parse(&answer).map_err(|error| Undelivered::new(error, None, true))?;
        Ok(created.html_url)
    }

    pub(crate) async fn set_status(&self, repo: &RepoName, sha: &str, status: &Value) -> Result<()> {
        self.post(&self.in_repo(repo, &format!("statuses/{sha}")), status, repo.as_str()).await?;
        Ok(())
    }

    pub(crate) async fn add_labels(&self, pull: &PullRef, labels: &[String]) -> Result<()> {
        let url = self.in_repo(&pull.repo, &format!("issues/{}/labels", pull.number));
        self.post(&url, &json!({ "labels": labels }), &pull.to_string()).await?;
        Ok(())
    }

    /// A team is named `ORG/TEAM`.
    pub(crate) async fn request_reviewer(&self, pull: &PullRef, name: &str) -> Result<()> {
        let body = match name.split_once('/') {
            Some((_, team)) => json!({ "team_reviewers": [team] }),
            None => json!({ "reviewers": [name] }),
        };
        self.post(&self.in_pull(pull, "/requested_reviewers"), &body, name).await?;
        Ok(())
    }

    fn file_url(&self, repo: &RepoName, path: &str, at: &str) -> Url {
        let mut url = with_segments(self.in_repo(repo, "contents"), path.split('/'));
        url.query_pairs_mut().append_pair("ref", at);
        url
    }

    pub(super) fn in_repo(&self, repo: &RepoName, rest: &str) -> Url {
        self.endpoint.join(&format!("repos/{repo}/{rest}"))
    }

    pub(super) fn in_pull(&self, pull: &PullRef, rest: &str) -> Url {
        self.in_repo(&pull.repo, &format!("pulls/{}{rest}", pull.number))
    }
}

/// Appends each segment, percent-encoded.
fn with_segments<'a>(mut url: Url, segments: impl IntoIterator<Item = &'a str>) -> Url {
    // Only an address such as `mailto:` has no segments, and ours is HTTP.
    if let Ok(mut path) = url.path_segments_mut() {
        path.extend(segments);
    }
    url
}
