//! Reading what other programs wrote: bounded, and never from a pipe or a device.

pub mod configs;
pub mod json;
mod overlay;
mod view;

use crate::env::{Env, parent};
use crate::platform;
use crate::time::Time;
use crate::words::thousands;
use sha2::{Digest, Sha256};
use std::fmt::Display;
use std::fs::{self, Metadata};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
pub use view::{FolderEntry, Meta, View};

/// The limit on settings, lock and manifest files.
pub const JSON_LIMIT: u64 = 16 << 20;

/// A regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let meta = fs::metadata(path)?;
    if !meta.is_file() {
        return Err(not_a_file());
    }
    read_regular(path, meta.len(), limit)
}

/// `read`, for what has just been seen to be a regular file of `size` bytes.
fn read_regular(path: &Path, size: u64, limit: u64) -> io::Result<Vec<u8>> {
    require_size(size, limit)?;
    // It may grow meanwhile, and some files give their size as 0.
    let mut bytes = Vec::with_capacity(size as usize);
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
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

/// No link's target is longer, in bytes.
const MAX_TARGET: u64 = 1024;

/// A place that could not be read. What it holds is unknown, and may be anything.
#[derive(Clone, Debug, PartialEq)]
pub struct BlindSpot {
    pub path: PathBuf,
    pub cause: Blindness,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Blindness {
    /// What the system or a parser said.
    Error(String),
    /// It is a link to this, which is not there. Its drive may not be mounted.
    MissingTarget(PathBuf),
    /// It is a text file that holds this path: git checks a link out so where it cannot make one.
    LinkAsText(String),
}

impl BlindSpot {
    pub fn failed(path: &Path, error: &dyn Display) -> BlindSpot {
        BlindSpot {
            path: path.to_owned(),
            cause: Blindness::Error(error.to_string()),
        }
    }

    pub fn text(&self, env: &Env) -> String {
        let why = match &self.cause {
            Blindness::Error(error) => error.clone(),
            Blindness::MissingTarget(target) => {
                format!("it is a link to {}, which is not there", env.show(target))
            }
            Blindness::LinkAsText(target) => link_as_text(target),
        };
        format!("cannot read {}: {why}", env.show(&self.path))
    }
}

impl View {
    /// What a folder holds, or why that is unknown. A folder that is simply not there holds nothing.
    pub fn look_into(&self, folder: &Path) -> Result<Vec<PathBuf>, BlindSpot> {
        let blind_spot = match self.metadata(folder) {
            Ok(meta) if meta.is_dir => {
                let children = self.children(folder);
                return children.map_err(|error| BlindSpot::failed(folder, &error));
            }
            Ok(_) => self.broken_link(folder),
            Err(error) if is_absent(&error) => self.broken_link_on_way(folder),
            Err(error) => Some(BlindSpot::failed(folder, &error)),
        };
        match blind_spot {
            Some(blind_spot) => Err(blind_spot),
            None => Ok(Vec::new()),
        }
    }

    /// The target, if `file` is a link that was checked out as text.
    pub fn link_as_text(&self, file: &Path) -> Option<String> {
        // What is no small text file is no such link.
        let text = String::from_utf8(self.read(file, MAX_TARGET).ok()?).ok()?;
        let target = text.trim_end();
        if target.is_empty() || target.contains(char::is_control) {
            return None;
        }
        let is_path = starts_as_path(target) || self.exists(&parent(file).join(target));
        is_path.then(|| target.to_owned())
    }

    /// For a path that is not there: the last thing on the way that is, if it is a broken link.
    fn broken_link_on_way(&self, path: &Path) -> Option<BlindSpot> {
        let last = path.ancestors().find(|above| self.taken(above))?;
        self.broken_link(last)
    }

    fn broken_link(&self, path: &Path) -> Option<BlindSpot> {
        let cause = if self.exists(path) {
            Blindness::LinkAsText(self.link_as_text(path)?)
        } else {
            Blindness::MissingTarget(self.read_link(path)?)
        };
        let path = path.to_owned();
        Some(BlindSpot { path, cause })
    }
}

/// `../x`, `./x`, `/x` or `C:/x`.
pub fn starts_as_path(text: &str) -> bool {
    let has_drive = matches!(text.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let starts = ["../", "./", "/", "..\\"];
    has_drive || starts.iter().any(|start| text.starts_with(start))
}

pub fn link_as_text(target: &str) -> String {
    format!("git checked it out as a text file, in place of a link to {target}")
}
