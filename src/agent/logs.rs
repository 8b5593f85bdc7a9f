//! Where each of the other agents keeps its logs, and in which format.

use super::other::OtherAgent;
use super::transcript::Format;
use super::{codex, copilot, gemini, opencode};
use crate::env::Env;
use std::path::PathBuf;

/// For an agent that is not known to delete its logs.
pub const CENTURY_IN_DAYS: i64 = 36_500;

pub struct Logs {
    pub format: &'static dyn Format,
    /// Folders of logs, or single files. They need not exist.
    pub paths: Vec<PathBuf>,
    pub keeps_days: i64,
}

impl OtherAgent {
    /// `None` if it has never run on this machine.
    pub fn logs(self, env: &Env) -> Option<Logs> {
        let (format, paths): (&'static dyn Format, _) = match self {
            OtherAgent::Codex => (&codex::log::CodexRollouts, codex::log::paths(env)),
            OtherAgent::Copilot => (&copilot::log::CopilotEvents, copilot::log::paths(env)),
            OtherAgent::Gemini => (&gemini::log::GeminiChats, gemini::log::paths(env)),
            OtherAgent::Opencode => (&opencode::log::OpencodeDatabase, opencode::log::paths(env)),
        };
        if !self.is_installed(env) && !paths.iter().any(|path| path.exists()) {
            return None;
        }
        let keeps_days = match self {
            OtherAgent::Gemini => gemini::log::keeps_days(env),
            OtherAgent::Codex | OtherAgent::Copilot | OtherAgent::Opencode => CENTURY_IN_DAYS,
        };
        Some(Logs {
            format,
            paths,
            keeps_days,
        })
    }
}
