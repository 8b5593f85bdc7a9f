//! The usage report of an agent other than Claude Code.

use super::Shelf;
use super::credit::others::Original;
use super::usage_report::{UsageReport, UsedSkill, Whereabouts};
use crate::agent::AGENTS;

use crate::env::parent;
use crate::skill::candidate::Scope;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::path::Path;

impl<'a> UsageReport<'a> {
    pub(super) fn of_other_agent(shelf: &'a Shelf) -> UsageReport<'a> {
        let agent = shelf.agent();
        let Some(history) = shelf.history_of(agent) else {
            return UsageReport::default();
        };
        let known = known_whereabouts(shelf);
        let mut used = Vec::new();
        for (original, found) in shelf.credits.others.get(&agent).into_iter().flatten() {
            let project = project_of(shelf, original);
            let (name, whereabouts) = match known.get(original) {
                Some(&known) => known,
                None if found.is_on_disk && project.is_some() => {
                    (&*found.name, Whereabouts::InAgentElsewhere)
                }
                None if found.is_on_disk => (&*found.name, Whereabouts::NotLoaded),
                None => (&*found.name, Whereabouts::Gone),
            };
            let is_shared = matches!(whereabouts, Whereabouts::OnShelf(row) if row.candidate.scope != Scope::Project);
            used.push(UsedSkill {
                name,
                project: if is_shared { None } else { project },
                whereabouts,
                tally: found.tally.clone(),
                last: found.tally.last.unwrap_or_default(),
            });
        }
        used.sort_by_key(|skill| (Reverse(skill.tally.total()), skill.name));

        UsageReport {
            used,
            asked_for: &shelf.regrets,
            sessions: history.sessions,
            since: history.since,
            covered: history.covered(shelf.now()),
            is_incomplete: !history.state().is_complete(),
            gaps: history.coverage.gaps(),
            ..UsageReport::default()
        }
    }
}

/// Each skill's name and place. What the agent finds wins over the archive, and a copy that loads over any other.
fn known_whereabouts(shelf: &Shelf) -> FxHashMap<Original, (&str, Whereabouts<'_>)> {
    let inputs = &shelf.inputs;
    let mut rows: Vec<_> = shelf.rows.iter().collect();
    rows.sort_by_key(|row| row.outcome.status.is_live());

    let mut known = FxHashMap::default();
    for item in shelf
        .claude()
        .inputs
        .archive
        .iter()
        .chain(inputs.archive.iter())
    {
        if let Some(original) = Original::of_archived(inputs, item) {
            known.insert(
                original,
                (item.candidate.name.as_str(), Whereabouts::Archived),
            );
        }
    }
    for row in rows {
        let original = Original::or_name(inputs, &row.candidate);
        // A link that an archived skill has left behind does not bring it back.
        if !row.outcome.status.is_broken() || !known.contains_key(&original) {
            known.insert(original, (row.name(), Whereabouts::OnShelf(row)));
        }
    }
    known
}

/// The folder that holds the skill's `.agents/skills` or the like, unless it is the home.
fn project_of<'a>(shelf: &Shelf, original: &'a Original) -> Option<&'a Path> {
    let Original::Folder(folder) = original else {
        return None;
    };
    let is_root = |above: &&Path| {
        above.ends_with(".agents")
            || AGENTS
                .iter()
                .any(|agent| above.ends_with(agent.project_folder()))
    };
    let project = parent(folder.ancestors().find(is_root)?);
    if project == shelf.env().real_home {
        return None;
    }
    Some(project)
}
