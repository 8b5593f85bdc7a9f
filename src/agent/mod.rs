//! What each agent does with skills.

pub mod claude;
pub mod other;
pub mod transcript;
