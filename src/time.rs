//! Moments, and how they are written. The only module that knows chrono.

// Tests write dates in UTC, so that snapshots are the same on every machine.
#[cfg(not(test))]
use chrono::Local as Zone;
#[cfg(test)]
use chrono::Utc as Zone;
use chrono::{DateTime, Datelike, SecondsFormat, Utc};
use serde::{Deserialize, Serialize};
use std::time::SystemTime;

pub const MINUTE: i64 = 60_000;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// Milliseconds since the epoch.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Time(pub i64);

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Time {
        let since = time
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default();
        Time(i64::try_from(since.as_millis()).unwrap_or(i64::MAX))
    }
}

impl Time {
    pub fn parse(rfc3339: &str) -> Option<Time> {
        // The strict parser is the faster by far.
        let time = DateTime::parse_from_rfc3339(rfc3339)
            .or_else(|_| rfc3339.parse())
            .ok()?;
        Some(Time(time.timestamp_millis()))
    }

    pub fn plus_days(self, days: i64) -> Time {
        Time(self.0.saturating_add(days.saturating_mul(DAY)))
    }

    /// Whole days from this moment to `later`, or 0 if `later` is not.
    pub fn days_until(self, later: Time) -> i64 {
        later.0.saturating_sub(self.0).max(0) / DAY
    }

    pub fn rfc3339(self) -> String {
        self.utc().to_rfc3339_opts(SecondsFormat::Millis, true)
    }

    /// The local date, as `2026-07-19`.
    pub fn date(self) -> String {
        self.local().format("%Y-%m-%d").to_string()
    }

    /// The local date and time, as `2026-07-19 14:05`.
    pub fn minute(self) -> String {
        self.local().format("%Y-%m-%d %H:%M").to_string()
    }

    /// `3 Sep`, with the year if it is not this one.
    pub fn day(self, now: Time) -> String {
        if self.local().year() == now.local().year() {
            return self.day_and_month();
        }
        self.local().format("%-d %b %Y").to_string()
    }

    /// `3 Sep`, never with a year.
    pub fn day_and_month(self) -> String {
        self.local().format("%-d %b").to_string()
    }

    /// `2d ago`.
    pub fn ago(self, now: Time) -> String {
        const UNITS: [(i64, &str); 6] = [
            (365 * DAY, "y"),
            (30 * DAY, "mo"),
            (7 * DAY, "w"),
            (DAY, "d"),
            (HOUR, "h"),
            (MINUTE, "m"),
        ];
        let elapsed = now.0.saturating_sub(self.0);
        for (length, unit) in UNITS {
            if elapsed >= length {
                return format!("{}{unit} ago", elapsed / length);
            }
        }
        "just now".to_owned()
    }

    fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default()
    }

    fn local(self) -> DateTime<Zone> {
        self.utc().with_timezone(&Zone)
    }
}
