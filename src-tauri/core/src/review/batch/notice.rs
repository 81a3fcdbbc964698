//! The one notification that ends a batch.

use super::{Batch, BatchState, ItemState, Starter};
use crate::{
    Result, Route, Screen,
    outbox::Message,
    review::{ReviewSummary, Reviews},
};

const LINES: usize = 3;

impl Reviews {
    /// A command has told its user already, and a sweep speaks only when there is news.
    pub(super) async fn notice_of(&self, batch: &Batch) -> Result<Option<Message>> {
        if batch.state != BatchState::Done || batch.starter == Starter::Command {
            return Ok(None);
        }
        let (mut reviews, mut failures) = (Vec::new(), batch.problems.clone());
        for item in &batch.items {
            match &item.state {
                ItemState::Reviewed { review, news } if *news || batch.starter == Starter::Window => {
                    reviews.extend(self.review(*review).await.ok().map(|review| review.summary));
                }
                ItemState::Failed { error } => failures.push(error.clone()),
                _ => {}
            }
        }
        if reviews.is_empty() && batch.starter == Starter::Sweep {
            return Ok(None);
        }
        reviews.sort_by_key(|review| {
            (review.complete, std::cmp::Reverse((review.counts.error, review.counts.total())))
        });

        let language = self.context.settings().await?.general.language();
        let unfinished = !failures.is_empty()
            || reviews.iter().any(|review| !review.complete || review.post_error.is_some());
        let title = match reviews.len() {
            _ if unfinished => "reviewer.notice.unfinished",
            0 => "reviewer.notice.nothing",
            _ => "reviewer.notice.done",
        };
        let line = |review: &ReviewSummary| format!("{}: {}", review.subject, review.headline(language));
        let first_failure =
            failures.iter().chain(reviews.iter().flat_map(|review| &review.post_error)).next();
        let lines =
            reviews.iter().take(LINES).map(line).chain(first_failure.map(|error| error.message(language)));
        Ok(Some(Message {
            key: format!("review-batch:{}", batch.id),
            subject: "review-batch".into(),
            due: self.context.clock.now(),
            title: language.text(title, &[("count", &reviews.len().to_string())]),
            body: lines.collect::<Vec<_>>().join("\n"),
            route: Route { screen: Screen::Review, item: reviews.first().map(|worst| worst.subject.clone()) },
            ..Message::default()
        }))
    }
}
