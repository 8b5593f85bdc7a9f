//! Tells a folder that is not there from one that could not be looked into.

use super::{View, is_absent};
use crate::env::parent;
use std::fmt::Display;
use std::path::{Path, PathBuf};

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
