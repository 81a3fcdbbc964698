//! The faces of Hermes Desk that are reached from elsewhere: HTTP for devices and webhooks, MCP for agents.

mod http;
pub mod mcp;
mod webhook;

pub use http::Server;
