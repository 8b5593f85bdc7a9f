//! The reasons against a request that several rules share.

use crate::agent::claude::settings::Layer;
use crate::env::Env;
use crate::error::refuse;
use crate::skill::candidate::Fault;
use crate::skill::identity::SkillKey;
use anyhow::Error;

pub const UNCHANGED: &str = "Nothing was changed.";
pub const PLAIN_NAME_HINT: &str = "Use lower-case letters, digits and hyphens.";
pub const NO_ROOT: &str = "it does not lie directly in a skills folder, so it has no archive";

pub fn not_on_shelf(env: &Env, key: &SkillKey) -> Error {
    let file = env.show(key.as_str().as_ref());
    refuse(format!("{file} is no longer on the shelf"), UNCHANGED)
}

pub fn no_project() -> Error {
    refuse(
        "there is no project here",
        "Start in a project's folder, or use --to user.",
    )
}

/// In the home folder, the project's settings file would be the user's own.
pub fn no_project_settings() -> Error {
    refuse(
        "there is no project here: this folder's settings are your own",
        "Use --to user or --to local.",
    )
}

pub fn would_not_load(name: &str, fault: &Fault) -> Error {
    refuse(
        format!("Claude Code would not load {name}: {}", fault.reason()),
        UNCHANGED,
    )
}

/// Claude Code ignores an invalid settings file, so what it holds is not known.
pub fn require_valid(env: &Env, layer: &Layer) -> Result<(), Error> {
    let Some(invalid) = &layer.invalid else {
        return Ok(());
    };
    Err(refuse(
        format!("cannot change {}: {}", env.show(&layer.path), invalid.cause),
        "Claude Code ignores the whole file until this is fixed. Nothing was written.",
    ))
}
