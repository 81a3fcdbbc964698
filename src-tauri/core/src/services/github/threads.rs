//! The threads of line comments. Only GraphQL knows which are resolved, and only it can resolve one.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    GithubFault, PullRef, Session, Undelivered,
    shapes::{User, moment, or_default},
};
use crate::{Moment, Result};

const MOST_PAGES: usize = 40;
const THREADS: &str = "query($owner:String!,$name:String!,$number:Int!,$after:String){
    repository(owner:$owner,name:$name){pullRequest(number:$number){
        reviewThreads(first:50,after:$after){pageInfo{hasNextPage endCursor}
            nodes{id path line startLine originalLine diffSide isResolved isOutdated
                viewerCanReply viewerCanResolve viewerCanUnresolve
                comments(first:100){pageInfo{hasNextPage endCursor}
                    nodes{fullDatabaseId body createdAt state diffHunk author{__typename login}}}}}}}}";
const RESOLVE: &str = "mutation($id:ID!){resolveReviewThread(input:{threadId:$id}){thread{id}}}";
const UNRESOLVE: &str = "mutation($id:ID!){unresolveReviewThread(input:{threadId:$id}){thread{id}}}";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Page<T> {
    pub page_info: PageInfo,
    /// One that the token may not see is null.
    pub nodes: Vec<Option<T>>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PageInfo {
    pub has_next_page: bool,
    end_cursor: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ThreadNode {
    pub id: String,
    pub path: String,
    /// Null once its code has changed, and for a comment on a whole file.
    pub line: Option<u32>,
    pub start_line: Option<u32>,
    pub original_line: Option<u32>,
    pub diff_side: Option<String>,
    pub is_resolved: bool,
    pub is_outdated: bool,
    pub viewer_can_reply: bool,
    pub viewer_can_resolve: bool,
    pub viewer_can_unresolve: bool,
    pub comments: Page<CommentNode>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CommentNode {
    full_database_id: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub body: String,
    #[serde(default, deserialize_with = "moment")]
    pub created_at: Option<Moment>,
    pub state: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub diff_hunk: String,
    /// Null for a deleted account.
    #[serde(default, deserialize_with = "or_default")]
    pub author: User,
}

impl ThreadNode {
    /// The number of its first comment, which is how REST names a thread.
    pub(crate) fn number(&self) -> Option<i64> {
        self.comments.nodes.first()?.as_ref()?.full_database_id.as_ref()?.parse().ok()
    }
}

impl Session {
    pub(crate) async fn threads(&self, pull: &PullRef) -> Result<Vec<ThreadNode>> {
        let (what, (owner, name)) =
            (pull.to_string(), pull.repo.as_str().split_once('/').unwrap_or_default());
        let (mut threads, mut after) = (Vec::new(), None::<String>);
        for _ in 0..MOST_PAGES {
            let variables = json!({ "owner": owner, "name": name, "number": pull.number, "after": after });
            let data = self.query_with(THREADS, variables, &what).await?;
            let page = Page::<ThreadNode>::deserialize(&data["repository"]["pullRequest"]["reviewThreads"])
                .map_err(|_| self.unexpected())?;
            threads.extend(page.nodes.into_iter().flatten());
            if !page.page_info.has_next_page {
                return Ok(threads);
            }
            after = page.page_info.end_cursor;
        }
        Err(GithubFault::TooManyThreads { what, limit: threads.len() }.into())
    }

    pub(crate) async fn set_resolved(
        &self,
        pull: &PullRef,
        thread: &ThreadNode,
        resolved: bool,
    ) -> Result<()> {
        let (what, mutation) = (pull.to_string(), if resolved { RESOLVE } else { UNRESOLVE });
        let body = json!({ "query": mutation, "variables": { "id": thread.id } });
        let answer = self.post(&self.graphql_url(), &body, &what).await?;
        self.graphql_data(&answer, &what).map(drop)
    }

    /// `thread` is the number of its first comment.
    pub(crate) async fn reply(&self, pull: &PullRef, thread: i64, body: &str) -> Result<(), Undelivered> {
        let url = self.in_pull(pull, &format!("/comments/{thread}/replies"));
        let body: Value = json!({ "body": body });
        self.post(&url, &body, &pull.to_string()).await.map(drop)
    }
}
