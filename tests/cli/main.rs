//! The real `hdesk` binary against fakes on loopback.

mod background;
mod check_in_context;
mod documents;
mod feishu;
mod feishu_sdk;
mod hard_times;
mod hdesk;
mod live;
mod mcp;
mod memo;
mod memo_delivery;
mod memo_events;
mod memo_files;
mod memo_import;
mod memo_reading;
mod models;
mod overview;
mod privacy;
mod research;
mod research_hermes;
mod review;
mod safety;
mod search_providers;
mod serve;
mod services;
mod upkeep;
