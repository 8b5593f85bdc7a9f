//! Reads one skill or command from its file.

use crate::disk::{BlindSpot, Blindness, Meta, Stamp, View};
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Fault, Kind, SKILL_FILE};
use crate::skill::document::Document;
use rustc_hash::FxHashMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The largest files that Claude Code loads, in bytes.
const SKILL_LIMIT: u64 = 1_000_000;
const COMMAND_LIMIT: u64 = 1 << 20;
const WORKFLOW_LIMIT: u64 = 1 << 19;

type Parsed = Result<Arc<Document>, Fault>;
/// What was last read from each Markdown file.
type Cache = FxHashMap<OsString, Candidate>;

/// Reads Markdown files through a view, and parses one again only when it has changed.
///
/// The default reads the disk as it is.
#[derive(Default)]
pub struct Reader {
    view: View,
    cache: Arc<Mutex<Cache>>,
    /// A preview's reader takes from the cache and adds nothing, since its files may never exist.
    is_preview: bool,
}

impl Reader {
    /// A reader of `view` that need not parse again what this one has.
    pub fn over(&self, view: View) -> Reader {
        Reader {
            view,
            cache: self.cache.clone(),
            is_preview: true,
        }
    }

    /// Frees what was parsed of files that have since been changed or deleted.
    pub fn forget_changed_files(&self) {
        self.cache()
            .retain(|path, known| Stamp::of(path.as_ref()) == known.stamp);
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// The skill in a folder. A broken link, a folder that cannot be read and a `skill.md` are
    /// skills with a fault.
    pub fn skill(&self, entry: &Path) -> Option<Candidate> {
        self.skill_within(None, entry)
    }

    /// Like `skill`, for one of many in a folder. To resolve a path takes a call for each of its
    /// parts, so the caller resolves that of the folder once: `real_parent`.
    pub fn skill_within(&self, real_parent: Option<&Path>, entry: &Path) -> Option<Candidate> {
        let file = entry.join(SKILL_FILE);
        if let Some(known) = self.untouched(entry, &file, Kind::Skill) {
            return Some(known);
        }
        let own = self.view.own_metadata(&file).ok();
        if own.is_some() || is_dangling(&self.view, entry) {
            return Some(self.read_within(real_parent, entry, &file, own, Kind::Skill));
        }
        let files = match self.view.look_into(entry) {
            Ok(files) => files,
            Err(blind_spot) => return self.unseen_skill(entry, blind_spot),
        };
        if self.is_unsearchable(&file) {
            return Some(self.read(entry, &file, Kind::Skill));
        }
        let file = files.iter().find(|file| is_skill_file(file))?;
        let mut skill = self.read(entry, file, Kind::Skill);
        skill.fault = Some(Fault::WrongCase);
        Some(skill)
    }

    /// Whether the folder of `file` may be listed, but nothing in it opened.
    fn is_unsearchable(&self, file: &Path) -> bool {
        let found = self.view.metadata(file);
        found.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
    }

    /// What may be a skill, for all that can be seen of it.
    fn unseen_skill(&self, entry: &Path, blind_spot: BlindSpot) -> Option<Candidate> {
        let name = leaf(entry);
        if blind_spot.path != entry || name.starts_with('.') || name == "lost+found" {
            return None;
        }
        let mut skill = self.read(entry, &entry.join(SKILL_FILE), Kind::Skill);
        skill.fault = Some(match blind_spot.cause {
            Blindness::Error(error) => Fault::Unreadable(error),
            Blindness::MissingTarget(_) => Fault::Dangling,
            Blindness::LinkAsText(target) => Fault::LinkAsText(target),
        });
        Some(skill)
    }

    /// A candidate with what the disk says about it. The caller adds its name and place.
    ///
    /// `path` is the Markdown file, and `entry` is that file or the folder that stands for it.
    pub fn read(&self, entry: &Path, path: &Path, kind: Kind) -> Candidate {
        if let Some(known) = self.untouched(entry, path, kind) {
            return known;
        }
        let own = self.view.own_metadata(path).ok();
        self.read_within(None, entry, path, own, kind)
    }

    /// A preview takes what its change does not touch as the last load found it. So what differs
    /// between the two listings is the change's doing.
    fn untouched(&self, entry: &Path, path: &Path, kind: Kind) -> Option<Candidate> {
        if !self.is_preview {
            return None;
        }
        let known = self.known(path, kind)?;
        let real_file = known.real.as_deref()?;
        let real_entry = if entry == path {
            real_file
        } else {
            parent(real_file)
        };
        let is_plain = known.link.is_none() && known.entry.as_deref() == Some(entry);
        (is_plain && self.view.is_untouched(entry, real_entry)).then_some(known)
    }

    fn known(&self, path: &Path, kind: Kind) -> Option<Candidate> {
        let cache = self.cache();
        let known = cache.get(path.as_os_str())?;
        (known.kind == kind).then(|| known.clone())
    }

    /// `own` is the metadata of `path` itself, if anything is there.
    fn read_within(
        &self,
        real_parent: Option<&Path>,
        entry: &Path,
        path: &Path,
        own: Option<Meta>,
        kind: Kind,
    ) -> Candidate {
        let path = &as_spelled(&self.view, path);
        let of_entry = if entry == path {
            own
        } else {
            self.view.own_metadata(entry).ok()
        };
        let mut candidate = Candidate {
            kind,
            path: Some(path.to_owned()),
            entry: Some(entry.to_owned()),
            born: of_entry.and_then(|meta| meta.born),
            ..Candidate::default()
        };
        for (place, meta) in [(entry, of_entry), (path, own)] {
            if meta.is_some_and(|meta| meta.is_link) {
                candidate.link = self.view.read_link(place);
                candidate.link_at = Some(place.to_owned());
                break;
            }
        }

        let meta = match own {
            Some(meta) if !meta.is_link => Ok(meta),
            _ => self.view.metadata(path),
        };
        let is_plain_file = meta.is_ok() && candidate.link.is_none();
        candidate.real = match (real_parent, path.strip_prefix(parent(entry))) {
            (Some(folder), Ok(rest)) if is_plain_file => Some(folder.join(rest)),
            _ => self.view.canonical(path).ok(),
        };

        let parsed = match meta {
            Ok(meta) => {
                candidate.modified = meta.modified;
                candidate.stamp = meta.stamp;
                self.parse_once(path, kind, &meta)
            }
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(read_fault(error)),
            Err(_) if candidate.link.is_some() => Err(Fault::Dangling),
            Err(error) => Err(read_fault(error)),
        };
        match parsed {
            Ok(doc) => candidate.doc = Some(doc),
            Err(fault) => candidate.fault = Some(fault),
        }
        if !self.is_preview {
            self.cache().insert(path.into(), candidate.clone());
        }
        candidate
    }

    /// A file that a preview has only written in memory has no stamp.
    fn parse_once(&self, path: &Path, kind: Kind, meta: &Meta) -> Parsed {
        if meta.stamp.is_some()
            && let Some(known) = self.known(path, kind)
            && known.stamp == meta.stamp
            && let Some(doc) = known.doc
        {
            return Ok(doc);
        }
        let limit = match kind {
            Kind::Skill => SKILL_LIMIT,
            Kind::Command | Kind::Subagent => COMMAND_LIMIT,
            Kind::Workflow => WORKFLOW_LIMIT,
        };
        let read = self.view.read_known(path, meta, limit);
        let bytes = read.map_err(read_fault)?;
        let untitled = match kind {
            Kind::Skill => "Skill",
            Kind::Command | Kind::Subagent => "Custom command",
            Kind::Workflow => {
                let doc = Document::of_workflow(&bytes).map_err(Fault::Meta)?;
                return Ok(Arc::new(doc));
            }
        };
        let doc =
            Document::parse(&bytes, untitled).map_err(|limit| Fault::Limit(limit.to_string()))?;
        // Files are read in parallel and the listing is not, so the cleaning is done here.
        doc.summary();
        Ok(Arc::new(doc))
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn read_fault(error: io::Error) -> Fault {
    match error.kind() {
        ErrorKind::FileTooLarge => Fault::Limit(error.to_string()),
        _ => Fault::Unreadable(error.to_string()),
    }
}

pub(super) fn is_dangling(view: &View, path: &Path) -> bool {
    view.is_link(path) && !view.exists(path)
}

/// A disk that ignores case finds `skill.md` when it is asked for `SKILL.md`, and so does Claude
/// Code. This is the file under the name that it really has.
fn as_spelled(view: &View, file: &Path) -> PathBuf {
    // One look spares the listing wherever case counts.
    if !file.ends_with(SKILL_FILE) || !view.taken(&file.with_file_name("skill.md")) {
        return file.to_owned();
    }
    // In byte order, capitals come first.
    let files = view.children(parent(file)).unwrap_or_default();
    let found = files.into_iter().find(|file| is_skill_file(file));
    found.unwrap_or_else(|| file.to_owned())
}

/// Whether the folder holds a `SKILL.md` in just that spelling, whatever the disk makes of case.
pub fn has_skill_file(folder: &Path) -> bool {
    let file = folder.join(SKILL_FILE);
    file.is_file() && as_spelled(&View::default(), &file) == file
}

/// Whether the file is named `SKILL.md`, in any case.
pub fn is_skill_file(path: &Path) -> bool {
    leaf(path).eq_ignore_ascii_case(SKILL_FILE)
}
