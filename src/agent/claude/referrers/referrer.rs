//! One thing that Claude Code loads and that can depend on a skill.

use crate::disk::BlindSpot;
use std::path::{Path, PathBuf};

/// The most that is read of a script or a memory file, in bytes.
pub const TEXT_LIMIT: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Hook,
    StatusLine,
    Subagent,
    Memory,
}

/// What the user knows a referrer by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Label {
    /// The hooks of one event.
    Hook(String),
    StatusLine,
    Subagent(String),
    Memory(PathBuf),
    /// One that belongs to a project other than the current one.
    InProject {
        label: Box<Label>,
        project: PathBuf,
    },
}

impl Label {
    fn role(&self) -> Role {
        match self {
            Label::Hook(_) => Role::Hook,
            Label::StatusLine => Role::StatusLine,
            Label::Subagent(_) => Role::Subagent,
            Label::Memory(_) => Role::Memory,
            Label::InProject { label, .. } => label.role(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Referrer {
    pub role: Role,
    pub label: Label,
    /// What a subagent is called.
    pub name: Option<String>,
    pub path: PathBuf,
    /// Searched, and never shown: a hook's command may hold a secret. A hook's text has its
    /// variables expanded.
    pub text: String,
    /// A subagent's `skills`.
    pub preloads: Vec<String>,
    /// The line of that field.
    pub line: Option<usize>,
    /// The scripts that a hook runs and that could not be read.
    pub unread_scripts: Vec<BlindSpot>,
}

impl Referrer {
    pub(super) fn new(label: Label, path: &Path, text: String) -> Referrer {
        Referrer {
            role: label.role(),
            label,
            name: None,
            path: path.to_owned(),
            text,
            preloads: Vec::new(),
            line: None,
            unread_scripts: Vec::new(),
        }
    }

    pub(super) fn in_project(self, project: &Path) -> Referrer {
        let label = Label::InProject {
            label: Box::new(self.label),
            project: project.to_owned(),
        };
        Referrer { label, ..self }
    }
}
