//! Which skill of today gets the uses of one that it has taken the place of.

use crate::shelf::inputs::Inputs;
use crate::skill::identity::Identity;
use crate::time::Time;
use rustc_hash::FxHashMap;

/// By the predecessor's stored identity: each heir, and until when the uses are the heir's.
#[derive(Default)]
pub struct Heirs(FxHashMap<String, Vec<Heir>>);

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
                let of_predecessor = heirs.0.entry(predecessor.identity.clone()).or_default();
                of_predecessor.push(Heir {
                    identity: identity.clone(),
                    until: predecessor.until,
                });
                of_predecessor.sort_by_key(|heir| heir.until);
            }
        }
        heirs
    }

    /// The earliest first. A use belongs to the first whose `until` it is not after.
    pub fn of_skill(&self, identity: &Identity) -> &[Heir] {
        if self.0.is_empty() {
            return &[];
        }
        self.0.get(&identity.to_string()).map_or(&[], Vec::as_slice)
    }
}
