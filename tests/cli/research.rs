//! `hdesk research` with the direct engine.

mod benchmark;
mod citations;
mod library;
mod pipeline;
mod recovery;
mod stage;
mod versions;
