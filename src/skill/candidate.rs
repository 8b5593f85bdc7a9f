//! One skill or command as it was found, before precedence.

use super::document::Document;
use super::name::{SUBAGENT_PREFIX, SkillName};
use super::workflow::MetaFlaw;
use crate::disk::Stamp;
use crate::env::parent;
use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const SKILL_FILE: &str = "SKILL.md";

/// The folder of a `SKILL.md`. Any other path, such as a command's file, stands for itself.
pub fn folder_or_file(path: &Path) -> &Path {
    if path.ends_with(SKILL_FILE) {
        parent(path)
    } else {
        path
    }
}

// Where a skill comes from. The variants have no doc comments, which clap would print as help.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    Managed,
    #[default]
    User,
    Project,
    Added,
    Plugin,
    Synced,
    Bundled,
    Recorded,
}

impl Scope {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether the files are the user's to move and edit.
    pub fn is_own(self) -> bool {
        matches!(self, Scope::User | Scope::Project | Scope::Added)
    }
}

/// A skill is a folder with a `SKILL.md`. A command or a subagent is a single Markdown file, and a
/// workflow a single script.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    #[default]
    Skill,
    Command,
    Workflow,
    Subagent,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Skill, Kind::Command, Kind::Workflow, Kind::Subagent];

    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// The folder in a root that holds this kind.
    pub fn folder(self) -> &'static str {
        match self {
            Kind::Skill => "skills",
            Kind::Command => "commands",
            Kind::Workflow => "workflows",
            Kind::Subagent => "agents",
        }
    }
}

/// A folder in which an agent looks for skills and commands, such as a `.claude`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Root {
    pub scope: Scope,
    pub dir: PathBuf,
    /// The folder that holds it, unless it is the user's or the managed one.
    pub project: Option<PathBuf>,
    /// `project`, as a place in the main checkout: the same for all worktrees.
    pub main_checkout: Option<PathBuf>,
    /// For a root below the current folder, the way there.
    pub nested: Option<String>,
    /// A worktree borrows the main checkout's root for a kind of which it has no folder.
    pub only: Option<Kind>,
    /// It is the main checkout's, and lends a worktree no workflows.
    pub is_borrowed: bool,
}

impl Root {
    pub fn holds(&self, kind: Kind) -> bool {
        if self.is_borrowed && kind == Kind::Workflow {
            return false;
        }
        self.only.is_none_or(|only| only == kind)
    }
}

/// Why a file does not load.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// A link to something that is not there.
    Dangling,
    /// A text file that holds this path: git checks a link out so where it cannot make one.
    LinkAsText(String),
    /// `skill.md` in place of `SKILL.md`.
    WrongCase,
    /// Why the agent refuses its name.
    Name(String),
    /// The file or its frontmatter is too large.
    Limit(String),
    Unreadable(String),
    /// A workflow does not start with a `meta` that can be read.
    Meta(MetaFlaw),
    /// A subagent's frontmatter has no text for this field.
    Lacks(&'static str),
}

impl Fault {
    /// Whether the skill could not be seen at all. It may be sound, and back tomorrow.
    pub fn hides_skill(&self) -> bool {
        matches!(
            self,
            Fault::Dangling | Fault::LinkAsText(_) | Fault::Unreadable(_)
        )
    }
}

/// A skill or command that was found. Whether it loads depends on the others and on the settings,
/// and is for the agent's module to say.
#[derive(Clone, Debug, Default)]
pub struct Candidate {
    pub name: SkillName,
    pub scope: Scope,
    pub kind: Kind,
    pub root: Option<Arc<Root>>,
    /// The id of the plugin whose switch governs it.
    pub plugin: Option<String>,
    /// Whether its plugin loads from a folder of the user's, which no update replaces.
    pub is_in_own_plugin: bool,
    /// The Markdown file, links unresolved.
    pub path: Option<PathBuf>,
    /// What stands for it in the skills or commands folder: a folder, a file or a link.
    pub entry: Option<PathBuf>,
    /// The Markdown file, links resolved.
    pub real: Option<PathBuf>,
    /// The target, if `entry` or `path` is a link.
    pub link: Option<PathBuf>,
    /// Which of the two is that link.
    pub link_at: Option<PathBuf>,
    pub doc: Option<Arc<Document>>,
    pub bundled: Option<Bundled>,
    pub fault: Option<Fault>,
    /// When `entry` was created, or the plugin installed.
    pub born: Option<Time>,
    pub modified: Option<Time>,
    /// Of the file, when `doc` was read from it. `None` if `doc` does not follow from that alone.
    pub stamp: Option<Stamp>,
}

impl Candidate {
    /// Whether its files are the user's to move and edit. A workflow is a program, and is left alone.
    pub fn is_own(&self) -> bool {
        self.scope.is_own() && self.kind != Kind::Workflow
    }

    /// Whether a skill's file is `skill.md` or the like, which loads only on a disk that ignores case.
    pub fn is_in_wrong_case(&self) -> bool {
        let Some(path) = &self.path else {
            return false;
        };
        let name = path.file_name().unwrap_or_default();
        self.kind == Kind::Skill && name != SKILL_FILE && name.eq_ignore_ascii_case(SKILL_FILE)
    }

    pub fn is_subagent(&self) -> bool {
        self.kind == Kind::Subagent
    }

    /// Its name as the agent spells it.
    pub fn called_name(&self) -> &str {
        self.name
            .strip_prefix(SUBAGENT_PREFIX)
            .unwrap_or(&self.name)
    }

    /// Its name with no prefix of any kind.
    pub fn bare_name(&self) -> &str {
        let short = self.name.short();
        short.strip_prefix(SUBAGENT_PREFIX).unwrap_or(short)
    }

    pub fn project(&self) -> Option<&Path> {
        self.root.as_ref()?.project.as_deref()
    }

    pub fn main_checkout(&self) -> Option<&Path> {
        self.root.as_ref()?.main_checkout.as_deref()
    }

    pub fn nested(&self) -> Option<&str> {
        self.root.as_ref()?.nested.as_deref()
    }

    /// The folder of a skill's own files.
    pub fn folder(&self) -> Option<&Path> {
        match self.kind {
            Kind::Skill => self.path.as_deref().map(parent),
            Kind::Command | Kind::Workflow | Kind::Subagent => None,
        }
    }

    pub fn description(&self) -> &str {
        self.doc.as_ref().map_or("", |doc| &doc.description)
    }

    /// Whether the frontmatter, or the agent's own definition, keeps it from the model.
    pub fn hidden_from_model(&self) -> bool {
        if let Some(bundled) = &self.bundled
            && bundled.width.is_none()
        {
            return true;
        }
        self.doc.as_ref().is_some_and(|doc| doc.hidden_from_model)
    }

    pub fn user_invocable(&self) -> bool {
        self.doc.as_ref().is_none_or(|doc| doc.user_invocable)
    }
}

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

impl Bundled {
    pub fn candidate(&self, scope: Scope) -> Arc<Candidate> {
        Arc::new(Candidate {
            name: self.name.as_str().into(),
            scope,
            bundled: Some(self.clone()),
            ..Candidate::default()
        })
    }
}
