//! What does not load or could not be read, and the move that would mend it.

use super::{Finding, Rule, Severity, duplicates};
use crate::agent::claude::discovery::{Stray, name_refusal};
use crate::disk::{BlindSpot, Blindness, link_as_text};
use crate::env::{Env, parent};
use crate::features::command::args::shell_word;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Candidate, Fault, Kind, SKILL_FILE};
use crate::skill::identity::SkillKey;
use crate::store::step::Step;
use std::collections::HashSet;
use std::path::PathBuf;

pub fn fault(candidate: &Candidate) -> Option<Finding> {
    let Some(fault) = &candidate.fault else {
        return case_ignored(candidate);
    };
    let (rule, hint) = rule_and_remedy(fault);
    let mut finding = Finding::new(rule, format!("does not load: {}", fault.reason()), hint);
    if candidate.is_own() {
        finding.fix = match fault {
            Fault::WrongCase => case_fix(candidate),
            Fault::Dangling if leads_to_other_drive(candidate) => None,
            // Only the link goes: a folder whose SKILL.md alone dangles may hold other files.
            Fault::Dangling => candidate.link_at.clone().map(|path| Step::Trash { path }),
            _ => None,
        };
    }
    Some(finding)
}

fn case_fix(candidate: &Candidate) -> Option<Step> {
    let from = candidate.path.clone()?;
    let to = from.with_file_name(SKILL_FILE);
    Some(Step::Move { from, to })
}

/// Such a link may be sound, and its drive only not mounted.
fn leads_to_other_drive(candidate: &Candidate) -> bool {
    const MOUNTS: [&str; 6] = ["/mnt", "/media", "/run/media", "/Volumes", "/net", "/nfs"];
    let (Some(target), Some(link)) = (&candidate.link, &candidate.link_at) else {
        return false;
    };
    // On Windows, the first part of an absolute path is its drive.
    if target.is_absolute() && target.components().next() != link.components().next() {
        return true;
    }
    let mut mounts = MOUNTS.iter();
    mounts.any(|mount| target.starts_with(mount) && !link.starts_with(mount))
}

/// A `skill.md` that loads here, because the disk ignores case.
fn case_ignored(candidate: &Candidate) -> Option<Finding> {
    if !candidate.is_in_wrong_case() {
        return None;
    }
    let (rule, hint) = rule_and_remedy(&Fault::WrongCase);
    let message =
        "will not load on Linux, though it does here: its file is not named SKILL.md, in capitals";
    let mut finding = Finding::new(rule, message, hint).with_level(Severity::Warning);
    if candidate.scope.is_own() {
        finding.fix = case_fix(candidate);
    }
    Some(finding)
}

/// Skills in places where Claude Code does not look.
pub fn strays(shelf: &SurveyedShelf) -> Vec<Finding> {
    let loaded: HashSet<&PathBuf> = shelf
        .rows
        .iter()
        .filter_map(|row| row.candidate.real.as_ref())
        .collect();
    let mut found = Vec::new();
    for (stray, candidate) in shelf.survey.strays.iter() {
        let loads_by_link = candidate
            .real
            .as_ref()
            .is_some_and(|real| loaded.contains(real));
        if !loads_by_link && let Some(finding) = misplaced(shelf, stray, candidate) {
            let mut finding = finding.about(candidate);
            finding.rearrangement = Rearrangement::of_stray(shelf, stray, candidate);
            finding.diff = duplicates::diff_to_namesake(shelf, candidate);
            found.push(finding);
        }
    }
    found
}

fn misplaced(shelf: &Shelf, stray: &Stray, candidate: &Candidate) -> Option<Finding> {
    let name = candidate.name.as_str();
    match stray {
        Stray::Loose(_) => {
            let doc = candidate.doc.as_ref()?;
            let folder = match name {
                // A `SKILL.md` in the skills folder itself has no name.
                "SKILL" => "NAME",
                _ if doc.has_description || doc.name.is_some() => name,
                // A README is no skill.
                _ => return None,
            };
            let message = "does not load: a skill is a folder, and this is a loose file";
            let hint = format!("It would load as {folder}/SKILL.md.");
            Some(Finding::new(Rule::LooseFile, message, hint))
        }
        Stray::TooDeep(file) => {
            let folder = shelf.env().show(parent(parent(file)));
            let message = "does not load: Claude Code looks only one folder deep";
            let hint = format!("It would load beside {folder}, and not inside it.");
            Some(Finding::new(Rule::TooDeep, message, hint))
        }
        // Claude Code has a copy of its own, or the user has put that away.
        Stray::AgentsOnly(_) if shelf.named(name).next().is_some() || shelf.has_archived(name) => {
            None
        }
        Stray::AgentsOnly(_) => Some(Finding::new(
            Rule::AgentsOnly,
            "Claude Code does not read .agents/skills, so only other agents see it",
            "`skillshelf sync claude` links to it from .claude/skills.",
        )),
    }
}

const MAKE_LINK: &str = "Run `git config core.symlinks true`, and check it out again. On Windows, turn Developer Mode on first.";

