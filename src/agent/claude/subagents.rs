//! Subagents: where Claude Code finds them, which of a name wins, and the listing that it sends.
//!
//! That listing has no budget and no cap, so every description is sent whole.

use super::cleaning::clean_keeping_lines;
use super::discovery::{HIDDEN_IN_NAME, Reader, command_name, markdown_files, reserved_name};
use super::facts::FACTS;
use super::plugins::Plugin;
use super::precedence::loading;
use crate::agent::listing::Cost;
use crate::agent::outcome::{Outcome, State, Status};
use crate::agent::reason::Reason;
use crate::agent::setup::Setup;
use crate::env::{parent, stem};
use crate::skill::candidate::{Candidate, Fault, Kind, Root, Scope};
use crate::skill::document::Document;
use crate::skill::name::{SkillName, subagent_name};
use crate::skill::text::{collate, trim};
use crate::skill::tokens::Tokenizer;
use crate::skill::yaml::Yaml;
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Every subagent, in order of precedence. Unlike a skill, a project's wins over the user's.
pub fn find(roots: &[Arc<Root>], plugins: &[Plugin], reader: &Reader) -> Vec<Candidate> {
    let mut roots: Vec<&Arc<Root>> = roots.iter().collect();
    roots.retain(|root| root.holds(Kind::Subagent));
    roots.sort_by_key(|root| root.scope == Scope::User);

    let mut found = Vec::new();
    for root in roots {
        let folder = root.dir.join(Kind::Subagent.folder());
        // Within one folder, the last file of a name wins.
        let files = markdown_files(reader.view(), &folder).into_par_iter().rev();
        found.par_extend(files.filter_map(|file| {
            let subagent = reader.read(&file, &file, Kind::Subagent);
            // A file with no frontmatter at all is a README or the like.
            let is_plain_text = |doc: &Arc<Document>| doc.front_text().is_empty();
            if subagent.doc.as_ref().is_some_and(is_plain_text) {
                return None;
            }
            Some(placed(subagent, &file, root))
        }));
    }
    let plugins = plugins.par_iter();
    found.par_extend(plugins.flat_map_iter(|plugin| in_plugin(plugin, reader)));
    for bundled in &FACTS.subagents {
        found.push(Candidate {
            name: subagent_name(&bundled.name).into(),
            scope: Scope::Bundled,
            kind: Kind::Subagent,
            bundled: Some(bundled.clone()),
            ..Candidate::default()
        });
    }
    found
}

/// Gives a subagent its root, and the name in its frontmatter. One that has none goes by `file`.
pub fn placed(mut subagent: Candidate, file: &Path, root: &Arc<Root>) -> Candidate {
    let mut name = stem(file);
    if let Some(doc) = &subagent.doc {
        match text_field(doc, "name") {
            None => subagent.fault = Some(Fault::Lacks("name")),
            Some(stated) => name = stated.to_owned(),
        }
        if name.contains(':') || name.starts_with('-') {
            subagent.fault = Some(Fault::Name(reserved_name(&name)));
        } else if text_field(doc, "description").is_none() {
            subagent.fault = Some(Fault::Lacks("description"));
        }
    }
    subagent.name = subagent_name(&name).into();
    subagent.scope = root.scope;
    subagent.root = Some(root.clone());
    subagent
}

/// The manifest's `agents` replaces the folder. The marketplace's entry can only add to them.
fn in_plugin(plugin: &Plugin, reader: &Reader) -> Vec<Candidate> {
    let mut places = plugin.places_of(Kind::Subagent);
    places.extend(plugin.resolve_paths(&plugin.entry["agents"]));

    let mut files: Vec<(PathBuf, &Path)> = Vec::new();
    for place in &places {
        if reader.view().is_file(place) {
            files.push((place.clone(), parent(place)));
        } else {
            let below = markdown_files(reader.view(), place).into_iter();
            files.extend(below.map(|file| (file, place.as_path())));
        }
    }

    let mut found: Vec<Candidate> = Vec::new();
    for (file, top) in files {
        if found.iter().any(|other| other.path.as_ref() == Some(&file)) {
            continue;
        }
        let mut subagent = reader.read(&file, &file, Kind::Subagent);
        let stated = subagent.doc.as_ref().and_then(|doc| doc.name.clone());
        let own_name = stated.unwrap_or_else(|| stem(&file));
        if own_name.contains(['<', '>']) {
            subagent.fault = Some(Fault::Name(HIDDEN_IN_NAME.to_owned()));
        }
        let subfolders = command_name(parent(&file).strip_prefix(top).unwrap_or(Path::new("")));
        let name = match subfolders.as_str() {
            "" => own_name,
            _ => format!("{subfolders}:{own_name}"),
        };
        subagent.name = SkillName::prefixed(&subagent_name(&plugin.name), &name);
        subagent.scope = Scope::Plugin;
        subagent.plugin = Some(plugin.id.clone());
        subagent.born = plugin.installed.or(subagent.born);
        found.push(subagent);
    }
    found
}

fn text_field<'a>(doc: &'a Document, key: &str) -> Option<&'a str> {
    match doc.field(key)? {
        Yaml::Text(text) if !text.is_empty() => Some(text),
        _ => None,
    }
}

