//! What Claude Code does: where it finds skills, how it reads them, what it lists and what it records.

pub mod aliases;
pub mod blind_spots;
pub mod body;
pub mod budget;
mod cleaning;
pub mod discovery;
pub mod facts;
pub mod hooks;
pub mod listing;
pub mod model;
pub mod nested;
pub mod plugin_skills;
pub mod plugins;
pub mod precedence;
pub mod profile;
pub mod profiles;
pub mod reason;
pub mod recorded_listing;
pub mod referrers;
pub mod roots;
pub mod schema;
pub mod settings;
pub mod setup;
mod summary;
pub mod transcript;
pub mod workflows;
