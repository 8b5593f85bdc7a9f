//! When a skill may be called unused. People archive on the strength of it, so any doubt
//! withholds that verdict.

use super::credit::Tally;
use super::times_listed::Offered;
use super::{Inputs, Row, Shelf};
use crate::agent::AgentId;
use crate::agent::outcome::Status;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::identity;
use crate::time::Time;
use crate::usage::coverage::Span;
use crate::words::{count, some_of, thousands};
use std::cmp::Reverse;

/// How many sessions must have passed a skill over before it is unused.
pub const MIN_SESSIONS: usize = 10;

/// Whether a skill ran within the window, or why that cannot be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Used,
    Unused,
    /// Shadowed, off or broken: it could not have been used.
    NotLoaded,
    /// The history does not reach back to the start of the window.
    ShortHistory,
    /// The skill came after the start of the window.
    TooNew,
    /// Fewer than `MIN_SESSIONS` could have used it.
    FewSessions,
    /// A copy of this name that is gone was used. It may be this skill, moved.
    Moved,
    /// Claude Code does not use it, but it is found by another agent whose logs have not all been read.
    LogsUnread,
}

impl Verdict {
    /// What becomes of one agent's verdict once the other agents are heard.
    pub(super) fn with_other_agents(self, is_used: bool, may_be_used: bool) -> Verdict {
        if is_used {
            Verdict::Used
        } else if may_be_used && self == Verdict::Unused {
            Verdict::LogsUnread
        } else {
            self
        }
    }
}

/// What the history knows about one skill.
#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    /// The earliest moment at which it is known to have been there.
    pub since: Time,
    /// The sessions in the window that could have used it.
    pub sessions: usize,
    /// Its last use.
    pub last: Option<Time>,
    /// The last use of a copy of this name that is gone.
    pub gone_copy_used: Option<Time>,
}

impl Evidence {
    /// The window runs from `window_start` to now. No session since `covered` was missed.
    pub fn judge(&self, status: Status, covered: Option<Time>, window_start: Time) -> Verdict {
        let is_in_window = |time: Time| time >= window_start;
        if self.last.is_some_and(is_in_window) {
            return Verdict::Used;
        }
        if !status.is_live() {
            return Verdict::NotLoaded;
        }
        if self.gone_copy_used.is_some_and(is_in_window) {
            return Verdict::Moved;
        }
        self.lack(covered, window_start).unwrap_or(Verdict::Unused)
    }

    /// The moment since which it was there, was watched, and did not run.
    fn idle_since(&self, covered: Time) -> Time {
        covered.max(self.since).max(self.last.unwrap_or_default())
    }

    /// What is missing before the absence of a use proves anything.
    pub fn lack(&self, covered: Option<Time>, window_start: Time) -> Option<Verdict> {
        if covered.is_none_or(|covered| covered > window_start) {
            Some(Verdict::ShortHistory)
        } else if self.since > window_start {
            Some(Verdict::TooNew)
        } else if self.sessions < MIN_SESSIONS {
            Some(Verdict::FewSessions)
        } else {
            None
        }
    }
}

/// The earliest sign that the skill was there. With no sign at all, it is new.
pub(super) fn there_since(
    inputs: &Inputs,
    candidate: &Candidate,
    stored_identity: &str,
    uses: &Tally,
    offered: &Offered,
) -> Time {
    let name = candidate.name.as_str();
    let profile = &inputs.setup.profile;
    // A bundled skill came with the agent, unless it is known only from a later release.
    let shipped = match &candidate.bundled {
        Some(bundled) if !bundled.learned => profile.first_start,
        None if candidate.scope == Scope::Bundled => inputs.history.since(),
        _ => None,
    };
    let installed = match candidate.scope {
        Scope::User => inputs.install_dates.get(name).copied(),
        _ => None,
    };
    let sighted = inputs.history.sightings.get(stored_identity).copied();
    let former_selves = identity::former_selves(&inputs.lineage, stored_identity);
    let before_moving = former_selves.iter().map(|former| former.since).min();
    let counted = profile.counters.get(name).map(|counter| counter.last);

    let signs = [
        offered.first,
        uses.first,
        counted,
        installed,
        inputs.born(candidate),
        shipped,
        sighted,
        before_moving,
    ];
    signs.into_iter().flatten().min().unwrap_or(inputs.now)
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Verdict::Used => "used",
            Verdict::Unused => "unused",
            Verdict::NotLoaded => "not loaded",
            Verdict::ShortHistory => "short history",
            Verdict::TooNew => "too new",
            Verdict::FewSessions => "too few sessions",
            Verdict::Moved => "a namesake ran",
            Verdict::LogsUnread => "logs unread",
        }
    }
}

