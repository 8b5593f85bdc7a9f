//! Tells a skill that Codex loads from any other folder with a `SKILL.md`, such as its source in a repository.

use super::shell::Touch;
use crate::agent::transcript::ActKind;
use crate::agent::transcript::lines::lossy;
use crate::env::{parent, real};
use crate::skill::candidate::SKILL_FILE;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// The start of the listing, as a JSON string.
pub const LISTING: &str = "\"<skills_instructions>";
const ADMIN_ROOTS: [&str; 2] = ["/etc/codex/skills", "OpenAI/Codex/skills"];
const PROJECT_ROOTS: [&str; 2] = [".agents/skills", ".codex/skills"];

/// Paths with their links resolved. The same few come up in every rollout.
#[derive(Default)]
pub struct RealPaths(FxHashMap<PathBuf, PathBuf>);

impl RealPaths {
    fn of(&mut self, path: &Path) -> &Path {
        self.0.entry(path.to_owned()).or_insert_with(|| real(path))
    }
}

/// Where one session found its skills.
pub struct Surroundings<'a> {
    pub home: &'a Path,
    pub codex_home: &'a Path,
    pub cwd: Option<&'a Path>,
    /// The line with the last listing that was sent.
    pub listing: &'a [u8],
    pub real_paths: &'a mut RealPaths,
}

impl Surroundings<'_> {
    /// The folder of the skill whose `SKILL.md` was read or written, or whose script was run.
    pub fn skill_of<'t>(&mut self, touch: &'t Touch) -> Option<&'t Path> {
        if touch.kind != ActKind::Run {
            let folder = parent(&touch.path);
            if touch.path.ends_with(SKILL_FILE) && self.loads(folder) {
                return Some(folder);
            }
            return None;
        }
        let above = touch.path.ancestors().skip(1);
        let mut owners = above
            .filter(|folder| folder.ends_with("scripts"))
            .map(parent);
        owners.find(|folder| may_be_skill(folder) && self.loads(folder))
    }

    fn loads(&mut self, folder: &Path) -> bool {
        if self.is_in_root(folder) {
            return true;
        }
        let real_folder = self.real_paths.of(folder).to_owned();
        if self.is_in_root(&real_folder) {
            return true;
        }
        // A link in a root may lead here. It may also be gone by now, or keep the skill out of the listing.
        let mut skills = listed_folders(self.listing);
        if let Some(name) = real_folder.file_name() {
            skills.extend(self.roots().map(|root| root.join(name)));
        }
        let mut skills = skills.iter();
        skills.any(|skill| skill == folder || self.real_paths.of(skill) == real_folder)
    }

    fn is_in_root(&self, folder: &Path) -> bool {
        let is_root = |above: &Path| {
            PROJECT_ROOTS
                .iter()
                .chain(&ADMIN_ROOTS)
                .any(|root| above.ends_with(root))
        };
        folder.ancestors().any(is_root)
            || folder.starts_with(self.codex_home.join("skills"))
            || folder.starts_with(self.codex_home.join("plugins/cache"))
    }

    fn roots(&self) -> impl Iterator<Item = PathBuf> {
        let tops = self.cwd.into_iter().flat_map(Path::ancestors);
        let tops = tops.chain([self.home]);
        let in_tops = tops.flat_map(|top| PROJECT_ROOTS.map(|root| top.join(root)));
        in_tops.chain([self.codex_home.join("skills")])
    }
}

/// Of a folder that is gone, only its place tells.
fn may_be_skill(folder: &Path) -> bool {
    !folder.exists() || folder.join(SKILL_FILE).exists()
}

/// The skills' folders in the listing that `line` holds.
fn listed_folders(line: &[u8]) -> Vec<PathBuf> {
    let line = lossy(line);
    let Some(start) = line.find(LISTING) else {
        return Vec::new();
    };
    let mut json = serde_json::Deserializer::from_str(&line[start..]);
    let Ok(listing) = String::deserialize(&mut json) else {
        return Vec::new();
    };

    let mut roots = FxHashMap::default();
    let mut folders = Vec::new();
    for entry in listing.lines() {
        // "- `r0` = `/root`", and then "- name: text (file: r0/name/SKILL.md)".
        if let Some(alias) = entry.strip_prefix("- `")
            && let Some((alias, root)) = alias.split_once("` = `")
        {
            roots.insert(alias, Path::new(root.trim_end_matches('`')));
        } else if let Some((_, file)) = entry.rsplit_once("(file: ") {
            let file = file.trim_end_matches(')');
            let (alias, rest) = file.split_once(['/', '\\']).unwrap_or_default();
            let path = match roots.get(alias) {
                Some(root) => root.join(rest),
                None => PathBuf::from(file),
            };
            if path.as_os_str().len() <= super::words::MAX_PATH {
                folders.push(parent(&path).to_owned());
            }
        }
    }
    folders
}