/// What Claude Code tells the model about subagents at the start of a session.
#[derive(Clone, Debug, Default)]
pub struct SubagentListing {
    /// One for each subagent of the setup, whether it is listed or not.
    pub all: Vec<ListedSubagent>,
}

#[derive(Clone, Debug)]
pub struct ListedSubagent {
    pub outcome: Outcome,
    /// What is sent for it now.
    pub cost: Cost,
    /// What would be, with its description.
    pub full: Cost,
}

impl SubagentListing {
    pub fn of(setup: &Setup, tokenizer: Tokenizer) -> SubagentListing {
        let mut winners: HashMap<&str, &Arc<Candidate>> = HashMap::new();
        let mut all = Vec::new();
        for subagent in &setup.subagents {
            let mut outcome = Outcome::listed(subagent);
            if let Some((status, reason)) = loading::subagent_obstacle(setup, subagent) {
                outcome.demote(status, reason);
            } else if let Some(winner) = winners.get(subagent.name.as_str()) {
                outcome.demote(Status::Shadowed, Reason::SameName(Arc::clone(winner)));
            } else {
                winners.insert(&subagent.name, subagent);
                apply_state(setup, subagent, &mut outcome);
            }

            let full = match (full_text(subagent), &subagent.bundled) {
                (Some(text), _) => Cost::of(&text, tokenizer),
                (None, Some(bundled)) => Cost::of_width(bundled.width.unwrap_or(0), tokenizer),
                (None, None) => Cost::default(),
            };
            let cost = match outcome.status {
                Status::Listed => full,
                Status::NameOnly => Cost::of(&short_text(subagent), tokenizer),
                _ => Cost::default(),
            };
            all.push(ListedSubagent {
                outcome,
                cost,
                full,
            });
        }
        SubagentListing { all }
    }

    pub fn tokens(&self) -> usize {
        self.all.iter().map(|listed| listed.cost.tokens).sum()
    }

    /// The indexes of those that are sent, in the order in which they are.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.all.len()).collect();
        order.retain(|&index| self.all[index].outcome.status.in_listing());
        order.sort_by(|&a, &b| collate(&self.all[a].outcome.name, &self.all[b].outcome.name));
        order
    }
}

/// A deny rule is Claude Code's own way to turn one off. Name-only takes our mod.
fn apply_state(setup: &Setup, subagent: &Candidate, outcome: &mut Outcome) {
    let denials = setup.settings.subagent_denials(subagent.called_name());
    let (state, layer, status) = match (denials.last(), setup.settings.state(&subagent.name)) {
        (Some(denial), _) => (State::Off, denial.layer, Status::Off),
        (None, Some((State::NameOnly, layer))) => (State::NameOnly, layer, Status::NameOnly),
        _ => return,
    };
    outcome.state = state;
    outcome.state_file = Some(layer.path.clone());
    if state == State::Off || (setup.is_mod_running() && !setup.is_prompt_guarded()) {
        let file = layer.path.clone();
        outcome.demote(status, Reason::Overridden { state, file });
    }
}

/// The exact entry of one that is listed. A built-in one's description is not known.
pub fn text(subagent: &Candidate, outcome: &Outcome) -> Option<String> {
    match outcome.status {
        Status::NameOnly => Some(short_text(subagent)),
        _ => full_text(subagent),
    }
}

fn short_text(subagent: &Candidate) -> String {
    format!("- {}", subagent.called_name())
}

fn full_text(subagent: &Candidate) -> Option<String> {
    let doc = subagent.doc.as_ref()?;
    let name = subagent.called_name();
    let description = if subagent.scope == Scope::Plugin {
        description_in_plugin(name, doc)
    } else {
        text_field(doc, "description")?.replace("\\n", "\n")
    };
    Some(format!("- {name}: {description} (Tools: {})", tools(doc)))
}

fn description_in_plugin(name: &str, doc: &Document) -> String {
    for key in ["description", "when_to_use", "when-to-use"] {
        if let Some(text) = doc.field(key).and_then(Yaml::scalar)
            && !trim(&text).is_empty()
        {
            return clean_keeping_lines(trim(&text));
        }
    }
    let plugin = name.split(':').next().unwrap_or_default();
    format!("Agent from {plugin} plugin")
}

fn tools(doc: &Document) -> String {
    // A star stands for all tools, which is the same as naming none.
    let named = |key: &str| {
        let tools = doc.words(key);
        if tools.iter().any(|tool| tool == "*") {
            return Vec::new();
        }
        tools
    };
    let mut allowed = named("tools");
    let refused = named("disallowedTools");
    if allowed.is_empty() && refused.is_empty() {
        return "All tools".to_owned();
    }
    if allowed.is_empty() {
        return format!("All tools except {}", refused.join(", "));
    }

    // One with a memory of its own gets what it takes to keep that.
    if let Some("user" | "project" | "local") = text_field(doc, "memory") {
        for tool in ["Write", "Edit", "Read"] {
            if !allowed.iter().any(|other| other == tool) {
                allowed.push(tool.to_owned());
            }
        }
    }
    allowed.retain(|tool| !refused.contains(tool));
    if allowed.is_empty() {
        return "None".to_owned();
    }
    allowed.join(", ")
}
