//! skillshelf's two SQLite files: opening them, migrating them, and replacing a damaged one.

pub mod decisions;
pub mod schema;
pub mod step;
#[cfg(test)]
mod tests;

use crate::disk::Stamp;
use crate::env::{Env, leaf};
use crate::platform;
use anyhow::{Context, Result, anyhow, bail};
use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, OpenFlags, Params, Row, TransactionBehavior};
use schema::Schema;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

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
            .map_err(|error| explain(error, &db.folder, schema.file))
            .with_context(|| format!("cannot use {}", env.show(&db.path())))?;
        Ok(db)
    }

    /// A store that lasts for this run only, and starts with whatever can be read of the real one.
    pub fn in_memory(env: &Env, schema: &'static Schema) -> Result<Db> {
        let mut db = Db::unconnected(env, schema)?;
        match copy_into_memory(&db.path(), schema) {
            Ok(copy) => db.connection = copy,
            Err(_) => migrate(&mut db.connection, schema)?,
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
        result.map_err(|error| explain(error, &self.folder, self.schema.file))
    }

    /// Waits for a locked store as long as whoever has it keeps writing, as another scan does.
    fn run_in_turn<T>(&mut self, work: &mut impl FnMut(&mut Connection) -> Result<T>) -> Result<T> {
        let log = self.folder.join(format!("{}-wal", self.schema.file));
        loop {
            let before = Stamp::of(&log);
            match work(&mut self.connection) {
                Err(error) if is_locked(&error) && Stamp::of(&log) != before => {}
                result => return result,
            }
        }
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
        connection.pragma_update(None, "synchronous", self.schema.synchronous)?;
        let version = format_of(&connection)? as usize;
        if version < self.schema.migrations.len() {
            connection.pragma_update(None, "journal_mode", "wal")?;
        }
        let is_old = (1..self.schema.migrations.len()).contains(&version);
        if is_old {
            // SQLite otherwise leaves what is deleted in the file, and the first ledger format could hold a word of a
            // prompt.
            connection.execute_batch("PRAGMA secure_delete = on; VACUUM")?;
        }
        migrate(&mut connection, self.schema)?;
        if is_old {
            // The log still has the pages as they were.
            connection
                .execute_batch("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA secure_delete = off")?;
        }
        self.connection = connection;
        Ok(())
    }

    fn replace_damaged_file(&mut self) -> Result<()> {
        let path = self.path();
        let lock = FileLock::wait(&self.folder, OPEN_LOCK)?;
        // This closes the file, so that it can be renamed.
        self.connection = Connection::open_in_memory()?;
        // Another process may have replaced it while this one waited.
        if !is_sound(&path) {
            let aside = set_aside(&path)?;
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

/// What `read` makes of each row that `sql` finds.
pub fn collect<T, C: FromIterator<T>>(
    db: &Connection,
    sql: &str,
    values: impl Params,
    read: impl FnMut(&Row<'_>) -> Result<T>,
) -> Result<C> {
    db.prepare_cached(sql)?
        .query_and_then(values, read)?
        .collect()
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

/// Brings the store to the current format in one transaction.
fn migrate(connection: &mut Connection, schema: &Schema) -> Result<()> {
    let version = format_of(connection)?;
    let Some(pending) = schema.migrations.get(version as usize..) else {
        bail!("it was written by a newer skillshelf (format {version}), and is left as it is");
    };
    if pending.is_empty() {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for migration in pending {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "user_version", schema.migrations.len() as u32)?;
    Ok(transaction.commit()?)
}

fn sqlite_code(error: &anyhow::Error) -> Option<ErrorCode> {
    error.downcast_ref::<rusqlite::Error>()?.sqlite_error_code()
}

fn is_damage(error: &anyhow::Error) -> bool {
    let code = sqlite_code(error);
    code == Some(ErrorCode::DatabaseCorrupt) || code == Some(ErrorCode::NotADatabase)
}

fn is_sound(path: &Path) -> bool {
    let Ok(db) = Connection::open(path) else {
        return false;
    };
    let verdict = db.query_row("PRAGMA integrity_check(1)", [], |row| {
        row.get::<_, String>(0)
    });
    verdict.is_ok_and(|verdict| verdict == "ok")
}

/// Renames `ledger.db` to `ledger.damaged-1` or the like, with its log, and returns the new path.
fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1_u32..).map(|number| path.with_extension(format!("damaged-{number}")));
    let aside = names
        .find(|name| !name.exists())
        .expect("some name is free");
    for suffix in ["-wal", "-shm", ""] {
        let from = path.with_file_name(leaf(path) + suffix);
        let to = path.with_file_name(leaf(&aside) + suffix);
        if from.exists() {
            fs::rename(from, to)?;
        }
    }
    Ok(aside)
}

/// More than SQLite needs to open a store.
const PROBE_BYTES: usize = 64 << 10;

/// `error` in plain words, if it is a full disk or a locked store. The store's `file` is in `folder`.
pub fn explain(error: anyhow::Error, folder: &Path, file: &str) -> anyhow::Error {
    let is_full = match sqlite_code(&error) {
        Some(ErrorCode::DatabaseBusy) => return anyhow!("another program has locked {file}"),
        Some(ErrorCode::DiskFull) => true,
        // With no room for the files beside the store, SQLite says only that it cannot write or open.
        Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen) => has_no_room(folder),
        _ => is_disk_full(&error),
    };
    if is_full {
        return io::Error::new(ErrorKind::StorageFull, "the disk is full").into();
    }
    error
}

pub fn is_locked(error: &anyhow::Error) -> bool {
    sqlite_code(error) == Some(ErrorCode::DatabaseBusy)
}

pub fn is_disk_full(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(is_out_of_room)
}

fn is_out_of_room(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded
    )
}

fn has_no_room(folder: &Path) -> bool {
    let written =
        tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; PROBE_BYTES]));
    written.is_err_and(|error| is_out_of_room(&error))
}

/// Long enough for several other processes to have their turn.
const BRIEF_WAIT: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(2);

/// Held until it is dropped, or the process dies. It is a file of its own, because a lock does not survive a rename.
pub struct FileLock(#[expect(dead_code, reason = "held for its lock")] File);

impl FileLock {
    pub fn wait(folder: &Path, name: &str) -> Result<FileLock> {
        let file = open_lock_file(folder, name)?;
        file.lock()?;
        Ok(FileLock(file))
    }

    /// For a lock that is held only for moments, unless its holder is stopped or stuck.
    pub fn wait_briefly(folder: &Path, name: &str) -> Result<FileLock> {
        let file = open_lock_file(folder, name)?;
        let began = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(FileLock(file)),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) if began.elapsed() > BRIEF_WAIT => {
                    bail!("another skillshelf has locked {name}, and is busy or stopped")
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(RETRY_AFTER),
            }
        }
    }

    pub fn is_held(folder: &Path, name: &str) -> bool {
        open_lock_file(folder, name).is_ok_and(|file| file.try_lock().is_err())
    }
}

fn open_lock_file(folder: &Path, name: &str) -> Result<File> {
    platform::private_folder(folder)?;
    let file = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(folder.join(name))?;
    Ok(file)
}
