//! The `.claude` folders that Claude Code takes skills and commands from.

use crate::disk::{self, View};
use crate::env::{Env, leaf};
use crate::repo::{self, Repo};
use crate::skill::candidate::{Kind, Root, Scope};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use walkdir::WalkDir;

/// Every root, in order of precedence. A folder that is reached twice counts the first time.
pub fn in_order(view: &View, env: &Env, repo: Option<&Repo>, nested: &[PathBuf]) -> Vec<Arc<Root>> {
    let mut roots = vec![
        Root {
            scope: Scope::Managed,
            dir: env.managed_dir.join(".claude"),
            ..Root::default()
        },
        Root {
            scope: Scope::User,
            dir: env.claude_dir.clone(),
            ..Root::default()
        },
    ];
    roots.extend(of_project(view, env, &env.cwd, repo));
    for folder in &env.add_dirs {
        roots.push(root_in(folder, Scope::Added));
    }
    for folder in nested {
        roots.push(nested_root(folder, &env.cwd));
    }

    let mut seen = HashSet::new();
    roots.retain(|root| seen.insert(view.real(&root.dir)));
    roots.into_iter().map(Arc::new).collect()
}

/// The project roots for a start in `cwd`, nearest first.
pub fn of_project(view: &View, env: &Env, cwd: &Path, repo: Option<&Repo>) -> Vec<Root> {
    let mut roots: Vec<Root> = repo::upward(env, cwd, repo)
        .map(|folder| root_in(folder, Scope::Project))
        .collect();
    if let Some(repo) = repo
        && repo.is_worktree()
    {
        roots.extend(borrowed_root(view, repo));
    }
    roots
}

/// A worktree with no `.claude/skills` of its own uses the main checkout's. So too for commands.
fn borrowed_root(view: &View, worktree: &Repo) -> Option<Root> {
    let dir = worktree.root.join(".claude");
    let has_skills = view.is_dir(&dir.join(Kind::Skill.folder()));
    let has_commands = view.is_dir(&dir.join(Kind::Command.folder()));
    let only = match (has_skills, has_commands) {
        (true, true) => return None,
        (true, false) => Some(Kind::Command),
        (false, true) => Some(Kind::Skill),
        (false, false) => None,
    };
    Some(Root {
        only,
        is_borrowed: true,
        ..root_in(&worktree.main, Scope::Project)
    })
}

/// The root of a folder below `cwd`. Its commands never load.
fn nested_root(folder: &Path, cwd: &Path) -> Root {
    let mut root = root_in(folder, Scope::Project);
    root.only = Some(Kind::Skill);
    if let Ok(relative) = folder.strip_prefix(cwd) {
        root.nested = Some(relative.to_string_lossy().replace('\\', "/"));
    }
    root
}

fn root_in(folder: &Path, scope: Scope) -> Root {
    let main_checkout = match Repo::around(folder) {
        Some(repo) => repo.in_main(folder),
        None => folder.to_owned(),
    };
    Root {
        scope,
        dir: folder.join(".claude"),
        project: Some(folder.to_owned()),
        main_checkout: Some(main_checkout),
        ..Root::default()
    }
}

const MAX_DEPTH: usize = 6;
const MAX_TIME: Duration = Duration::from_secs(1);
const MAX_IGNORE_FILE_BYTES: u64 = 1 << 20;

/// The folders below `cwd` that have a `.claude/skills`, but for those that git ignores.
///
/// The walker of the `ignore` crate is not used, since it waits for ever on a `.gitignore` that is
/// a pipe.
pub fn nested_folders(cwd: &Path) -> Vec<PathBuf> {
    // Outside a repository there could be a whole disk to walk.
    let Some(repo) = Repo::around(cwd) else {
        return Vec::new();
    };
    // The rules of each folder from the top of the repository down to the one being searched.
    let mut rules = rules_down_to(cwd, &repo);
    let levels_to_cwd = rules.len();

    let started = Instant::now();
    let mut folders = Vec::new();
    let walk = WalkDir::new(cwd).min_depth(1).max_depth(MAX_DEPTH);
    let mut walk = walk.sort_by_file_name().into_iter();
    while started.elapsed() < MAX_TIME
        && let Some(entry) = walk.next()
    {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() => entry,
            _ => continue,
        };
        let folder = entry.path();
        rules.truncate(levels_to_cwd + entry.depth() - 1);
        if !is_worth_entering(folder, &rules) {
            walk.skip_current_dir();
            continue;
        }
        rules.push(read_rules(folder, &folder.join(".gitignore")));
        if folder.join(".claude").join("skills").is_dir() {
            folders.push(entry.into_path());
        }
    }
    folders
}

fn rules_down_to(cwd: &Path, repo: &Repo) -> Vec<Gitignore> {
    let mut rules: Vec<Gitignore> = cwd
        .ancestors()
        .take_while(|folder| folder.starts_with(&repo.root))
        .map(|folder| read_rules(folder, &folder.join(".gitignore")))
        .collect();
    rules.push(read_rules(&repo.root, &repo.main.join(".git/info/exclude")));
    rules.reverse();
    rules
}

/// As in git, a file that cannot be read and a line that is no pattern ignore nothing.
fn read_rules(folder: &Path, file: &Path) -> Gitignore {
    let Ok(Some(text)) = disk::text(file, MAX_IGNORE_FILE_BYTES) else {
        return Gitignore::empty();
    };
    let mut builder = GitignoreBuilder::new(folder);
    for line in text.lines() {
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

fn is_worth_entering(folder: &Path, rules: &[Gitignore]) -> bool {
    let name = leaf(folder);
    if name == "node_modules" {
        return false;
    }
    // The nearest rule that matches decides.
    let mut matches = rules.iter().rev().map(|rules| rules.matched(folder, true));
    match matches.find(|found| !found.is_none()) {
        Some(rule) => rule.is_whitelist(),
        None => !name.starts_with('.'),
    }
}
