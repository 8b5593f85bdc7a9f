//! What each agent does with skills.

pub mod claude;
pub mod codex;
pub mod copilot;
pub mod gemini;
pub mod inventory;
pub mod logs;
pub mod opencode;
pub mod other;
pub mod switch;
pub mod transcript;
