//! Fetches the inbox from GitHub. A section, token or repository that fails leaves the others as they are.

use futures::{StreamExt, stream};
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::{Inbox, InboxPull, PullFacts, REFRESH, Section, stored, versions::Versioned, with_review};
use crate::{
    Error, Moment, Result,
    review::{PullRef, RepoName, Reviews, fault::ReviewFault, record::Json},
    services::github::{GithubFault, Listed, Session, shapes::Hit},
    store::Topic,
};

/// GitHub asks for few requests at a time.
const AT_ONCE: usize = 4;

/// What a list says of a pull request's state. A search gives no head.
#[derive(Default, Serialize, Deserialize)]
struct Stamp {
    updated_at: Option<Moment>,
    head: Option<String>,
}

impl Stamp {
    fn of(hit: Hit) -> Self {
        Self { updated_at: hit.updated_at, head: hit.head.map(|head| head.sha) }
    }

    fn matches(&self, facts: &PullFacts) -> bool {
        self.updated_at == Some(facts.updated_at) && self.head.as_ref().is_none_or(|head| *head == facts.head)
    }
}

#[derive(Default)]
struct Listing {
    pulls: Vec<(PullRef, Stamp)>,
    problems: Vec<Error>,
    /// Whether any list was read.
    answered: bool,
    /// Whether a search failed, so that any earlier row may still belong here.
    has_holes: bool,
    unreadable: Vec<RepoName>,
}

impl Listing {
    fn add(&mut self, pull: PullRef, stamp: Stamp) {
        if !self.pulls.iter().any(|(known, _)| *known == pull) {
            self.pulls.push((pull, stamp));
        }
    }

    fn complain(&mut self, error: Error) {
        if !self.problems.contains(&error) {
            self.problems.push(error);
        }
    }

    async fn search(&mut self, session: &Session, section: Section) {
        let found = async {
            let qualifier = match section {
                Section::Mine => "author:@me".to_owned(),
                Section::Requested => "review-requested:@me".to_owned(),
                Section::Repositories => {
                    format!("user:{}", session.login().await?.as_deref().unwrap_or("@me"))
                }
            };
            session.search(&qualifier).await
        };
        match found.await {
            Ok(Listed { value: found, withheld }) => {
                self.answered = true;
                if let Some(withheld) = withheld {
                    self.has_holes = true;
                    self.complain(withheld);
                }
                if found.incomplete_results || found.total_count > found.items.len() {
                    self.has_holes = true;
                    self.complain(ReviewFault::SearchIncomplete { found: found.items.len() }.into());
                }
                for hit in found.items {
                    if let Some(pull) = hit.pull() {
                        self.add(pull, Stamp::of(hit));
                    }
                }
            }
            Err(error) if section == Section::Repositories && sees_no_repository(&error) => {
                self.answered = true
            }
            Err(error) => {
                self.has_holes = true;
                self.complain(error);
            }
        }
    }
}

/// GitHub's 422 for a user none of whose repositories this token can see.
fn sees_no_repository(error: &Error) -> bool {
    matches!(error.fault(), Some(GithubFault::Rejected { message, .. }) if message.contains("cannot be searched"))
}

impl Reviews {
    /// Fetches every section and gives the new inbox. Fails only without a token; see each section's `problems`.
    pub async fn refresh(&self) -> Result<Inbox> {
        let sessions = self.services.github.readers().await?;
        if sessions.is_empty() {
            return Err(GithubFault::NoToken.into());
        }
        let claim = REFRESH.claim(&self.context, "").await?;
        claim.job.begin_alone(None).await?;
        let refresh_each = async {
            let mut outcome = Ok(());
            for section in Section::ALL {
                outcome = outcome.and(self.refresh_section(section, &sessions).await);
            }
            outcome
        };
        claim.run(refresh_each).await?;
        self.inbox().await
    }

    async fn refresh_section(&self, section: Section, sessions: &[Session]) -> Result<()> {
        let mut listing = Listing::default();
        for session in sessions {
            listing.search(session, section).await;
        }
        if section == Section::Repositories {
            for repository in self.configured_repositories().await? {
                match repository.settings.watched {
                    Some(true) => self.list_repository(&repository.name, &mut listing).await,
                    Some(false) => listing.pulls.retain(|(pull, _)| pull.repo != repository.name),
                    None => {}
                }
            }
        }
        let earlier = self.inbox().await?.pulls.into_iter().filter(|pull| pull.sections.contains(&section));
        for InboxPull { facts, review, .. } in earlier {
            if listing.has_holes || listing.unreadable.contains(&facts.repo) {
                listing.add(facts.name(), Stamp { updated_at: Some(facts.updated_at), head: None });
            } else if section == Section::Requested && review.is_some() && self.was_posted(&facts).await? {
                // Posting with the user's token withdrew the request, which a person has yet to answer.
                listing.add(facts.name(), Stamp::default());
            } else if section == Section::Repositories && self.takes_webhooks(&facts.repo).await? {
                // A delivery listed it, and no search of the user's need find it.
                listing.add(facts.name(), Stamp::default());
            }
        }
        let pulls = self.facts_of(&mut listing).await?;

        let fetched_at = listing.answered.then(|| self.context.clock.now());
        self.context
            .store
            .write(move |tx| {
                tx.execute("DELETE FROM review_inbox WHERE section = ?1", [Json(section)])?;
                for facts in pulls.iter().filter(|facts| facts.open) {
                    let row = (facts.name().to_string(), Json(section));
                    tx.prepare_cached("REPLACE INTO review_inbox VALUES (?1, ?2)")?.execute(row)?;
                }
                let sql = "INSERT INTO review_sections VALUES (?1, ?2, ?3)
                    ON CONFLICT DO UPDATE SET fetched_at = coalesce(?2, fetched_at), problems = ?3";
                tx.execute(sql, (Json(section), fetched_at, Json(&listing.problems)))?;
                tx.changed(Topic::Review, None)
            })
            .await
    }

