//! Fetches the inbox from GitHub. A section, token or repository that fails leaves the others as they are.

use futures::{StreamExt, stream};

use super::{Inbox, InboxPull, LEASE, PullFacts, Section, stored, with_review};
use crate::{
    Error, Moment, Result,
    review::{PullRef, RepoName, Reviews, fault::ReviewFault, record::Json},
    services::github::{GithubFault, Session},
    store::Topic,
};

/// GitHub asks for few requests at a time.
const AT_ONCE: usize = 4;

#[derive(Default)]
struct Listing {
    /// Each with the time of its last change, where the list gives it.
    pulls: Vec<(PullRef, Option<Moment>)>,
    problems: Vec<Error>,
    /// Whether any list was read.
    answered: bool,
    /// Whether a search failed, so that any earlier row may still belong here.
    has_holes: bool,
    unreadable: Vec<RepoName>,
}

impl Listing {
    fn add(&mut self, pull: PullRef, updated: Option<Moment>) {
        if !self.pulls.iter().any(|(known, _)| *known == pull) {
            self.pulls.push((pull, updated));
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
            Ok(found) => {
                self.answered = true;
                if found.incomplete_results || found.total_count > found.items.len() {
                    self.has_holes = true;
                    self.complain(ReviewFault::SearchIncomplete { found: found.items.len() }.into());
                }
                for hit in found.items {
                    hit.pull().into_iter().for_each(|pull| self.add(pull, hit.updated_at));
                }
            }
            // GitHub answers 422 for a user none of whose repositories this token can see.
            Err(error) if section == Section::Repositories && error.code == "github.rejected" => {
                self.answered = true
            }
            Err(error) => {
                self.has_holes = true;
                self.complain(error);
            }
        }
    }
}

impl Reviews {
    /// Fetches every section and gives the new inbox. Fails only without a token; see each section's `problems`.
    pub async fn refresh(&self) -> Result<Inbox> {
        let sessions = self.services.github.readers().await?;
        if sessions.is_empty() {
            return Err(GithubFault::NoToken.into());
        }
        let lease = self.wait_for_lease(LEASE).await?;
        self.announce().await?;
        let mut outcome = Ok(());
        for section in Section::ALL {
            outcome = outcome.and(self.refresh_section(section, &sessions).await);
        }
        lease.release().await?;
        self.announce().await?;
        outcome?;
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
                listing.add(facts.name(), Some(facts.updated_at));
            } else if section == Section::Requested && review.is_some() && self.was_posted(&facts).await? {
                // Posting with the user's token withdrew the request, which a person has yet to answer.
                listing.add(facts.name(), None);
            }
        }
        let pulls = self.facts_of(&mut listing).await?;

        let fetched_at = listing.answered.then(|| self.context.clock.now());
        self.context
            .store
            .write(move |tx| {
                tx.execute("DELETE FROM review_inbox WHERE section = ?1", [Json(section)])?;
                for facts in &pulls {
                    facts.save(tx)?;
                    if facts.open {
                        let row = (facts.name().to_string(), Json(section));
                        tx.prepare_cached("REPLACE INTO review_inbox VALUES (?1, ?2)")?.execute(row)?;
                    }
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
        match async { self.services.github.reader(repo.owner()).await?.open_pulls(repo).await }.await {
            Ok(hits) => {
                listing.answered = true;
                for hit in hits {
                    listing.add(PullRef { repo: repo.clone(), number: hit.number }, hit.updated_at);
                }
            }
            Err(error) => {
                listing.unreadable.push(repo.clone());
                listing.complain(error);
            }
        }
    }

    /// Lists give neither head nor size, so each pull request that changed is asked for by itself.
    async fn facts_of(&self, listing: &mut Listing) -> Result<Vec<PullFacts>> {
        let wanted = std::mem::take(&mut listing.pulls);
        let known: Vec<(PullRef, Option<Moment>, Option<PullFacts>)> = self
            .read(|db, _| {
                let with_facts = |(pull, updated): (PullRef, _)| {
                    let facts = stored(db, &pull.to_string())?;
                    Ok((pull, updated, facts))
                };
                wanted.into_iter().map(with_facts).collect()
            })
            .await?;
        let fetches = known.into_iter().map(|(pull, updated, facts)| async move {
            if facts.as_ref().is_some_and(|facts| Some(facts.updated_at) == updated) {
                return (facts, None);
            }
            match async { self.services.github.reader(pull.repo.owner()).await?.pull(&pull).await }.await {
                Ok(fresh) => (Some(PullFacts::new(&pull, &fresh, self.context.clock.now())), None),
                Err(error) => (facts, Some(error)),
            }
        });
        let (mut fetched, mut pulls) =
            (stream::iter(fetches.collect::<Vec<_>>()).buffered(AT_ONCE), Vec::new());
        while let Some((facts, problem)) = fetched.next().await {
            pulls.extend(facts);
            problem.into_iter().for_each(|error| listing.complain(error));
        }
        Ok(pulls)
    }

    async fn was_posted(&self, facts: &PullFacts) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM reviews WHERE subject = ?1 AND posted_at IS NOT NULL)";
        let subject = facts.name().to_string();
        self.read(move |db, _| Ok(db.query_row(sql, [subject], |row| row.get(0))?)).await
    }
}
