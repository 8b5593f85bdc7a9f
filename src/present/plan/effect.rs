//! The size of a listing, and what a change does to it.

use crate::plan::effect::{Effect, Totals};
use crate::words::{count, some_of, thousands, tokens};

impl Totals {
    pub fn sentence(&self) -> String {
        let mut text = format!(
            "{} of {} chars · {} tokens",
            thousands(self.wanted),
            thousands(self.budget),
            tokens(self.tokens)
        );
        text += &format!(", and {} for subagents", tokens(self.subagent_tokens));
        if self.dropped > 0 {
            text += &format!(" · {} dropped", count(self.dropped, "description"));
        }
        text
    }

    /// What is sent.
    pub fn cost(&self) -> String {
        format!(
            "{} tokens in every session: skills {}, subagents {}",
            tokens(self.session_tokens()),
            tokens(self.tokens),
            tokens(self.subagent_tokens)
        )
    }

    /// What is not.
    pub fn fit(&self) -> String {
        match self.dropped {
            0 => "every description fits".to_owned(),
            1 => "1 description does not fit".to_owned(),
            dropped => format!("{} descriptions do not fit", thousands(dropped)),
        }
    }
}

impl Effect {
    /// Over budget, freed room fills up again, so the gain is told as descriptions won back and
    /// columns still over.
    pub fn sentence(&self) -> String {
        let Effect { before, after, .. } = self;
        if before == after {
            return "no effect on Claude Code's listing".to_owned();
        }
        let mut parts = Vec::new();
        let counted = if self.stays_full() {
            |totals: &Totals| totals.subagent_tokens
        } else {
            Totals::session_tokens
        };
        if counted(after) != counted(before) {
            let verb = if counted(after) < counted(before) {
                "saves"
            } else {
                "adds"
            };
            let difference = tokens(counted(after).abs_diff(counted(before)));
            parts.push(format!("{verb} {difference} tokens a session"));
        }
        if self.is_gain() && !self.won_back.is_empty() {
            let descriptions = count(self.won_back.len(), "description");
            parts.push(format!("wins back {descriptions}"));
        }
        if !self.pushed_out.is_empty() {
            let names = some_of(&self.pushed_out);
            parts.push(format!("leaves no room for the description of {names}"));
        }
        if after.over() > 0 {
            let still = if self.stays_full() && self.is_gain() {
                "still "
            } else {
                ""
            };
            parts.push(format!("{} chars {still}over", thousands(after.over())));
        } else if before.over() > 0 {
            parts.push("everything fits".to_owned());
        }
        if parts.is_empty() {
            return "about the same cost".to_owned();
        }
        parts.join(", ")
    }
}