impl Row {
    /// `Codex and opencode`.
    pub fn other_users(&self) -> String {
        some_of(self.used_in().map(|agent| agent.title()))
    }
}

impl Shelf {
    /// All that the history says of the skill.
    pub fn usage(&self, row: &Row) -> Vec<Fact> {
        let uses = &row.uses;
        let mut last_used = self.last_used(row);
        if row.last > uses.last {
            last_used += " (by Claude Code's counter; no transcript holds it)";
        }
        let by_caller = format!(
            "{} by you, {} by the model, {} preloaded",
            uses.user, uses.model, uses.preloaded
        );
        let mut facts = vec![
            ("Verdict", self.verdict_in_words(row)),
            ("Last used", last_used),
            ("Uses", by_caller),
            ("Offered", self.offered(row)),
        ];
        for (position, other) in row.other_uses.iter().enumerate() {
            let label = if position == 0 { "Used in" } else { "" };
            let tally = &other.tally;
            let last = tally.last.unwrap_or_default().ago(self.now());
            let agent = other.agent.title();
            facts.push((
                label,
                format!(
                    "{agent}: {} by you, {} by the model, last {last}",
                    tally.user, tally.model
                ),
            ));
        }
        if uses.failures > 0 {
            let calls = count(uses.failures, "call");
            facts.push(("Failed", format!("{calls} since its last use")));
        }

        let mut projects: Vec<_> = uses.projects.iter().collect();
        projects.sort_by_key(|(_, uses)| Reverse(**uses));
        for (position, (project, uses)) in projects.into_iter().enumerate() {
            let label = if position == 0 { "Projects" } else { "" };
            facts.push((label, format!("{uses} in {}", self.env().show(project))));
        }
        if let Some(gaps) = self.gaps() {
            facts.push(("Not seen", gaps));
        }
        facts
    }

    /// `usage` in one line.
    pub fn usage_in_brief(&self, row: &Row) -> String {
        let mut text = match (row.verdict, row.uses.total()) {
            _ if row.is_used_only_by_others() => self.verdict_in_words(row),
            (Verdict::Used | Verdict::NotLoaded, 0) => self.last_used(row),
            (Verdict::Used | Verdict::NotLoaded, uses) => {
                let here = thousands(row.uses.here);
                format!(
                    "{}, {here} here, last {}",
                    count(uses, "time"),
                    self.last_used(row)
                )
            }
            _ => self.verdict_in_words(row),
        };
        if row.used_in().next().is_some() && !row.is_used_only_by_others() {
            text += &format!("; also used in {}", row.other_users());
        }
        if row.kept {
            text += "; kept";
        }
        text
    }

    /// `2d ago`, or `never since 3 Sep` where that is all that is known.
    pub fn last_used(&self, row: &Row) -> String {
        let when = match (row.last, self.covered) {
            (Some(last), _) => last.ago(self.now()),
            (None, Some(since)) => format!("never since {}", since.day(self.now())),
            (None, None) => "not in the history so far".to_owned(),
        };
        when + &self.in_this_agent(row)
    }

