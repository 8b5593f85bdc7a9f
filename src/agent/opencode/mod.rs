//! What opencode does with skills.

pub mod log;
pub mod skills;
pub(super) mod switch;
