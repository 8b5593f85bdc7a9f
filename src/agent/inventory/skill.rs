//! One skill as an agent has it, why it has its status, and the steps that the agents share to read
//! its header and write its entry.

use super::listing::BundledSkill;
use crate::agent::listing::Cost;
use crate::agent::outcome::Status;
use crate::env::{Env, leaf, parent};
use crate::skill::candidate::{Kind, Scope};
use crate::skill::identity::SkillKey;
use crate::skill::yaml::{self, Fields, Yaml};
use crate::time::Time;
use crate::words::thousands;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AgentSkill {
    /// As the agent has it. For a file that it refuses, the folder's name.
    pub name: String,
    pub scope: Scope,
    pub kind: Kind,
    /// The plugin or extension that it comes with.
    pub plugin: Option<String>,
    /// The Markdown file as the agent found it. A bundled skill may have none that is known.
    pub path: Option<PathBuf>,
    /// The same with links resolved.
    pub real: Option<PathBuf>,
    /// The other paths by which the agent reaches the same file.
    pub also_at: Vec<PathBuf>,
    /// The target, if its folder or its file is a link.
    pub link: Option<PathBuf>,
    /// When its folder was created.
    pub born: Option<Time>,
    /// `None` if the agent refuses the file, or if there is no file.
    pub header: Option<Header>,
    pub status: Status,
    /// Why it has that status, unless it is listed or off.
    pub cause: Option<String>,
    /// Set if it is off.
    pub switch: Option<OffSwitch>,
    /// Its file is there, but its place is enough for the agent to refuse it.
    pub(super) is_passed_over: bool,
    /// In Codex, the files that load under this name if there are several, its own among them.
    /// `$name` then loads none of them.
    pub shared_name: Option<Arc<[PathBuf]>>,
    /// Exactly what is sent for it, or would be if it won its race. `None` if nothing is, or if the words are the agent's own and
    /// are not on the disk.
    pub text: Option<String>,
    /// Of what is sent.
    pub cost: Cost,
    /// Of what would be sent if there were room.
    pub wanted: Cost,
    /// The length of a description that is known by nothing else.
    pub(in crate::agent) unseen_length: Option<usize>,
}

impl AgentSkill {
    /// A skill that is listed or refused, before any other rule has been applied.
    pub(in crate::agent) fn in_file(
        path: PathBuf,
        real: PathBuf,
        scope: Scope,
        header: Result<Header, Refusal>,
    ) -> AgentSkill {
        let mut skill = AgentSkill {
            name: leaf(parent(&path)),
            scope,
            path: Some(path),
            real: Some(real),
            ..AgentSkill::default()
        };
        match header {
            Ok(header) => {
                skill.name.clone_from(&header.name);
                skill.header = Some(header);
            }
            Err(refusal) => skill.demote(Status::Refused, refusal),
        }
        skill
    }

    /// One of the agent's own, whose file is not on the disk.
    pub(in crate::agent) fn unseen(bundled: &BundledSkill) -> AgentSkill {
        AgentSkill {
            unseen_length: Some(bundled.description_length),
            name: bundled.name.clone(),
            scope: Scope::Bundled,
            ..AgentSkill::default()
        }
    }

    /// Tells it from the agent's other skills, across reloads too.
    pub fn key(&self) -> SkillKey {
        SkillKey::new(&self.name, self.scope, self.path.as_deref())
    }

    pub fn description(&self) -> Option<&str> {
        self.header.as_ref()?.description.as_deref()
    }

    /// The description, or filler of its length where only that is known.
    pub(in crate::agent) fn description_or_filler(&self) -> String {
        match self.unseen_length {
            Some(length) => "text ".chars().cycle().take(length).collect(),
            None => self.description().unwrap_or_default().to_owned(),
        }
    }

    /// Every path by which the agent reaches its file.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let paths = self.path.iter().chain(&self.also_at);
        paths.map(PathBuf::as_path)
    }

    /// While rules are being applied: whether none has taken it out of the listing yet.
    pub(in crate::agent) fn is_listed(&self) -> bool {
        self.status == Status::Listed
    }

    /// Makes it a skill of the plugin `id`, which `switch` may turn off.
    pub(in crate::agent) fn join_plugin(&mut self, id: &str, switch: Option<&OffSwitch>) {
        self.plugin = Some(id.to_owned());
        if let Some(switch) = switch
            && self.is_listed()
        {
            self.turn_off(switch.clone());
        }
    }

    pub fn is_off(&self) -> bool {
        self.status == Status::Off
    }

    pub fn is_refused(&self) -> bool {
        self.status == Status::Refused
    }

    /// Whether its header has `disable-model-invocation`, and the agent goes by that.
    pub fn is_user_only(&self) -> bool {
        self.header.as_ref().is_some_and(|header| header.user_only)
    }

    pub(in crate::agent) fn demote(&mut self, status: Status, cause: impl Into<String>) {
        self.status = status;
        self.cause = Some(cause.into());
    }

    pub(in crate::agent) fn turn_off(&mut self, switch: OffSwitch) {
        self.status = Status::Off;
        self.switch = Some(switch);
    }

    /// The skill in `file` takes its place. One with no file is bundled.
    pub(in crate::agent) fn give_way(&mut self, env: &Env, file: Option<&Path>) {
        let winner = file.map_or("a bundled skill".to_owned(), |file| env.show(file));
        self.demote(Status::Shadowed, format!("{winner} takes its place"));
    }

    /// These files, its own among them, have one name, and any of them may be the one that loads.
    pub(in crate::agent) fn race(&mut self, env: &Env, paths: &[PathBuf]) {
        let others = self.namesakes(env, paths);
        let cause = format!(
            "it shares its name with {others}, and which one loads changes from run to run"
        );
        self.demote(Status::Race, cause);
    }

    /// `None` if it is listed whole, and under a name of its own.
    pub fn reason(&self, env: &Env) -> Option<String> {
        let mut reasons = Vec::from_iter(self.cause.clone());
        reasons.extend(self.switch.as_ref().map(|switch| switch.text(env)));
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

/// Why an agent does not load a file, in words.
pub type Refusal = String;

pub const NO_FRONTMATTER: &str = "it does not start with a frontmatter between two lines of ---";

/// Takes a file's bytes, and the name of its folder.
pub type HeaderReader = fn(&[u8], &str) -> Result<Header, Refusal>;

#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub name: String,
    pub description: Option<String>,
    /// The agent keeps it from the model, because the frontmatter says to.
    pub user_only: bool,
    /// The same for the user.
    pub model_only: bool,
}

