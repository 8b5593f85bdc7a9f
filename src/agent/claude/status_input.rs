//! What Claude Code tells its status line about the session.

use crate::env::{Env, real_folder};
use serde_json::Value;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Far more than it sends.
const LIMIT: u64 = 1 << 20;

/// Makes `env` that of the session which `input` describes. What is missing there, or cannot be
/// read, stays as it is: a status line has nowhere to complain.
pub fn apply(input: impl Read, env: &mut Env) {
    // Only the first value is read, so that a pipe which stays open holds nothing up.
    let mut values = serde_json::Deserializer::from_reader(input.take(LIMIT)).into_iter::<Value>();
    let Some(Ok(session)) = values.next() else {
        return;
    };
    let workspace = &session["workspace"];
    // The skills are those of the folder that the session started in, wherever it has gone since.
    let folders = [
        &workspace["project_dir"],
        &workspace["current_dir"],
        &session["cwd"],
    ];
    if let Some(folder) = folders.into_iter().find_map(existing_folder) {
        env.cwd = folder;
    }
    let added = workspace["added_dirs"].as_array().into_iter().flatten();
    env.add_dirs.extend(added.filter_map(existing_folder));

    let model = session["model"]["id"].as_str().filter(|id| !id.is_empty());
    if env.model.is_none() {
        env.model = model.map(str::to_owned);
    }
}

fn existing_folder(path: &Value) -> Option<PathBuf> {
    real_folder(Path::new(path.as_str()?)).ok()
}
