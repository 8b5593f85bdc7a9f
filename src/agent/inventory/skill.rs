//! One skill as an agent has it.

use super::facts::BundledSkill;
use super::header::Header;
use super::{AgentStatus, EntryCost, Refusal};
use crate::env::{leaf, parent};
use crate::skill::candidate::{Kind, Scope};
use crate::skill::key::SkillKey;
use crate::time::Time;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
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
    pub status: AgentStatus,
    /// In Codex, the files that load under this name if there are several, its own among them.
    /// `$name` then loads none of them.
    pub shared_name: Option<Arc<[PathBuf]>>,
    /// Exactly what is sent for it, or would be if it won its race. `None` if nothing is, or if the words are the agent's own and
    /// are not on the disk.
    pub text: Option<String>,
    /// Of what is sent.
    pub cost: EntryCost,
    /// Of what would be sent if there were room.
    pub wanted: EntryCost,
    /// The length of a description that is known by nothing else.
    pub(in crate::agent) unseen_length: Option<usize>,
}

impl AgentSkill {
    fn named(name: String, scope: Scope) -> AgentSkill {
        AgentSkill {
            name,
            scope,
            kind: Kind::Skill,
            plugin: None,
            path: None,
            real: None,
            also_at: Vec::new(),
            link: None,
            born: None,
            header: None,
            status: AgentStatus::Listed,
            shared_name: None,
            text: None,
            cost: EntryCost::default(),
            wanted: EntryCost::default(),
            unseen_length: None,
        }
    }

    /// A skill that is listed or refused, before any other rule has been applied.
    pub(in crate::agent) fn in_file(
        path: PathBuf,
        real: PathBuf,
        scope: Scope,
        header: Result<Header, Refusal>,
    ) -> AgentSkill {
        let mut skill = AgentSkill::named(leaf(parent(&path)), scope);
        skill.path = Some(path);
        skill.real = Some(real);
        match header {
            Ok(header) => {
                skill.name.clone_from(&header.name);
                skill.header = Some(header);
            }
            Err(refusal) => skill.status = AgentStatus::Refused(refusal),
        }
        skill
    }

    /// One of the agent's own, whose file is not on the disk.
    pub(in crate::agent) fn unseen(bundled: &BundledSkill) -> AgentSkill {
        AgentSkill {
            unseen_length: Some(bundled.description_length),
            ..AgentSkill::named(bundled.name.clone(), Scope::Bundled)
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
        self.status == AgentStatus::Listed
    }

    pub fn model_can_call(&self) -> bool {
        self.status.is_offered() && self.status != AgentStatus::LeftOut
    }

    pub fn is_refused(&self) -> bool {
        matches!(self.status, AgentStatus::Refused(_))
    }
}
