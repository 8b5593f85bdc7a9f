//! Reading what other programs wrote: bounded, and never from a pipe or a device.

mod blind_spot;
pub mod configs;
pub mod json;
mod overlay;
mod view;

pub use blind_spot::{BlindSpot, Blindness, starts_as_path};
pub use view::{FolderEntry, View};

use crate::platform;
use crate::time::Time;
use crate::words::thousands;
use sha2::{Digest, Sha256};
use std::fs::{self, Metadata};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

/// The limit on settings, lock and manifest files.
pub const JSON_LIMIT: u64 = 16 << 20;

/// A regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let meta = fs::metadata(path)?;
    if !meta.is_file() {
        return Err(not_a_file());
    }
    require_size(meta.len(), limit)?;
    // It may grow meanwhile, and some files give their size as 0.
    let mut bytes = Vec::with_capacity(meta.len() as usize);
    let mut bounded = fs::File::open(path)?.take(limit.saturating_add(1));
    bounded.read_to_end(&mut bytes)?;
    require_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

/// Opens a regular file, to be read as a stream. Opening a pipe would wait for a writer.
pub fn open(path: &Path) -> io::Result<fs::File> {
    if !fs::metadata(path)?.is_file() {
        return Err(not_a_file());
    }
    fs::File::open(path)
}

fn not_a_file() -> io::Error {
    io::Error::other("it is not a regular file")
}

fn require_size(size: u64, limit: u64) -> io::Result<()> {
    if size <= limit {
        return Ok(());
    }
    let message = format!(
        "it is over the limit of {} bytes",
        thousands(limit as usize)
    );
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

/// A file's text, decoded by its byte order mark. `None` if there is no such file.
pub fn text(path: &Path, limit: u64) -> io::Result<Option<String>> {
    View::default().text(path, limit)
}

/// A JSON file, or `None` if there is none.
pub fn json<T: serde::de::DeserializeOwned>(path: &Path) -> anyhow::Result<Option<T>> {
    View::default().json(path)
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

/// Whether anything is there, a dangling link included.
pub fn taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// What a folder is known to hold, in byte order. Before anything rests on its holding no more,
/// ask `View::look_into`.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    View::default().children(folder).unwrap_or_default()
}

pub fn modified(path: &Path) -> Option<Time> {
    Some(fs::metadata(path).ok()?.modified().ok()?.into())
}

/// Tells one state of a file from another without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub identity: i64,
    pub size: i64,
    pub revision: i64,
}

impl From<&Metadata> for Stamp {
    fn from(meta: &Metadata) -> Stamp {
        Stamp {
            identity: platform::identity(meta),
            size: meta.len() as i64,
            revision: platform::revision(meta),
        }
    }
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Stamp> {
        fs::metadata(path).ok().as_ref().map(Stamp::from)
    }
}

/// SHA-256, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The same for a file of any size.
pub fn digest_of_file(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(64 << 10, open(path)?);
    let mut hasher = Sha256::new();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hex::encode(hasher.finalize()));
        }
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}
