//! Where the shelf has parted from its marketplaces, source folders and locks.

use super::{Finding, Rule, Severity};
use crate::shelf::survey::Drift;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Scope;
use crate::words::{count, some_of};

pub fn check(shelf: &SurveyedShelf) -> impl Iterator<Item = Finding> {
    shelf
        .survey
        .drifts
        .iter()
        .filter_map(move |drift| finding(shelf, drift))
}

fn finding(shelf: &SurveyedShelf, drift: &Drift) -> Option<Finding> {
    let env = shelf.env();
    Some(match drift {
        Drift::Behind {
            id,
            copy,
            lacks,
            updated,
        } => {
            let plugin = shelf.setup().plugin(id)?;
            let [installed, offered] = [plugin, &**copy]
                .map(|side| side.version.as_deref().unwrap_or("an unknown version"));
            let age = updated
                .map(|updated| format!(", fetched {},", updated.ago(shelf.now())))
                .unwrap_or_default();
            let lacks = if lacks.is_empty() {
                String::new()
            } else {
                format!(
                    ", with {} that you lack: {}",
                    count(lacks.len(), "skill"),
                    some_of(lacks)
                )
            };
            let message = format!(
                "the plugin {id} is at {installed}, and its marketplace's copy{age} is at {offered}{lacks}"
            );
            Finding::new(
                Rule::PluginBehind,
                message,
                format!("Claude Code updates it: claude plugin update {id}"),
            )
            .in_file(&plugin.root, "")
        }
        Drift::Differs { key, source, diff } => {
            let finding = Finding::new(
                Rule::SourceDiffers,
                format!("it differs from its namesake in {}", env.show(source)),
                "Copy the newer one over the other.",
            );
            Finding {
                diff: Some(diff.clone()),
                ..finding
            }
            .about(&shelf.row(key)?.candidate)
        }
        Drift::NotInstalled { source, names } => {
            let message = format!(
                "this source has {} that you do not: {}",
                count(names.len(), "skill"),
                names.join(", ")
            );
            Finding::new(
                Rule::NotInstalled,
                message,
                format!(
                    "To add one: skillshelf install {} --skill NAME",
                    env.show(source)
                ),
            )
            .in_file(source, "")
        }
        Drift::Edited { key, lock } => {
            let message = format!(
                "it no longer matches {}: it was edited, or its installer left files out",
                env.show(lock)
            );
            Finding::new(
                Rule::LockMismatch,
                message,
                "`skillshelf update --dry-run` shows how it differs from its source.",
            )
            .about(&shelf.row(key)?.candidate)
        }
        Drift::Orphan { lock, entry, scope } => {
            let (level, hint) = match scope {
                Scope::Project => (
                    Severity::Warning,
                    "`skillshelf install` restores it. Or remove the entry.",
                ),
                _ => (Severity::Note, "Install it again, or remove the entry."),
            };
            let finding = Finding::new(
                Rule::LockOrphan,
                format!("the lock names {}, which is not installed", entry.key),
                hint,
            );
            Finding {
                skill: Some(entry.name()),
                snippet: Some(format!("{:?}: {{ … }}", entry.key)),
                ..finding
            }
            .level(level)
            .at(entry.line)
            .in_file(&lock.file, "")
        }
        Drift::Unreadable { file, error } => Finding {
            path: file.clone(),
            ..Finding::new(Rule::UnreadableSource, error, "Mend it, or remove it.")
        },
    })
}
