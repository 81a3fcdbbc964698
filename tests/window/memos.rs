//! The memos journeys.
