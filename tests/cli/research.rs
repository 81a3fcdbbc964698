//! `hdesk research` with the direct engine.

mod breadth;
mod citations;
mod estimate;
mod library;
mod moderation;
mod pipeline;
mod reading;
mod recovery;
mod repair;
mod reruns;
mod sending;
pub mod stage;
mod storage;
mod versions;
mod window;
