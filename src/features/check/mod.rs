//! Finds why a skill does not fire, and what is broken or out of date around it.
//!
//! Each module holds one group of rules. They are pure: a finding names its fix, which is planned
//! like any other change.

pub mod command;
mod dangling;
mod drift;
mod duplicates;
mod fields;
mod finding;
pub mod frontmatter;
pub mod loading;
pub mod named;
mod plugins;
mod presence;
pub mod rules;
mod search;
mod settings;
mod similar;
mod standard;
mod trust;
mod weight;

use crate::config;
use crate::shelf::Row;
use crate::shelf::survey::{SkillAnalysis, SurveyedShelf};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::document::Document;
use crate::skill::tokens::Tokenizer;
pub use finding::{Finding, fix_request};
use indexmap::IndexMap;
pub use loading::Rearrangement;
use presence::KnownNames;
pub use presence::Presence;
use rayon::prelude::*;
pub use rules::{Rule, Severity};

/// What the rules for a single skill need to know of its surroundings.
pub struct CheckContext<'a> {
    /// Asked for `kit:`, it tells whether there is a plugin `kit` with skills.
    pub presence: &'a (dyn Fn(&str) -> Presence + Sync),
    /// How much of a description the listing takes.
    pub cap: usize,
    pub tokenizer: Tokenizer,
    /// The user's Claude Code.
    pub version: Option<&'a str>,
    /// Whether to apply the Agent Skills standard too.
    pub standard: bool,
}

/// The rules that look at one skill. Without an analysis, its references and scripts are not
/// looked at.
pub fn skill(
    candidate: &Candidate,
    analysis: Option<&SkillAnalysis>,
    context: &CheckContext<'_>,
) -> Vec<Finding> {
    let mut found = Vec::new();
    found.extend(loading::fault(candidate));
    // A workflow is a script and a subagent has other fields, so the rules for skills do not apply.
    if let Some(doc) = &candidate.doc
        && matches!(candidate.kind, Kind::Skill | Kind::Command)
    {
        found.extend(document(candidate, doc, context));
        found.extend(trust::check(candidate, analysis));
        if let Some(analysis) = analysis {
            found.extend(dangling::routes(candidate, doc, analysis, context));
            found.extend(dangling::files(doc, analysis));
        }
        if context.standard {
            found.extend(standard::check(candidate, doc));
        }
    }
    found
        .into_iter()
        .map(|finding| finding.about(candidate))
        .collect()
}

/// A file that loads, but not as its author meant.
fn document(candidate: &Candidate, doc: &Document, context: &CheckContext<'_>) -> Vec<Finding> {
    if let Some(target) = doc.link_as_text() {
        return vec![loading::file_link_as_text(target)];
    }
    // Once the frontmatter is lost, everything else that is wrong follows from that.
    if let Some(finding) = frontmatter::lost(doc) {
        return vec![finding];
    }
    let mut found = frontmatter::damaged(doc);
    found.extend(fields::cut_by_cap(doc, context.cap));
    // Any of those may be why there is no description.
    if found.is_empty() {
        found.extend(fields::no_description(candidate, doc));
    }
    found.extend(fields::uncallable(doc));
    found.extend(fields::near_misses(doc));
    found.extend(fields::junk_booleans(doc));
    if let Some(version) = context.version {
        found.extend(fields::too_new(doc, version));
    }
    found.extend(weight::long_body(doc, context.tokenizer));
    found
}

