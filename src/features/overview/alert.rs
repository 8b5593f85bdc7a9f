//! What the header and `status` tell: what deserves attention, what has arrived since the last
//! review, and what a session starts with.

use crate::agent::claude::plugins::Plugin;
use crate::agent::outcome::Status;
use crate::agent::reason::MOD_MISSING;
use crate::agent::transcript::HookText;
use crate::features::plan::effect::Totals;
use crate::shelf::{Row, Shelf, compare};
use crate::skill::candidate::Scope;
use crate::time::Time;
use crate::words::{count, some_of, thousands, tokens};
use indexmap::IndexMap;
use serde::Serialize;
use std::cmp::Reverse;

/// The shelf, held against the thresholds in the config.
#[derive(Clone, Debug)]
pub struct Alert {
    /// How many descriptions do not fit the budget.
    pub dropped: usize,
    /// How many skills were asked for after they were turned down or archived.
    pub regrets: usize,
    /// Whether the tokens of the two listings are past the threshold.
    pub heavy: bool,
    /// The agent's `budget` in the user's config, a number of skills, if more than that are listed.
    pub passed_count: Option<usize>,
    /// How many files the agent refuses.
    pub refused: usize,
    /// How many unused skills wait for a decision.
    pub unused: usize,
    pub unused_subagents: usize,
    /// Of those skills.
    pub unused_tokens: usize,
    /// Whether more is unused than the threshold allows, of what a review would turn down.
    pub crowded: bool,
    /// Until the history spans the window, the day on which it will.
    pub quiet_until: Option<Time>,
    /// Whether the user has added anything. What ships with the agent never raises the alert.
    has_own_entries: bool,
}

impl Alert {
    pub fn of(shelf: &Shelf) -> Alert {
        let config = &shelf.inputs.config;
        let is_own = |row: &Row| row.candidate.scope != Scope::Bundled;
        let waste = || shelf.rows.iter().filter(|row| row.is_waste());
        let unused_skills = || waste().filter(|row| !row.is_subagent());
        let avoidable = waste().filter(|row| is_own(row) && shelf.state_lock(row).is_none());

        let covered = shelf.covered.unwrap_or(shelf.now());
        let quiet_until = if covered > shelf.inputs.window() {
            Some(covered.plus_days(config.days()))
        } else {
            None
        };
        let most_skills = config
            .agents
            .get(shelf.agent().name())
            .and_then(|agent| agent.budget);
        let listed = shelf.listing.entries.len();
        // What a review has left is the user's choice, and only a limit of their own objects to it.
        let is_settled = shelf.inputs.reviewed().is_some()
            && config.alert.tokens == crate::config::AlertConfig::default().tokens
            && waste().next().is_none()
            && Arrivals::of(shelf).is_none();
        Alert {
            passed_count: most_skills.filter(|&most| most > 0 && listed > most),
            refused: shelf
                .rows
                .iter()
                .filter(|row| row.outcome.status == Status::Refused)
                .count(),
            dropped: shelf.listing.dropped().count(),
            regrets: shelf.regrets.len(),
            heavy: shelf.listing.session_tokens() > config.alert.tokens && !is_settled,
            unused: unused_skills().count(),
            unused_subagents: waste().filter(|row| row.is_subagent()).count(),
            unused_tokens: unused_skills().map(|row| row.cost.tokens).sum(),
            crowded: avoidable.count() > config.alert.unused,
            quiet_until,
            has_own_entries: shelf.rows.iter().any(|row| {
                is_own(row) && (row.outcome.status.in_listing() || row.wants_description())
            }),
        }
    }

    pub fn has_unused(&self) -> bool {
        self.unused + self.unused_subagents > 0
    }

    pub fn is_raised(&self) -> bool {
        let is_costly =
            self.dropped > 0 || self.heavy || self.crowded || self.passed_count.is_some();
        self.regrets > 0 || (is_costly && self.has_own_entries)
    }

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

#[derive(Clone, Debug, Serialize)]
pub struct Arrivals {
    pub skills: usize,
    pub subagents: usize,
    /// What is sent for them now.
    pub tokens: usize,
    /// Packs and scopes, the dearest first.
    pub from: Vec<String>,
}

impl Arrivals {
    /// `None` before the first review, and if nothing new is offered to the model.
    pub fn of(shelf: &Shelf) -> Option<Arrivals> {
        shelf.inputs.reviewed()?;
        let is_offered = |row: &&Row| row.is_new && row.cost.tokens > 0;
        let rows: Vec<&Row> = shelf.rows.iter().filter(is_offered).collect();
        if rows.is_empty() {
            return None;
        }
        let mut sources: IndexMap<&str, usize> = IndexMap::new();
        for row in &rows {
            let source = match &row.pack {
                Some(pack) => &pack.name,
                None => row.candidate.scope.as_str(),
            };
            *sources.entry(source).or_default() += row.cost.tokens;
        }
        sources.sort_by_cached_key(|_, tokens| Reverse(*tokens));
        let subagents = rows.iter().filter(|row| row.is_subagent()).count();
        Some(Arrivals {
            skills: rows.len() - subagents,
            subagents,
            tokens: sources.values().sum(),
            from: sources.keys().map(|source| (*source).to_owned()).collect(),
        })
    }

    /// `New since the last review: 3 skills, ~210 tokens, from acme and user`.
    pub fn sentence(&self) -> String {
        format!(
            "New since the last review: {}, {} tokens, from {}",
            skills_and_subagents(self.skills, self.subagents),
            tokens(self.tokens),
            some_of(&self.from)
        )
    }

    /// For a status line.
    pub fn brief(&self) -> String {
        format!(
            "{} new from {} ({} tokens)",
            self.skills + self.subagents,
            some_of(&self.from),
            tokens(self.tokens)
        )
    }
}

/// In tokens. `None` is unknown.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct StartingCost {
    pub skills: usize,
    pub subagents: usize,
    pub hook_text: Option<usize>,
    pub memory: Option<usize>,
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

    /// `memory` is left to the caller, since it takes the disk.
    pub fn session_start(&self) -> StartingCost {
        let tokenizer = self.listing.budget.tokenizer;
        let hook_text = self.recent_hook_text();
        StartingCost {
            skills: self.listing.cost.tokens,
            subagents: self.listing.subagents.tokens(),
            hook_text: hook_text.map(|text| tokenizer.estimate_by_width(text.total)),
            memory: None,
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
