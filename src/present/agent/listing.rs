//! The size of another agent's listing, and what it rests on.

use crate::agent::inventory::{AgentStatus, Inventory, Mode, Unit};
use crate::env::Env;

use crate::words::{count, thousands, tokens};

impl Inventory {
    /// `16,200 of 15,000 chars · ~3.1k tokens · 4 descriptions dropped`.
    pub fn size_sentence(&self) -> String {
        let listing = &self.listing;
        let wanted = thousands(listing.wanted.size);
        let mut parts = vec![match listing.budget {
            Some(budget) => format!("{wanted} of {} {}", thousands(budget), listing.unit.word()),
            None => format!("{wanted} {}, with no budget", listing.unit.word()),
        }];
        if listing.unit != Unit::Tokens {
            parts.push(format!("{} tokens", tokens(listing.cost.tokens)));
        }
        parts.extend(self.losses());
        parts.join(" · ")
    }

    /// What is not.
    pub fn fit(&self) -> String {
        let losses = self.losses();
        if !losses.is_empty() {
            return losses.join(", ");
        }
        let text = match (self.listing.budget, self.listing.mode) {
            (None, _) => "no budget: all is sent",
            (Some(_), Some(Mode::NamesOnly)) => "names only, and all fit",
            (Some(_), _) => "every description fits",
        };
        text.to_owned()
    }

    /// What the figures rest on.
    pub fn assumption(&self, env: &Env) -> String {
        let listing = &self.listing;
        let (title, version_run) = (self.agent.title(), self.rules().version_run());
        let mut text = match &listing.version {
            Some(version) => format!("assuming {title} {version}, as in its last session"),
            None => format!("assuming {title} {version_run}"),
        };
        if let Some(model) = &listing.model {
            text += &format!(", with {model}");
        }
        match listing.mode {
            Some(Mode::NamesOnly) => text += ", sending no descriptions",
            Some(Mode::Descriptions) => text += ", sending descriptions",
            None => {}
        }
        if !self.rules().has_fixed_order() {
            text += "; the order within a folder changes from run to run";
        }
        if !self.agent.is_installed(env) {
            let folder = env.show(&self.agent.folder(env));
            text += &format!("; it has not run here, as there is no {folder}");
        }
        text
    }

    /// `3 descriptions cut`, and so on for each thing that the budget has done.
    pub fn losses(&self) -> Vec<String> {
        let (mut cut, mut name_only, mut left_out) = (0, 0, 0);
        for skill in &self.skills {
            match skill.status {
                AgentStatus::Cut { .. } => cut += 1,
                AgentStatus::NameOnly => name_only += 1,
                AgentStatus::LeftOut => left_out += 1,
                _ => {}
            }
        }
        let mut losses = Vec::new();
        for (number, noun, what) in [
            (cut, "description", "cut"),
            (name_only, "description", "dropped"),
            (left_out, "skill", "left out"),
        ] {
            if number > 0 {
                losses.push(format!("{} {what}", count(number, noun)));
            }
        }
        losses
    }
}

impl Unit {
    pub fn word(self) -> &'static str {
        match self {
            Unit::Characters => "chars",
            Unit::Tokens => "tokens",
        }
    }
}
