//! Finds the project behind a folder that is gone: a worktree that was deleted, or the project under an old name.
//!
//! Each clue counts only if it points to exactly one project.

use super::History;
use crate::disk;
use crate::env::{Env, leaf, parent, tidy};
use crate::repo::Repo;
use crate::usage::places::{Place, repo_mark};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// With no other clue, a folder's sessions must have had this many of a project's own skills.
const TELLING_SKILLS: usize = 3;

/// What the ledger knows of a place, beyond its path.
#[derive(Default)]
pub struct Traces {
    /// The top of its repository when it was first seen, and that repository's mark.
    pub repo: Option<(PathBuf, String)>,
    /// The folders under `projects/` in which its transcripts were found.
    pub transcript_folders: BTreeSet<String>,
}

/// A project that is there today.
struct Project {
    root: PathBuf,
    mark: Option<String>,
    /// The name that the folder of its transcripts has.
    slug: String,
    /// The worktrees that git has on record. One that was deleted by hand stays there for months.
    worktrees: Vec<PathBuf>,
    /// The names of its own skills and commands.
    skills: BTreeSet<String>,
}

/// Gives the folder that stood for a project's top, if the clue points to that project.
type Clue<'a> = &'a dyn Fn(&Project) -> Option<PathBuf>;

/// Moves each place that is gone to the project that it belonged to. `traces` has an item for each place.
pub fn adopt(history: &mut History, env: &Env, traces: &[Traces]) {
    if history.places.iter().all(|place| place.exists) {
        return;
    }
    let projects = projects(history, env);
    let skills_seen = project_skills_seen(history, &projects);
    for (index, place) in history.places.iter_mut().enumerate() {
        if !place.exists {
            adopt_one(place, &traces[index], &skills_seen[index], &projects);
        }
    }
}

fn adopt_one(place: &mut Place, traces: &Traces, seen: &FxHashSet<String>, projects: &[Project]) {
    let gone = place.folder.clone();
    let clues: [Clue<'_>; 5] = [
        &|project| project.recorded_worktree(&gone),
        &|project| project.worktree_inside(&gone),
        &|project| project.same_repository(traces),
        &|project| project.took_transcripts(&place.cwd, traces),
        &|project| project.same_skills(&gone, seen),
    ];
    for clue in clues {
        let mut matches = projects
            .iter()
            .filter_map(|project| Some((project, clue(project)?)));
        if let Some((project, old_top)) = matches.next()
            && matches.next().is_none()
        {
            let inside = gone.strip_prefix(old_top).unwrap_or(Path::new(""));
            place.folder = project.root.iter().chain(inside).collect();
            place.project = project.root.clone();
            place.exists = true;
            return;
        }
    }
}

impl Project {
    fn recorded_worktree(&self, gone: &Path) -> Option<PathBuf> {
        let mut tops = self.worktrees.iter();
        tops.find(|top| gone.starts_with(top)).cloned()
    }

    /// `app/.worktrees/fix`.
    fn worktree_inside(&self, gone: &Path) -> Option<PathBuf> {
        if !gone.starts_with(&self.root) {
            return None;
        }
        let top = gone.ancestors().find(|top| {
            let holder = parent(top);
            let is_inside = holder.starts_with(&self.root) && holder != self.root;
            is_inside
                && matches!(
                    leaf(holder).trim_start_matches('.'),
                    "worktrees" | "worktree" | "trees"
                )
        })?;
        Some(top.to_owned())
    }

    fn same_repository(&self, traces: &Traces) -> Option<PathBuf> {
        let (top, mark) = traces.repo.as_ref()?;
        if self.mark.as_ref() != Some(mark) {
            return None;
        }
        Some(top.clone())
    }

    /// Whoever renames a project and wants to resume its sessions moves their files too.
    fn took_transcripts(&self, cwd: &Path, traces: &Traces) -> Option<PathBuf> {
        if self.slug == slug(cwd) || !traces.transcript_folders.contains(&self.slug) {
            return None;
        }
        Some(cwd.to_owned())
    }

