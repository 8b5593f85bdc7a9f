//! What can be asked about a machine as a whole: to export its shelf, to import one, and `setup`.

pub mod commands;
mod export;
mod import;
pub mod setup;
