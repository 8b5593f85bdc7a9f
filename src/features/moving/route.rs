//! From where to where a skill goes, and what it is once it is there.

use crate::agent::claude::discovery::{Stray, name_refusal, placed};
use crate::env::leaf;
use crate::error::refuse;
use crate::features::editing::{entry_path, is_plain_file_name};
use crate::features::plan::refusals::{self, NO_ROOT};
use crate::features::plan::targets::{Operation, require_own_entry};
use crate::features::plan::{PLAIN_NAME_HINT, UNCHANGED};
use crate::shelf::lookup::is_pattern;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Candidate, Fault, Kind, Root, SKILL_FILE, Scope};
use crate::skill::identity::SkillKey;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A move or a rename, as the user asks for it. What is not given stays as it is.
#[derive(Clone, Debug)]
pub struct Relocation {
    /// Of a row, or of a file that lies loose or too deep.
    pub key: SkillKey,
    pub to: Option<Scope>,
    pub name: Option<String>,
    pub as_skill: bool,
}

impl Relocation {
    /// On its own, this only puts a file that lies loose or too deep where Claude Code looks.
    pub fn of(key: SkillKey) -> Relocation {
        Relocation {
            key,
            to: None,
            name: None,
            as_skill: false,
        }
    }

    pub fn rename(key: SkillKey, name: &str) -> Relocation {
        Relocation {
            name: Some(name.to_owned()),
            ..Relocation::of(key)
        }
    }
}

#[derive(Clone, Debug)]
pub struct Route {
    /// `None` for a file that lies loose or too deep, and so has no row.
    pub row: Option<SkillKey>,
    /// Both have a root, an entry and a file.
    pub before: Candidate,
    pub after: Candidate,
    /// The folder, file or link that moves. A file that becomes a skill goes into a new folder.
    pub from: PathBuf,
    pub to: PathBuf,
    /// Whether the user gave the name. Only then is the file itself changed.
    pub is_name_given: bool,
}

impl Route {
    pub fn of(shelf: &SurveyedShelf, relocation: &Relocation) -> Result<Route> {
        let before = traveller(shelf, relocation)?;
        let row = shelf.row(&relocation.key).map(|row| row.key.clone());
        let (Some(from), Some(file)) = (before.entry.clone(), &before.path) else {
            bail!("it has no file");
        };
        let root = match relocation.to {
            Some(scope) => shelf
                .setup()
                .root_for(scope)
                .ok_or_else(refusals::no_project)?,
            None => before.root.as_ref().context(NO_ROOT)?,
        };
        let kind = if relocation.as_skill {
            Kind::Skill
        } else {
            before.kind
        };
        let name = new_name(&before, relocation, kind)?;
        if let Some(refusal) = name_refusal(&name, kind, root.scope) {
            let fault = Fault::Name(refusal);
            return Err(refusals::would_not_load(&name, &fault));
        }

        let mut entry = entry_path(root, kind, &name);
        let is_single_file = from == *file;
        let (to, new_file) = match (is_single_file, kind) {
            (true, Kind::Skill) => (entry.join(SKILL_FILE), entry.join(SKILL_FILE)),
            (true, _) => (entry.clone(), entry.clone()),
            (false, _) => {
                // A command can be a folder too, and then has no `.md`.
                if kind == Kind::Command {
                    entry.set_extension("");
                }
                (entry.clone(), entry.join(leaf(file)))
            }
        };
        let arrival = Candidate {
            kind,
            entry: Some(entry),
            path: Some(new_file),
            ..before.clone()
        };
        let route = Route {
            row,
            after: placed(arrival, name, root),
            before,
            from,
            to,
            is_name_given: relocation.name.is_some(),
        };
        route.require_free_name(shelf)?;
        Ok(route)
    }

    /// Under its own name, a skill may go on standing beside the copies that it has in other places.
    fn require_free_name(&self, shelf: &SurveyedShelf) -> Result<()> {
        if self.from == self.to {
            return Ok(());
        }
        let is_new_name = self.is_rename() || self.row.is_none();
        for other in shelf.named(&self.after.name) {
            let is_itself = self.row.as_ref() == Some(&other.key);
            let is_at_destination = other.candidate.root == self.after.root;
            // To take the place of one of Claude Code's own skills is allowed, but not by accident.
            let is_rival = is_new_name && (self.is_rename() || other.candidate.entry.is_some());
            if !is_itself && (is_at_destination || is_rival) {
                let mut rival = other.id();
                let mut hint = "Nothing was changed. Give it another name.";
                if let Some(entry) = &other.candidate.entry {
                    rival += &format!(" ({})", shelf.env().show(entry));
                    hint = "Nothing was changed. Give it another name, or archive that one first.";
                }
                let name = &self.before.name;
                let message = format!("{name} would clash with {rival}, which is there already");
                return Err(refuse(message, hint));
            }
        }
        Ok(())
    }

