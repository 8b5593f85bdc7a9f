//! What git ignores inside a skill's folder, which is where people keep their secrets.

use super::{GitError, RepoPath, ask_each_repository, command, list_beside, run};
use crate::env::{Env, parent};
use crate::skill::candidate::SKILL_FILE;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// With these, `ls-files` lists what is ignored, and does not enter an ignored folder.
const LIST_IGNORED: [&str; 4] = ["--others", "--ignored", "--exclude-standard", "--directory"];

#[derive(Clone, Debug)]
pub enum Ignored {
    /// The skill itself, and so all that is in it.
    Whole,
    Parts(Vec<IgnoredPart>),
}

#[derive(Clone, Debug)]
pub struct IgnoredPart {
    /// From the skill's folder, with `/` between the parts.
    pub path: String,
    pub is_folder: bool,
    /// The rule is in a `.gitignore` within the skill, and so holds wherever the skill goes.
    pub by_own_rule: bool,
}

impl Ignored {
    /// The parts that are ignored by a rule which the skill leaves behind if it moves. Each comes
    /// with a file that would stand for it in `destination`.
    pub fn parts_at_risk(self, destination: &Path) -> Vec<(String, PathBuf)> {
        // The status of its entry tells of a skill that is ignored whole.
        let Ignored::Parts(parts) = self else {
            return Vec::new();
        };
        let mut at_risk = Vec::new();
        for part in parts.into_iter().filter(|part| !part.by_own_rule) {
            let mut file = destination.join(&part.path);
            if part.is_folder {
                file.push("file");
            }
            at_risk.push((part.path, file));
        }
        at_risk
    }
}

/// Whether a tracked file that a rule matches counts as ignored.
#[derive(PartialEq)]
pub(super) enum TrackedFiles {
    Count,
    DoNotCount,
}

/// What git ignores in each of these skills' folders that lies in a repository.
pub fn ignored_within(
    env: &Env,
    folders: &[PathBuf],
) -> HashMap<PathBuf, Result<Ignored, GitError>> {
    // Asking about a file inside gets the right repository for a link or a clone too.
    let files: Vec<PathBuf> = folders
        .iter()
        .map(|folder| folder.join(SKILL_FILE))
        .collect();
    ask_each_repository(&files, |root, files| ignored_in(env, root, files))
        .into_iter()
        .map(|(file, answer)| (parent(file).to_owned(), answer))
        .collect()
}

fn ignored_in(
    env: &Env,
    root: &Path,
    skill_files: &[RepoPath<'_>],
) -> Result<Vec<Ignored>, GitError> {
    let files = skill_files.iter().map(|file| file.relative.as_path());
    let ignored_skills = ignore_files(env, root, TrackedFiles::DoNotCount, files.clone())?;
    // `ls-files` fails if it is asked about the inside of an ignored folder.
    let mut parts: HashMap<&Path, Vec<IgnoredPart>> = HashMap::new();
    for file in files.clone() {
        if !ignored_skills.contains_key(file) {
            parts.insert(parent(file), Vec::new());
        }
    }

    let listed = list_beside(env, root, &LIST_IGNORED, parts.keys().copied())?;
    let listed = listed.split_terminator('\0');
    let paths = listed.clone().map(Path::new);
    let rules = ignore_files(env, root, TrackedFiles::Count, paths)?;
    for line in listed {
        let path = Path::new(line);
        // A folder that holds only ignored files is listed beside them, and has no rule.
        let Some(rule_file) = rules.get(path) else {
            continue;
        };
        for folder in path.ancestors().skip(1) {
            if let Some(parts) = parts.get_mut(folder)
                && let Ok(inner) = path.strip_prefix(folder)
            {
                parts.push(IgnoredPart {
                    path: inner.to_string_lossy().into_owned(),
                    is_folder: line.ends_with('/'),
                    by_own_rule: rule_file.starts_with(folder),
                });
            }
        }
    }
    let answers = files.map(|file| match parts.get(parent(file)) {
        Some(parts) => Ignored::Parts(parts.clone()),
        None => Ignored::Whole,
    });
    Ok(answers.collect())
}

/// For each of `paths` that a rule ignores, the file that holds the rule.
pub(super) fn ignore_files<'a>(
    env: &Env,
    root: &Path,
    tracked: TrackedFiles,
    paths: impl Iterator<Item = &'a Path>,
) -> Result<HashMap<PathBuf, PathBuf>, GitError> {
    // Without the `./`, a name that starts with a colon would be read as a pattern.
    let input: String = paths
        .map(|path| format!("./{}\0", path.display()))
        .collect();
    let mut rule_files = HashMap::new();
    if input.is_empty() {
        return Ok(rule_files);
    }
    let mut git = command(env, root);
    git.args(["check-ignore", "--verbose", "-z", "--stdin"]);
    if tracked == TrackedFiles::Count {
        git.arg("--no-index");
    }
    let (status, text) = run(&mut git, input)?;
    // It exits with 1 if nothing is ignored.
    if !matches!(status.code(), Some(0 | 1)) {
        return Err(GitError::Failed);
    }
    let fields: Vec<&str> = text.split('\0').collect();
    let (matches, _) = fields.as_chunks();
    for [rule_file, _line, pattern, path] in matches {
        if !pattern.starts_with('!') {
            rule_files.insert(path.trim_start_matches("./").into(), rule_file.into());
        }
    }
    Ok(rule_files)
}
