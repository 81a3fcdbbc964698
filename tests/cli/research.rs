//! `hdesk research` with the direct engine.

mod benchmark;
mod citations;
mod library;
mod moderation;
mod pipeline;
mod reading;
mod recovery;
mod sending;
pub mod stage;
mod storage;
mod versions;
mod window;