    fn same_skills(&self, gone: &Path, seen: &FxHashSet<String>) -> Option<PathBuf> {
        // A folder inside the project had the project's skills without being its top.
        if seen.is_empty() || gone.starts_with(&self.root) {
            return None;
        }
        let shared = self.skills.iter().filter(|it| seen.contains(*it)).count();
        let are_telling = shared >= TELLING_SKILLS && shared * 2 > self.skills.len();
        if are_telling || (shared > 0 && self.gives_name_to(gone)) {
            return Some(gone.to_owned());
        }
        None
    }

    /// Worktrees of `app` are mostly `app-fix` beside it, `app.worktrees/fix` or `worktrees/app/fix`.
    fn gives_name_to(&self, gone: &Path) -> bool {
        let name = leaf(&self.root);
        let extends_name = |folder: &Path| {
            let is_beside = parent(folder) == parent(&self.root);
            let folder_name = leaf(folder);
            let rest = folder_name.strip_prefix(&name);
            is_beside && rest.is_some_and(|rest| rest.starts_with(['-', '_', '.']))
        };
        extends_name(gone) || extends_name(parent(gone)) || leaf(parent(gone)) == name
    }
}

/// The current project, and those that sessions ran in.
fn projects(history: &History, env: &Env) -> Vec<Project> {
    let here = Repo::around(&env.cwd).map_or(env.cwd.clone(), |repo| repo.main);
    let existing = history.places.iter().filter(|place| place.exists);
    let mut roots: BTreeSet<&PathBuf> = existing.map(|place| &place.project).collect();
    roots.insert(&here);
    roots.remove(&env.real_home);

    let personal = skill_names(&env.claude_dir);
    let read = |root: &PathBuf| Project {
        root: root.clone(),
        mark: repo_mark(root),
        slug: slug(root),
        worktrees: recorded_worktrees(root),
        skills: &skill_names(&root.join(".claude")) - &personal,
    };
    roots.into_iter().map(read).collect()
}

fn slug(folder: &Path) -> String {
    let path = folder.to_string_lossy();
    path.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
}

fn recorded_worktrees(root: &Path) -> Vec<PathBuf> {
    const MAX_BYTES: u64 = 4096;
    let mut tops = Vec::new();
    for record in disk::children(&root.join(".git/worktrees")) {
        // A record that cannot be read is one clue less.
        if let Ok(Some(git_file)) = disk::text(&record.join("gitdir"), MAX_BYTES) {
            let git_file = tidy(&record.join(git_file.trim()));
            tops.push(parent(&git_file).to_owned());
        }
    }
    tops
}

fn skill_names(root: &Path) -> BTreeSet<String> {
    let entries = ["skills", "commands"].map(|name| disk::children(&root.join(name)));
    let name_of = |entry: &PathBuf| leaf(entry).trim_end_matches(".md").to_owned();
    entries.iter().flatten().map(name_of).collect()
}

/// For each place that is gone, the names of the projects' skills that were listed or used there.
fn project_skills_seen(history: &History, projects: &[Project]) -> Vec<FxHashSet<String>> {
    let wanted: FxHashSet<&str> = projects
        .iter()
        .flat_map(|project| &project.skills)
        .map(String::as_str)
        .collect();
    let mut seen = vec![FxHashSet::default(); history.places.len()];
    let mut by_listing: FxHashMap<usize, Vec<&str>> = FxHashMap::default();
    for session in &history.sessions {
        if let Some(listed) = &session.listed
            && !history.places[session.place].exists
        {
            let names = by_listing.entry(listed.listing).or_insert_with(|| {
                let entries = history.listings[listed.listing].entries();
                entries
                    .map(|entry| entry.name)
                    .filter(|name| wanted.contains(name))
                    .collect()
            });
            seen[session.place].extend(names.iter().map(|name| (*name).to_owned()));
        }
    }
    for used in &history.uses {
        if let Some(place) = used.place
            && !history.places[place].exists
            && wanted.contains(&*used.name)
        {
            seen[place].insert(used.name.to_string());
        }
    }
    seen
}
