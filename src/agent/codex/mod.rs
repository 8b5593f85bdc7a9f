//! What Codex does with skills.

pub mod log;
