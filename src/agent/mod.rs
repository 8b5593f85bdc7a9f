//! What each agent does with skills: the `Agent` trait, and the list of those that implement it.
//!
//! An agent that is known only from its documentation is data, in `assets/agents.toml`.

pub mod claude;
pub mod codex;
pub mod copilot;
pub mod gemini;
pub mod inventory;
pub mod listing;
pub mod opencode;
pub mod outcome;
pub mod reach;
pub mod reason;
pub mod setup;
pub mod switch;
pub mod transcript;

use crate::agent::claude::discovery::Reader;
use crate::agent::listing::{Listing, ListingEntry};
use crate::agent::outcome::State;
use crate::agent::reach::{OtherProjects, Reaches};
use crate::agent::setup::Setup;
use crate::env::Env;
use crate::platform::Platform;
use crate::time::Time;
use inventory::InventoryAgent;
use serde::{Serialize, Serializer};
use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use transcript::Format;

/// Every agent whose rules are known from running it, in the order in which they are shown.
pub const AGENTS: &[AgentId] = &[
    claude::CLAUDE,
    codex::CODEX,
    copilot::COPILOT,
    gemini::GEMINI,
    opencode::OPENCODE,
];

/// For an agent that is not known to delete its logs.
pub const CENTURY_IN_DAYS: i64 = 36_500;

/// What an agent cannot do is a value here, so that no other code asks which agent it has.
pub trait Agent: Sync {
    /// Its name on the command line, in JSON, in the config and in the ledger.
    fn name(&self) -> &'static str;

    /// Its name in a sentence.
    fn title(&self) -> &'static str;

    /// The folder of the user's settings for it.
    fn folder(&self, env: &Env) -> PathBuf;

    /// Its folder in a project, such as `.codex`.
    fn project_folder(&self) -> &'static str;

    /// The folder in which an administrator sets it up for every user.
    fn admin_folder(&self, env: &Env) -> PathBuf;

    /// Each makes its folder the first time that it runs.
    fn is_installed(&self, env: &Env) -> bool {
        self.folder(env).exists()
    }

    /// Where it looks: all that a start like `earlier` finds in the reader's view.
    fn find(&self, earlier: &Setup, reader: &Reader) -> Setup;

    /// What it sends of that.
    fn list(&self, setup: &Setup, now: Time) -> Listing;

    /// Exactly what is sent. `None` if the words are the agent's own, and are not on the disk.
    fn entry_text(&self, setup: &Setup, listing: &Listing, entry: &ListingEntry) -> Option<String>;

    /// What the listing's figures rest on.
    fn assumption(&self, setup: &Setup, listing: &Listing) -> String;

