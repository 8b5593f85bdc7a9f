//! What opencode does with skills.

pub mod log;
