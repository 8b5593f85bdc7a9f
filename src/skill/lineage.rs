//! What a skill was before it became what it is, so that its history follows it.

use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An earlier identity of a skill, such as the plugin's skill that it was copied from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Predecessor {
    /// In its stored form.
    pub identity: String,
    /// A later use of that identity is its own: the plugin may be on again by then.
    pub until: Time,
}

/// For each skill that has any, by its identity's stored form.
pub type Lineage = BTreeMap<String, Vec<Predecessor>>;
