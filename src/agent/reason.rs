//! Why a skill is not listed with its description.

use super::outcome::State;
use crate::agent::claude::settings::Layer;
use crate::agent::inventory::AgentSkill;
use crate::disk::link_as_text;
use crate::env::Env;
use crate::skill::candidate::{Candidate, Fault, SKILL_FILE};
use crate::skill::frontmatter::Parse;
use crate::skill::workflow::MetaFlaw;
use std::path::PathBuf;
use std::sync::Arc;

/// The rule that gave a skill its status. Each `file` is the settings file that decides, and each
/// candidate the skill that wins over this one.
#[derive(Clone, Debug)]
pub enum Reason {
    /// A rule of another agent, which this skill's status names.
    OfAgent(Arc<AgentSkill>),
    /// Its own file does not load.
    Fault(Fault),
    PluginOff {
        id: String,
        file: PathBuf,
    },
    /// An installed plugin is off until a settings file turns it on.
    PluginNotEnabled {
        id: String,
    },
    /// It loads once Claude reads a file below this folder.
    WaitsForFolder(String),
    /// It loads once Claude reads a file that matches one of these patterns.
    WaitsForPaths(Vec<String>),
    /// Another link to the same file loads first.
    SameFile(Arc<Candidate>),
    SameName(Arc<Candidate>),
    /// An added skill's name or alias is taken, and it cannot be qualified by its folder. There is
    /// no rival if only the alias is taken.
    NameTaken(Option<Arc<Candidate>>),
    /// It has an entry in `skillOverrides`.
    Overridden {
        state: State,
        file: PathBuf,
    },
    ModelInvocationDisabled,
    /// A plugin's skill is listed only if it says what it is for.
    NoDescription,
    /// Its description needs more columns than were left when its turn came.
    OverBudget {
        needed: usize,
        left: usize,
    },
    /// Any rule for which there is no remedy to offer, in words.
    Other(String),
}

impl Reason {
    /// A setting turns off every skill of its kind.
    pub(super) fn setting(env: &Env, key: &str, layer: &Layer) -> Reason {
        Reason::Other(format!("{key} is set in {}", env.show(&layer.path)))
    }

    pub(super) fn variable(name: &str) -> Reason {
        Reason::Other(format!("{name} is set"))
    }

    /// A clause that can follow the skill's status and a colon.
    pub fn text(&self, env: &Env) -> String {
        match self {
            Reason::OfAgent(skill) => skill.reason(env).unwrap_or_default(),
            Reason::Fault(fault) => fault.reason(),

            Reason::PluginOff { id, file } => {
                format!("the plugin {id} is off in {}", env.show(file))
            }
            Reason::PluginNotEnabled { id } => format!("no settings file turns the plugin {id} on"),

            Reason::WaitsForFolder(folder) => format!("{WAITS} under {folder}/"),
            Reason::WaitsForPaths(patterns) => format!("{WAITS} matching {}", patterns.join(", ")),
            Reason::SameFile(rival) => {
                let rival = show(env, rival);
                format!("it is the same file as {rival}, which loads first")
            }
            Reason::SameName(rival) => {
                format!("{} has the same name and comes first", show(env, rival))
            }
            Reason::NameTaken(Some(rival)) => format!("{} {NAME_TAKEN}", show(env, rival)),
            Reason::NameTaken(None) => format!("another skill {NAME_TAKEN}"),
            Reason::Overridden { state, file } => {
                format!("set to {} in {}", state.as_str(), env.show(file))
            }

            Reason::ModelInvocationDisabled => {
                "its frontmatter has disable-model-invocation".to_owned()
            }
            Reason::NoDescription => {
                "a plugin's skill with no description is left out of the listing".to_owned()
            }
            Reason::Other(text) => text.clone(),
            Reason::OverBudget { needed, left } => {
                format!("over budget: its description needs {needed} chars, and {left} were left")
            }
        }
    }
}

const WAITS: &str = "loads once Claude reads a file";
const NAME_TAKEN: &str = "answers to the same name and comes first";

/// `user/deploy (~/.claude/skills/deploy)`.
fn show(env: &Env, rival: &Candidate) -> String {
    let name = format!("{}/{}", rival.scope.as_str(), rival.name);
    match &rival.entry {
        Some(entry) => format!("{name} ({})", env.show(entry)),
        None => name,
    }
}

pub const MOD_MISSING: &str = "The mod that turns down plugins' skills and subagents is missing. `skillshelf setup` installs it.";

impl Fault {
    pub fn reason(&self) -> String {
        match self {
            Fault::Dangling => "it is a link to something that is not there".to_owned(),
            Fault::LinkAsText(target) => link_as_text(target),
            Fault::WrongCase => format!("its file must be named {SKILL_FILE}, in capitals"),
            Fault::Meta(MetaFlaw::NotFirst) => {
                "a workflow must start with `export const meta = {…}`".to_owned()
            }
            Fault::Meta(MetaFlaw::NotLiteral { line }) => {
                format!("line {line}: a workflow's meta may hold only plain values, and no code")
            }
            Fault::Meta(MetaFlaw::Lacks(field)) => format!("its meta has no text for `{field}`"),
            Fault::Lacks(field) => format!("its frontmatter has no text for `{field}`"),
            Fault::Name(text) | Fault::Limit(text) => text.clone(),
            Fault::Unreadable(error) => format!("it cannot be read: {error}"),
        }
    }
}

impl Candidate {
    /// What keeps its file from being read as it was written.
    pub fn damage(&self) -> Option<String> {
        if let Some(fault) = &self.fault {
            return Some(format!("skipped: {}", fault.reason()));
        }
        let doc = self.doc.as_ref()?;
        if let Some(target) = doc.link_as_text() {
            return Some(link_as_text(target));
        }
        if doc.utf16 {
            return Some("it is UTF-16, which Claude Code reads as garbage".to_owned());
        }
        let Parse::Broken(flaw) = &doc.front.parse else {
            return None;
        };
        Some(format!(
            "line {}: {}, so Claude Code ignores its frontmatter",
            flaw.line, flaw.message
        ))
    }
}