impl Header {
    pub fn new(name: String, description: Option<String>) -> Header {
        Header {
            name,
            description,
            user_only: false,
            model_only: false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Parts<'a> {
    /// Without the end of its last line, so a block scalar that comes last has none either.
    pub yaml: &'a str,
    pub body: &'a str,
}

/// Splits a file whose first line is a fence at the next line that is one.
pub fn split(text: &str, is_fence: impl Fn(&str) -> bool) -> Result<Parts<'_>, Refusal> {
    let mut lines = text.split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| is_fence(line)) else {
        return Err(NO_FRONTMATTER.to_owned());
    };
    let mut end = first.len();
    for line in lines {
        if is_fence(line) {
            let yaml = &text[first.len()..end];
            let yaml = yaml.strip_suffix('\n').unwrap_or(yaml);
            return Ok(Parts {
                yaml: yaml.strip_suffix('\r').unwrap_or(yaml),
                body: &text[end + line.len()..],
            });
        }
        end += line.len();
    }
    Err(NO_FRONTMATTER.to_owned())
}

/// A field that must be text, if it is there.
pub fn text_of<'a>(fields: &'a Fields, field: &'static str) -> Result<Option<&'a str>, Refusal> {
    match fields.get(field) {
        None => Ok(None),
        Some(Yaml::Text(text)) => Ok(Some(text)),
        Some(_) => Err(wrong_type(field, "text")),
    }
}

pub fn wrong_type(field: &str, expected: &str) -> Refusal {
    format!("its {field} must be {expected}")
}

pub fn missing_field(field: &str) -> Refusal {
    format!("its frontmatter has no {field}")
}

pub fn bad_yaml(error: yaml::Error) -> Refusal {
    match error {
        yaml::Error::Syntax(flaw) | yaml::Error::UnknownAnchor(flaw) => {
            format!("its frontmatter cannot be read: {}", flaw.message)
        }
        yaml::Error::Limit(limit) => format!("{limit}, so skillshelf cannot tell if it loads"),
    }
}

pub fn require_length(field: &'static str, length: usize, limit: usize) -> Result<(), Refusal> {
    if length <= limit {
        return Ok(());
    }
    Err(format!(
        "its {field} has {} characters, and the limit is {}",
        thousands(length),
        thousands(limit)
    ))
}

/// The three values go in as they are. Each agent escapes different ones.
pub fn element(indent: &str, name: &str, description: &str, location: &str) -> String {
    [
        format!("{indent}<skill>"),
        format!("{indent}  <name>{name}</name>"),
        format!("{indent}  <description>{description}</description>"),
        format!("{indent}  <location>{location}</location>"),
        format!("{indent}</skill>"),
    ]
    .join("\n")
}

/// The agents differ in how they write an `apostrophe`.
pub fn escape(text: &str, apostrophe: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', apostrophe)
}

/// Gives the skill the entry that is sent if there is room. One with filler in it has a size and no text.
pub fn offer(skill: &mut AgentSkill, text: String) {
    skill.wanted = Cost::in_characters(&text);

    if skill.unseen_length.is_none() {
        skill.text = Some(text);
    }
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
            SwitchRule::Name => format!("set by name in {place}"),
            SwitchRule::Path => format!("set by path in {place}"),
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

/// What a switch applies to.
#[derive(Clone, Debug, PartialEq)]
pub enum SwitchRule {
    Name,
    Path,
    /// A key of opencode's `permission.skill`, which may be a plain name.
    Pattern(String),
    /// All the skills of this plugin or extension.
    Plugin(String),
    /// All the skills that come with the agent.
    Bundled,
    AllSkills,
}

pub const ONLY_NAME_FITS: &str = "the budget has room for only its name";
pub const NOTHING_FITS: &str = "the budget has no room even for its name";

/// How many of a skill's namesakes are named.
const MAX_NAMESAKES: usize = 3;

impl ConfigOrigin {
    pub fn text(&self, env: &Env) -> String {
        match self {
            ConfigOrigin::File(file) => env.show(file),
            ConfigOrigin::Variable(name) => format!("${name}"),
        }
    }
}
