//! When a skill may be called unused. People archive on the strength of it, so any doubt
//! withholds that verdict.

use super::credit::Tally;
use super::inputs::Inputs;
use super::offers::Offered;
use crate::agent::claude::precedence::Status;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::lineage;
use crate::time::Time;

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
    pub fn idle_since(&self, covered: Time) -> Time {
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
    let former_selves = lineage::former_selves(&inputs.lineage, stored_identity);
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