    /// What the history says for or against calling it unused.
    pub fn verdict_in_words(&self, row: &Row) -> String {
        match row.verdict {
            Verdict::Used if row.is_used_only_by_others() => {
                let tallies = row.other_uses.iter();
                let last = tallies
                    .filter_map(|uses| uses.tally.last)
                    .max()
                    .unwrap_or_default();
                format!(
                    "in use in {}, last {}",
                    row.other_users(),
                    last.ago(self.now())
                )
            }
            Verdict::Used => format!("in use, last {}", self.last_used(row)),
            Verdict::LogsUnread => format!(
                "not judged: {}",
                some_of(row.unread_agent.map(unread_clause))
            ),
            Verdict::NotLoaded => format!("not judged while it is {}", row.outcome.status.as_str()),
            Verdict::Moved => "not judged: a copy of this name that is gone ran lately".to_owned(),
            Verdict::FewSessions => format!(
                "too few sessions to judge ({} could have used it, and {MIN_SESSIONS} are needed): {}",
                row.evidence.sessions,
                self.idle_time(row)
            ),
            Verdict::Unused | Verdict::ShortHistory | Verdict::TooNew => {
                format!("{}: {}", row.verdict.label(), self.idle_time(row))
            }
        }
    }

    /// Follows what is said of this agent alone, where that could be taken for all agents.
    fn in_this_agent(&self, row: &Row) -> String {
        if row.other_uses.is_empty() && row.verdict != Verdict::LogsUnread {
            return String::new();
        }
        format!(" in {}", self.agent().title())
    }

    fn idle_time(&self, row: &Row) -> String {
        let since = row.evidence.idle_since(self.covered.unwrap_or(self.now()));
        let days = since.days_until(self.now()) as usize;
        if days == 0 {
            return "no use yet".to_owned();
        }
        let sessions = count(self.sessions_since(row, since), "session");
        format!(
            "no use in {}, {sessions}{}",
            count(days, "day"),
            self.in_this_agent(row)
        )
    }

    pub fn offered(&self, row: &Row) -> String {
        let Some(first) = row.offer.first else {
            return "in no recorded listing".to_owned();
        };
        let sessions = count(row.offer.sessions, "session");
        let mut text = format!("in {sessions} since {}", first.day(self.now()));
        let undescribed = row.offer.sessions - row.offer.described;
        if undescribed > 0 {
            text += &format!(
                ", {} of them without its description",
                thousands(undescribed)
            );
        }
        text
    }

    /// The spans whose transcripts were deleted unread, the latest first.
    pub fn gaps(&self) -> Option<String> {
        self.spans(&self.inputs.history.coverage.gaps())
    }

    pub fn spans(&self, gaps: &[Span]) -> Option<String> {
        if gaps.is_empty() {
            return None;
        }
        let now = self.now();
        let spans = gaps
            .iter()
            .rev()
            .map(|gap| format!("{} to {}", gap.start.day(now), gap.end.day(now)));
        Some(some_of(spans))
    }
}

/// Why a skill that this agent finds is not called unused.
fn unread_clause(agent: AgentId) -> String {
    format!(
        "{} finds it, and its logs have not all been read",
        agent.title()
    )
}

/// A label and its text.
pub type Fact = (&'static str, String);

impl Inputs {
    /// When a skill came, by its files. A plugin's skills all bear the date of its installation,
    /// which says nothing of one that turns up after the others have been seen: an update added it.
    pub fn born(&self, candidate: &Candidate) -> Option<Time> {
        let plugin = candidate.plugin.clone();
        let is_watched =
            plugin.is_some_and(|id| self.watched_plugins.contains(&(id, candidate.kind)));
        candidate.born.filter(|_| !is_watched)
    }

    pub fn reviewed(&self) -> Option<Time> {
        let folder = self.setup.agent.folder(&self.setup.env);
        self.reviews.get(&*folder.to_string_lossy()).copied()
    }

    /// Before the first review, what is too young to be called unused is new.
    pub(super) fn is_new(&self, since: Time) -> bool {
        since > self.reviewed().unwrap_or_else(|| self.window())
    }
}
