//! Tells a reading that could change the shelf from one that only shows a session going on.

use crate::agent::transcript::{Finding, Reading, SessionInfo};
use crate::time::{HOUR, Time};
use anyhow::Result;
use rusqlite::{Connection, OptionalExtension};

/// The reading must not be stored yet.
pub fn is_news(db: &Connection, agent: &str, reading: &Reading) -> Result<bool> {
    if !reading.resumed {
        return Ok(true);
    }
    for finding in &reading.findings {
        let is_news = match finding {
            Finding::PluginCall(call) => {
                let sql = "SELECT at FROM plugin_calls WHERE agent = ? AND name = ?";
                is_in_later_hour(db, call.at, sql, [agent, &call.name])?
            }
            Finding::Session(session) => has_gone_on(db, agent, session)?,
            // It is news only if it turns out to name a skill.
            Finding::Touch { .. } => false,
            _ => true,
        };
        if is_news {
            return Ok(true);
        }
    }
    has_gone_on(db, agent, &reading.session)
}

fn has_gone_on(db: &Connection, agent: &str, session: &SessionInfo) -> Result<bool> {
    match session.last_active {
        Some(at) if !session.is_subagent => {
            let sql = "SELECT last FROM sessions WHERE agent = ? AND id = ?";
            is_in_later_hour(db, at, sql, [agent, &session.id])
        }
        _ => Ok(false),
    }
}

/// Compares `at` with the time that `sql` finds for `key`. No verdict turns on less than an hour.
fn is_in_later_hour(db: &Connection, at: Time, sql: &str, key: [&str; 2]) -> Result<bool> {
    let mut query = db.prepare_cached(sql)?;
    let stored: Option<Time> = query.query_row(key, |row| row.get(0)).optional()?;
    Ok(stored.is_none_or(|stored| at.0 / HOUR > stored.0 / HOUR))
}
