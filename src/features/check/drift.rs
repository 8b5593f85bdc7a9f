//! Where the shelf has parted from its marketplaces, source folders and locks.

use super::finding::Wording;
use super::{Finding, Rule, Severity};
use crate::env::Env;
use crate::shelf::Shelf;
use crate::shelf::survey::{Drift, SurveyedShelf};
use crate::skill::candidate::Scope;
use crate::source::installs::{InstallLock, LockEntry};
use crate::time::Time;
use crate::words::{count, some_of};
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub enum DriftProblem {
    PluginBehind(PluginBehind),
    SourceDiffers {
        source: PathBuf,
    },
    NotInstalled {
        source: PathBuf,
        names: Vec<String>,
    },
    LockMismatch {
        lock: PathBuf,
    },
    /// The entry with this key, in the lock of this scope, has no skill.
    LockOrphan {
        key: String,
        scope: Scope,
    },
    Unreadable {
        error: String,
    },
}

/// An installed plugin, against the copy in its marketplace.
#[derive(Clone, Debug)]
pub struct PluginBehind {
    pub id: String,
    pub installed_version: Option<String>,
    pub offered_version: Option<String>,
    /// When the marketplace was last fetched.
    pub fetched: Option<Time>,
    /// The skills that only the marketplace's copy has.
    pub lacks: Vec<String>,
}

impl DriftProblem {
    pub(super) fn rule(&self) -> Rule {
        match self {
            Self::PluginBehind(_) => Rule::PluginBehind,
            Self::SourceDiffers { .. } => Rule::SourceDiffers,
            Self::NotInstalled { .. } => Rule::NotInstalled,
            Self::LockMismatch { .. } => Rule::LockMismatch,
            Self::LockOrphan { .. } => Rule::LockOrphan,
            Self::Unreadable { .. } => Rule::UnreadableSource,
        }
    }
}

pub(super) fn check(shelf: &SurveyedShelf) -> impl Iterator<Item = Finding> {
    let drifts = shelf.survey.drifts.iter();
    drifts.filter_map(move |drift| finding(shelf, drift))
}

/// `None` if the plugin or the row has gone since the survey.
fn finding(shelf: &Shelf, drift: &Drift) -> Option<Finding> {
    let finding = match drift {
        Drift::Behind {
            id,
            copy,
            lacks,
            updated,
        } => {
            let plugin = shelf.setup().plugin(id)?;
            let behind = PluginBehind {
                id: id.clone(),
                installed_version: plugin.version.clone(),
                offered_version: copy.version.clone(),
                fetched: *updated,
                lacks: lacks.clone(),
            };
            Finding::new(DriftProblem::PluginBehind(behind)).in_file(&plugin.root)
        }
        Drift::Differs { key, source, diff } => {
            let source = source.clone();
            let mut finding = Finding::new(DriftProblem::SourceDiffers { source });
            finding.diff = Some(diff.clone());
            finding.about(&shelf.row(key)?.candidate)
        }
        Drift::NotInstalled { source, names } => {
            let problem = DriftProblem::NotInstalled {
                source: source.clone(),
                names: names.clone(),
            };
            Finding::new(problem).in_file(source)
        }
        Drift::Edited { key, lock } => {
            let problem = DriftProblem::LockMismatch { lock: lock.clone() };
            Finding::new(problem).about(&shelf.row(key)?.candidate)
        }
        Drift::Orphan { lock, entry, scope } => lock_orphan(lock, entry, *scope),
        Drift::Unreadable { file, error } => {
            let error = error.clone();
            let mut finding = Finding::new(DriftProblem::Unreadable { error });
            finding.path = file.clone();
            finding
        }
    };
    Some(finding)
}

fn lock_orphan(lock: &InstallLock, entry: &LockEntry, scope: Scope) -> Finding {
    let level = match scope {
        Scope::Project => Severity::Warning,
        _ => Severity::Note,
    };
    let key = entry.key.clone();
    Finding::new(DriftProblem::LockOrphan { key, scope })
        .with_level(level)
        .for_name(&entry.name())
        .in_file(&lock.file)
        .at_line(entry.line)
        .with_snippet(format!("{:?}: {{ … }}", entry.key))
}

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
