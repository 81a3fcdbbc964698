//! The real app in a real window, with its own X server, session bus, tray and notification daemon.

#![cfg(target_os = "linux")]

mod arguments;
mod browser;
mod data;
mod documents;
mod feishu;
mod github;
mod harness;
mod kept;
mod live;
mod memo_imports;
mod memo_plans;
mod memos;
mod menus;
mod month;
mod overview;
mod presets;
mod reminders;
mod research;
mod review;
mod review_encoding;
mod review_finishing;
mod services;
mod shell;