/// It loads, with the link's `target` as its body.
pub(super) fn file_link_as_text(target: &str) -> Finding {
    Finding::new(Rule::LinkAsText, link_as_text(target), MAKE_LINK)
}

fn rule_and_remedy(fault: &Fault) -> (Rule, &'static str) {
    match fault {
        Fault::WrongCase => (Rule::WrongCase, "Rename the file."),
        Fault::Dangling => (
            Rule::DanglingLink,
            "Remove the link, or bring back what it leads to.",
        ),
        Fault::LinkAsText(_) => (Rule::LinkAsText, MAKE_LINK),
        Fault::Lacks(_) => (
            Rule::Unreadable,
            "Give it a name and a description in its frontmatter.",
        ),
        Fault::Meta(_) => (
            Rule::WorkflowMeta,
            "Start it with: export const meta = { name: '…', description: '…' }",
        ),
        Fault::Name(_) => (
            Rule::RefusedName,
            "Give it another name, with `skillshelf rename`.",
        ),
        Fault::Limit(_) => (Rule::TooLarge, "Move the bulk into a file beside it."),
        Fault::Unreadable(_) => (Rule::Unreadable, "Look at the file's type and permissions."),
    }
}

#[derive(Clone, Debug)]
pub struct Rearrangement {
    pub key: SkillKey,
    /// The word that names the skill on a command line.
    pub selector: String,
    /// A free name, if it cannot keep its own. Otherwise it only has to move.
    pub name: Option<String>,
}

impl Rearrangement {
    /// What follows `skillshelf` in the command that does it.
    pub fn arguments(&self) -> String {
        let selector = shell_word(&self.selector);
        match &self.name {
            Some(name) => format!("rename {selector} {}", shell_word(name)),
            None => format!("move {selector}"),
        }
    }

    /// `None` if the row is not the user's to rename.
    pub fn rename(shelf: &Shelf, row: &Row) -> Option<Rearrangement> {
        if !row.candidate.is_own() {
            return None;
        }
        let root = row.candidate.root.as_ref()?;
        Some(Rearrangement {
            key: row.key.clone(),
            selector: shelf.sole_selector(row),
            name: Some(shelf.free_name(&row.candidate.name, root)),
        })
    }

    /// Puts a stray where Claude Code looks. `None` if it is not the user's to move.
    fn of_stray(
        shelf: &SurveyedShelf,
        stray: &Stray,
        candidate: &Candidate,
    ) -> Option<Rearrangement> {
        let root = shelf.own_root_of(stray)?;
        let place = match stray {
            Stray::Loose(file) => file,
            Stray::TooDeep(_) | Stray::AgentsOnly(_) => candidate.folder()?,
        };
        let name = match candidate.name_in_place() {
            Some(name) => {
                let is_taken = shelf.named(&name).any(|row| row.candidate.entry.is_some());
                let is_refused = name_refusal(&name, Kind::Skill, root.scope).is_some();

                // In `seo/skills/seo`, the pack's folder has the name, and holds more than this skill.
                let destination = root.dir.join(Kind::Skill.folder()).join(&name);
                let is_in_use =
                    place.starts_with(destination) && !shelf.survey.lone_strays.contains(place);
                if is_taken || is_refused || is_in_use {
                    Some(shelf.free_name(&name, root))
                } else {
                    None
                }
            }
            None => Some(shelf.free_name("skill", root)),
        };
        Some(Rearrangement {
            key: SkillKey::of(candidate),
            selector: shelf.env().show(place),
            name,
        })
    }
}

pub(super) fn blind_spots(shelf: &SurveyedShelf) -> Vec<Finding> {
    let survey = &shelf.survey;
    let mut found: Vec<Finding> = Vec::new();
    let places = [
        (&shelf.setup().blind_spots, Severity::Error),
        (&survey.mentions.unread, Severity::Error),
        // Claude Code loads nothing from these.
        (&survey.unread_agent_folders, Severity::Warning),
        (&survey.unread_archives, Severity::Warning),
    ];
    for (blind_spots, level) in places {
        for blind_spot in blind_spots {
            let mut known = found.iter().filter_map(|finding| finding.path.as_ref());
            if !known.any(|path| blind_spot.path.starts_with(path)) {
                found.push(unreadable(blind_spot, shelf.env()).with_level(level));
            }
        }
    }
    found
}

/// A place that may hold any number of skills.
pub(super) fn unreadable(blind_spot: &BlindSpot, env: &Env) -> Finding {
    let (rule, hint) = match blind_spot.cause {
        Blindness::Error(_) => (
            Rule::Unreadable,
            "Look at its permissions and content. Until then, what it holds is unknown.",
        ),
        Blindness::MissingTarget(_) => (
            Rule::DanglingLink,
            "Connect its drive, or correct the link. Until then, what it holds is unknown.",
        ),
        Blindness::LinkAsText(_) => (Rule::LinkAsText, MAKE_LINK),
    };
    Finding::new(rule, blind_spot.text(env), hint).in_file(&blind_spot.path)
}
