//! Which skill of today gets the uses of one that it has taken the place of.

use crate::shelf::inputs::Inputs;
use crate::skill::identity::{Identity, Owner};
use crate::skill::lineage::Predecessor;
use crate::time::Time;
use crate::usage::history::Use;
use crate::usage::places::Place;
use rustc_hash::FxHashMap;
use std::path::PathBuf;

/// Each heir, and until when the uses are the heir's.
#[derive(Default)]
pub struct Heirs {
    /// By the predecessor's stored identity.
    by_identity: FxHashMap<String, Vec<Heir>>,
    /// By a name that the heir had before it moved, with the project that it was in then.
    by_name: FxHashMap<String, Vec<(Option<PathBuf>, Heir)>>,
}

#[derive(Clone)]
pub struct Heir {
    pub identity: Identity,
    pub until: Time,
}

impl Heirs {
    /// Only a skill that is still there inherits, if only in the archive or in another project.
    pub fn of(inputs: &Inputs) -> Heirs {
        let mut heirs = Heirs::default();
        if inputs.lineage.is_empty() {
            return heirs;
        }
        let archived = inputs.archive.iter().map(|item| &item.candidate);
        let present = inputs
            .setup
            .candidates
            .iter()
            .chain(inputs.elsewhere.iter());
        for candidate in present.chain(archived) {
            let identity = Identity::of(candidate);
            for predecessor in inputs
                .lineage
                .get(&identity.to_string())
                .into_iter()
                .flatten()
            {
                heirs.add(predecessor, &identity);
            }
        }
        heirs
    }

    fn add(&mut self, predecessor: &Predecessor, identity: &Identity) {
        let heir = Heir {
            identity: identity.clone(),
            until: predecessor.until,
        };
        if let Some(former) = &predecessor.former_self {
            for name in &former.names {
                let of_name = self.by_name.entry(name.clone()).or_default();
                of_name.push((former.project.clone(), heir.clone()));
            }
        }
        let of_predecessor = self
            .by_identity
            .entry(predecessor.identity.clone())
            .or_default();
        of_predecessor.push(heir);
        of_predecessor.sort_by_key(|heir| heir.until);
    }

    /// The earliest first. A use belongs to the first whose `until` it is not after.
    pub fn of_skill(&self, identity: &Identity) -> &[Heir] {
        if self.by_identity.is_empty() {
            return &[];
        }
        self.by_identity
            .get(&identity.to_string())
            .map_or(&[], Vec::as_slice)
    }

    /// The heirs of a use that would otherwise be `owner`'s, in the same order.
    ///
    /// A command's use names no folder. Once the command has moved, only its name leads to it.
    pub fn of_use(&self, used: &Use, place: Option<&Place>, owner: &Identity) -> Vec<Heir> {
        let mut heirs = Vec::new();

        let names_no_folder = used.base.as_deref().is_none_or(str::is_empty);
        if names_no_folder || owner.owner == Owner::Unknown {
            for (project, heir) in self.by_name.get(&*used.name).into_iter().flatten() {
                let ran_in = |project: &PathBuf| {
                    place.is_some_and(|place| place.folder.starts_with(project))
                };
                if project.as_ref().is_none_or(ran_in) {
                    heirs.push(heir.clone());
                }
            }
        }
        heirs.extend_from_slice(self.of_skill(owner));
        heirs.sort_by_key(|heir| heir.until);
        heirs
    }
}
