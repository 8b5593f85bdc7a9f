//! skillshelf's two SQLite files: opening, migrating, locking, and setting a damaged one aside.

pub mod decisions;
pub mod schema;

use crate::env::{Env, leaf};
use crate::platform;
use anyhow::{Context, Result, bail};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};
use schema::Schema;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Held until it is dropped, or the process dies. It is a file of its own, because a lock does not survive a rename.
pub struct FileLock(#[expect(dead_code, reason = "held for its lock")] File);

impl FileLock {
    pub fn wait(folder: &Path, name: &str) -> Result<FileLock> {
        let file = FileLock::file(folder, name)?;
        file.lock()?;
        Ok(FileLock(file))
    }

    pub fn is_held(folder: &Path, name: &str) -> bool {
        FileLock::file(folder, name).is_ok_and(|file| file.try_lock().is_err())
    }

    fn file(folder: &Path, name: &str) -> Result<File> {
        platform::private_folder(folder)?;
        Ok(File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(folder.join(name))?)
    }
}

pub struct Db {
    connection: Connection,
    schema: &'static Schema,
    folder: PathBuf,
    /// What the user should hear about the state of the store.
    pub notices: Vec<String>,
    /// Whether a damaged file was replaced by an empty one.
    pub rebuilt: bool,
}

impl Db {
    pub fn open(env: &Env, schema: &'static Schema) -> Result<Db> {
        let mut db = Db::blank(env, schema)?;
        let opened = db.connect().or_else(|error| {
            if is_damage(&error) {
                db.set_aside()
            } else {
                Err(error)
            }
        });
        opened.with_context(|| format!("cannot use {}", env.show(&db.path())))?;
        Ok(db)
    }

    /// A store that lasts for this run only, and starts with whatever can be read of the real one.
    pub fn in_memory(env: &Env, schema: &'static Schema) -> Result<Db> {
        let mut db = Db::blank(env, schema)?;
        let uri = format!(
            "file:{}?immutable=1",
            db.path()
                .to_string_lossy()
                .replace('%', "%25")
                .replace('?', "%3f")
                .replace('#', "%23")
        );
        let copied = Connection::open_with_flags(
            uri,
            OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
        )
        .and_then(|real| rusqlite::backup::Backup::new(&real, &mut db.connection)?.step(-1));
        if copied.is_err() || migrate(&mut db.connection, schema).is_err() {
            db.connection = Connection::open_in_memory()?;
            migrate(&mut db.connection, schema)?;
        }
        Ok(db)
    }

    pub fn noting(mut self, notice: Option<String>) -> Db {
        self.notices.extend(notice);
        self
    }

    /// Runs `work`. If that shows the file to be damaged, it is set aside and `work` runs on a new one.
    pub fn run<T>(&mut self, mut work: impl FnMut(&mut Connection) -> Result<T>) -> Result<T> {
        match work(&mut self.connection) {
            Err(error) if is_damage(&error) => {
                self.set_aside()?;
                work(&mut self.connection)
            }
            result => result,
        }
    }

    fn blank(env: &Env, schema: &'static Schema) -> Result<Db> {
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
        let _lock = FileLock::wait(&self.folder, "open.lock")?;
        let mut connection = Connection::open(self.path())?;
        if connection.is_readonly(rusqlite::MAIN_DB)? {
            bail!("it is read-only");
        }
        connection.busy_timeout(Duration::from_secs(30))?;
        if migrate(&mut connection, self.schema)? {
            connection.pragma_update(None, "journal_mode", "wal")?;
        }
        connection.pragma_update(None, "synchronous", self.schema.synchronous)?;
        self.connection = connection;
        Ok(())
    }

    fn set_aside(&mut self) -> Result<()> {
        let path = self.path();
        let lock = FileLock::wait(&self.folder, "open.lock")?;
        self.connection = Connection::open_in_memory()?;
        // Another process may have replaced it while this one waited.
        let sound = Connection::open(&path).and_then(|db| {
            db.query_row("PRAGMA integrity_check(1)", [], |row| {
                row.get::<_, String>(0)
            })
        });
        if !sound.is_ok_and(|verdict| verdict == "ok") {
            let aside = (1..)
                .map(|n| path.with_extension(format!("damaged-{n}")))
                .find(|aside| !aside.exists())
                .unwrap_or_default();
            for suffix in ["-wal", "-shm", ""] {
                let [from, to] =
                    [&path, &aside].map(|file| file.with_file_name(leaf(file) + suffix));
                if from.exists() {
                    fs::rename(from, to)?;
                }
            }
            self.rebuilt = true;
            self.notices.push(format!(
                "{} was damaged. It is kept as {}, and {}",
                leaf(&path),
                aside.display(),
                self.schema.loss
            ));
        }
        drop(lock);
        self.connect()
    }
}

/// Brings the store to the current version, and says whether it had to.
fn migrate(connection: &mut Connection, schema: &Schema) -> Result<bool> {
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let Some(pending) = schema.migrations.get(version as usize..) else {
        bail!("it was written by a newer skillshelf (format {version}), and is left as it is");
    };
    if !pending.is_empty() {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        pending
            .iter()
            .try_for_each(|step| transaction.execute_batch(step))?;
        transaction.pragma_update(None, "user_version", schema.migrations.len() as u32)?;
        transaction.commit()?;
    }
    Ok(!pending.is_empty())
}

fn is_damage(error: &anyhow::Error) -> bool {
    let code = error
        .downcast_ref::<rusqlite::Error>()
        .and_then(rusqlite::Error::sqlite_error_code);
    matches!(
        code,
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{self, Home};

    const FIRST: &str = "CREATE TABLE t (a)";
    static OLD: Schema = Schema {
        file: "t.db",
        synchronous: "normal",
        loss: "",
        migrations: &[FIRST],
    };
    static NEW: Schema = Schema {
        migrations: &[FIRST, "ALTER TABLE t ADD b DEFAULT 2"],
        ..OLD
    };
    static FAULTY: Schema = Schema {
        migrations: &[FIRST, "DELETE FROM t; NOT SQL"],
        ..OLD
    };

    fn query(db: &mut Db, sql: &str) -> i64 {
        db.run(|db| Ok(db.query_row(sql, [], |row| row.get(0))?))
            .unwrap()
    }

    #[test]
    fn a_migration_keeps_the_rows_and_a_failed_one_changes_nothing() {
        let home = Home::new();
        let env = testing::env(&home);
        query(
            &mut Db::open(&env, &OLD).unwrap(),
            "INSERT INTO t VALUES (40) RETURNING a",
        );
        assert!(Db::open(&env, &FAULTY).is_err());
        assert_eq!(
            query(&mut Db::open(&env, &NEW).unwrap(), "SELECT a + b FROM t"),
            42
        );
    }

    #[test]
    fn a_store_in_memory_starts_from_the_real_one_and_leaves_it_alone() {
        let home = Home::new();
        let env = testing::env(&home);
        query(
            &mut Db::open(&env, &OLD).unwrap(),
            "INSERT INTO t VALUES (1) RETURNING a",
        );
        let mut copy = Db::in_memory(&env, &OLD).unwrap();
        query(&mut copy, "INSERT INTO t VALUES (2) RETURNING a");
        assert_eq!(query(&mut copy, "SELECT sum(a) FROM t"), 3);
        assert_eq!(
            query(&mut Db::open(&env, &OLD).unwrap(), "SELECT sum(a) FROM t"),
            1
        );
    }
}
