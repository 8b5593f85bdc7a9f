//! The status line's last answer. Claude Code asks after every message, and mostly nothing has changed.

use crate::app::{App, cache};
use crate::disk::{self, Stamp};
use crate::env::Env;
use crate::time::{MINUTE, Time};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The line also depends on the clock, and on files too rarely changed to be worth a look each time.
const LIFETIME: i64 = MINUTE;

#[derive(Serialize, Deserialize)]
struct Answer {
    line: String,
    at: Time,
    /// A digest, since the variables may hold secrets.
    question: String,
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

/// The last line for this start, if all that it was made from is as it was.
pub fn recall(env: &Env) -> Option<String> {
    let answer: Answer = cache::load(env, &file_name(env))?;
    let age = env.now().0 - answer.at.0;
    if answer.question != question(env) || !(0..LIFETIME).contains(&age) {
        return None;
    }
    let mut stamps = answer.stamps.iter();
    let is_unchanged = stamps.all(|(path, stamp)| Stamp::of(path) == *stamp);
    is_unchanged.then_some(answer.line)
}

pub fn remember(app: &App, line: String) {
    let env = &app.env;
    let answer = Answer {
        line,
        at: env.now(),
        question: question(env),
        stamps: app.stamps(),
    };
    cache::store(env, &file_name(env), &answer);
}

/// Other variables, such as the terminal's, may differ from one call to the next.
fn question(env: &Env) -> String {
    const VARIABLE_STARTS: [&str; 6] = [
        "ANTHROPIC_",
        "CLAUDE_",
        "DISABLE_",
        "SKILLSHELF_",
        "SLASH_",
        "XDG_",
    ];
    let mut env = env.clone();
    env.vars
        .retain(|name, _| VARIABLE_STARTS.iter().any(|start| name.starts_with(start)));
    disk::digest(format!("{env:?}").as_bytes())
}

/// Sessions in several projects take turns, so each project has a file.
fn file_name(env: &Env) -> String {
    let digest = disk::digest(env.cwd.as_os_str().as_encoded_bytes());
    format!("status-{}.json", &digest[..12])
}
