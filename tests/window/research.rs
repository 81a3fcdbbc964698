//! The research journeys.
