//! Stateful stand-ins for the outside services, on loopback. Each refuses what the real service refuses and
//! has a switch for each fault.

pub mod author;
mod desktop;
pub mod feishu;
pub mod github;
pub mod hermes;
pub mod model;
pub mod pdf;
mod server;
mod serving;
pub mod web;

pub use desktop::Desktop;
pub use server::{Server, eventually};
pub use serving::Serving;
