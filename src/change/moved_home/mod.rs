//! Makes the journal and the records follow a home that was moved, or restored to another path.
//!
//! They hold absolute paths. So the store also notes which home those are in, and when it finds
//! itself in another, it rewrites them all before any is used. The old home may still exist, and
//! must not be touched.
//!
//! Two homes may also share one store. So each change notes its `ChangeOrigin`, which is never
//! rewritten.

mod paths;

use super::op::Inode;
use super::{Op, journal, trash};
use crate::change::journal::JournalEntry;
use crate::env::{Env, real};
use crate::store::Db;
use crate::store::decisions::Topic;
use crate::store::schema::DECISIONS;
use crate::{disk, platform};
use anyhow::Result;
use indexmap::IndexSet;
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
pub struct ChangeOrigin {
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
pub enum ChangeOwner {
    /// This home's, even if that has been moved, copied or restored since.
    ThisHome,
    /// That of a home which uses the same data folder.
    OtherHome(PathBuf),
    /// Either the data folder is shared with that machine, or this home was restored from it.
    OtherMachine(String),
}

impl ChangeOrigin {
    pub(super) fn here(env: &Env) -> ChangeOrigin {
        ChangeOrigin {
            home: env.real_home.clone(),
            data_dir: real(&env.data_dir),
            home_inode: inode_of(&env.real_home),
            machine: Some(platform::machine_name()),
        }
    }

    pub(super) fn owner(&self, env: &Env) -> ChangeOwner {
        if self.home_inode.is_some() && self.home_inode == inode_of(&env.real_home) {
            return ChangeOwner::ThisHome;
        }
        if let Some(machine) = &self.machine
            && *machine != platform::machine_name()
        {
            return ChangeOwner::OtherMachine(machine.clone());
        }
        // A copy of a home has its own copy of the data folder, and a moved home is gone.
        let is_shared = real(&self.data_dir) == real(&env.data_dir);
        if is_shared && self.home.is_dir() && real(&self.home) != env.real_home {
            return ChangeOwner::OtherHome(self.home.clone());
        }
        ChangeOwner::ThisHome
    }
}

fn inode_of(folder: &Path) -> Option<Inode> {
    folder.metadata().ok().as_ref().map(Inode::of)
}

/// Has this connection read the store as it applies to this home. The file stays as it is.
pub fn follow_for_reading(env: &Env, db: &mut Db) -> Result<()> {
    db.run(|db| {
        db.pragma_update(None, "temp_store", "memory")?;
        // One snapshot, since a writer may be rewriting the paths right now.
        let transaction = db.transaction()?;
        let former = match stored_location(&transaction)? {
            Some(location) => location,
            None => infer_location(env, &journal::read(&transaction, "")?),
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
            None => infer_location(env, &journal::read(db, "")?),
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
    Ok(stored.as_deref().map(serde_json::from_str).transpose()?)
}

fn rewrite(db: &Connection, env: &Env, former: &Location) -> Result<()> {
    // Earlier releases noted no origin, and the location is about to be forgotten.
    let origin = ChangeOrigin {
        home: former.homes.last().cloned().unwrap_or_default(),
        data_dir: former.data_dir.clone(),
        home_inode: None,
        machine: None,
    };
    let sql = "UPDATE journal SET origin = ? WHERE origin IS NULL";
    db.execute(sql, [serde_json::to_string(&origin)?])?;

    let entries = journal::read(db, "")?;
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

const DEFAULT_PROFILE: &str = ".claude";

/// `entries` are the newest first. With no sign of a move, this is the current location.
fn infer_location(env: &Env, entries: &[JournalEntry]) -> Location {
    let mut location = Location::of(env);
    let profiles = entries.iter().filter_map(|entry| entry.profile.as_deref());
    let projects = entries.iter().filter_map(|entry| entry.project.as_deref());
    let folders: IndexSet<&Path> = profiles.chain(projects).collect();
    let is_in_homes = |folder: &Path, location: &Location| {
        location.homes.iter().any(|home| folder.starts_with(home))
    };
    let was_used_here = folders.iter().any(|folder| is_in_homes(folder, &location));

    for folder in folders {
        if !is_in_homes(folder, &location)
            && let Some(home) = former_home(env, folder, was_used_here)
        {
            location.homes.push(home.to_owned());
        }
    }
    let mut paths = entries
        .iter()
        .flat_map(|entry| &entry.ops)
        .flat_map(Op::paths);
    if let Some(data_dir) = paths.find_map(trash::data_dir_of_slot) {
        location.data_dir = data_dir.to_owned();
    }
    location
}

/// The home that a profile or project lay in, unless it merely lies outside this one.
fn former_home<'a>(env: &Env, folder: &'a Path, was_used_here: bool) -> Option<&'a Path> {
    // The outermost first, so that `/old/work/.claude` is taken for `~/work/.claude` if that exists.
    let above: Vec<&Path> = folder.ancestors().skip(1).collect();
    for home in above.into_iter().rev() {
        let rest = folder.strip_prefix(home).ok()?;
        // Only a profile that `CLAUDE_CONFIG_DIR` names has `.claude.json` inside it.
        let is_default_profile =
            rest == Path::new(DEFAULT_PROFILE) && !folder.join(".claude.json").exists();
        if !is_default_profile && !env.home.join(rest).exists() {
            continue;
        }
        let is_gone = !disk::taken(home);
        // A store that has served this home may well have served other profiles and drives too.
        let is_likely = if was_used_here {
            is_gone && is_default_profile
        } else {
            is_gone || is_default_profile
        };
        if is_likely || holds_original_store(env, home) {
            return Some(home);
        }
    }
    None
}

/// Whether `home` has a store where this home has its own, as the original of a copy would.
fn holds_original_store(env: &Env, home: &Path) -> bool {
    match env.data_dir.strip_prefix(&env.home) {
        Ok(rest) => home.join(rest).join(DECISIONS.file).exists(),
        Err(_) => false,
    }
}
