//! Where the shelf has parted from its marketplaces, source folders and locks.

use super::{Finding, Rule, Severity};
use crate::shelf::Shelf;
use crate::shelf::survey::{Drift, SurveyedShelf};
use crate::skill::candidate::Scope;
use crate::source::installs::{InstallLock, LockEntry};
use crate::words::{count, some_of};

const UNKNOWN_VERSION: &str = "an unknown version";

pub(super) fn check(shelf: &SurveyedShelf) -> impl Iterator<Item = Finding> {
    let drifts = shelf.survey.drifts.iter();
    drifts.filter_map(move |drift| finding(shelf, drift))
}

/// `None` if the plugin or the row has gone since the survey.
fn finding(shelf: &Shelf, drift: &Drift) -> Option<Finding> {
    let env = shelf.env();
    let finding = match drift {
        Drift::Behind {
            id,
            copy,
            lacks,
            updated,
        } => {
            let plugin = shelf.setup().plugin(id)?;
            let installed = plugin.version.as_deref().unwrap_or(UNKNOWN_VERSION);
            let offered = copy.version.as_deref().unwrap_or(UNKNOWN_VERSION);
            let mut message =
                format!("the plugin {id} is at {installed}, and its marketplace's copy");
            if let Some(fetched) = updated {
                message += &format!(", fetched {},", fetched.ago(env.now()));
            }
            message += &format!(" is at {offered}");
            if !lacks.is_empty() {
                let skills = count(lacks.len(), "skill");
                message += &format!(", with {skills} that you lack: {}", some_of(lacks));
            }
            let hint = format!("Claude Code updates it: claude plugin update {id}");
            Finding::new(Rule::PluginBehind, message, hint).in_file(&plugin.root)
        }
        Drift::Differs { key, source, diff } => {
            let message = format!("differs from its namesake in {}", env.show(source));
            let hint = "Copy the newer one over the other.";
            let mut finding = Finding::new(Rule::SourceDiffers, message, hint);
            finding.diff = Some(diff.clone());
            finding.about(&shelf.row(key)?.candidate)
        }
        Drift::NotInstalled { source, names } => {
            let skills = count(names.len(), "skill");
            let message = format!(
                "this source has {skills} that you do not: {}",
                names.join(", ")
            );
            let folder = env.show(source);
            let hint = format!("To add one: skillshelf install {folder} --skill NAME");
            Finding::new(Rule::NotInstalled, message, hint).in_file(source)
        }
        Drift::Edited { key, lock } => {
            let lock = env.show(lock);
            let message =
                format!("no longer matches {lock}: it was edited, or its installer left files out");
            let hint = "`skillshelf update --dry-run` shows how it differs from its source.";
            Finding::new(Rule::LockMismatch, message, hint).about(&shelf.row(key)?.candidate)
        }
        Drift::Orphan { lock, entry, scope } => lock_orphan(lock, entry, *scope),
        Drift::Unreadable { file, error } => {
            let mut finding = Finding::new(Rule::UnreadableSource, error, "Fix it, or remove it.");
            finding.path = file.clone();
            finding
        }
    };
    Some(finding)
}

fn lock_orphan(lock: &InstallLock, entry: &LockEntry, scope: Scope) -> Finding {
    let (level, hint) = match scope {
        Scope::Project => (
            Severity::Warning,
            "`skillshelf install` restores it. Or remove the entry.",
        ),
        _ => (Severity::Note, "Install it again, or remove the entry."),
    };
    let message = format!("{} is not installed, yet the lock names it", entry.key);
    Finding::new(Rule::LockOrphan, message, hint)
        .with_level(level)
        .for_name(&entry.name())
        .in_file(&lock.file)
        .at_line(entry.line)
        .with_snippet(format!("{:?}: {{ … }}", entry.key))
}
