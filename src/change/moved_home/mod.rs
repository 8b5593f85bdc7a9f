//! Makes the journal and the records follow a home that was moved, or restored to another path.
//!
//! They hold absolute paths. So the store also notes which home those are in, and when it finds
//! itself in another, it rewrites them all before any is used. The old home may still exist, and
//! must not be touched.
//!
//! Two homes may also share one store. So each change notes its `Origin`, which is never rewritten.

mod first_release;
mod paths;

use super::Op;
use super::arrival::Inode;
use crate::env::{Env, real};
use crate::platform;
use crate::store::Db;
use crate::store::decisions::Topic;
use anyhow::Result;
use paths::PathMap;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The kind of the one record that holds the `Location`. No change writes it, so it is no `Topic`.
const LOCATION: &str = "location";

/// Temporary tables hide those of the same name, for this connection only.
const SHADOW_TABLES: &str = "
    CREATE TEMP TABLE journal AS SELECT * FROM main.journal;
    CREATE TEMP TABLE records AS SELECT * FROM main.records;
    CREATE UNIQUE INDEX temp.journal_by_id ON journal (id);
    CREATE UNIQUE INDEX temp.records_by_key ON records (kind, key);
";

/// What the stored paths start with.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Location {
    /// Every path that the home went by: as it was given, and with links resolved.
    homes: Vec<PathBuf>,
    data_dir: PathBuf,
}

impl Location {
    fn of(env: &Env) -> Location {
        Location {
            homes: vec![env.home.clone(), env.real_home.clone()],
            data_dir: env.data_dir.clone(),
        }
    }
}

/// Where a change was made. The journal stores this as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    /// This and `data_dir` have their links resolved.
    home: PathBuf,
    data_dir: PathBuf,
    /// It tells the home through a change of its path, or of the machine's name.
    home_inode: Option<Inode>,
    /// `None` for a change from before this was noted.
    machine: Option<String>,
}

/// Whose change it is.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    /// This home's, even if that has been moved, copied or restored since.
    ThisHome,
    /// That of a home which uses the same data folder.
    OtherHome(PathBuf),
    /// Either the data folder is shared with that machine, or this home was restored from it.
    OtherMachine(String),
}

impl Origin {
    pub(super) fn here(env: &Env) -> Origin {
        Origin {
            home: env.real_home.clone(),
            data_dir: real(&env.data_dir),
            home_inode: inode_of(&env.real_home),
            machine: Some(platform::machine_name()),
        }
    }

    pub(super) fn owner(&self, env: &Env) -> Owner {
        if self.home_inode.is_some() && self.home_inode == inode_of(&env.real_home) {
            return Owner::ThisHome;
        }
        if let Some(machine) = &self.machine
            && *machine != platform::machine_name()
        {
            return Owner::OtherMachine(machine.clone());
        }
        // A copy of a home has its own copy of the data folder, and a moved home is gone.
        let is_shared = real(&self.data_dir) == real(&env.data_dir);
        if is_shared && self.home.is_dir() && real(&self.home) != env.real_home {
            return Owner::OtherHome(self.home.clone());
        }
        Owner::ThisHome
    }
}

fn inode_of(folder: &Path) -> Option<Inode> {
    folder.metadata().ok().as_ref().map(Inode::of)
}

/// The parts of a journal entry that hold paths.
struct EntryPaths {
    id: i64,
    profile: Option<PathBuf>,
    project: Option<PathBuf>,
    ops: Vec<Op>,
}

/// Has this connection read the store as it applies to this home. The file stays as it is.
pub fn follow_for_reading(env: &Env, db: &mut Db) -> Result<()> {
    db.run(|db| {
        db.pragma_update(None, "temp_store", "memory")?;
        // One snapshot, since a writer may be rewriting the paths right now.
        let transaction = db.transaction()?;
        let former = match stored_location(&transaction)? {
            Some(location) => location,
            None => first_release::infer_location(env, &read_entries(&transaction)?),
        };
        if former != Location::of(env) {
            transaction.execute_batch(SHADOW_TABLES)?;
            rewrite(&transaction, env, &former)?;
        }
        Ok(transaction.commit()?)
    })
}

