//! The archive's layout: `skills/x` moves to `skills.disabled/2026-07-19-x`. The folder alone is enough to restore from.

use crate::agent::claude::discovery::{self, Reader};
use crate::disk;
use crate::env::{leaf, parent, real, tidy};
use crate::skill::candidate::{Candidate, Kind, Root, SKILL_FILE};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A name like any in the archive, to ask git whether it would see one.
pub const PROBE: &str = "2000-01-01-skill";

#[derive(Clone, Debug)]
pub struct Archived {
    /// Named as it would be after a restore. Its paths lie in the archive.
    pub candidate: Arc<Candidate>,
    pub entry: PathBuf,
    pub origin: PathBuf,
    pub date: Option<String>,
    /// Whether something has taken its old place, as a dotfiles tool does.
    pub put_back: bool,
}

pub fn folder(root: &Root, kind: Kind) -> PathBuf {
    root.dir.join(format!("{}.disabled", kind.folder()))
}

/// Where `entry` goes on `date`. A command in a subfolder keeps its depth, so that a relative link still works.
pub fn destination(
    root: &Root,
    kind: Kind,
    entry: &Path,
    date: &str,
    is_taken: impl Fn(&Path) -> bool,
) -> Option<PathBuf> {
    let relative = entry
        .strip_prefix(root.dir.join(kind.folder()))
        .ok()?
        .to_str()?;
    let stamps =
        std::iter::once(date.to_owned()).chain((2..).map(|number| format!("{date}.{number}")));
    stamps
        .map(|stamp| folder(root, kind).join(format!("{stamp}-{relative}")))
        .find(|path| !is_taken(path))
}

/// Splits `2026-07-19.2-x` into its date and `x`.
fn undated(name: &str) -> (Option<&str>, &str) {
    let split = || {
        let (date, rest) = name.split_at_checked(10)?;
        crate::time::Time::parse(&format!("{date}T00:00:00Z"))?;
        let (number, name) = rest.split_once('-')?;
        let is_number = |digits: &str| digits.parse::<u32>().is_ok();
        ((number.is_empty() || number.strip_prefix('.').is_some_and(is_number))
            && !matches!(name, "" | "." | ".."))
        .then_some((Some(date), name))
    };
    split().unwrap_or((None, name))
}

pub fn read(root: &Arc<Root>, reader: &Reader) -> Vec<Archived> {
    let is_item = |entry: &PathBuf| {
        (entry.is_dir() || entry.is_symlink()) && !leaf(entry).starts_with(".skillshelf-")
    };
    let skills = disk::children(&folder(root, Kind::Skill))
        .into_iter()
        .filter(is_item)
        .map(|entry| (Kind::Skill, entry, None));
    let commands = discovery::command_files(&folder(root, Kind::Command))
        .into_iter()
        .map(|file| (Kind::Command, file.entry, Some(file.path)));
    let item = |(kind, entry, file): (Kind, PathBuf, Option<PathBuf>)| {
        let relative = entry.strip_prefix(folder(root, kind)).ok()?.to_str()?;
        let (date, relative) = undated(relative);
        let origin = root.dir.join(kind.folder()).join(relative);
        let candidate = Arc::new(read_as(root, reader, kind, &entry, file, relative));
        Some(Archived {
            candidate,
            date: date.map(str::to_owned),
            put_back: disk::taken(&origin),
            origin,
            entry,
        })
    };
    skills
        .chain(commands)
        .filter(|(kind, ..)| root.holds(*kind))
        .filter_map(item)
        .collect()
}

/// Reads `entry` as if it stood at `relative` in the root's skills or commands. `file` is a command's.
fn read_as(
    root: &Arc<Root>,
    reader: &Reader,
    kind: Kind,
    entry: &Path,
    file: Option<PathBuf>,
    relative: &str,
) -> Candidate {
    // A relative link means something only from where it stood.
    let (link, origin) = (
        std::fs::read_link(entry).ok(),
        root.dir.join(kind.folder()).join(relative),
    );
    let content = link.as_ref().map_or(entry.to_owned(), |target| {
        tidy(&real(parent(&origin)).join(target))
    });
    let found = match &file {
        Some(file) => reader.read(entry, if file == entry { &content } else { file }, kind),
        None => reader
            .skill(&content)
            .unwrap_or_else(|| reader.read(entry, &content.join(SKILL_FILE), kind)),
    };
    let name = if kind == Kind::Skill {
        relative.to_owned()
    } else {
        discovery::command_name(relative.as_ref())
    };
    let path = file.or_else(|| Some(entry.join(found.path.as_ref()?.file_name()?)));
    discovery::placed(
        Candidate {
            entry: Some(entry.to_owned()),
            path,
            link,
            ..found
        },
        name,
        root,
    )
}
