//! Finds the `SKILL.md` files below a skills folder.

use super::Refusal;
use super::search::{Found, Search};
use crate::disk::{BlindSpot, FolderEntry};
use crate::env::leaf;
use crate::skill::candidate::SKILL_FILE;
use crate::words::thousands;
use rayon::prelude::*;
use std::collections::{HashSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

/// How one agent searches. All of them follow links to folders.
#[derive(Clone, Copy)]
pub struct Walk {
    /// A `SKILL.md` in the skills folder itself is at depth 0.
    pub max_depth: usize,
    pub max_folders: usize,
    /// Otherwise depth first. Either way, each folder is taken in byte order.
    pub breadth_first: bool,
    pub dot_folders: bool,
    /// Whether it looks for more skills inside a skill's folder.
    pub inside_skills: bool,
    /// Whether a `SKILL.md` may be a link.
    pub linked_files: bool,
}

impl Walk {
    /// At any depth, but not in folders whose names start with a dot.
    pub const DEEP: Walk = Walk {
        max_depth: usize::MAX,
        max_folders: usize::MAX,
        breadth_first: false,
        dot_folders: false,
        inside_skills: true,
        linked_files: true,
    };
}

struct Folder {
    path: PathBuf,
    real: PathBuf,
    depth: usize,
    /// Read before its turn, together with its siblings'.
    entries: io::Result<Vec<FolderEntry>>,
}

impl Search<'_> {
    pub fn walk(&mut self, root: &Path, walk: Walk) -> Vec<Found> {
        self.folders.push(root.to_owned());
        let mut found = Vec::new();
        if self.skipped.iter().any(|folder| folder == root) || self.children(root).is_empty() {
            return found;
        }
        let mut visited = HashSet::new();
        let mut queue = VecDeque::from([Folder {
            path: root.to_owned(),
            real: self.view.real(root),
            depth: 0,
            entries: self.view.entries(root),
        }]);
        while let Some(folder) = queue.pop_front() {
            let is_new = visited.insert(folder.real.clone());
            if visited.len() > walk.max_folders {
                self.note_limit(format!(
                    "{} searches only {} folders of {}, and misses any skill in the rest",
                    self.agent.title(),
                    thousands(walk.max_folders),
                    self.env.show(root)
                ));
                break;
            }
            let entries = folder.entries.as_deref().unwrap_or_else(|error| {
                self.note_blind_spot(BlindSpot::failed(&folder.path, error));
                &[]
            });
            let skill = self.skill_in(&folder, entries, walk);
            let stops_here = skill.is_some() && !walk.inside_skills;
            found.extend(skill);
            if folder.depth == 0 {
                found.extend(self.passed_over(&folder, entries, stops_here));
            }
            // A second link to a folder shows its skill again, but going further could loop.
            if stops_here || !is_new || folder.depth == walk.max_depth {
                continue;
            }
            let below = self.folders_in(&folder, entries, walk);
            if walk.breadth_first {
                queue.extend(below);
            } else {
                for next in below.into_iter().rev() {
                    queue.push_front(next);
                }
            }
        }
        found
    }

    fn skill_in(&self, folder: &Folder, entries: &[FolderEntry], walk: Walk) -> Option<Found> {
        let is_skill = |entry: &&FolderEntry| entry.path.ends_with(SKILL_FILE) && !entry.is_dir;
        let entry = entries.iter().find(is_skill)?;
        let mut file = Found {
            path: entry.path.clone(),
            real: folder.real.join(SKILL_FILE),
            refusal: None,
        };
        if entry.is_link {
            file.real = self.view.real(&file.path);
            file.refusal = self.dangling(&file.path);
            if !walk.linked_files && file.refusal.is_none() {
                file.refusal =
                    Some("its SKILL.md is a link; only its folder may be one".to_owned());
            }
        }
        Some(file)
    }

    /// What the user would take for a skill of `root`, though the walk will not reach it: a link
    /// to nothing, and any skill at all if `root` is itself one and `hides_others`.
    fn passed_over(
        &self,
        root: &Folder,
        entries: &[FolderEntry],
        hides_others: bool,
    ) -> Vec<Found> {
        let mut found = Vec::new();
        for entry in entries {
            if entry.path.ends_with(SKILL_FILE) || leaf(&entry.path).starts_with('.') {
                continue;
            }
            let path = entry.path.join(SKILL_FILE);
            let refusal = if hides_others && self.view.is_file(&path) {
                let outer = self.env.show(&root.path.join(SKILL_FILE));
                Some(format!("{outer} hides every skill below it"))
            } else if entry.is_link && !entry.is_dir {
                self.dangling(&entry.path)
            } else {
                None
            };
            if refusal.is_some() {
                found.push(Found {
                    refusal,
                    ..Found::at(self.view, path)
                });
            }
        }
        found
    }

    fn dangling(&self, link: &Path) -> Option<Refusal> {
        if self.view.exists(link) {
            return None;
        }
        let target = self.env.show(&self.view.read_link(link)?);
        Some(format!("it is a link to {target}, which is not there"))
    }

    fn folders_in(&self, folder: &Folder, entries: &[FolderEntry], walk: Walk) -> Vec<Folder> {
        let enter = |entry: &FolderEntry| {
            let name = entry.path.file_name()?;
            let is_hidden = name.as_encoded_bytes().starts_with(b".");
            if !entry.is_dir || (is_hidden && !walk.dot_folders) {
                return None;
            }
            let real = if entry.is_link {
                self.view.real(&entry.path)
            } else {
                folder.real.join(name)
            };
            Some(Folder {
                path: entry.path.clone(),
                real,
                depth: folder.depth + 1,
                entries: self.view.entries(&entry.path),
            })
        };
        // A skill's own few entries are not worth handing to another thread.
        entries
            .par_iter()
            .with_min_len(16)
            .filter_map(enter)
            .collect()
    }
}
