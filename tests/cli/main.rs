//! The real `hdesk` binary against fakes on loopback.

mod hard_times;
mod hdesk;
mod live;
mod memo;
mod memo_files;
mod overview;
mod privacy;
mod research;
mod research_hermes;
mod review;
mod safety;
mod services;
mod upkeep;
