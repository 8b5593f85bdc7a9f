//! Finds the skills and commands in a `.claude` folder.

use super::facts::FACTS;
use crate::disk::{self, Stamp};
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Fault, Kind, Root, SKILL_FILE, Scope};
use crate::skill::document::Document;
use crate::skill::name::SkillName;
use crate::skill::text::{collate, name_flaw};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use walkdir::WalkDir;

const SYNCED_FOLDER: &str = "synced";
const SYNCED_PREFIX: &str = "anthropic-skills";

type Parsed = Result<Arc<Document>, Fault>;

/// Reads Markdown files, and parses one again only when it has changed.
#[derive(Default)]
pub struct Reader {
    parsed: Mutex<HashMap<(PathBuf, Kind), (Stamp, Parsed)>>,
}

impl Reader {
    /// A candidate with what the disk says about it. The caller adds its name and place.
    pub fn read(&self, entry: &Path, path: &Path, kind: Kind) -> Candidate {
        let meta = fs::metadata(path);
        let parsed = match &meta {
            Ok(meta) => self.parse(path, kind, meta.into()),
            Err(error)
                if error.kind() != std::io::ErrorKind::PermissionDenied
                    && (entry.is_symlink() || path.is_symlink()) =>
            {
                Err(Fault::Dangling)
            }
            Err(error) => Err(Fault::Unreadable(error.to_string())),
        };
        let (link, link_at) = [entry, path]
            .into_iter()
            .find_map(|at| Some((fs::read_link(at).ok()?, at.to_owned())))
            .unzip();
        Candidate {
            kind,
            path: Some(path.to_owned()),
            entry: Some(entry.to_owned()),
            real: dunce::canonicalize(path).ok(),
            link,
            link_at,
            born: entry
                .symlink_metadata()
                .and_then(|meta| meta.created())
                .ok()
                .map(Into::into),
            modified: meta.and_then(|meta| meta.modified()).ok().map(Into::into),
            doc: parsed.clone().ok(),
            fault: parsed.err(),
            ..Candidate::default()
        }
    }

    fn parse(&self, path: &Path, kind: Kind, stamp: Stamp) -> Parsed {
        let (key, cache) = ((path.to_owned(), kind), || {
            self.parsed.lock().unwrap_or_else(PoisonError::into_inner)
        });
        if let Some((_, parsed)) = cache().get(&key).filter(|(known, _)| *known == stamp) {
            return parsed.clone();
        }
        let (limit, untitled) = if kind == Kind::Skill {
            (1_000_000, "Skill")
        } else {
            (1 << 20, "Custom command")
        };
        let parsed = match disk::read(path, limit) {
            Ok(bytes) => Document::parse(&bytes, untitled)
                .map(Arc::new)
                .map_err(|limit| Fault::Limit(limit.to_owned())),
            Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => {
                Err(Fault::Limit(error.to_string()))
            }
            Err(error) => Err(Fault::Unreadable(error.to_string())),
        };
        cache().insert(key, (stamp, parsed.clone()));
        parsed
    }

    /// The skill in a folder, if it holds one or is a dangling link.
    pub fn skill(&self, entry: &Path) -> Option<Candidate> {
        let file = entry.join(SKILL_FILE);
        if disk::taken(&file) || (entry.is_symlink() && !entry.exists()) {
            return Some(self.read(entry, &file, Kind::Skill));
        }
        let file = disk::children(entry)
            .into_iter()
            .find(|file| is_skill_file(file))?;
        Some(Candidate {
            fault: Some(Fault::WrongCase),
            ..self.read(entry, &file, Kind::Skill)
        })
    }
}

pub fn is_skill_file(path: &Path) -> bool {
    leaf(path).eq_ignore_ascii_case(SKILL_FILE)
}

/// A root's skills, in listing order.
pub fn skills(root: &Arc<Root>, reader: &Reader) -> Vec<Candidate> {
    let entries = disk::children(&root.dir.join(Kind::Skill.folder()));
    let mut found: Vec<Candidate> = entries
        .par_iter()
        .filter_map(|entry| Some(placed(reader.skill(entry)?, leaf(entry), root)))
        .collect();
    found.sort_by(|a, b| collate(&a.name, &b.name));
    found
}

pub fn commands(root: &Arc<Root>, reader: &Reader) -> Vec<Candidate> {
    let read = |file: CommandFile| {
        placed(
            reader.read(&file.entry, &file.path, Kind::Command),
            file.name,
            root,
        )
    };
    command_files(&root.dir.join(Kind::Command.folder()))
        .into_par_iter()
        .map(read)
        .collect()
}

/// Skills that come from claude.ai: `skills/synced/<account>/<name>`.
pub fn synced(claude_dir: &Path, reader: &Reader) -> Vec<Candidate> {
    let accounts = disk::children(&claude_dir.join(Kind::Skill.folder()).join(SYNCED_FOLDER));
    let read = |entry: PathBuf| {
        Some(Candidate {
            name: SkillName::prefixed(SYNCED_PREFIX, &leaf(&entry)),
            scope: Scope::Synced,
            ..reader.skill(&entry)?
        })
    };
    accounts
        .iter()
        .flat_map(|account| disk::children(account))
        .filter_map(read)
        .collect()
}

