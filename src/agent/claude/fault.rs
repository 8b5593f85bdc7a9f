//! Why a skill's file or a plugin does not load, and the parts of the setup, in words.

use super::budget::{BUDGET_VAR, BudgetSource};
use super::model::ModelSource;
use super::plugins::{Plugin, PluginFault, Unmet};
use crate::disk::{BlindSpot, Blindness};
use crate::env::{Env, leaf};
use crate::skill::candidate::{Candidate, Fault, SKILL_FILE};
use crate::skill::frontmatter::Parse;
use crate::skill::workflow::MetaFlaw;
use crate::words::{count, some_of};
use std::fmt;

impl Fault {
    pub fn reason(&self) -> String {
        match self {
            Fault::Dangling => "it is a link to something that is not there".to_owned(),
            Fault::LinkAsText(target) => link_as_text(target),
            Fault::WrongCase => format!("its file must be named {SKILL_FILE}, in capitals"),
            Fault::Meta(MetaFlaw::NotFirst) => {
                "a workflow must start with `export const meta = {…}`".to_owned()
            }
            Fault::Meta(MetaFlaw::NotLiteral { line }) => {
                format!("line {line}: a workflow's meta may hold only plain values, and no code")
            }
            Fault::Meta(MetaFlaw::Lacks(field)) => format!("its meta has no text for `{field}`"),
            Fault::Lacks(field) => format!("its frontmatter has no text for `{field}`"),
            Fault::Name(text) | Fault::Limit(text) => text.clone(),
            Fault::Unreadable(error) => format!("it cannot be read: {error}"),
        }
    }
}

impl BlindSpot {
    pub fn text(&self, env: &Env) -> String {
        let why = match &self.cause {
            Blindness::Error(error) => error.clone(),
            Blindness::MissingTarget(target) => {
                format!("it is a link to {}, which is not there", env.show(target))
            }
            Blindness::LinkAsText(target) => link_as_text(target),
        };
        format!("cannot read {}: {why}", env.show(&self.path))
    }
}

pub fn link_as_text(target: &str) -> String {
    format!("git checked it out as a text file, in place of a link to {target}")
}

impl Candidate {
    /// What keeps its file from being read as it was written.
    pub fn damage(&self) -> Option<String> {
        if let Some(fault) = &self.fault {
            return Some(format!("skipped: {}", fault.reason()));
        }
        let doc = self.doc.as_ref()?;
        if let Some(target) = doc.link_as_text() {
            return Some(link_as_text(target));
        }
        if doc.utf16 {
            return Some("it is UTF-16, which Claude Code reads as garbage".to_owned());
        }
        let Parse::Broken(flaw) = &doc.front.parse else {
            return None;
        };
        Some(format!(
            "line {}: {}, so Claude Code ignores its frontmatter",
            flaw.line, flaw.message
        ))
    }
}

impl fmt::Display for PluginFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use PluginFault::*;
        match self {
            FolderGone => write!(out, "its folder is gone"),
            UnreadableManifest(error) => write!(out, "its plugin.json cannot be read: {error}"),
            NotInMarketplace => write!(out, "its marketplace is gone, or no longer lists it"),
            BadManifest(flaw) => out.write_str(flaw),
            TwoManifests(field) => write!(
                out,
                "it has a plugin.json, but its entry in the marketplace has \"strict\": false \
and `{field}`"
            ),
            BadHook { file, place } => write!(out, "{place} in its {} is malformed", leaf(file)),
            Dependency { id, unmet } => match unmet {
                Unmet::NotInstalled => write!(out, "it needs {id}, which is not installed"),
                Unmet::Off => write!(out, "it needs {id}, which is off"),
                Unmet::Broken => write!(out, "it needs {id}, which does not load"),
                Unmet::Version(range) => write!(out, "it needs version {range} of {id}"),
            },
            Replaced(id) => write!(out, "{id} has the same name and loads in its place"),
            Forbidden(key) => write!(out, "an administrator forbids its source, in {key}"),
            ReservedName => write!(
                out,
                "its marketplace has a name that is kept for Anthropic's own"
            ),
            Untrusted => write!(out, "Claude Code has not been told to trust this project"),
        }
    }
}

impl ModelSource {
    pub fn text(&self, env: &Env) -> String {
        match self {
            ModelSource::Flag => "from --model".to_owned(),
            ModelSource::Variable(name) => format!("from {name}"),
            ModelSource::Policy(path) => format!("the default that {} allows", env.show(path)),
            ModelSource::Sessions => "from your recent sessions".to_owned(),
            ModelSource::File(path) => format!("from {}", env.show(path)),
            ModelSource::Default => "the default".to_owned(),
        }
    }
}

/// `1% of a 200K window`.
impl fmt::Display for BudgetSource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BudgetSource::Share {
            fraction,
            window_tokens,
        } = *self
        else {
            return write!(out, "set by {BUDGET_VAR}");
        };
        let percent = (fraction * 1e6).round() / 1e4;
        if window_tokens == 1e6 {
            write!(out, "{percent}% of a 1M window")
        } else {
            write!(out, "{percent}% of a {}K window", window_tokens / 1e3)
        }
    }
}

impl Plugin {
    /// `2 hooks (SessionStart and Stop)` and the like, for whatever it has besides skills and subagents.
    pub fn extras(&self) -> Vec<String> {
        let mut extras = Vec::new();
        for (names, noun) in [(&self.hooks, "hook"), (&self.servers, "server")] {
            if !names.is_empty() {
                extras.push(format!("{} ({})", count(names.len(), noun), some_of(names)));
            }
        }
        extras
    }
}
