//! A skill that ships inside an agent, and so has no file.

use super::candidate::Scope;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bundled {
    pub name: String,
    pub width: Option<usize>,
    pub line_ends: Vec<usize>,
    pub droppable: bool,
    pub keeps_name: bool,
    pub off_with: Option<String>,
    pub plugin: Option<String>,
    pub reserved: Vec<Scope>,
    pub alias: Option<String>,
    /// Known only from a recorded listing.
    #[serde(skip)]
    pub learned: bool,
}
