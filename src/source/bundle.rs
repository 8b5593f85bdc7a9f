//! The files in a skill's folder, and their hashes.

use crate::disk;
use crate::env::real;
use crate::platform;
use crate::skill::text::collate;
use anyhow::Result;
use sha2::Digest;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 200 << 20;
const TEXT_LIMIT: u64 = 256 << 10;

#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub folder: PathBuf,
    pub files: Vec<File>,
    /// Why it cannot be copied.
    pub flaw: Option<BundleFlaw>,
    pub has_git: bool,
    /// Every link in it, wherever it leads.
    pub links: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct File {
    /// From the folder, with `/` between the parts.
    pub path: String,
    pub size: u64,
    pub executable: bool,
    /// A link to another file of the bundle. It is copied as a file.
    pub linked: bool,
    /// What that link holds, which is what git stores for it.
    target: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BundleFlaw {
    TooLarge,
    NameNotUtf8,
    LinkLeadsOut(String),
    NotAFile(String),
    Unreadable(String),
}

impl File {
    /// The installer hashes these, but leaves them out of its copy.
    fn is_left_out(&self) -> bool {
        self.is_cache() || self.path.rsplit('/').next() == Some("metadata.json")
    }

    /// Running a skill's scripts or browsing its folder makes these, so they are nobody's edit.
    fn is_cache(&self) -> bool {
        self.path.split('/').any(|part| {
            matches!(
                part,
                "__pycache__" | "__pypackages__" | ".DS_Store" | "Thumbs.db"
            )
        })
    }

    fn is_hashed(&self) -> bool {
        !self.linked && !self.path.split('/').any(|part| part == "node_modules")
    }

    pub fn is_script(&self) -> bool {
        let ending = self.path.rsplit_once('.').map_or("", |(_, ending)| ending);
        ["sh", "bash", "py", "js", "mjs", "cjs", "rb", "pl", "ps1"].contains(&ending)
            || (self.executable && (ending.is_empty() || ending == "ts"))
    }
}

impl Bundle {
    /// Lists a folder without following a link out of it.
    pub fn read(folder: &Path) -> Bundle {
        let mut bundle = Bundle {
            folder: folder.to_owned(),
            has_git: disk::taken(&folder.join(".git")),
            ..Bundle::default()
        };
        let mut bytes = 0;
        for entry in WalkDir::new(folder)
            .min_depth(1)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git")
        {
            bundle.links.extend(
                entry
                    .iter()
                    .filter(|entry| entry.path_is_symlink())
                    .map(|entry| entry.path().to_owned()),
            );
            match entry
                .map_err(|error| BundleFlaw::Unreadable(error.to_string()))
                .and_then(|entry| file(folder, &entry))
            {
                Ok(file) => {
                    bytes += file.as_ref().map_or(0, |file| file.size);
                    bundle.files.extend(file);
                }
                Err(flaw) => bundle.flaw = Some(flaw),
            }
            if bundle.files.len() > MAX_FILES || bytes > MAX_BYTES {
                bundle.flaw = Some(BundleFlaw::TooLarge);
                break;
            }
        }
        bundle.files.sort_by(|a, b| collate(&a.path, &b.path));
        bundle
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files
            .iter()
            .map(|file| PathBuf::from(&file.path))
            .collect()
    }

    /// The first text file that holds `needle`.
    pub fn file_holding(&self, needle: &str) -> Option<&str> {
        let holds = |file: &&File| {
            disk::read(&self.folder.join(&file.path), TEXT_LIMIT)
                .is_ok_and(|bytes| memchr::memmem::find(&bytes, needle.as_bytes()).is_some())
        };
        self.files.iter().find(holds).map(|file| file.path.as_str())
    }

    pub fn contents(&self) -> Result<Contents> {
        let read = |file: &File| {
            Ok((
                file.clone(),
                disk::read(&self.folder.join(&file.path), MAX_BYTES)?.into(),
            ))
        };
        self.files
            .iter()
            .filter(|file| !file.path.split('/').any(|part| part == "node_modules"))
            .map(read)
            .collect::<Result<_>>()
            .map(Contents)
    }
}

fn file(folder: &Path, entry: &walkdir::DirEntry) -> Result<Option<File>, BundleFlaw> {
    if entry.file_type().is_dir() {
        return Ok(None);
    }
    let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
    let path = relative
        .iter()
        .map(|part| part.to_str())
        .collect::<Option<Vec<_>>>()
        .ok_or(BundleFlaw::NameNotUtf8)?
        .join("/");
    let linked = entry.path_is_symlink();
    let stays_inside = || {
        real(entry.path())
            .strip_prefix(real(folder))
            .is_ok_and(|inner| inner.iter().all(|part| part != ".git"))
    };
    if linked && !stays_inside() {
        return Err(BundleFlaw::LinkLeadsOut(path));
    }
    let meta = std::fs::metadata(entry.path())
        .ok()
        .filter(|meta| meta.is_file())
        .ok_or_else(|| BundleFlaw::NotAFile(path.clone()))?;
    let target = linked
        .then(|| std::fs::read_link(entry.path()).ok())
        .flatten()
        .unwrap_or_default();
    let target = target.to_string_lossy().into_owned();
    Ok(Some(File {
        path,
        target,
        size: meta.len(),
        executable: platform::is_executable(&meta),
        linked,
    }))
}

/// A bundle's files with their bytes, in collation order.
#[derive(Clone, Debug)]
pub struct Contents(Vec<(File, Bytes)>);

/// Shared, since a bundle is compared in several forms and may be 200 MB.
type Bytes = Arc<Vec<u8>>;

impl Contents {
    /// The installer's `computedHash`.
    pub fn hash(&self) -> String {
        let mut hasher = sha2::Sha256::new();
        for (file, bytes) in self.0.iter().filter(|(file, _)| file.is_hashed()) {
            hasher.update(&file.path);
            hasher.update(&**bytes);
        }
        hex::encode(hasher.finalize())
    }

    /// The hash that a copy has, in which links have become files.
    pub fn copy_hash(&self) -> String {
        Contents(
            self.0
                .iter()
                .map(|(file, bytes)| {
                    (
                        File {
                            linked: false,
                            ..file.clone()
                        },
                        bytes.clone(),
                    )
                })
                .collect(),
        )
        .hash()
    }

    /// Whether this is, line ends apart, what `recorded` was taken from: a hash, or a git tree id.
    /// `source` supplies what a copy loses: the files that the installer leaves out, modes, and which files were links.
    pub fn matches(&self, recorded: &str, source: Option<&Contents>) -> bool {
        let as_in_source = |(file, bytes): &(File, Bytes)| {
            let was = source
                .and_then(|source| source.file(&file.path))
                .unwrap_or(file);
            let has_twin = || {
                self.0
                    .iter()
                    .any(|(other, same)| other.path != file.path && same == bytes)
            };
            (
                File {
                    linked: was.linked && has_twin(),
                    ..was.clone()
                },
                bytes.clone(),
            )
        };
        let is_lost = |file: &File| {
            file.is_cache() || (file.is_left_out() && self.file(&file.path).is_none())
        };
        let mut restored: Vec<_> = self
            .0
            .iter()
            .filter(|(file, _)| !file.is_cache())
            .map(as_in_source)
            .collect();
        restored.extend(
            source
                .iter()
                .flat_map(|source| &source.0)
                .filter(|(file, _)| is_lost(file))
                .cloned(),
        );
        restored.sort_by(|a, b| collate(&a.0.path, &b.0.path));
        let is_it = |contents: &Contents| {
            recorded
                == if recorded.len() == 40 {
                    contents.tree_id()
                } else {
                    contents.hash()
                }
        };
        [self, &Contents(restored)].into_iter().any(|contents| {
            is_it(contents)
                || ["\n", "\r\n"]
                    .iter()
                    .any(|end| is_it(&contents.with_line_ends(end)))
        })
    }

    /// A unified diff from this to `new`. Line ends, caches and the absence of what the installer leaves out do not count.
    pub fn diff(&self, new: &Contents) -> String {
        let modes = new.0.iter().filter(|(file, _)| {
            file.executable && self.file(&file.path).is_some_and(|was| !was.executable)
        });
        let modes: Vec<String> = modes
            .map(|(file, _)| format!("{} becomes executable\n", file.path))
            .collect();
        let [old, new] = [self, new].map(|side| {
            side.with_line_ends("\n")
                .0
                .into_iter()
                .filter(|(file, _)| {
                    !file.is_cache() && (!file.is_left_out() || self.file(&file.path).is_some())
                })
                .map(|(file, bytes)| (file.path, bytes))
                .collect::<BTreeMap<_, _>>()
        });
        let paths: std::collections::BTreeSet<&String> = old
            .keys()
            .chain(new.keys())
            .filter(|path| old.get(*path) != new.get(*path))
            .collect();
        let one = |path: &String| match [&old, &new]
            .map(|side| str::from_utf8(side.get(path).map_or(&[][..], |bytes| bytes)))
        {
            [Ok(old), Ok(new)] if old != new => {
                crate::words::diff((&format!("a/{path}"), old), (&format!("b/{path}"), new))
            }
            _ => format!("{path} differs\n"),
        };
        paths.into_iter().map(one).chain(modes).collect()
    }

    fn file(&self, path: &str) -> Option<&File> {
        let at = self
            .0
            .binary_search_by(|(file, _)| collate(&file.path, path))
            .ok()?;
        Some(&self.0[at].0)
    }

    fn with_line_ends(&self, end: &str) -> Contents {
        let convert = |bytes: &Bytes| match str::from_utf8(bytes) {
            Ok(text) if text.contains(if end == "\n" { "\r\n" } else { "\n" }) => text
                .replace("\r\n", "\n")
                .replace('\n', end)
                .into_bytes()
                .into(),
            _ => bytes.clone(),
        };
        Contents(
            self.0
                .iter()
                .map(|(file, bytes)| (file.clone(), convert(bytes)))
                .collect(),
        )
    }

    fn tree_id(&self) -> String {
        let blobs = self
            .0
            .iter()
            .map(|(file, bytes)| match (file.linked, file.executable) {
                (true, _) => (file.path.as_str(), "120000", file.target.as_bytes()),
                (false, true) => (file.path.as_str(), "100755", bytes.as_slice()),
                (false, false) => (file.path.as_str(), "100644", bytes.as_slice()),
            });
        hex::encode(tree(blobs.collect()))
    }
}

/// A path, its mode in git, and its bytes.
type Blob<'a> = (&'a str, &'a str, &'a [u8]);

/// Git's id for a tree of files.
fn tree(files: Vec<Blob<'_>>) -> Vec<u8> {
    let object = |kind: &str, bytes: &[u8]| {
        sha1::Sha1::new()
            .chain_update(format!("{kind} {}\0", bytes.len()))
            .chain_update(bytes)
            .finalize()
            .to_vec()
    };
    // Git sorts a folder as if its name ended in a slash.
    let mut entries: BTreeMap<&str, Vec<Blob<'_>>> = BTreeMap::new();
    for (path, mode, bytes) in files {
        let (first, rest) = path.split_at(path.find('/').map_or(path.len(), |at| at + 1));
        entries.entry(first).or_default().push((rest, mode, bytes));
    }
    let line = |(name, inner): (&str, Vec<Blob<'_>>)| match name.strip_suffix('/') {
        Some(folder) => [format!("40000 {folder}\0").into_bytes(), tree(inner)].concat(),
        None => [
            format!("{} {name}\0", inner[0].1).into_bytes(),
            object("blob", inner[0].2),
        ]
        .concat(),
    };
    object(
        "tree",
        &entries.into_iter().flat_map(line).collect::<Vec<u8>>(),
    )
}