fn with_context<T>(
    shelf: &SurveyedShelf,
    standard: bool,
    work: impl FnOnce(&KnownNames, &CheckContext<'_>) -> T,
) -> T {
    let names = KnownNames::of(shelf);
    let context = CheckContext {
        presence: &|name| names.presence(name),
        cap: shelf.listing.budget.cap,
        tokenizer: shelf.listing.budget.tokenizer,
        version: shelf.inputs.history.version(),
        standard,
    };
    work(&names, &context)
}

/// The shelf that Claude Code really loads.
pub fn shelf(shelf: &SurveyedShelf, standard: bool) -> Vec<Finding> {
    let found = with_context(shelf, standard, |names, context| {
        let rows = shelf.skills().par_iter();
        let of_rows = rows.flat_map_iter(|row| shelf_row(shelf, row, context));
        let mut found: Vec<Finding> = of_rows.collect();
        found.extend(surroundings(shelf, names));
        found
    });
    finish(found, shelf)
}

/// What is wrong in one skill's own files. It is looked at even if it is off.
pub fn row(shelf: &SurveyedShelf, row: &Row, standard: bool) -> Vec<Finding> {
    let found = with_context(shelf, standard, |_, context| {
        skill(&row.candidate, shelf.analysis(&row.key), context)
    });
    finish(found, shelf)
}

/// As `row`, with what its plugin, its namesakes, the settings and the budget do to it.
pub fn around_row(shelf: &SurveyedShelf, row: &Row, standard: bool) -> Vec<Finding> {
    let mut found = with_context(shelf, standard, |names, _| surroundings(shelf, names));
    found.retain(|finding| finding.skill.as_deref() == Some(&row.candidate.name));
    found.extend(weight::dropped(row));
    if let Some(plugin) = shelf.setup().plugin_of(&row.candidate) {
        found.extend(plugins::check(plugin));
    }
    found.extend(self::row(shelf, row, standard));
    finish(found, shelf)
}

fn finish(mut found: Vec<Finding>, shelf: &SurveyedShelf) -> Vec<Finding> {
    if !shelf.setup().blind_spots.is_empty() {
        found.retain(|finding| !finding.rests_on_absence);
    }
    silence_and_sort(found, &shelf.inputs.config.check)
}

/// The rules that look at more than one skill's files.
fn surroundings(shelf: &SurveyedShelf, names: &KnownNames) -> Vec<Finding> {
    let mut found = loading::blind_spots(shelf);
    found.extend(loading::strays(shelf));
    found.extend(plugins::on_shelf(shelf));
    for row in shelf.subagents() {
        found.extend(dangling::preloads(shelf, row, names));
    }
    for file in shelf.survey.memory.iter() {
        found.extend(presence::commands(file, names));
    }
    found.extend(duplicates::check(shelf));
    let offered = shelf.skills().iter().filter(|row| row.wants_description());
    found.extend(similar::check(offered.map(|row| &*row.candidate)));
    found.extend(drift::check(shelf));
    found.extend(settings::check(shelf));
    found
}

fn shelf_row(shelf: &SurveyedShelf, row: &Row, context: &CheckContext<'_>) -> Vec<Finding> {
    if row.candidate.scope == Scope::Synced || is_plugin_off_or_broken(shelf, row) {
        return Vec::new();
    }
    // Nobody follows the routes of a skill that cannot run.
    let analysis = if row.outcome.status.is_live() {
        shelf.analysis(&row.key)
    } else {
        None
    };
    let mut found = skill(&row.candidate, analysis, context);
    found.extend(weight::dropped(row));
    found
}

fn is_plugin_off_or_broken(shelf: &SurveyedShelf, row: &Row) -> bool {
    let setup = shelf.setup();
    let plugin = row
        .candidate
        .plugin
        .as_ref()
        .and_then(|id| setup.plugin(id));
    plugin.is_some_and(|plugin| !setup.is_on(plugin) || plugin.fault.is_some())
}

/// Leaves out what the config silences, and puts the gravest first.
fn silence_and_sort(mut found: Vec<Finding>, config: &config::Check) -> Vec<Finding> {
    found.retain(|finding| !is_silenced(finding, config));
    found.sort_by(|a, b| (a.level, &a.path, a.line).cmp(&(b.level, &b.path, b.line)));
    found
}

fn is_silenced(finding: &Finding, config: &config::Check) -> bool {
    let rule = finding.rule.name();
    let has_rule = |rules: &Vec<String>| rules.iter().any(|name| name == rule);
    let for_skill = finding
        .skill
        .as_ref()
        .and_then(|skill| config.skills.get(skill));
    has_rule(&config.ignore) || for_skill.is_some_and(has_rule)
}

/// The names that the config silences and that are no rule's.
pub fn unknown_rules(config: &config::Check) -> impl Iterator<Item = &str> {
    let silenced = config.ignore.iter().chain(config.skills.values().flatten());
    silenced
        .map(String::as_str)
        .filter(|name| Rule::ALL.iter().all(|rule| rule.name() != *name))
}

/// From this many dropped descriptions, they are one finding.
const MANY: usize = 2;

/// Grouped by skill, with the skill that has the gravest finding first. Dropped descriptions become
/// the one problem that they are, so that they do not bury the others.
pub fn arranged(found: Vec<Finding>) -> Vec<Finding> {
    let found = fold_dropped(found);
    let mut by_subject: IndexMap<_, Vec<&Finding>> = IndexMap::new();
    for finding in &found {
        by_subject.entry(&finding.path).or_default().push(finding);
    }
    let mut groups: Vec<Vec<&Finding>> = by_subject.into_values().collect();
    for group in &mut groups {
        group.sort_by_key(|finding| finding.level);
    }
    // Of equally grave findings, those about no one skill come first, and those in a plugin, which
    // the user cannot mend, last.
    groups.sort_by_key(|group| {
        let has_prefix = group[0].skill.as_ref().map(|name| name.contains(':'));
        (group[0].level, has_prefix)
    });
    groups.into_iter().flatten().cloned().collect()
}

fn fold_dropped(mut found: Vec<Finding>) -> Vec<Finding> {
    let is_dropped = |finding: &Finding| finding.rule == Rule::DescriptionDropped;
    let dropped = found.iter().filter(|finding| is_dropped(finding));
    let names: Vec<String> = dropped
        .filter_map(|finding| finding.skill.clone())
        .collect();
    if names.len() >= MANY {
        found.retain(|finding| !is_dropped(finding));
        found.insert(0, weight::many_dropped(&names));
    }
    found
}
