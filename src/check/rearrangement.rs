//! A move or a rename that would mend a finding. Unlike a `Fix`, it is the user's to choose.

use crate::agent::claude::discovery::{Stray, name_refusal};

use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Candidate, Kind};
use crate::skill::key::SkillKey;

#[derive(Clone, Debug)]
pub struct Rearrangement {
    pub key: SkillKey,
    /// The word that names the skill on a command line.
    pub selector: String,
    /// A free name, if it cannot keep its own. Otherwise it only has to move.
    pub name: Option<String>,
}

impl Rearrangement {
    /// `None` if the row is not the user's to rename.
    pub(super) fn rename(shelf: &Shelf, row: &Row) -> Option<Rearrangement> {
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
    pub(super) fn of_stray(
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
