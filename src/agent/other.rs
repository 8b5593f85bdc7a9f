//! The agents besides Claude Code whose rules are known from running them.

use crate::env::Env;
use crate::platform::Platform;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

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

    /// The folder in which an administrator sets it up for every user.
    pub fn admin_folder(self, env: &Env) -> PathBuf {
        let name_in_etc = match self {
            OtherAgent::Gemini => "gemini-cli",
            _ => self.name(),
        };
        if let Some(etc) = env.path_in("SKILLSHELF_ETC_DIR") {
            return etc.join(name_in_etc);
        }
        let library = Path::new("/Library/Application Support");
        let program_data = env.var("ProgramData").or(env.var("PROGRAMDATA"));
        let program_data = Path::new(program_data.unwrap_or(r"C:\ProgramData"));
        match (env.platform, self) {
            (Platform::MacOs, OtherAgent::Gemini) => library.join("GeminiCli"),
            (Platform::MacOs, OtherAgent::Opencode) => library.join("opencode"),
            (Platform::Windows, OtherAgent::Codex) => program_data.join("OpenAI").join("Codex"),
            // It does not go by the variable.
            (Platform::Windows, OtherAgent::Gemini) => r"C:\ProgramData\gemini-cli".into(),
            (Platform::Windows, _) => program_data.join(self.name()),
            (Platform::Linux | Platform::MacOs, _) => Path::new("/etc").join(name_in_etc),
        }
    }

    /// Each makes its folder the first time that it runs.
    pub fn is_installed(self, env: &Env) -> bool {
        self.folder(env).exists()
    }
}

#[cfg(test)]
mod tests {
    use super::OtherAgent::{Codex, Gemini, Opencode};
    use crate::agent::inventory::{AgentStatus, Inventory};
    use crate::disk::View;
    use crate::env::Env;
    use crate::platform::Platform::{self, Linux, MacOs, Windows};
    use crate::testing::{Home, env};

    fn env_on(platform: Platform, home: &Home) -> Env {
        let mut env = env(home);
        env.platform = platform;
        env.vars.remove("SKILLSHELF_ETC_DIR");
        env
    }

    #[test]
    fn each_system_has_its_own_folders_for_administrators() {
        let home = Home::new();
        for (platform, agent, expected) in [
            (Linux, Gemini, "/etc/gemini-cli"),
            (MacOs, Codex, "/etc/codex"),
            (MacOs, Gemini, "/Library/Application Support/GeminiCli"),
            (MacOs, Opencode, "/Library/Application Support/opencode"),
            (Windows, Gemini, "C:/ProgramData/gemini-cli"),
            (Windows, Opencode, "C:/ProgramData/opencode"),
        ] {
            let folder = agent.admin_folder(&env_on(platform, &home));
            assert_eq!(folder.to_string_lossy().replace('\\', "/"), expected);
        }
    }

    #[test]
    fn on_windows_an_administrators_skills_and_rules_are_in_program_data() {
        let home = Home::new();
        let mut env = env_on(Windows, &home);
        env.vars.insert("ProgramData".into(), home.at("data"));
        home.skill_at("data/OpenAI/Codex/skills/audit", "description: One.")
            .write("data/opencode/opencode.json", r#"{"permission": "deny"}"#);

        let codex = Inventory::load(Codex, &env, &View::default());
        assert!(codex.entries().any(|skill| skill.name == "audit"));
        let opencode = Inventory::load(Opencode, &env, &View::default());
        assert!(matches!(opencode.skills[0].status, AgentStatus::Off(_)));
    }
}
