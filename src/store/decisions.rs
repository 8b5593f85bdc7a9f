//! What the user has decided, apart from the journal: small records, each under a kind and a key.

use super::Db;
use anyhow::Result;
use rusqlite::{OptionalExtension, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    /// A skill that is never called unused. The key is the skill's identity.
    Keep,
    /// Where an installed skill came from. The key is its folder.
    Install,
    /// A link or copy made for another agent. The key is its path.
    Sync,
    /// A skill held back from an agent. The key is the path that it would have.
    Hold,
    /// A settings or lock file that skillshelf created. The key is its path.
    Created,
}

impl Topic {
    fn as_str(self) -> &'static str {
        ["keep", "install", "sync", "hold", "created"][self as usize]
    }
}

pub fn all<T: DeserializeOwned>(db: &mut Db, topic: Topic) -> Result<BTreeMap<String, T>> {
    db.run(|db| {
        let mut query = db.prepare_cached("SELECT key, value FROM records WHERE kind = ?")?;
        query
            .query_and_then([topic.as_str()], |row| {
                Ok((
                    row.get(0)?,
                    serde_json::from_str(row.get_ref(1)?.as_str()?)?,
                ))
            })?
            .collect()
    })
}

pub fn get(db: &mut Db, topic: Topic, key: &str) -> Result<Option<Value>> {
    let sql = "SELECT value FROM records WHERE kind = ? AND key = ?";
    let text: Option<String> = db.run(|db| {
        Ok(db
            .query_row(sql, [topic.as_str(), key], |row| row.get(0))
            .optional()?)
    })?;
    Ok(text.map(|text| serde_json::from_str(&text)).transpose()?)
}

pub fn set(db: &mut Db, topic: Topic, key: &str, value: Option<&Value>) -> Result<()> {
    db.run(|db| {
        match value {
            Some(value) => db.execute(
                "REPLACE INTO records VALUES (?, ?, ?)",
                params![topic.as_str(), key, value.to_string()],
            ),
            None => db.execute(
                "DELETE FROM records WHERE kind = ? AND key = ?",
                [topic.as_str(), key],
            ),
        }?;
        Ok(())
    })
}
