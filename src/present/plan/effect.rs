//! The size of a listing, and what a change does to it.

use crate::agent::inventory::Unit;
use crate::plan::effect::{Effect, Totals};
use crate::shelf::Shelf;
use crate::words::{count, some_of, thousands, tokens};

impl Totals {
    pub fn sentence(&self) -> String {
        let wanted = thousands(self.wanted);
        let unit = self.unit.word();
        let mut text = match self.budget {
            Some(budget) => format!("{wanted} of {} {unit}", thousands(budget)),
            None => format!("{wanted} {unit}"),
        };
        if self.unit != Unit::Tokens {
            text += &format!(" · {} tokens", tokens(self.tokens));
        }
        if self.agent.has_subagents() {
            text += &format!(", and {} for subagents", tokens(self.subagent_tokens));
        }
        if self.dropped > 0 {
            text += &format!(" · {} dropped", count(self.dropped, "description"));
        }
        text
    }

    /// What is sent.
    pub fn cost(&self) -> String {
        if !self.agent.has_subagents() {
            return format!(
                "{} tokens in every {} session",
                tokens(self.tokens),
                self.agent.title()
            );
        }
        format!(
            "{} tokens in every session: skills {}, subagents {}",
            tokens(self.session_tokens()),
            tokens(self.tokens),
            tokens(self.subagent_tokens)
        )
    }

    /// For a narrow line.
    pub fn cost_in_brief(&self) -> String {
        if !self.agent.has_subagents() {
            return format!("{} tokens", tokens(self.tokens));
        }
        format!(
            "{} tokens: skills {}, subagents {}",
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

impl Shelf {
    /// What is not sent. Another agent's inventory can say what the budget has done to each.
    pub fn fit(&self) -> String {
        match self.inventory() {
            Some(inventory) => inventory.fit(),
            None => Totals::of(&self.listing).fit(),
        }
    }
}

impl Effect {
    /// Over budget, freed room fills up again, so the gain is told as descriptions won back and
    /// columns still over.
    pub fn sentence(&self) -> String {
        let Effect { before, after, .. } = self;
        if before == after {
            return format!("no effect on {}'s listing", after.agent.title());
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
            parts.push(format!(
                "{} {} {still}over",
                thousands(after.over()),
                after.unit.word()
            ));
        } else if before.over() > 0 {
            parts.push("everything fits".to_owned());
        }
        if parts.is_empty() {
            return "about the same cost".to_owned();
        }
        parts.join(", ")
    }
}
