//! The archive's layout: `skills/x` moves to `skills.disabled/2026-07-19-x`. The folder alone is
//! enough to restore from.

use super::files::TEMPORARY_PREFIX;
use super::trash;
use crate::agent::claude::discovery::{self, Reader};
use crate::agent::claude::subagents;
use crate::disk::{self, BlindSpot, View};
use crate::env::{leaf, parent, real, tidy};
use crate::skill::candidate::{Candidate, Kind, Root, SKILL_FILE};
use crate::time::Time;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A name like any in the archive, to ask git whether it would see one.
pub const PROBE: &str = "2000-01-01-skill";

#[derive(Clone, Debug)]
pub struct Archived {
    /// Named as it would be after a restore. Its paths lie in the archive.
    pub candidate: Arc<Candidate>,
    /// The folder, file or link in the archive.
    pub entry: PathBuf,
    /// Where a restore puts it.
    pub origin: PathBuf,
    /// `None` for what was put there by hand.
    pub date: Option<String>,
    /// Whether something has taken its old place, as a dotfiles tool does.
    pub put_back: bool,
}

pub fn folder(root: &Root, kind: Kind) -> PathBuf {
    root.dir.join(format!("{}.disabled", kind.folder()))
}

/// Where `entry` goes on `date`: `2026-07-19-x`, or if that is taken, `2026-07-19.2-x` and so on.
/// A command in a subfolder keeps its depth, so that a relative link still works.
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
    let archive = folder(root, kind);
    let mut path = archive.join(format!("{date}-{relative}"));
    let mut number = 1;
    while is_taken(&path) {
        number += 1;
        path = archive.join(format!("{date}.{number}-{relative}"));
    }
    Some(path)
}

/// Splits `2026-07-19.2-x` into its date and `x`.
fn split_date(dated: &str) -> Option<(&str, &str)> {
    let (date, rest) = dated.split_at_checked("2026-07-19".len())?;
    Time::parse(&format!("{date}T00:00:00Z"))?;
    let (counter, name) = rest.split_once('-')?;
    if !counter.is_empty() {
        counter.strip_prefix('.')?.parse::<u32>().ok()?;
    }
    // A restore to one of these would not land inside the skills folder.
    if matches!(name, "" | "." | "..") {
        return None;
    }
    Some((date, name))
}

/// The archived skills of a root, and then its archived commands and subagents.
pub fn read(root: &Arc<Root>, reader: &Reader) -> Vec<Archived> {
    let mut items = Vec::new();
    if root.holds(Kind::Skill) {
        for entry in disk::children(&folder(root, Kind::Skill)) {
            let is_temporary = leaf(&entry).starts_with(TEMPORARY_PREFIX);
            if (entry.is_dir() || entry.is_symlink())
                && !is_temporary
                && let Some(item) = Item::locate(root, Kind::Skill, &entry)
            {
                items.push(read_skill(root, reader, item));
            }
        }
    }
    if root.holds(Kind::Command) {
        for file in discovery::command_files(&folder(root, Kind::Command)) {
            if let Some(item) = Item::locate(root, Kind::Command, &file.entry) {
                items.push(read_command(root, reader, item, &file.path));
            }
        }
    }
    if root.holds(Kind::Subagent) {
        for file in discovery::markdown_files(reader.view(), &folder(root, Kind::Subagent)) {
            if let Some(item) = Item::locate(root, Kind::Subagent, &file) {
                items.push(read_subagent(root, reader, item));
            }
        }
    }
    items
}

/// The root's archive folders that could not be read. `read` gives nothing of them.
pub fn blind_spots(root: &Root) -> Vec<BlindSpot> {
    let mut found = Vec::new();
    for kind in [Kind::Skill, Kind::Command, Kind::Subagent] {
        if root.holds(kind)
            && let Err(blind_spot) = View::default().look_into(&folder(root, kind))
        {
            found.push(blind_spot);
        }
    }
    found
}

