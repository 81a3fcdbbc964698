//! The routes that review uses. They go through octocrab's generic calls, because its typed ones cannot page
//! files or create a review with comments, and fail a whole page on one unfamiliar value.

use http::HeaderMap;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::{
    PullRef, RepoName, Session, Undelivered,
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
            Err(Undelivered { status: Some(403), .. }) => Ok(None),
            Err(failure) => Err(failure.into()),
        }
    }

    pub(crate) async fn login(&self) -> Result<Option<String>> {
        if self.is_anonymous() {
            return Ok(None);
        }
        let ask = || async { self.user().await.map(|user| user.map(|(user, _)| user.login)) };
        self.account.login.get_or_try_init(ask).await.cloned()
    }

    /// Open pull requests that match one qualifier, such as `author:@me`.
    pub(crate) async fn search(&self, qualifier: &str) -> Result<Found> {
        let mut url = self.endpoint.join("search/issues");
        url.query_pairs_mut()
            .append_pair("q", &format!("is:pr is:open archived:false {qualifier}"))
            .append_pair("sort", "updated");
        let mut all = Found::default();
        for page in self.pages::<Found>(url, qualifier).await? {
            all.items.extend(page.items);
            all.total_count = page.total_count;
            all.incomplete_results |= page.incomplete_results;
        }
        Ok(all)
    }

    pub(crate) async fn repositories(&self) -> Result<Vec<Repository>> {
        let mut url = self.endpoint.join("user/repos");
        url.query_pairs_mut().append_pair("sort", "pushed");
        self.rows(url, "/user/repos").await
    }

    pub(crate) async fn open_pulls(&self, repo: &RepoName) -> Result<Vec<Hit>> {
        let mut url = self.in_repo(repo, "pulls");
        url.query_pairs_mut().append_pair("state", "open");
        self.rows(url, repo.as_str()).await
    }

    pub(crate) async fn pull(&self, pull: &PullRef) -> Result<Pull> {
        self.parse(&self.get(&self.in_pull(pull, ""), JSON, &pull.to_string()).await?)
    }

    /// At most 3,000, and of whatever the head is while each page is read.
    pub(crate) async fn files(&self, pull: &PullRef) -> Result<Vec<File>> {
        self.rows(self.in_pull(pull, "/files"), &pull.to_string()).await
    }

    pub(crate) async fn reviews(&self, pull: &PullRef) -> Result<Vec<Remark>> {
        self.rows(self.in_pull(pull, "/reviews"), &pull.to_string()).await
    }

    pub(crate) async fn comments(&self, pull: &PullRef) -> Result<Vec<Remark>> {
        self.rows(self.in_pull(pull, "/comments"), &pull.to_string()).await
    }

    /// A file's bytes at a commit or branch; `None` if it is not there.
    pub(crate) async fn contents(&self, repo: &RepoName, path: &str, at: &str) -> Result<Option<Vec<u8>>> {
        let mut url = self.in_repo(repo, "contents");
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.extend(path.split('/'));
        }
        url.query_pairs_mut().append_pair("ref", at);
        match self.get(&url, RAW, &format!("{repo}/{path}")).await {
            Ok(answer) => Ok(Some(answer.body)),
            Err(Undelivered { status: Some(404), .. }) => Ok(None),
            Err(failure) => Err(failure.into()),
        }
    }

    /// The commit that a pull request's diff starts from.
    pub(crate) async fn merge_base(&self, repo: &RepoName, pull: &Pull) -> Result<String> {
        let mut url = self.in_repo(repo, &format!("compare/{}...{}", pull.base.sha, pull.head.sha));
        url.query_pairs_mut().append_pair("per_page", "1");
        let comparison: Value = self.parse(&self.get(&url, JSON, repo.as_str()).await?)?;
        Ok(comparison["merge_base_commit"]["sha"].as_str().unwrap_or(&pull.base.sha).to_owned())
    }

    /// Gives the address of the new review, if GitHub names one.
    pub(crate) async fn create_review(
        &self,
        pull: &PullRef,
        review: &Value,
    ) -> Result<Option<String>, Undelivered> {
        let answer = self.post(&self.in_pull(pull, "/reviews"), review, &pull.to_string()).await?;
        let created: Remark = self.parse(&answer).map_err(|error| Undelivered {
            error,
            status: None,
            may_have_arrived: true,
        })?;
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

    async fn rows<T: DeserializeOwned>(&self, url: Url, what: &str) -> Result<Vec<T>> {
        Ok(self.pages::<Vec<T>>(url, what).await?.into_iter().flatten().collect())
    }

    fn in_repo(&self, repo: &RepoName, rest: &str) -> Url {
        self.endpoint.join(&format!("repos/{repo}/{rest}"))
    }

    fn in_pull(&self, pull: &PullRef, rest: &str) -> Url {
        self.in_repo(&pull.repo, &format!("pulls/{}{rest}", pull.number))
    }
}
