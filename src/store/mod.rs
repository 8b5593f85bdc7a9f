//! skillshelf's two SQLite files: opening them, migrating them, and replacing a damaged one.

mod damage;
pub mod decisions;
mod lock;
pub mod schema;
pub mod step;
mod trouble;

#[cfg(test)]
mod tests;

pub use lock::FileLock;
pub use trouble::is_disk_full;

use crate::disk::Stamp;
use crate::env::Env;
use anyhow::{Context, Result, bail};
use damage::is_damage;
use rusqlite::backup::Backup;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use schema::Schema;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Held while a file is opened or replaced.
const OPEN_LOCK: &str = "open.lock";
/// Whoever keeps a store locked for this long without writing to it is stuck.
const PATIENCE: Duration = Duration::from_secs(2);

/// An open store, in the current format.
pub struct Db {
    connection: Connection,
    schema: &'static Schema,
    folder: PathBuf,
    /// Warnings about the state of the store, for the user.
    pub notices: Vec<String>,
    /// Whether a damaged file was replaced by an empty one.
    pub rebuilt: bool,
}

impl Db {
    pub fn open(env: &Env, schema: &'static Schema) -> Result<Db> {
        let mut db = Db::unconnected(env, schema)?;
        let connected = match db.connect() {
            Err(error) if is_damage(&error) => db.replace_damaged_file(),
            result => result,
        };
        connected
            .map_err(|error| db.explain(error))
            .with_context(|| format!("cannot use {}", env.show(&db.path())))?;
        Ok(db)
    }

    /// A store that lasts for this run only, and starts with whatever can be read of the real one.
    pub fn in_memory(env: &Env, schema: &'static Schema) -> Result<Db> {
        let mut db = Db::unconnected(env, schema)?;
        match copy_into_memory(&db.path(), schema) {
            Ok(copy) => db.connection = copy,
            Err(_) => {
                migrate(&mut db.connection, schema)?;
            }
        }
        Ok(db)
    }

    /// Runs `work`. If that shows the file to be damaged, it is set aside and `work` runs on a new one.
    pub fn run<T>(&mut self, mut work: impl FnMut(&mut Connection) -> Result<T>) -> Result<T> {
        let result = match self.run_in_turn(&mut work) {
            Err(error) if is_damage(&error) => {
                self.replace_damaged_file()?;
                work(&mut self.connection)
            }
            result => result,
        };
        result.map_err(|error| self.explain(error))
    }

    /// Waits for a locked store as long as whoever has it keeps writing, as another scan does.
    fn run_in_turn<T>(&mut self, work: &mut impl FnMut(&mut Connection) -> Result<T>) -> Result<T> {
        let log = self.folder.join(format!("{}-wal", self.schema.file));
        loop {
            let before = Stamp::of(&log);
            match work(&mut self.connection) {
                Err(error) if trouble::is_locked(&error) && Stamp::of(&log) != before => {}
                result => return result,
            }
        }
    }

    fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        trouble::explain(error, &self.folder, self.schema.file)
    }

    fn unconnected(env: &Env, schema: &'static Schema) -> Result<Db> {
        Ok(Db {
            connection: Connection::open_in_memory()?,
            schema,
            folder: env.data_dir.clone(),
            notices: Vec::new(),
            rebuilt: false,
        })
    }

    fn path(&self) -> PathBuf {
        self.folder.join(self.schema.file)
    }

    fn connect(&mut self) -> Result<()> {
        // Racing first opens fail to switch to WAL whatever the busy timeout, so they take turns.
        let _lock = FileLock::wait_briefly(&self.folder, OPEN_LOCK)?;
        let mut connection = Connection::open(self.path())?;
        if connection.is_readonly(rusqlite::MAIN_DB)? {
            bail!("it is read-only");
        }
        connection.busy_timeout(PATIENCE)?;
        let version = format_of(&connection)? as usize;
        if (1..self.schema.migrations.len()).contains(&version) {
            wipe_deleted_text(&connection)?;
        }
        let migrated = migrate(&mut connection, self.schema)?;
        if migrated {
            // The log still has the pages as they were.
            connection
                .execute_batch("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA secure_delete = off")?;
            connection.pragma_update(None, "journal_mode", "wal")?;
        }
        connection.pragma_update(None, "synchronous", self.schema.synchronous)?;
        self.connection = connection;
        Ok(())
    }

    fn replace_damaged_file(&mut self) -> Result<()> {
        let path = self.path();
        let lock = FileLock::wait(&self.folder, OPEN_LOCK)?;
        // This closes the file, so that it can be renamed.
        self.connection = Connection::open_in_memory()?;
        // Another process may have replaced it while this one waited.
        if !damage::is_sound(&path) {
            let aside = damage::set_aside(&path)?;
            self.rebuilt = true;
            self.notices.push(format!(
                "{} was damaged. It is kept as {}, and {}",
                self.schema.file,
                aside.display(),
                self.schema.loss
            ));
        }
        drop(lock);
        self.connect()
    }
}

/// How SQLite is given a path together with a parameter.
pub fn file_uri(path: &Path, parameter: &str) -> String {
    let escaped = path
        .to_string_lossy()
        .replace('%', "%25")
        .replace('?', "%3f")
        .replace('#', "%23");
    format!("file:{escaped}?{parameter}")
}

/// Opens the file as immutable, so that SQLite creates nothing beside it.
fn copy_into_memory(path: &Path, schema: &Schema) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let original = Connection::open_with_flags(file_uri(path, "immutable=1"), flags)?;
    let mut copy = Connection::open_in_memory()?;
    let all_pages = -1;
    Backup::new(&original, &mut copy)?.step(all_pages)?;
    migrate(&mut copy, schema)?;
    Ok(copy)
}

fn format_of(connection: &Connection) -> Result<u32> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

/// Overwrites what has been deleted, and what will be. SQLite otherwise leaves it in the file, and the first
/// ledger format could hold a word of a prompt.
fn wipe_deleted_text(connection: &Connection) -> Result<()> {
    connection.execute_batch("PRAGMA secure_delete = on; VACUUM")?;
    Ok(())
}

/// Brings the store to the current format in one transaction, and says whether it had to.
fn migrate(connection: &mut Connection, schema: &Schema) -> Result<bool> {
    let version = format_of(connection)?;
    let Some(pending) = schema.migrations.get(version as usize..) else {
        bail!("it was written by a newer skillshelf (format {version}), and is left as it is");
    };
    if pending.is_empty() {
        return Ok(false);
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for migration in pending {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "user_version", schema.migrations.len() as u32)?;
    transaction.commit()?;
    Ok(true)
}