    /// Adds the places with text that can get to its model, or run.
    fn add_reach(&self, setup: &Setup, others: &OtherProjects<'_>, reaches: &mut Reaches);

    /// Where it records its sessions, and how.
    fn logs(&self, env: &Env) -> Logs;

    fn switch(&'static self) -> SwitchKind;

    /// What the user types before a skill's name.
    fn call_sign(&self) -> char {
        '/'
    }

    fn has_subagents(&self) -> bool {
        false
    }

    /// Whether `disable-model-invocation: true` keeps a skill from its model.
    fn honours_user_only(&self) -> bool;

    /// Whether one of the copies of a name always wins, so that the name stands for that one.
    fn has_one_winner(&self) -> bool {
        false
    }

    /// Whether its shelf is the one that is meant without `--agent`. That one is always loaded,
    /// `check`, `move` and `fit` go by its rules, and `sync` shares its skills.
    fn is_main(&self) -> bool {
        false
    }
}

/// How a skill is turned down in an agent.
#[derive(Clone, Copy)]
pub enum SwitchKind {
    /// By name, to any of the four states, in layered settings.
    Settings,
    /// On or off, by an edit of its own config.
    Config(&'static InventoryAgent),
}

pub struct Logs {
    pub format: &'static dyn Format,
    /// Folders of logs, or single files. They need not exist.
    pub paths: Vec<PathBuf>,
    pub keeps_days: i64,
}

/// One of `AGENTS`, as a value that can be copied, compared and used as a key.
#[derive(Clone, Copy)]
pub struct AgentId(&'static dyn Agent);

impl AgentId {
    pub fn named(name: &str) -> Option<AgentId> {
        AGENTS.iter().copied().find(|agent| agent.name() == name)
    }

    /// All but the main one.
    pub fn others() -> impl Iterator<Item = AgentId> {
        let agents = AGENTS.iter().copied();
        agents.filter(|agent| !agent.is_main())
    }

    /// `None` for the main one too.
    pub fn other_named(name: &str) -> Option<AgentId> {
        AgentId::others().find(|agent| agent.name() == name)
    }

    /// Whether `--agent` names it.
    pub fn is_chosen(self, env: &Env) -> bool {
        env.agent.as_deref() == Some(self.name())
    }

    /// What a command line needs to be about this agent, with a space before it.
    pub fn flag(self) -> String {
        if self.is_main() {
            return String::new();
        }
        format!(" --agent {}", self.name())
    }

    /// Whether it has states between on and off.
    pub fn has_gentle_states(self) -> bool {
        matches!(self.0.switch(), SwitchKind::Settings)
    }

    pub fn has_state(self, state: State) -> bool {
        self.has_gentle_states() || matches!(state, State::On | State::Off)
    }

    /// Whether a skill can be switched for one project.
    pub fn has_project_switch(self) -> bool {
        self.inventory_rules()
            .is_none_or(|rules| rules.has_project_switch)
    }

    /// Set if it is switched by its own config, which takes an inventory of its skills.
    pub fn inventory_rules(self) -> Option<&'static InventoryAgent> {
        match self.0.switch() {
            SwitchKind::Settings => None,
            SwitchKind::Config(rules) => Some(rules),
        }
    }

    /// The folder of the user's skills that is its own.
    pub fn user_skills(self, env: &Env) -> PathBuf {
        self.folder(env).join("skills")
    }

    /// The same in a project.
    pub fn project_skills(self, project: &Path) -> PathBuf {
        project.join(self.project_folder()).join("skills")
    }
}

impl Deref for AgentId {
    type Target = dyn Agent;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl PartialEq for AgentId {
    fn eq(&self, other: &AgentId) -> bool {
        self.name() == other.name()
    }
}

impl Eq for AgentId {}

impl Ord for AgentId {
    fn cmp(&self, other: &AgentId) -> Ordering {
        self.name().cmp(other.name())
    }
}

impl PartialOrd for AgentId {
    fn partial_cmp(&self, other: &AgentId) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for AgentId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl Serialize for AgentId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The folder that a variable names, or else `default`.
fn folder_in(env: &Env, variable: &str, default: PathBuf) -> PathBuf {
    env.path_in(variable).unwrap_or(default)
}

/// Where each system keeps an agent's settings for all users.
pub(crate) struct AdminFolders {
    /// Below `/etc`.
    in_etc: &'static str,
    macos: &'static str,
    /// Below `ProgramData`, unless it is a whole path.
    windows: &'static str,
}

impl AdminFolders {
    fn locate(&self, env: &Env) -> PathBuf {
        if let Some(etc) = env.path_in("SKILLSHELF_ETC_DIR") {
            return etc.join(self.in_etc);
        }
        match env.platform {
            Platform::Linux => Path::new("/etc").join(self.in_etc),
            Platform::MacOs => self.macos.into(),
            Platform::Windows if self.windows.starts_with("C:") => self.windows.into(),
            Platform::Windows => {
                let program_data = env.var("ProgramData").or(env.var("PROGRAMDATA"));
                let mut folder = PathBuf::from(program_data.unwrap_or(r"C:\ProgramData"));
                folder.extend(self.windows.split('/'));
                folder
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::codex::CODEX;
    use super::gemini::GEMINI;
    use super::opencode::OPENCODE;
    use crate::agent::inventory::Inventory;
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
            (Linux, GEMINI, "/etc/gemini-cli"),
            (MacOs, CODEX, "/etc/codex"),
            (MacOs, GEMINI, "/Library/Application Support/GeminiCli"),
            (MacOs, OPENCODE, "/Library/Application Support/opencode"),
            (Windows, GEMINI, "C:/ProgramData/gemini-cli"),
            (Windows, OPENCODE, "C:/ProgramData/opencode"),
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

        let codex = Inventory::load(CODEX, &env, &View::default()).unwrap();
        assert!(codex.entries().any(|skill| skill.name == "audit"));
        let opencode = Inventory::load(OPENCODE, &env, &View::default()).unwrap();
        assert!(opencode.skills[0].is_off());
    }
}
