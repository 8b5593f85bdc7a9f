//! The alert, as the header and `status` word it.

use crate::agent::reason::MOD_MISSING;
use crate::features::plan::effect::Totals;
use crate::shelf::alert::{Alert, Arrivals, StartingCost};
use crate::shelf::{Row, Shelf};
use crate::words::{count, thousands, tokens};

impl Alert {
    /// The header's line.
    pub fn sentence(&self, shelf: &Shelf) -> String {
        let mut parts = Vec::new();
        if let Some(most) = self.passed_count {
            parts.push(format!(
                "The listing is past your limit of {}",
                count(most, "skill")
            ));
        }
        if self.refused > 0 {
            parts.push(format!(
                "{} refuses {}",
                shelf.agent().title(),
                count(self.refused, "skill")
            ));
        }
        parts.push(self.cost_sentence(shelf));
        parts.join(" · ")
    }

    fn cost_sentence(&self, shelf: &Shelf) -> String {
        if self.crowded {
            return self.unused_sentence(shelf);
        }
        let usage = self.usage_sentence(shelf);
        if let Some(losses) = shelf.listing.unusual_losses() {
            format!("{} · {usage}", losses.join(", "))
        } else if self.dropped > 0 {
            let descriptions = count(self.dropped, "description");
            format!("The model never sees {descriptions} · {usage}")
        } else if self.heavy {
            let limit = thousands(shelf.inputs.config.alert.tokens);
            format!("The listing is past your limit of {limit} tokens · {usage}")
        } else {
            usage
        }
    }

    /// The header's line where there is little room, beside a gauge that shows what is dropped.
    pub fn brief(&self, shelf: &Shelf) -> String {
        if self.has_unused() {
            return format!("{} unused", self.what_is_unused());
        }
        if self.dropped > 0
            && let Some(day) = self.verdict_day(shelf)
        {
            return format!("Over budget · Unused skills will show from {day}");
        }
        self.sentence(shelf)
    }

    /// The header's line, once the listing `after` a review is known.
    pub fn promise(&self, after: Totals) -> String {
        let promise = Alert::promise_in_brief(after);
        if !self.has_unused() {
            return promise;
        }
        format!("{} unused. {promise}", self.what_is_unused())
    }

    pub fn promise_in_brief(after: Totals) -> String {
        format!("A review brings it to {}", tokens(after.session_tokens()))
    }

    fn what_is_unused(&self) -> String {
        skills_and_subagents(self.unused, self.unused_subagents)
    }

    /// The whole alert, in which a skill that was asked for comes first.
    pub fn message(&self, shelf: &Shelf) -> String {
        let mut parts = Vec::from_iter(shelf.regret_sentence());
        parts.push(self.sentence(shelf));
        parts.extend(shelf.ignored_states());
        parts.join(" · ")
    }

    /// One short line, for a prompt.
    pub fn status(&self, shelf: &Shelf) -> String {
        let mark = if self.is_raised() { "! " } else { "" };
        let agent = shelf.agent();
        let mut size = if agent.is_main() {
            format!(
                "{} · {}",
                count(shelf.skills().len(), "skill"),
                count(shelf.subagents().len(), "subagent")
            )
        } else {
            format!(
                "{}: {}",
                agent.title(),
                count(shelf.listing.entries.len(), "skill")
            )
        };
        if self.passed_count.is_some() {
            size += " (over limit)";
        }
        let mut line = mark.to_owned();
        if let Some(regret) = shelf.regret_status() {
            line += &format!("{regret} · ");
        }
        line += &format!("{size} · {} tokens", tokens(shelf.listing.session_tokens()));
        if self.heavy {
            line += " (over limit)";
        }
        if let Some(losses) = shelf.listing.unusual_losses() {
            line += &format!(" · {}", losses.join(" · "));
        } else if self.dropped > 0 {
            line += &format!(" · {} dropped", self.dropped);
        }
        if self.refused > 0 {
            line += &format!(" · {} refused", thousands(self.refused));
        }
        if self.crowded {
            line += &format!(" · {} unused", self.what_is_unused());
        }
        if let Some(arrivals) = Arrivals::of(shelf) {
            line += &format!(" · {}", arrivals.brief());
        }
        if shelf.ignored_states().is_some() {
            line += " · mod not running";
        }
        if let Some(day) = self.verdict_day(shelf) {
            line += &format!(" · usage verdict {day}");
        }
        line
    }

    fn usage_sentence(&self, shelf: &Shelf) -> String {
        if let Some(day) = self.verdict_day(shelf) {
            format!(
                "Unused skills will show from {day}, after {} of history",
                window(shelf)
            )
        } else if self.quiet_until.is_some() {
            "No recent history yet, so nothing is called unused".to_owned()
        } else if self.has_unused() {
            self.unused_sentence(shelf)
        } else {
            "No unused skill is waiting for review".to_owned()
        }
    }

    /// What they cost is not said: over budget, the room that they leave fills up again.
    fn unused_sentence(&self, shelf: &Shelf) -> String {
        format!("{} unused for {}", self.what_is_unused(), window(shelf))
    }

    /// The day from which skills can be called unused. With no history at all, none is promised.
    fn verdict_day(&self, shelf: &Shelf) -> Option<String> {
        match (self.quiet_until, shelf.covered) {
            (Some(day), Some(_)) => Some(day.day(shelf.now())),
            _ => None,
        }
    }
}

impl Shelf {
    /// Why Claude Code ignores some states that are set, if it does.
    pub fn ignored_states(&self) -> Option<String> {
        let is_ignored = |row: &&Row| self.is_state_ignored(row) && row.outcome.status.is_live();
        let row = self.rows.iter().find(is_ignored)?;
        Some(match self.mod_obstacle_for(row) {
            Some(obstacle) => obstacle.to_owned(),
            None => MOD_MISSING.to_owned(),
        })
    }
}

impl StartingCost {
    pub fn sentence(&self) -> String {
        let size = |part: Option<usize>| part.map_or("unknown".to_owned(), tokens);
        format!(
            "A session starts with, in tokens: skills {}, subagents {}, hook text {}, memory files {}.",
            tokens(self.skills),
            tokens(self.subagents),
            size(self.hook_text),
            size(self.memory)
        )
    }
}

/// `12 skills and 3 subagents`, without a part that is nothing.
pub fn skills_and_subagents(skills: usize, subagents: usize) -> String {
    match (skills, subagents) {
        (_, 0) => count(skills, "skill"),
        (0, _) => count(subagents, "subagent"),
        _ => format!(
            "{} and {}",
            count(skills, "skill"),
            count(subagents, "subagent")
        ),
    }
}

/// `30 days`.
fn window(shelf: &Shelf) -> String {
    count(shelf.inputs.config.days() as usize, "day")
}
