//! The faces of Hermes Desk that are reached from elsewhere: HTTP for devices and webhooks, MCP for agents.

pub mod mcp;
