//! What the user has decided, apart from the journal: small records, each under a topic and a key.

use super::{Db, collect};
use anyhow::Result;
use rusqlite::Row;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// Its name in lower case is stored in the `kind` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::AsRefStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Topic {
    /// A skill that is never called unused. The key is the skill's identity.
    Keep,
    /// Where an installed skill came from. The key is its folder.
    Install,
    /// A link or copy made for another agent. The key is its path.
    Sync,
    /// A skill held back from an agent. The key is the path that it would have.
    Hold,
    /// The skills that the user has chosen for an agent. The key is its folder.
    SyncChoice,
    /// A settings or lock file that skillshelf created. The key is its path.
    Created,
    /// A skill that stays down although it was asked for. The key is its identity, and the value is
    /// the time of that call.
    LeftDown,
    /// The skills whose history a skill has inherited. The key is its identity.
    Formerly,
    /// A project's focus. The key is the path of its local settings file.
    Focus,
    /// The time of the last review. The key is the profile's folder.
    Reviewed,
}

/// Every record of a topic, by its key.
pub fn all<T: DeserializeOwned>(db: &mut Db, topic: Topic) -> Result<BTreeMap<String, T>> {
    let sql = "SELECT key, value FROM records WHERE kind = ?";
    db.run(|db| {
        collect(db, sql, [topic.as_ref()], |row| {
            let value = serde_json::from_str(row.get_ref(1)?.as_str()?)?;
            Ok((row.get(0)?, value))
        })
    })
}

pub fn get(db: &mut Db, topic: Topic, key: &str) -> Result<Option<Value>> {
    let sql = "SELECT value FROM records WHERE kind = ? AND key = ?";
    let parse = |row: &Row<'_>| Ok(serde_json::from_str(row.get_ref(0)?.as_str()?)?);
    let mut values: Vec<Value> = db.run(|db| collect(db, sql, [topic.as_ref(), key], parse))?;
    Ok(values.pop())
}

/// Stores a record, or deletes it if `value` is `None`.
pub fn set(db: &mut Db, topic: Topic, key: &str, value: Option<&Value>) -> Result<()> {
    set_all(db, &[(topic, key, value)])
}

/// As `set` for each, in one transaction.
pub fn set_all(db: &mut Db, records: &[(Topic, &str, Option<&Value>)]) -> Result<()> {
    db.run(|db| {
        let db = db.transaction()?;
        for &(topic, key, value) in records {
            if let Some(value) = value {
                db.prepare_cached("REPLACE INTO records VALUES (?, ?, ?)")?
                    .execute([topic.as_ref(), key, &value.to_string()])?;
            } else {
                db.prepare_cached("DELETE FROM records WHERE kind = ? AND key = ?")?
                    .execute([topic.as_ref(), key])?;
            }
        }
        Ok(db.commit()?)
    })
}
