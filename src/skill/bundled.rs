//! A skill that ships inside an agent, and so has no file.

use super::candidate::Scope;
use serde::Deserialize;

/// One row of an agent's table of such skills, as in `assets/claude.toml`. Their text is not
/// shipped, only its size.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bundled {
    pub name: String,
    /// Columns of the whole entry. `None` for a skill that only the user can call.
    pub width: Option<usize>,
    /// Where its description has one.
    pub line_ends: Vec<usize>,
    /// It loses its description to the budget, as a user's skill does.
    pub droppable: bool,
    /// Its name is refused as an alias even while bundled skills are disabled.
    pub keeps_name: bool,
    /// The environment variable that removes it.
    pub off_with: Option<String>,
    /// It goes when workflows are switched off.
    pub needs_workflows: bool,
    /// The built-in plugin that provides it.
    pub plugin: Option<String>,
    /// The scopes whose skills of this name are ignored.
    pub reserved: Vec<Scope>,
    /// A second name by which managed settings can turn it down.
    pub alias: Option<String>,
    /// Known only from a recorded listing.
    #[serde(skip)]
    pub learned: bool,
    /// No recorded listing had its description.
    #[serde(skip)]
    pub is_name_only: bool,
    /// The entry before it in the recorded listing.
    #[serde(skip)]
    pub follows: Option<String>,
}
