//! What the user has chosen for one agent's folder, which later syncs keep to.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SyncChoice {
    /// Selectors, so that a group or a glob takes in skills that come later. `None` is every skill.
    pub only: Option<Vec<String>>,
    /// The skills that are closed to the model, and that the user has asked for by name.
    pub named: BTreeSet<String>,
    /// The skills that a hold has turned off with the agent's switch. A release lifts no other block.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub switched_off: BTreeSet<String>,
}

impl SyncChoice {
    /// `None` if there is nothing to remember.
    pub fn to_record(&self) -> serde_json::Result<Option<serde_json::Value>> {
        if *self == SyncChoice::default() {
            return Ok(None);
        }
        serde_json::to_value(self).map(Some)
    }
}
