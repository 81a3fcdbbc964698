//! The review journeys.
