//! Puts findings in the order in which they are shown. The JSON does not come through here.

use super::weight::WeightProblem;
use super::{Finding, Rule};
use indexmap::IndexMap;
use std::path::Path;

/// From this many dropped descriptions, they are one finding.
const MANY: usize = 2;

/// Grouped by skill, with the skill that has the gravest finding first. Dropped descriptions become
/// the one problem that they are, so that they do not bury the others.
pub fn arranged(found: Vec<Finding>) -> Vec<Finding> {
    let found = fold_dropped(found);
    let mut by_subject: IndexMap<_, Vec<&Finding>> = IndexMap::new();
    for finding in &found {
        by_subject
            .entry(subject(finding))
            .or_default()
            .push(finding);
    }
    let mut groups: Vec<Vec<&Finding>> = by_subject.into_values().collect();
    for group in &mut groups {
        group.sort_by_key(|finding| finding.level);
    }
    groups.sort_by_key(|group| (group[0].level, Reach::of(group[0])));
    groups.into_iter().flatten().cloned().collect()
}

/// What a finding is about: a skill's file, another file, or the whole shelf.
pub fn subject(finding: &Finding) -> Option<&Path> {
    finding.path.as_deref()
}

/// Of equally grave findings, those that the user can mend come before those in a plugin.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Shelf,
    OwnSkill,
    PrefixedSkill,
}

impl Reach {
    fn of(finding: &Finding) -> Reach {
        match &finding.skill {
            None => Reach::Shelf,
            Some(name) if name.contains(':') => Reach::PrefixedSkill,
            Some(_) => Reach::OwnSkill,
        }
    }
}

fn fold_dropped(mut found: Vec<Finding>) -> Vec<Finding> {
    let is_dropped = |finding: &Finding| finding.rule() == Rule::DescriptionDropped;
    let dropped = found.iter().filter(|finding| is_dropped(finding));
    let names: Vec<String> = dropped
        .filter_map(|finding| finding.skill.clone())
        .collect();
    if names.len() >= MANY {
        found.retain(|finding| !is_dropped(finding));
        found.insert(0, Finding::new(WeightProblem::ManyDropped { names }));
    }
    found
}
