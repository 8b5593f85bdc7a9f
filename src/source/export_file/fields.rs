//! The values of an export file that become paths, records or arguments of git. The file may be
//! anyone's, so each is checked as it is read, which also gives the error its line.

use crate::agent::claude::settings::State;
use crate::skill::candidate::{Kind, SKILL_FILE, Scope};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::ops::Deref;

/// The most that a file's name may have.
const MAX_NAME_BYTES: usize = 255;
/// Of SHA-1 and of SHA-256, in hexadecimal.
const DIGEST_LENGTHS: [usize; 2] = [40, 64];

/// Declares a string that only passes `$is_valid`. `$expected` is the error otherwise.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $is_valid:ident, $expected:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn new(text: &str) -> Option<$name> {
                $is_valid(text).then(|| $name(text.to_owned()))
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = &'static str;

            fn try_from(text: String) -> Result<$name, &'static str> {
                $name::new(&text).ok_or($expected)
            }
        }
    };
}

checked_text!(
    /// The name of a skill's folder, or of a command. It cannot lead out of its root.
    EntryName,
    is_entry_name,
    "expected the name of a skill, which is not a path and does not start with a dot"
);

checked_text!(
    /// A `SKILL.md`, from the top of its source.
    SkillPath,
    is_skill_path,
    "expected a path within the source, such as skills/pdf/SKILL.md"
);

checked_text!(
    /// A commit, a git tree id or a hash of files.
    Digest,
    is_digest,
    "expected 40 or 64 hexadecimal digits, in lower case"
);

checked_text!(
    /// The identity of a skill that is not a project's: `user/skills/deploy`.
    KeptSkill,
    is_personal_identity,
    "expected a scope, a kind and a name, such as user/skills/deploy"
);

impl SkillPath {
    /// The skill's folder. That of a skill at the top of its source is empty.
    pub fn folder(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

fn is_entry_name(name: &str) -> bool {
    // In a command's name a colon stands for a subfolder, and on Windows it ends a drive's letter.
    let is_drive = cfg!(windows) && name.chars().nth(1) == Some(':');
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
    name.len() <= MAX_NAME_BYTES
        && !name.contains(['/', '\\'])
        && !name.contains(char::is_control)
        && !is_drive
        && name.split(':').all(is_plain)
}

fn is_skill_path(path: &str) -> bool {
    let descends = |part: &str| !matches!(part, "" | "." | ".." | ".git");
    path.rsplit('/').next() == Some(SKILL_FILE)
        && !path.contains(['\\', ':'])
        && !path.contains(char::is_control)
        && path.split('/').all(descends)
}

fn is_digest(text: &str) -> bool {
    DIGEST_LENGTHS.contains(&text.len()) && text.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f'))
}

fn is_personal_identity(identity: &str) -> bool {
    let parts: Vec<&str> = identity.splitn(3, '/').collect();
    let [scope, folder, name] = parts[..] else {
        return false;
    };
    let kinds = [Kind::Skill, Kind::Command, Kind::Workflow];
    Scope::from_str(scope, false).is_ok()
        && kinds.iter().any(|kind| kind.folder() == folder)
        && !name.is_empty()
}

/// A state, written as the user types it. Claude Code's own spelling is read too.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub struct NamedState(pub State);

impl TryFrom<String> for NamedState {
    type Error = &'static str;

    fn try_from(text: String) -> Result<NamedState, &'static str> {
        let is_named = |state: &State| text == state.label() || text == state.as_str();
        let state = State::ALL.into_iter().find(is_named);
        state
            .map(NamedState)
            .ok_or("expected on, name-only, user-only or off")
    }
}

impl From<NamedState> for &str {
    fn from(state: NamedState) -> &'static str {
        state.0.label()
    }
}
