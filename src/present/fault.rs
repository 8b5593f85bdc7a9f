//! Why a skill's file is skipped or misread.

use crate::disk::{BlindSpot, Blindness};
use crate::env::Env;
use crate::skill::candidate::{Candidate, Fault, SKILL_FILE};
use crate::skill::frontmatter::Parse;
use crate::skill::workflow::MetaFlaw;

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
            Fault::Name(refusal) => refusal.to_string(),
            Fault::Limit(error) => error.clone(),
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

pub(super) fn link_as_text(target: &str) -> String {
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
