//! What stands in the way of installing, updating or syncing a skill, as clauses.

use crate::env::Env;
use crate::plan::{PackageDefect, Sharing, UpdateObstacle, UpdateState};
use std::fmt::{self, Display, Formatter};

impl Display for PackageDefect {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            PackageDefect::DoesNotLoad(fault) => out.write_str(&fault.reason()),
            PackageDefect::Flawed(flaw) => flaw.fmt(out),
            PackageDefect::NeedsPlugin(file) => write!(
                out,
                "{file} needs its plugin's other files, so install the plugin with Claude Code"
            ),
        }
    }
}

impl UpdateState {
    pub fn label(self) -> &'static str {
        match self {
            UpdateState::Modified => "modified",
            UpdateState::Behind => "behind",
            UpdateState::Current => "current",
        }
    }
}

impl Display for UpdateObstacle {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            UpdateObstacle::OwnRepository => "its folder has its own .git, so update it with git",
            UpdateObstacle::Modified => {
                "it was modified here; --force replaces it, and undo brings it back"
            }
        })
    }
}

impl Sharing {
    /// To follow the agent's name.
    pub fn text(&self, env: &Env) -> String {
        match self {
            Sharing::Through(folder) => format!("sees it in {}", env.show(folder)),
            Sharing::Synced => "has it".to_owned(),
            Sharing::Missing => "does not have it".to_owned(),
            Sharing::Held => "held back".to_owned(),
            Sharing::Off => "not synced while it is off".to_owned(),
            Sharing::NotChosen => "not among the skills chosen for it".to_owned(),
            Sharing::UserOnly => {
                "not given, because this agent ignores disable-model-invocation".to_owned()
            }
            Sharing::Duplicate(name) => {
                format!("not given, because it has another skill named {name}")
            }
            Sharing::DuplicateElsewhere(file) => format!(
                "not given, because in another project it has {} under that name",
                env.show(file)
            ),
            Sharing::Refused(refusal) => format!("would refuse it: {}", refusal.text(env)),
            Sharing::Uncopyable(flaw) => format!("would refuse it: {flaw}"),
            Sharing::CopyChanged => "its copy was changed there, and is left alone".to_owned(),
            Sharing::NameTaken => {
                "a conflict: it has another of that name, which is left alone".to_owned()
            }
        }
    }
}
