//! The `places` table: the folders that sessions started in.

use crate::repo::Repo;
use crate::usage::places::repo_mark;
use anyhow::Result;
use rusqlite::{Connection, OptionalExtension, params};
use std::path::Path;

/// A new place's repository is looked up now, because a worktree is often gone by the time that it matters.
pub fn id_of(db: &Connection, cwd: &str) -> Result<i64> {
    let mut query = db.prepare_cached("SELECT id FROM places WHERE cwd = ?")?;
    if let Some(id) = query.query_row([cwd], |row| row.get(0)).optional()? {
        return Ok(id);
    }
    let folder = Path::new(cwd);
    let mut repo = None;
    if folder.is_absolute() && folder.is_dir() {
        repo = Repo::around(folder);
    }
    let root = repo.as_ref().map(|repo| repo.root.to_string_lossy());
    let main = repo.as_ref().map(|repo| repo.main.to_string_lossy());
    let mark = repo.as_ref().and_then(|repo| repo_mark(&repo.main));
    db.prepare_cached("INSERT INTO places (cwd, root, main, mark) VALUES (?, ?, ?, ?)")?
        .execute(params![cwd, root, main, mark])?;
    Ok(db.last_insert_rowid())
}