    /// One repository's open pull requests, which needs no search and so works with an Actions token.
    pub(in crate::review) async fn open_in(&self, repo: &RepoName) -> Result<(Vec<InboxPull>, Vec<Error>)> {
        let mut listing = Listing::default();
        self.list_repository(repo, &mut listing).await;
        let pulls = self.facts_of(&mut listing).await?;
        let pulls =
            self.read(|db, leases| pulls.into_iter().map(|facts| with_review(db, leases, facts)).collect());
        Ok((pulls.await?, listing.problems))
    }

    async fn list_repository(&self, repo: &RepoName, listing: &mut Listing) {
        match self.open_pulls(repo).await {
            Ok(pulls) => {
                listing.answered = true;
                for (number, stamp) in pulls {
                    listing.add(PullRef { repo: repo.clone(), number }, stamp);
                }
            }
            Err(error) => {
                listing.unreadable.push(repo.clone());
                listing.complain(error);
            }
        }
    }

    async fn open_pulls(&self, repo: &RepoName) -> Result<Vec<(u32, Stamp)>> {
        let (session, key) = (self.services.github.reader(repo.owner()).await?, repo.to_string());
        let sql = "SELECT etag, pulls FROM review_repo_lists WHERE repo = ?1";
        let known = self.read(move |db, _| Ok(db.query_row(sql, [key], |row| row.try_into()).optional()?));
        let (etag, Json(known)): (Option<String>, _) = known.await?.unwrap_or((None, Json(Vec::new())));
        let Some(fresh) = session.open_pulls_since(repo, etag.as_deref()).await? else { return Ok(known) };
        let pulls: Vec<_> = fresh.value.into_iter().map(|hit| (hit.number, Stamp::of(hit))).collect();
        let (key, etag) = (repo.to_string(), fresh.etag);
        let saved = self.context.store.write(move |tx| {
            match etag {
                Some(etag) => tx.execute(
                    "REPLACE INTO review_repo_lists VALUES (?1, ?2, ?3)",
                    (key, etag, Json(&pulls)),
                )?,
                None => tx.execute("DELETE FROM review_repo_lists WHERE repo = ?1", [key])?,
            };
            Ok(pulls)
        });
        saved.await
    }

    /// Lists give no size, so each pull request that changed is asked for by itself, and saved.
    async fn facts_of(&self, listing: &mut Listing) -> Result<Vec<PullFacts>> {
        let wanted = std::mem::take(&mut listing.pulls);
        let known: Vec<(PullRef, bool, Option<PullFacts>)> = self
            .read(|db, _| {
                let with_facts = |(pull, stamp): (PullRef, Stamp)| {
                    let facts = stored(db, &pull.to_string())?;
                    Ok((pull, facts.as_ref().is_some_and(|facts| stamp.matches(facts)), facts))
                };
                wanted.into_iter().map(with_facts).collect()
            })
            .await?;
        let fetches = known.into_iter().map(|(pull, is_current, facts)| async move {
            if is_current {
                return (facts, None);
            }
            let fresh =
                async { self.services.github.reader(pull.repo.owner()).await?.pull(&pull).await }.await;
            (facts, Some(fresh.map(|fresh| Versioned::new(&pull, &fresh, self.context.clock.now()))))
        });
        let mut fetched = stream::iter(fetches.collect::<Vec<_>>()).buffered(AT_ONCE);
        let (mut pulls, mut changed) = (Vec::new(), Vec::new());
        while let Some((mut facts, fresh)) = fetched.next().await {
            match fresh {
                Some(Ok(fresh)) => {
                    facts = Some(fresh.facts.clone());
                    changed.push(fresh);
                }
                Some(Err(error)) => listing.complain(error),
                None => {}
            }
            pulls.extend(facts);
        }
        if !changed.is_empty() {
            let saved = self.context.store.write(move |tx| {
                changed.iter().try_for_each(|fresh| fresh.save(tx).map(drop))?;
                tx.changed(Topic::Review, None)
            });
            saved.await?;
        }
        Ok(pulls)
    }

    /// Whether findings were posted, and no words of the user with them or since.
    async fn was_posted(&self, facts: &PullFacts) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM reviews WHERE subject = ?1
            AND posted_at > coalesce((SELECT answered_at FROM review_signoffs WHERE subject = ?1), 0))";
        let subject = facts.name().to_string();
        self.read(move |db, _| Ok(db.query_row(sql, [subject], |row| row.get(0))?)).await
    }
}
