//! Reading what other programs wrote: bounded, and never from a pipe or a device.

use crate::platform;
use crate::time::Time;
use crate::words::thousands;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// The limit on settings, lock and manifest files.
pub const JSON_LIMIT: u64 = 16 << 20;

pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let meta = fs::metadata(path)?;
    if !meta.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if meta.len() > limit {
        let message = format!(
            "it is over the limit of {} bytes",
            thousands(limit as usize)
        );
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    fs::read(path)
}

/// A file's text, decoded by its byte order mark. `None` if there is no such file.
pub fn text(path: &Path, limit: u64) -> io::Result<Option<String>> {
    match read(path, limit) {
        Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
        Err(error) if is_absent(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

/// A JSON file, or `None` if there is none.
pub fn json<T: serde::de::DeserializeOwned>(path: &Path) -> anyhow::Result<Option<T>> {
    Ok(text(path, JSON_LIMIT)?
        .map(|text| serde_json::from_str(&text))
        .transpose()?)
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

/// What a folder holds, in byte order. A folder that cannot be read holds nothing.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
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
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes))
}
