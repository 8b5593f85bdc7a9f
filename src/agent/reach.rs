//! The text that can reach an agent's model, or run. Any of it may name a skill.

use crate::disk::{self, BlindSpot};
use crate::env::{Env, leaf, parent, real};
use crate::skill::candidate::{Candidate, Root};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Reaches {
    pub here: Reach,
    pub elsewhere: Reach,
}

/// The sessions in the other projects of the history. They load the user's skills too.
pub struct OtherProjects<'a> {
    /// Their `.claude` folders, which need not exist.
    pub roots: &'a [Arc<Root>],
    pub starts: &'a [Env],
}

/// What to search.
#[derive(Default)]
pub struct Reach {
    /// Files, and folders with all below them.
    pub paths: BTreeSet<PathBuf>,
    /// Files of which only a part counts, with that part.
    pub texts: Vec<(PathBuf, String)>,
    pub unread: Vec<BlindSpot>,
    /// The folders that have been walked for memory files.
    pub(super) projects: BTreeSet<PathBuf>,
}

impl Reach {
    /// The scripts and other files whose paths stand in any text of `config`.
    pub fn add_named_files(
        &mut self,
        env: &Env,
        project: &Path,
        config: &Value,
        variables: &Value,
    ) {
        for script in paths_in(config, env, project, variables) {
            self.add_script(env, project, &script);
        }
    }

    /// A script may read whatever lies beside it.
    fn add_script(&mut self, env: &Env, project: &Path, script: &Path) {
        if !script.is_file() {
            return;
        }
        let folder = parent(script);
        let mut program_folders = std::env::split_paths(env.var("PATH").unwrap_or_default());
        let tops = [project, &env.home, &env.claude_dir];
        self.paths.insert(script.to_owned());
        if tops.iter().any(|top| top.starts_with(folder)) {
            // All else in such a folder is no part of the script, but its data may be.
            let is_data = |path: &PathBuf| {
                let name = leaf(path);
                let is_state = name.starts_with('.')
                    || name.starts_with("settings")
                    || name.ends_with(".jsonl");
                path.is_file() && !is_state
            };
            self.paths
                .extend(disk::children(folder).into_iter().filter(is_data));
        } else if !program_folders.any(|programs| programs == folder) {
            self.paths.insert(folder.to_owned());
        }
    }
}

/// The real folders and files that hold a skill's own text. A link may put its `SKILL.md` in a second folder.
pub fn own_paths(candidate: &Candidate) -> Vec<PathBuf> {
    let Some(file) = &candidate.real else {
        return Vec::new();
    };
    let mut paths = vec![crate::skill::candidate::folder_or_file(file).to_owned()];
    if candidate.link.is_some() {
        paths.extend(candidate.folder().map(real));
    }
    paths
}

/// The words that may be paths, in any text of a hook's definition.
fn paths_in(definition: &Value, env: &Env, project: &Path, variables: &Value) -> Vec<PathBuf> {
    let inner: Vec<&Value> = match definition {
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        Value::String(command) => {
            // A variable is expanded after the split, since its value may have spaces in it.
            let words = shell_words::split(command).unwrap_or_default();
            let parts = words
                .iter()
                .flat_map(|word| word.split([';', '|', '&', '(', ')', '=', '<']));
            let within_quotes = command.split([' ', '"', '\'']);
            return parts
                .chain(within_quotes)
                .map(|word| expand(word, env, project, variables))
                .filter(|word| word.contains(['/', '\\', '.']))
                .map(|word| env.locate_from(project, word.as_ref()))
                .collect();
        }
        _ => Vec::new(),
    };
    let paths = inner
        .into_iter()
        .flat_map(|it| paths_in(it, env, project, variables));
    paths.collect()
}

/// With the variables that are known in place of their names.
fn expand(word: &str, env: &Env, project: &Path, variables: &Value) -> String {
    let mut word = word.to_owned();
    let mut replace = |name: &str, value: &str| {
        word = word.replace(&format!("${{{name}}}"), value);
        word = word.replace(&format!("${name}"), value);
    };
    for (name, value) in variables.as_object().into_iter().flatten() {
        replace(name, value.as_str().unwrap_or_default());
    }
    replace("HOME", &env.home.to_string_lossy());
    replace("CLAUDE_CONFIG_DIR", &env.claude_dir.to_string_lossy());
    replace("CLAUDE_PROJECT_DIR", &project.to_string_lossy());
    word
}

/// Those that git does not ignore. It often ignores the very files that are looked for, so each
/// folder that the walk enters is asked for them.
pub fn folders_below(project: &Path) -> impl Iterator<Item = PathBuf> {
    let mut walk = ignore::WalkBuilder::new(project);
    walk.git_global(false)
        .filter_entry(|entry| entry.file_type().is_some_and(|it| it.is_dir()));
    let below = walk.build().flatten().skip(1);
    below.map(|entry| entry.into_path())
}
