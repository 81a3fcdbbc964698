//! The engine of Hermes Desk. It knows neither Tauri nor the terminal; start at [`Desk`].

mod background;
mod clock;
mod context;
mod data_folder;
mod desk;
mod encoding;
mod error;
mod jobs;
mod locale;
mod log;
mod navigation;
mod redact;
mod schedules;
mod sync;
mod text;

pub mod api;
pub mod devices;
pub mod memo;
pub mod outbox;
pub mod overview;
pub mod research;
pub mod review;
pub mod services;
pub mod settings;
pub mod store;

pub use clock::{Clock, Moment};
pub use data_folder::DataFolder;
pub use desk::{Desk, Options};
pub use encoding::{Decoded, Encoding};
pub use error::{Error, ErrorKind, Result};
pub use locale::Language;
pub use navigation::{Link, Route, Screen};
pub use schedules::ReportSchedule;
