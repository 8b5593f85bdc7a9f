//! Reads opencode's sessions, which are all in one SQLite file.

pub mod database;
mod parts;
mod progress;

use crate::agent::opencode::OPENCODE;
use crate::agent::transcript::{
    Bookmark, Cursor, Flaw, Format, ReadRequest, Reader, Reading, SessionInfo,
};
use crate::disk;
use crate::env::{Env, leaf};
use progress::Progress;
use rusqlite::ErrorCode;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const DEFAULT_DATABASE: &str = "opencode.db";

/// Each database, whether or not it is there yet. Other release channels have one of their own.
pub fn paths(env: &Env) -> Vec<PathBuf> {
    let data = match env.var("XDG_DATA_HOME") {
        Some(folder) => env.cwd.join(folder).join("opencode"),
        None => env.home.join(".local/share/opencode"),
    };
    let mut paths = vec![data.join(DEFAULT_DATABASE)];
    for file in disk::children(&data) {
        let name = leaf(&file);
        if name.starts_with("opencode-") && name.ends_with(".db") {
            paths.push(file);
        }
    }
    if let Some(named) = env.var("OPENCODE_DB")
        && !paths.contains(&data.join(named))
    {
        paths.push(data.join(named));
    }
    // Older releases kept JSON files. They are not understood, and must not pass for no use.
    if !paths.iter().any(|database| database.exists()) {
        paths.push(data.join("storage"));
    }
    paths
}

#[derive(Debug)]
pub struct OpencodeDatabase;

impl Format for OpencodeDatabase {
    fn agent(&self) -> &'static str {
        OPENCODE.name()
    }

    fn reader_version(&self) -> u32 {
        3
    }

    fn is_transcript(&self, _path: &Path) -> bool {
        true
    }

    fn companion(&self, path: &Path) -> Option<PathBuf> {
        Some(database::log_of(path))
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::new(OpencodeDatabase)
    }
}

impl Reader for OpencodeDatabase {
    fn read(&mut self, request: &ReadRequest<'_>) -> io::Result<Reading> {
        // SQLite would not say why it cannot open the file.
        disk::open(request.path)?;
        let stamp = self.stamp(request.path, &fs::metadata(request.path)?);
        let earlier: Option<Progress> = request
            .resume_from
            .and_then(|bookmark| serde_json::from_str(&bookmark.cursor.0).ok());
        let mut reading = Reading {
            bookmark: Bookmark {
                stamp,
                cursor: Cursor(String::new()),
            },
            resumed: false,
            session: SessionInfo::default(),
            findings: Vec::new(),
            flaw: None,
        };
        let result = database::read(request.path, |db| {
            progress::advance(db, earlier.as_ref(), request.progress)
        })?;
        request.progress.advance(stamp.size as u64);
        if request.progress.is_cancelled() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        match result {
            Ok(news) => {
                reading.bookmark.cursor = Cursor(serde_json::to_string(&news.progress)?);
                reading.resumed = news.resumed;
                reading.findings = news.findings;
                reading.flaw = news.flaw;
            }
            Err(error) if is_other_format(&error) => reading.flaw = Some(Flaw::NotUnderstood),
            Err(error) => return Err(io::Error::other(error)),
        }
        Ok(reading)
    }
}

/// It is no database, lacks a table or a column, or has other types in them.
fn is_other_format(error: &rusqlite::Error) -> bool {
    let code = error.sqlite_error_code();
    matches!(
        code,
        None | Some(ErrorCode::NotADatabase | ErrorCode::Unknown)
    )
}
