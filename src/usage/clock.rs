//! Tells a clock that has been set back, by the sessions on record.

use crate::time::Time;

/// How far back the sessions reach that vouch for the clock.
const RECENT_DAYS: i64 = 30;

/// How the ends of the recorded sessions lie around what the clock says.
#[derive(Clone, Copy, Default)]
pub struct ClockCheck {
    recent: usize,
    in_future: usize,
}

impl ClockCheck {
    pub fn new(now: Time, session_ends: impl Iterator<Item = Time>) -> ClockCheck {
        let mut check = ClockCheck::default();
        for end in session_ends {
            // Machines that share transcripts may disagree by some hours.
            if end > now.plus_days(1) {
                check.in_future += 1;
            } else if end > now.plus_days(-RECENT_DAYS) {
                check.recent += 1;
            }
        }
        check
    }

    /// A few sessions in the future were themselves recorded with a wrong clock, so the majority decides.
    pub fn is_behind(self) -> bool {
        self.in_future > self.recent
    }

    pub fn is_beyond_doubt(self) -> bool {
        self.in_future == 0
    }
}
