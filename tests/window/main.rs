//! The real app in a real window, with its own X server, session bus, tray and notification daemon.

#![cfg(target_os = "linux")]

mod harness;
mod memos;
mod research;
mod review;
mod services;
mod shell;
