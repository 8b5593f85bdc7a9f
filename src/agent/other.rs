//! The agents besides Claude Code whose rules are known from running them.

use crate::env::Env;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Each has a module of its own. Agents that are known only from their documentation are data, in
/// `assets/agents.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OtherAgent {
    Codex,
    Copilot,
    Gemini,
    Opencode,
}

impl OtherAgent {
    pub const ALL: [OtherAgent; 4] = [
        OtherAgent::Codex,
        OtherAgent::Copilot,
        OtherAgent::Gemini,
        OtherAgent::Opencode,
    ];

    pub fn named(name: &str) -> Option<OtherAgent> {
        OtherAgent::ALL
            .into_iter()
            .find(|agent| agent.name() == name)
    }

    /// Its name on the command line, in JSON, in the config and in the ledger.
    pub fn name(self) -> &'static str {
        match self {
            OtherAgent::Codex => "codex",
            OtherAgent::Copilot => "copilot",
            OtherAgent::Gemini => "gemini",
            OtherAgent::Opencode => "opencode",
        }
    }

    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            OtherAgent::Codex => "Codex",
            OtherAgent::Copilot => "Copilot CLI",
            OtherAgent::Gemini => "Gemini CLI",
            OtherAgent::Opencode => "opencode",
        }
    }

    /// The folder of the user's settings for it.
    pub fn folder(self, env: &Env) -> PathBuf {
        let folder_in = |variable: &str, default: PathBuf| match env.var(variable) {
            Some(folder) => env.cwd.join(folder),
            None => default,
        };
        match self {
            OtherAgent::Codex => folder_in("CODEX_HOME", env.home.join(".codex")),
            OtherAgent::Copilot => folder_in("COPILOT_HOME", env.home.join(".copilot")),
            OtherAgent::Gemini => folder_in("GEMINI_CLI_HOME", env.home.clone()).join(".gemini"),
            OtherAgent::Opencode => {
                folder_in("XDG_CONFIG_HOME", env.home.join(".config")).join("opencode")
            }
        }
    }

    /// Each makes its folder the first time that it runs.
    pub fn is_installed(self, env: &Env) -> bool {
        self.folder(env).exists()
    }
}
