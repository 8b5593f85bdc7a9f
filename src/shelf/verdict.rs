//! When a skill may be called unused. People archive on the strength of it, so every doubt counts against.

use super::credit::Tally;
use super::inputs::Inputs;
use super::offers::Offered;
use crate::agent::claude::precedence::Status;
use crate::skill::candidate::{Candidate, Scope};
use crate::time::Time;

pub const MIN_SESSIONS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Used,
    Unused,
    /// Shadowed, off or broken: it could not have been used.
    NotLoaded,
    ShortHistory,
    TooNew,
    FewSessions,
    /// A copy of this name that is gone was used. It may be this skill, moved.
    Moved,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        [
            "used",
            "unused",
            "not loaded",
            "short history",
            "too new",
            "too few sessions",
            "a namesake ran",
        ][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    /// The earliest moment at which it is known to have been there.
    pub since: Time,
    /// The sessions in the window that could have used it.
    pub sessions: usize,
    pub last: Option<Time>,
    pub namesake: Option<Time>,
}

impl Evidence {
    pub fn judge(&self, status: Status, covered: Option<Time>, window: Time) -> Verdict {
        match () {
            _ if self.last >= Some(window) => Verdict::Used,
            _ if !status.is_live() => Verdict::NotLoaded,
            _ if self.namesake >= Some(window) => Verdict::Moved,
            _ => self.lack(covered, window).unwrap_or(Verdict::Unused),
        }
    }

    /// What is missing before the absence of a use proves anything.
    pub fn lack(&self, covered: Option<Time>, window: Time) -> Option<Verdict> {
        let tests = [
            (
                covered.is_none_or(|covered| covered > window),
                Verdict::ShortHistory,
            ),
            (self.since > window, Verdict::TooNew),
            (self.sessions < MIN_SESSIONS, Verdict::FewSessions),
        ];
        tests
            .into_iter()
            .find_map(|(lacking, verdict)| lacking.then_some(verdict))
    }
}

pub fn there_since(
    inputs: &Inputs,
    candidate: &Candidate,
    identity: &str,
    uses: &Tally,
    offer: &Offered,
) -> Time {
    // A bundled skill came with Claude Code, unless it is known only from a later release.
    let shipped = inputs.setup.profile.first_start.filter(|_| {
        candidate
            .bundled
            .as_ref()
            .is_some_and(|bundled| !bundled.learned)
    });
    let sighted = inputs.history.sightings.get(identity).copied();
    let counted = inputs
        .setup
        .profile
        .counters
        .get(candidate.name.as_str())
        .map(|counter| counter.last);
    let installed = inputs
        .install_dates
        .get(candidate.name.as_str())
        .filter(|_| candidate.scope == Scope::User)
        .copied();
    [
        offer.first,
        uses.first,
        counted,
        installed,
        candidate.born,
        shipped,
        sighted,
    ]
    .into_iter()
    .flatten()
    .min()
    .unwrap_or(inputs.now)
}
