//! What a session is sent before the first prompt, part by part.

use serde::Serialize;

use super::{Shelf, compare};
use crate::agent::claude::plugins::Plugin;
use crate::agent::transcript::HookText;

/// In tokens. `None` is unknown.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SessionStart {
    pub skills: usize,
    pub subagents: usize,
    pub hook_text: Option<usize>,
    pub memory: Option<usize>,
}

impl Shelf {
    /// `memory` comes from the caller, since it takes the disk.
    pub fn session_start(&self, memory: Option<usize>) -> SessionStart {
        let tokenizer = self.listing.budget.tokenizer;
        let hook_text = self.recent_hook_text();
        SessionStart {
            skills: self.listing.tokens(),
            subagents: self.listing.subagents.tokens(),
            hook_text: hook_text.map(|text| tokenizer.estimate_by_width(text.total)),
            memory,
        }
    }

    /// What the plugin's hooks added to the start of the latest session here, if anything. Plugins
    /// whose hooks have the very same command cannot be told apart.
    pub fn hook_tokens(&self, plugin: &Plugin) -> Option<usize> {
        let mut by_hook = self.recent_hook_text()?.by_hook;
        by_hook.retain(|digest, _| plugin.hook_digests.contains(digest));
        if by_hook.is_empty() {
            return None;
        }
        let width = by_hook.values().sum();
        Some(self.listing.budget.tokenizer.estimate_by_width(width))
    }

    /// Only running the hooks could tell, so it takes a session that did.
    fn recent_hook_text(&self) -> Option<HookText> {
        let (session, _) = compare::latest_session(&self.inputs)?;
        match &session.hook_text {
            Some(json) => serde_json::from_str(json).ok(),
            // A session with no listing of subagents was recorded or read without hooks too.
            None => session.subagents.map(|_| HookText::default()),
        }
    }
}
