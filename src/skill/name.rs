//! The name that a skill is called by.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

/// What a subagent's name starts with on the shelf, in the settings and in the ledger. No skill's
/// name has a slash in it, so a subagent and a skill never share a state or a use.
pub const SUBAGENT_PREFIX: &str = "subagent/";

/// `subagent/kit:reviewer`, for what Claude Code calls `kit:reviewer`.
pub fn subagent_name(name: &str) -> String {
    format!("{SUBAGENT_PREFIX}{name}")
}

/// A skill's full name, which knows whether it starts with a plugin's prefix.
///
/// The text alone cannot tell: `kit:review` may be the skill `review` of the plugin `kit`, or the
/// user's own command `kit/review.md`. Only the first has the short name `review`. Names compare
/// by their text, because that is what the user and the model type.
#[derive(Clone, Debug, Default)]
pub struct SkillName {
    full: Arc<str>,
    /// Where the part after the prefix starts. 0 if there is no prefix.
    short_start: usize,
}

impl SkillName {
    /// `prefix:short`, for a skill that a plugin or an account brings.
    pub fn prefixed(prefix: &str, short: &str) -> SkillName {
        SkillName {
            full: format!("{prefix}:{short}").into(),
            short_start: prefix.len() + 1,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.full
    }

    /// The name without its plugin's prefix, which is what a copy of the skill is called.
    pub fn short(&self) -> &str {
        &self.full[self.short_start..]
    }

    /// Another name of the same skill, such as its alias, without this name's prefix.
    pub fn without_prefix<'a>(&self, other: &'a str) -> &'a str {
        let prefix = &self.full[..self.short_start];
        other.strip_prefix(prefix).unwrap_or(other)
    }

    /// The plugin's part of the name, without the colon.
    pub fn prefix(&self) -> Option<&str> {
        self.full[..self.short_start].strip_suffix(':')
    }
}

impl From<&str> for SkillName {
    fn from(name: &str) -> SkillName {
        SkillName {
            full: name.into(),
            short_start: 0,
        }
    }
}

impl From<String> for SkillName {
    fn from(name: String) -> SkillName {
        SkillName::from(name.as_str())
    }
}

impl Deref for SkillName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.full
    }
}

impl AsRef<str> for SkillName {
    fn as_ref(&self) -> &str {
        &self.full
    }
}

impl Borrow<str> for SkillName {
    fn borrow(&self) -> &str {
        &self.full
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for SkillName {
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for SkillName {}

impl Ord for SkillName {
    fn cmp(&self, other: &SkillName) -> Ordering {
        self.full.cmp(&other.full)
    }
}

impl PartialOrd for SkillName {
    fn partial_cmp(&self, other: &SkillName) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for SkillName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for SkillName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.full)
    }
}

#[cfg(test)]
mod tests {
    use super::SkillName;

    #[test]
    fn only_a_plugins_prefix_is_left_out_of_the_short_name() {
        let in_plugin = SkillName::prefixed("kit", "git:commit");
        assert_eq!(in_plugin.short(), "git:commit");
        assert_eq!(in_plugin.prefix(), Some("kit"));

        let in_subfolder = SkillName::from("kit:git:commit");
        assert_eq!(in_subfolder.short(), "kit:git:commit");
        assert_eq!(in_subfolder.prefix(), None);
        assert_eq!(in_plugin, in_subfolder);
    }
}
