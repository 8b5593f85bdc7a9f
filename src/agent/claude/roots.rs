//! The `.claude` folders that Claude Code takes skills and commands from.

use crate::disk::View;
use crate::env::Env;
use crate::repo::{self, Repo};
use crate::skill::candidate::{Kind, Root, Scope};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Every root, in order of precedence. A folder that is reached twice counts the first time.
pub fn all(view: &View, env: &Env, repo: Option<&Repo>, nested: &[PathBuf]) -> Vec<Arc<Root>> {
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
