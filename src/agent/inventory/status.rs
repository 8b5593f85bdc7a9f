//! What an agent does with a skill, and why.

use crate::skill::yaml::{self, Limit};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum AgentStatus {
    /// Its entry is sent whole.
    Listed,
    /// The budget leaves room for only `kept` of its description's characters.
    Cut {
        kept: usize,
        of: usize,
    },
    /// The budget leaves room for only its name.
    NameOnly,
    /// The budget leaves no room for it. The user can still ask for it.
    LeftOut,
    /// These files, its own among them, have one name. One of them is listed, and which one can
    /// change from run to run.
    Race(Arc<[PathBuf]>),
    /// It loads, but the model is not told of it.
    Hidden(Hiding),
    /// It would load if the user had told the agent to trust the project.
    Untrusted,
    /// The skill in this file takes its place.
    Shadowed(PathBuf),
    Off(Switch),
    Refused(Refusal),
}

impl AgentStatus {
    pub fn as_str(&self) -> &'static str {
        self.summary().as_str()
    }

    pub fn is_over_budget(&self) -> bool {
        self.summary().is_over_budget()
    }

    /// Whether the model is told of it, or would be with more room or better luck.
    pub fn is_offered(&self) -> bool {
        self.summary().wants_description()
    }

    pub fn is_live(&self) -> bool {
        self.summary().is_live()
    }
}

/// Why the model is not told of a skill that loads.
#[derive(Clone, Debug, PartialEq)]
pub enum Hiding {
    /// `disable-model-invocation: true`.
    Frontmatter,
    /// This `agents/openai.yaml` does not allow implicit invocation.
    Policy(PathBuf),
    NoDescription,
    /// This config says to send no listing.
    NoListing(PathBuf),
}

/// The setting that turns a skill off.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub origin: Origin,
    pub rule: SwitchRule,
}

impl Switch {
    pub fn in_file(file: impl Into<PathBuf>, rule: SwitchRule) -> Switch {
        let origin = Origin::File(file.into());
        Switch { origin, rule }
    }
}

/// Where a setting is made.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    File(PathBuf),
    Variable(&'static str),
}

/// What a switch applies to. Names, paths and patterns are spelled as they are in its file.
#[derive(Clone, Debug, PartialEq)]
pub enum SwitchRule {
    Name(String),
    Path(PathBuf),
    /// A key of opencode's `permission.skill`, which may be a plain name.
    Pattern(String),
    /// All the skills of this plugin or extension.
    Plugin(String),
    /// All the skills that come with the agent.
    Bundled,
    AllSkills,
}

/// Why an agent does not load a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    NoFrontmatter,
    ByteOrderMark,
    NotUtf8,
    /// In the parser's words.
    Yaml(String),
    MissingField(&'static str),
    WrongType {
        field: &'static str,
        expected: &'static str,
    },
    TooLong {
        field: &'static str,
        length: usize,
        limit: usize,
    },
    /// This name has a character that the agent does not allow, or not in that place.
    BadName(String),
    /// `SKILL.md` is itself a link.
    LinkedFile,
    /// It is a link to this, which is not there.
    Dangling(PathBuf),
    /// It lies inside the folder of the skill in this file.
    InsideSkill(PathBuf),
    /// Its `agents/openai.yaml` names only other products.
    OtherProducts,
    /// What the system said.
    Unreadable(String),
    /// skillshelf does not read so much, so what the agent makes of it is unknown.
    Limit(Limit),
}

impl From<yaml::Error> for Refusal {
    fn from(error: yaml::Error) -> Refusal {
        match error {
            yaml::Error::Syntax(flaw) | yaml::Error::UnknownAnchor(flaw) => {
                Refusal::Yaml(flaw.message)
            }
            yaml::Error::Limit(limit) => Refusal::Limit(limit),
        }
    }
}