/// Gives a candidate its name and root, and the fault that follows from them.
pub fn placed(found: Candidate, name: String, root: &Arc<Root>) -> Candidate {
    let stated = found
        .doc
        .as_ref()
        .and_then(|doc| doc.name.as_deref())
        .filter(|_| found.kind == Kind::Skill);
    let refused = name_refusal(&name, found.kind, root.scope).or_else(|| {
        stated
            .filter(|stated| is_synced_name(stated))
            .map(|stated| format!("the name {stated} is reserved by Claude Code"))
    });
    Candidate {
        name: name.into(),
        scope: root.scope,
        root: Some(root.clone()),
        fault: refused.map(Fault::Name).or(found.fault.clone()),
        ..found
    }
}

/// Why Claude Code would not load a skill or command of this name.
pub fn name_refusal(name: &str, kind: Kind, scope: Scope) -> Option<String> {
    if is_synced_name(name) || (kind == Kind::Skill && name.eq_ignore_ascii_case(SYNCED_FOLDER)) {
        Some(format!("the name {name} is reserved by Claude Code"))
    } else if FACTS
        .bundled(name)
        .is_some_and(|bundled| bundled.reserved.contains(&scope))
    {
        Some(format!(
            "only a personal or managed skill may take the name {name}"
        ))
    } else if name.contains(char::REPLACEMENT_CHARACTER) {
        Some("its name is not UTF-8".to_owned())
    } else {
        name_flaw(name).map(str::to_owned)
    }
}

fn is_synced_name(name: &str) -> bool {
    name.split(':')
        .next()
        .is_some_and(|prefix| prefix.eq_ignore_ascii_case(SYNCED_PREFIX))
}

pub struct CommandFile {
    pub name: String,
    pub entry: PathBuf,
    pub path: PathBuf,
}

/// The commands below `folder`. A subfolder with a `SKILL.md` is one command, and its other files are none.
pub fn command_files(folder: &Path) -> Vec<CommandFile> {
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let files: Vec<PathBuf> = walk
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
            Err(error) => error
                .path()
                .filter(|path| path.is_symlink() && !path.exists())
                .map(Path::to_owned),
        })
        .filter(|path| leaf(path).ends_with(".md"))
        .collect();
    let packs: HashSet<&Path> = files
        .iter()
        .filter(|path| is_skill_file(path))
        .map(|path| parent(path))
        .collect();
    let command = |path: &PathBuf| {
        let entry = if is_skill_file(path) {
            parent(path)
        } else {
            Some(path).filter(|_| !packs.contains(parent(path)))?
        };
        let name = if entry == folder {
            leaf(folder)
        } else {
            command_name(entry.strip_prefix(folder).ok()?)
        };
        Some(CommandFile {
            name,
            entry: if entry == folder { path } else { entry }.to_owned(),
            path: path.clone(),
        })
    };
    files.iter().filter_map(command).collect()
}

/// `git/commit.md` is `git:commit`.
pub fn command_name(relative: &Path) -> String {
    let name = relative
        .iter()
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join(":");
    name.strip_suffix(".md").unwrap_or(&name).to_owned()
}

/// A file that looks like a skill, in a place where Claude Code does not look.
#[derive(Clone, Debug, PartialEq)]
pub enum Stray {
    Loose(PathBuf),
    TooDeep(PathBuf),
    AgentsOnly(PathBuf),
}

/// The strays in `root`, and in the `.agents/skills` of the folder `beside` it.
pub fn strays(root: &Root, beside: Option<&Path>) -> Vec<Stray> {
    let inside = |folder: &Path| {
        disk::children(folder)
            .into_iter()
            .map(|entry| entry.join(SKILL_FILE))
            .filter(|file| file.is_file())
    };
    let mut found = Vec::new();
    for entry in disk::children(&root.dir.join(Kind::Skill.folder())) {
        let name = leaf(&entry);
        if name.ends_with(".md") && entry.is_file() {
            found.push(Stray::Loose(entry));
        } else if !name.starts_with('.')
            && name != SYNCED_FOLDER
            && !entry.join(SKILL_FILE).exists()
        {
            // A cloned pack has them in its own `skills`. With a manifest it loads as a plugin.
            let pack = Some(entry.join(Kind::Skill.folder()))
                .filter(|_| !super::plugins::manifest_path(&entry).is_file());
            found.extend(
                inside(&entry)
                    .chain(pack.iter().flat_map(|folder| inside(folder)))
                    .map(Stray::TooDeep),
            );
        }
    }
    found.extend(
        beside
            .into_iter()
            .flat_map(|folder| inside(&folder.join(".agents").join("skills")))
            .map(Stray::AgentsOnly),
    );
    found
}
