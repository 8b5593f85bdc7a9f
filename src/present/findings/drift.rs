//! The words for a shelf that has parted from where it came from.

use super::Wording;
use crate::check::drift::{DriftProblem, PluginBehind};
use crate::env::Env;
use crate::skill::candidate::Scope;
use crate::words::{count, some_of};

pub(super) fn wording(problem: &DriftProblem, env: &Env) -> Wording {
    match problem {
        DriftProblem::PluginBehind(behind) => plugin_behind(behind, env),
        DriftProblem::SourceDiffers { source } => Wording::new(
            format!("differs from its namesake in {}", env.show(source)),
            "Copy the newer one over the other.",
        ),
        DriftProblem::NotInstalled { source, names } => Wording::new(
            format!(
                "this source has {} that you do not: {}",
                count(names.len(), "skill"),
                names.join(", ")
            ),
            format!(
                "To add one: skillshelf install {} --skill NAME",
                env.show(source)
            ),
        ),
        DriftProblem::LockMismatch { lock } => Wording::new(
            format!(
                "no longer matches {}: it was edited, or its installer left files out",
                env.show(lock)
            ),
            "`skillshelf update --dry-run` shows how it differs from its source.",
        ),
        DriftProblem::LockOrphan { key, scope } => {
            let hint = match scope {
                Scope::Project => "`skillshelf install` restores it. Or remove the entry.",
                _ => "Install it again, or remove the entry.",
            };
            Wording::new(
                format!("{key} is not installed, yet the lock names it"),
                hint,
            )
        }
        DriftProblem::Unreadable { error } => Wording::new(error, "Fix it, or remove it."),
    }
}

fn plugin_behind(behind: &PluginBehind, env: &Env) -> Wording {
    const UNKNOWN: &str = "an unknown version";
    let id = &behind.id;
    let installed = behind.installed_version.as_deref().unwrap_or(UNKNOWN);
    let offered = behind.offered_version.as_deref().unwrap_or(UNKNOWN);

    let mut message = format!("the plugin {id} is at {installed}, and its marketplace's copy");
    if let Some(fetched) = behind.fetched {
        message += &format!(", fetched {},", fetched.ago(env.now()));
    }
    message += &format!(" is at {offered}");
    if !behind.lacks.is_empty() {
        let skills = count(behind.lacks.len(), "skill");
        message += &format!(", with {skills} that you lack: {}", some_of(&behind.lacks));
    }
    Wording::new(
        message,
        format!("Claude Code updates it: claude plugin update {id}"),
    )
}