/// Rewrites the store for this home. The caller holds the writer's lock.
pub(super) fn follow_for_writing(env: &Env, db: &mut Db) -> Result<()> {
    let current = Location::of(env);
    db.run(|db| {
        let former = match stored_location(db)? {
            Some(location) if location == current => return Ok(()),
            Some(location) => location,
            None => first_release::infer_location(env, &read_entries(db)?),
        };
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if former != current {
            rewrite(&transaction, env, &former)?;
        }
        transaction.execute(
            "REPLACE INTO records VALUES (?, '', ?)",
            [LOCATION, &serde_json::to_string(&current)?],
        )?;
        Ok(transaction.commit()?)
    })
}

fn stored_location(db: &Connection) -> Result<Option<Location>> {
    let sql = "SELECT value FROM records WHERE kind = ?";
    let stored: Option<String> = db.query_row(sql, [LOCATION], |row| row.get(0)).optional()?;
    match stored {
        Some(json) => Ok(Some(serde_json::from_str(&json)?)),
        None => Ok(None),
    }
}

/// Newest first.
fn read_entries(db: &Connection) -> Result<Vec<EntryPaths>> {
    let mut query = db.prepare("SELECT id, profile, project, ops FROM journal ORDER BY id DESC")?;
    let mut rows = query.query([])?;
    let mut entries = Vec::new();
    while let Some(row) = rows.next()? {
        let profile: Option<String> = row.get("profile")?;
        let project: Option<String> = row.get("project")?;
        entries.push(EntryPaths {
            id: row.get("id")?,
            profile: profile.map(PathBuf::from),
            project: project.map(PathBuf::from),
            ops: serde_json::from_str(row.get_ref("ops")?.as_str()?)?,
        });
    }
    Ok(entries)
}

fn rewrite(db: &Connection, env: &Env, former: &Location) -> Result<()> {
    // Earlier releases noted no origin, and the location is about to be forgotten.
    let origin = Origin {
        home: former.homes.last().cloned().unwrap_or_default(),
        data_dir: former.data_dir.clone(),
        home_inode: None,
        machine: None,
    };
    let sql = "UPDATE journal SET origin = ? WHERE origin IS NULL";
    db.execute(sql, [serde_json::to_string(&origin)?])?;

    let entries = read_entries(db)?;
    let map = PathMap::new(env, former, &entries);
    for mut entry in entries {
        for op in &mut entry.ops {
            map.update_op(op);
        }
        let profile = entry.profile.map(|folder| map.path(&folder));
        let project = entry.project.map(|folder| map.resolved_path(&folder));
        db.execute(
            "UPDATE journal SET profile = ?, project = ?, ops = ? WHERE id = ?",
            params![
                profile.as_ref().map(|folder| folder.to_string_lossy()),
                project.as_ref().map(|folder| folder.to_string_lossy()),
                serde_json::to_string(&entry.ops)?,
                entry.id,
            ],
        )?;
    }
    rewrite_records(db, &map)
}

fn rewrite_records(db: &Connection, map: &PathMap<'_>) -> Result<()> {
    // Oldest first, so that where two get the same key, the newer stays.
    let records: Vec<(String, String, String)> = db
        .prepare("SELECT kind, key, value FROM records ORDER BY rowid")?
        .query_map([], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    db.execute("DELETE FROM records", [])?;
    for (kind, mut key, value) in records {
        let mut value: Value = serde_json::from_str(&value)?;
        if let Ok(topic) = serde_json::from_value::<Topic>(kind.as_str().into()) {
            key = map.record_key(topic, &key);
            map.update_record(topic, &mut value);
        }
        let sql = "REPLACE INTO records VALUES (?, ?, ?)";
        db.execute(sql, [kind, key, value.to_string()])?;
    }
    Ok(())
}
