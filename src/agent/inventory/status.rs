//! What an agent does with a skill, and why.

use super::{AgentSkill, Inventory, Unreadable};
use crate::agent::AgentId;
use crate::agent::outcome::Status;
use crate::env::{Env, parent};
use crate::skill::yaml::{self, Limit};
use crate::words::{count, thousands};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum AgentStatus {
    /// Its entry is sent whole.
    #[default]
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
    Off(OffSwitch),
    Refused(Refusal),
}

impl AgentStatus {
    /// Without its cause.
    pub fn summary(&self) -> Status {
        match self {
            AgentStatus::Listed => Status::Listed,
            AgentStatus::Cut { .. } => Status::Cut,
            // `name-only` is the user's choice, and this is the budget's.
            AgentStatus::NameOnly => Status::Dropped,
            AgentStatus::LeftOut => Status::LeftOut,
            AgentStatus::Race(_) => Status::Race,
            AgentStatus::Hidden(_) => Status::Manual,
            AgentStatus::Untrusted => Status::Untrusted,
            AgentStatus::Shadowed(_) => Status::Shadowed,
            AgentStatus::Off(_) => Status::Off,
            AgentStatus::Refused(_) => Status::Refused,
        }
    }

    pub fn as_str(&self) -> &'static str {
        self.summary().as_str()
    }

    pub fn is_over_budget(&self) -> bool {
        self.summary().is_over_budget()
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
pub struct OffSwitch {
    pub origin: ConfigOrigin,
    pub rule: SwitchRule,
}

impl OffSwitch {
    pub fn in_file(file: impl Into<PathBuf>, rule: SwitchRule) -> OffSwitch {
        let origin = ConfigOrigin::File(file.into());
        OffSwitch { origin, rule }
    }

    pub fn text(&self, env: &Env) -> String {
        let place = self.origin.text(env);
        match &self.rule {
            SwitchRule::Name(_) => format!("set by name in {place}"),
            SwitchRule::Path(_) => format!("set by path in {place}"),
            SwitchRule::Pattern(pattern) => format!("denied by \"{pattern}\" in {place}"),
            SwitchRule::Plugin(id) => format!("it comes with {id}, which is off in {place}"),
            SwitchRule::Bundled => format!("the bundled skills are off in {place}"),
            SwitchRule::AllSkills => format!("all skills are off in {place}"),
        }
    }
}

/// Where a setting is made.
#[derive(Clone, Debug, PartialEq)]
pub enum ConfigOrigin {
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

/// How many of a skill's namesakes are named.
const MAX_NAMESAKES: usize = 3;

impl AgentSkill {
    /// `None` if it is listed whole, and under a name of its own.
    pub fn reason(&self, env: &Env) -> Option<String> {
        let mut reasons = Vec::from_iter(self.status_reason(env));
        if let Some(paths) = &self.shared_name {
            reasons.push(format!(
                "it shares its name with {}, so typing ${} loads none of them",
                self.namesakes(env, paths),
                self.name
            ));
        }
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }

    /// `off: set by name in ~/.codex/config.toml`.
    pub fn status_and_reason(&self, env: &Env) -> String {
        match self.reason(env) {
            Some(reason) => format!("{}: {reason}", self.status.as_str()),
            None => self.status.as_str().to_owned(),
        }
    }

    fn status_reason(&self, env: &Env) -> Option<String> {
        Some(match &self.status {
            AgentStatus::Listed => return None,
            AgentStatus::Cut { kept, of } => format!(
                "the budget has room for {} of its description's {}",
                thousands(*kept),
                count(*of, "character")
            ),
            AgentStatus::NameOnly => "the budget has room for only its name".to_owned(),
            AgentStatus::LeftOut => "the budget has no room even for its name".to_owned(),
            AgentStatus::Race(paths) => format!(
                "it shares its name with {}, and which one loads changes from run to run",
                self.namesakes(env, paths)
            ),
            AgentStatus::Hidden(hiding) => hiding.text(env),
            AgentStatus::Untrusted => "it loads only once you trust this folder".to_owned(),
            AgentStatus::Shadowed(file) if file.as_os_str().is_empty() => {
                "a bundled skill takes its place".to_owned()
            }
            AgentStatus::Shadowed(file) => format!("{} takes its place", env.show(file)),
            AgentStatus::Off(switch) => switch.text(env),
            AgentStatus::Refused(refusal) => refusal.text(env),
        })
    }

    /// `paths` has this skill's too.
    fn namesakes(&self, env: &Env, paths: &[PathBuf]) -> String {
        let others = paths
            .iter()
            .filter(|path| Some(*path) != self.path.as_ref());
        let shown = others
            .take(MAX_NAMESAKES)
            .map(|path| env.show(parent(path)));
        let text = shown.collect::<Vec<_>>().join(", ");
        match paths.len().saturating_sub(1 + MAX_NAMESAKES) {
            0 => text,
            more => format!("{text} and {} more", thousands(more)),
        }
    }
}

impl Hiding {
    fn text(&self, env: &Env) -> String {
        match self {
            Hiding::Frontmatter => "its frontmatter has disable-model-invocation".to_owned(),
            Hiding::Policy(file) => format!("{} allows no implicit invocation", env.show(file)),
            Hiding::NoDescription => "it has no description, so it is not listed".to_owned(),
            Hiding::NoListing(file) => format!("{} turns the listing off", env.show(file)),
        }
    }
}

impl ConfigOrigin {
    pub fn text(&self, env: &Env) -> String {
        match self {
            ConfigOrigin::File(file) => env.show(file),
            ConfigOrigin::Variable(name) => format!("${name}"),
        }
    }
}

impl Refusal {
    pub fn text(&self, env: &Env) -> String {
        match self {
            Refusal::NoFrontmatter => {
                "it does not start with a frontmatter between two lines of ---".to_owned()
            }
            Refusal::ByteOrderMark => "it starts with a byte order mark".to_owned(),
            Refusal::NotUtf8 => "it is not valid UTF-8".to_owned(),
            Refusal::Yaml(message) => format!("its frontmatter cannot be read: {message}"),
            Refusal::MissingField(field) => format!("its frontmatter has no {field}"),
            Refusal::WrongType { field, expected } => format!("its {field} must be {expected}"),
            Refusal::TooLong {
                field,
                length,
                limit,
            } => format!(
                "its {field} has {} characters, and the limit is {}",
                thousands(*length),
                thousands(*limit)
            ),
            Refusal::BadName(name) => format!(
                "the name \"{name}\" must start with a letter or digit, and have only A-Z, a-z, \
                 0-9, spaces and - _ . :"
            ),
            Refusal::LinkedFile => "its SKILL.md is a link; only its folder may be one".to_owned(),
            Refusal::Dangling(target) => {
                format!("it is a link to {}, which is not there", env.show(target))
            }
            Refusal::InsideSkill(file) => {
                format!("{} hides every skill below it", env.show(file))
            }
            Refusal::OtherProducts => "its agents/openai.yaml names only other products".to_owned(),
            Refusal::Unreadable(error) => format!("it cannot be read: {error}"),
            Refusal::Limit(limit) => format!("{limit}, so skillshelf cannot tell if it loads"),
        }
    }
}

impl Inventory {
    /// What could not be read. The limits of a sound setup are told only to one who asks about this agent.
    pub fn warnings(&self, env: &Env) -> Vec<String> {
        let is_chosen = self.agent.is_chosen(env);
        let is_told = |unreadable: &&Unreadable| match unreadable {
            Unreadable::Folder(_) | Unreadable::Config { .. } | Unreadable::Encoding(_) => true,
            _ => is_chosen,
        };
        let told = self.unreadable.iter().filter(is_told);
        told.map(|it| it.text(env, self.agent)).collect()
    }
}

impl Unreadable {
    pub fn text(&self, env: &Env, agent: AgentId) -> String {
        let agent = agent.title();
        match self {
            Unreadable::Folder(blind_spot) => blind_spot.text(env),
            Unreadable::Config { origin, cause } => format!(
                "cannot read {}: {cause}. {agent} may not start until this is fixed, and its \
                 skills are shown without these settings.",
                origin.text(env)
            ),
            Unreadable::Encoding(file) => format!(
                "{agent} may not start until {} is saved as UTF-8, with no byte order mark.",
                env.show(file)
            ),
            Unreadable::TooManyFolders { root, limit } => format!(
                "{agent} searches only {} folders of {}, and misses any skill in the rest",
                thousands(*limit),
                env.show(root)
            ),
            Unreadable::Plugins(origin) => format!(
                "{agent} runs plugins, such as in {}. Whether they add skills is unknown",
                origin.text(env)
            ),
            Unreadable::Profile(file) => format!(
                "skills are shown without {}, which {agent} reads only with --profile",
                env.show(file)
            ),
            Unreadable::RemoteSkills(origin) => format!(
                "{agent} also downloads the skills that {} names, and those are not shown",
                origin.text(env)
            ),
        }
    }
}
