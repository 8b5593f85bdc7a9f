//! What a change does to the listing. A saving is always the listing before minus the listing after.

use crate::agent::AgentId;
use crate::agent::listing::{self, Listing, Mode, Unit};
use crate::agent::outcome::Status;
use crate::change::journal::{ListingSize, Saving};
use crate::words::{count, some_of, thousands, tokens};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// The size of the listings. All but `subagent_tokens` is about skills.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Totals {
    #[serde(skip)]
    pub agent: AgentId,
    /// Of the widths and the budget.
    #[serde(skip)]
    pub unit: Unit,
    pub entries: usize,
    pub width: usize,
    /// The width if no description were dropped.
    pub wanted: usize,
    /// `None` if the agent sends everything.
    pub budget: Option<usize>,
    pub tokens: usize,
    pub dropped: usize,
    pub subagent_tokens: usize,
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub before: Totals,
    pub after: Totals,
    /// The skills whose descriptions were dropped, and now fit.
    pub won_back: Vec<String>,
    /// The skills whose descriptions are newly dropped.
    pub pushed_out: Vec<String>,
}

impl Totals {
    pub fn of(listing: &Listing) -> Totals {
        Totals {
            agent: listing.agent,
            unit: listing.budget.unit,
            entries: listing.entries.len(),
            width: listing.cost.width,
            wanted: listing.wanted,
            budget: listing.budget.limit(),
            tokens: listing.cost.tokens,
            dropped: listing.dropped().count(),
            subagent_tokens: listing.subagents.tokens(),
        }
    }

    pub fn session_tokens(&self) -> usize {
        self.tokens + self.subagent_tokens
    }

    /// The columns by which the descriptions exceed the budget.
    pub fn over(&self) -> usize {
        self.budget
            .map_or(0, |budget| self.wanted.saturating_sub(budget))
    }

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

    /// What is not.
    pub fn fit(&self) -> String {
        match self.dropped {
            0 => "every description fits".to_owned(),
            1 => "1 description does not fit".to_owned(),
            dropped => format!("{} descriptions do not fit", thousands(dropped)),
        }
    }

    /// `cost`, for a narrow line.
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
}

impl Effect {
    pub fn between(before: &Listing, after: &Listing) -> Effect {
        let dropped_before = dropped_names(before);
        let dropped_after = dropped_names(after);
        let mut won_back = Vec::new();
        for outcome in &after.outcomes {
            let name = outcome.name.as_str();
            if outcome.status == Status::Listed
                && dropped_before.contains(name)
                && !dropped_after.contains(name)
            {
                won_back.push(name.to_owned());
            }
        }
        let mut pushed_out = Vec::new();
        for outcome in after.dropped() {
            if !dropped_before.contains(outcome.name.as_str()) {
                pushed_out.push(outcome.name.clone());
            }
        }
        Effect {
            before: Totals::of(before),
            after: Totals::of(after),
            won_back,
            pushed_out,
        }
    }

    /// A description that had no room under the skill's old name is not pushed out under its new one.
    pub fn allow_for_rename(&mut self, before: &Listing, old_name: &str, new_name: &str) {
        if dropped_names(before).contains(old_name) {
            self.pushed_out.retain(|name| name != new_name);
        }
    }

    /// What the journal keeps of it.
    pub fn saving(&self) -> Saving {
        let size = |totals: &Totals| ListingSize {
            tokens: totals.tokens,
            subagent_tokens: totals.subagent_tokens,
            dropped: totals.dropped,
        };
        Saving {
            before: size(&self.before),
            after: size(&self.after),
        }
    }

    pub fn is_gain(&self) -> bool {
        self.after.wanted < self.before.wanted
            || self.after.subagent_tokens < self.before.subagent_tokens
    }

    /// Whether dropped descriptions take up any room that is freed. Such a listing costs the same
    /// before and after but for chance, so its change in tokens means nothing.
    fn stays_full(&self) -> bool {
        self.after.dropped > 0
            && (self.after.wanted < self.before.wanted || self.before.dropped > 0)
    }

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

fn dropped_names(listing: &Listing) -> FxHashSet<&str> {
    listing
        .dropped()
        .map(|outcome| outcome.name.as_str())
        .collect()
}

impl Listing {
    /// What is not sent.
    pub fn fit(&self) -> String {
        if let Some(losses) = self.unusual_losses() {
            return losses.join(", ");
        }
        if self.budget.limit().is_none() {
            return "no budget: all is sent".to_owned();
        }
        if self.mode == Some(Mode::NamesOnly) {
            return "names only, and all fit".to_owned();
        }
        Totals::of(self).fit()
    }

    /// What the budget has done, if that is more than to drop whole descriptions.
    pub fn unusual_losses(&self) -> Option<Vec<String>> {
        let statuses = self.outcomes.iter().map(|outcome| outcome.status);
        let is_unusual = |status| matches!(status, Status::Cut | Status::LeftOut);
        statuses
            .clone()
            .any(is_unusual)
            .then(|| listing::losses(statuses))
    }
}