    pub fn is_rename(&self) -> bool {
        self.before.name != self.after.name
    }

    pub fn changes_root(&self) -> bool {
        self.before.root != self.after.root
    }

    /// What its `name` field says, if that should change.
    pub fn outdated_name_field(&self) -> Option<&str> {
        let stated = self.before.doc.as_ref()?.name.as_deref()?;
        if !self.is_name_given || self.after.name == stated {
            return None;
        }
        Some(stated)
    }

    pub fn old_root(&self) -> &Arc<Root> {
        self.before.root.as_ref().expect("a route starts in a root")
    }

    pub fn new_root(&self) -> &Arc<Root> {
        self.after.root.as_ref().expect("a route ends in a root")
    }

    pub fn old_file(&self) -> &Path {
        self.before.path.as_deref().unwrap_or(&self.from)
    }

    pub fn new_file(&self) -> &Path {
        self.after.path.as_deref().unwrap_or(&self.to)
    }

    pub fn new_entry(&self) -> &Path {
        self.after.entry.as_deref().unwrap_or(&self.to)
    }

    /// Where `path` is afterwards.
    pub fn moved(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(&self.from) {
            Ok(rest) if rest.as_os_str().is_empty() => self.to.clone(),
            Ok(rest) => self.to.join(rest),
            Err(_) => path.to_owned(),
        }
    }
}

/// The skill that is to move, if it is the user's to move.
fn traveller(shelf: &SurveyedShelf, relocation: &Relocation) -> Result<Candidate> {
    let operation = match relocation.name {
        Some(_) => Operation::Rename,
        None => Operation::Move,
    };
    if let Some(row) = shelf.row(&relocation.key) {
        require_own_entry(row, operation)?;
        if relocation.to.is_none() && relocation.name.is_none() && !relocation.as_skill {
            return Err(refuse(
                format!("nothing says where {} should go", row.name()),
                "Add --to user or --to project, or --as-skill for a command.",
            ));
        }
        return Ok(Candidate::clone(&row.candidate));
    }

    let Some((stray, candidate)) = shelf.stray(&relocation.key) else {
        return Err(refusals::not_on_shelf(shelf.env(), &relocation.key));
    };
    let Some(root) = shelf.own_root_of(stray) else {
        let name = &candidate.name;
        let message = format!("cannot move {name}: it is in none of your own skills folders");
        return Err(refuse(message, UNCHANGED));
    };
    let entry = match stray {
        Stray::Loose(file) => Some(file.as_path()),
        Stray::TooDeep(_) | Stray::AgentsOnly(_) => candidate.folder(),
    };
    let name = match candidate.name_in_place() {
        Some(name) => name,
        None if relocation.name.is_some() => candidate.name.to_string(),
        None => {
            let file = shelf.env().show(relocation.key.as_str().as_ref());
            return Err(refuse(
                format!("{file} has no name to give its folder"),
                "Give it one: skillshelf rename PATH NAME",
            ));
        }
    };
    let candidate = Candidate {
        entry: entry.map(Path::to_owned),
        ..candidate.clone()
    };
    Ok(placed(candidate, name, root))
}

fn new_name(before: &Candidate, relocation: &Relocation, kind: Kind) -> Result<String> {
    let name = match &relocation.name {
        Some(name) => name.clone(),
        // Not every system allows the colon of `git:commit` in a folder's name.
        None if kind != before.kind => before.name.replace(':', "-"),

        None => before.name.to_string(),
    };
    let is_plain = match kind {
        Kind::Command => name.split(':').all(is_plain_file_name),
        Kind::Skill | Kind::Workflow | Kind::Subagent => is_plain_file_name(&name),
    };
    // Claude Code ends a typed name at a space, and skillshelf reads the others as a selector.
    let is_hard_to_type = name.contains(char::is_whitespace) || is_pattern(&name);
    if (!is_plain || is_hard_to_type) && before.name != name.as_str() {
        let message = format!("\"{name}\" is no plain name for a skill");
        return Err(refuse(message, PLAIN_NAME_HINT));
    }
    Ok(name)
}