/// What is in the trash, read as if it were in the archive. `None` unless it was one of this
/// root's skills or commands.
pub fn read_trashed(
    root: &Arc<Root>,
    reader: &Reader,
    trashed: &trash::TrashItem,
) -> Option<Archived> {
    let origin = trashed.origin.as_deref()?;
    let slot = &trashed.path;
    if let Some(item) = Item::in_trash(root, Kind::Skill, origin, slot) {
        // A file from inside a skill is no skill.
        if Path::new(item.relative).iter().count() != 1 {
            return None;
        }
        return Some(read_skill(root, reader, item));
    }
    if let Some(item) = Item::in_trash(root, Kind::Subagent, origin, slot) {
        return Some(read_subagent(root, reader, item));
    }
    let item = Item::in_trash(root, Kind::Command, origin, slot)?;
    if slot.is_dir() {
        return Some(read_command(root, reader, item, &slot.join(SKILL_FILE)));
    }
    Some(read_command(root, reader, item, slot))
}

fn read_skill(root: &Arc<Root>, reader: &Reader, item: Item<'_>) -> Archived {
    let entry = item.entry;
    let content = item.content();
    let mut skill = match reader.skill(&content) {
        Some(skill) => skill,
        None => reader.read(entry, &content.join(SKILL_FILE), Kind::Skill),
    };
    let file_name = skill.path.as_deref().and_then(Path::file_name);
    skill.path = file_name.map(|name| entry.join(name));
    let name = item.relative.to_owned();
    item.into_archived(discovery::placed(skill, name, root))
}

/// The item is the command's `file` itself, or the folder that holds it.
fn read_command(root: &Arc<Root>, reader: &Reader, item: Item<'_>, file: &Path) -> Archived {
    let entry = item.entry;
    let content = if file == entry {
        item.content()
    } else {
        file.to_owned()
    };
    let mut command = reader.read(entry, &content, Kind::Command);
    command.path = Some(file.to_owned());
    let name = discovery::command_name(item.relative.as_ref());
    item.into_archived(discovery::placed(command, name, root))
}

fn read_subagent(root: &Arc<Root>, reader: &Reader, item: Item<'_>) -> Archived {
    let mut subagent = reader.read(item.entry, &item.content(), Kind::Subagent);
    subagent.path = Some(item.entry.to_owned());
    let subagent = subagents::placed(subagent, &item.origin, root);
    item.into_archived(subagent)
}

/// An entry of the archive, with what its path says of it.
struct Item<'a> {
    entry: &'a Path,
    date: Option<&'a str>,
    /// Its old path, from the root's skills or commands.
    relative: &'a str,
    origin: PathBuf,
    /// What it holds, if it is a link.
    link: Option<PathBuf>,
}

impl<'a> Item<'a> {
    fn locate(root: &Root, kind: Kind, entry: &'a Path) -> Option<Item<'a>> {
        let in_archive = entry.strip_prefix(folder(root, kind)).ok()?.to_str()?;
        let (date, relative) = match split_date(in_archive) {
            Some((date, relative)) => (Some(date), relative),
            None => (None, in_archive),
        };
        Some(Item {
            entry,
            date,
            relative,
            origin: root.dir.join(kind.folder()).join(relative),
            link: fs::read_link(entry).ok(),
        })
    }

    /// What lies in `slot` and came from `origin`, on the shelf or in the archive.
    fn in_trash(root: &Root, kind: Kind, origin: &'a Path, slot: &'a Path) -> Option<Item<'a>> {
        let shelf = root.dir.join(kind.folder());
        let relative = match Item::locate(root, kind, origin) {
            Some(archived) => archived.relative,
            None => origin.strip_prefix(&shelf).ok()?.to_str()?,
        };
        Some(Item {
            entry: slot,
            date: None,
            relative,
            origin: shelf.join(relative),
            link: fs::read_link(slot).ok(),
        })
    }

    /// Where to read it. A relative link means something only from where it stood.
    fn content(&self) -> PathBuf {
        match &self.link {
            Some(target) => tidy(&real(parent(&self.origin)).join(target)),
            None => self.entry.to_owned(),
        }
    }

    fn into_archived(self, mut found: Candidate) -> Archived {
        found.entry = Some(self.entry.to_owned());
        found.link = self.link;
        Archived {
            candidate: Arc::new(found),
            entry: self.entry.to_owned(),
            date: self.date.map(str::to_owned),
            put_back: disk::taken(&self.origin),
            origin: self.origin,
        }
    }
}

impl Archived {
    /// Why it is off.
    pub fn reason(&self) -> String {
        let mut reason = match &self.date {
            Some(date) => format!("archived on {date}"),
            None => "archived".to_owned(),
        };
        if self.put_back {
            reason.push_str(", but something has put it back");
        }
        reason
    }
}
