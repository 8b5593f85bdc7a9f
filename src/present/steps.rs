//! The steps of a change, a line each: as a preview lists them, and as the log does afterwards.

use crate::change::journal::JournalEntry;
use crate::change::{Content, Key, Op, Step, trash};
use crate::env::Env;
use crate::store::decisions::Topic;
use crate::words::count;
use serde_json::Value;
use std::path::Path;

/// So many lines leave the result of a change in sight.
pub const STEPS_SHOWN: usize = 10;

/// The first steps, and a count of the rest.
pub fn abridged(steps: &[String]) -> Vec<String> {
    if steps.len() <= STEPS_SHOWN {
        return steps.to_vec();
    }
    let mut lines = steps[..STEPS_SHOWN - 1].to_vec();
    let rest = count(steps.len() - lines.len(), "more step");
    lines.push(format!("and {rest}, which --json lists"));
    lines
}

impl Topic {
    /// Whether such a record only goes along with a change. The others are what the user asked for.
    fn is_bookkeeping(self) -> bool {
        !matches!(self, Topic::Keep | Topic::Hold | Topic::LeftDown)
    }
}

impl Step {
    /// Whether it only tidies up, or keeps skillshelf's own records. Only the JSON lists those.
    pub fn is_bookkeeping(&self) -> bool {
        match self {
            Step::Prune { .. } => true,
            Step::Record { topic, .. } => topic.is_bookkeeping(),
            _ => false,
        }
    }

    pub fn describe(&self, env: &Env) -> String {
        match self {
            Step::Key {
                file, key, value, ..
            } => describe_key(env, file, key, value.as_ref()),
            Step::Move { from, to } => describe_move(env, from, to),
            Step::Trash { path } => describe_trashing(env, path),
            Step::Create {
                path,
                content: Content::Link { target },
            } => {
                format!("link {} to {}", env.show(path), env.show(target))
            }
            Step::Create { path, .. } => describe_creation(env, path),
            Step::Prune { path } => format!("remove the folder {} if it is empty", env.show(path)),
            Step::Record { topic, key, value } => describe_record(env, *topic, key, value.as_ref()),
        }
    }
}

impl JournalEntry {
    /// What it did. The folders that were made and removed on the way are left out.
    pub fn steps(&self, env: &Env) -> Vec<String> {
        describe_ops(env, self.ops.iter())
    }

    /// Its steps without the bookkeeping.
    pub fn visible_steps(&self, env: &Env) -> Vec<String> {
        let is_bookkeeping =
            |op: &Op| matches!(op, Op::Record { topic, .. } if topic.is_bookkeeping());
        describe_ops(env, self.ops.iter().filter(|op| !is_bookkeeping(op)))
    }
}

fn describe_ops<'a>(env: &Env, ops: impl Iterator<Item = &'a Op>) -> Vec<String> {
    let mut lines = Vec::new();
    for op in ops {
        match op {
            Op::Edit(edit) => {
                for changed in &edit.keys {
                    lines.push(describe_key(
                        env,
                        &edit.file,
                        &changed.key,
                        changed.after.as_ref(),
                    ));
                }
            }
            Op::Move {
                to, staged: true, ..
            } => lines.push(describe_creation(env, to)),
            Op::Move { from, to, .. } => lines.push(describe_move(env, from, to)),
            Op::Record {
                topic, key, after, ..
            } => {
                lines.push(describe_record(env, *topic, key, after.as_ref()));
            }
            Op::MakeFolder(_) | Op::DropFolder(_) => {}
        }
    }
    lines
}

fn describe_key(env: &Env, file: &Path, key: &Key, value: Option<&Value>) -> String {
    let file = env.show(file);
    let key = key.path().join(".");
    match value {
        Some(Value::Object(_)) => format!("write {key} in {file}"),
        Some(value) => format!("set {key} to {value} in {file}"),
        None => format!("remove {key} from {file}"),
    }
}

/// To a move, the trash is a folder like any other.
fn describe_move(env: &Env, from: &Path, to: &Path) -> String {
    if trash::holds(env, from) {
        format!("bring {} back from the trash", env.show(to))
    } else if trash::holds(env, to) {
        describe_trashing(env, from)
    } else {
        format!("move {} to {}", env.show(from), env.show(to))
    }
}

fn describe_trashing(env: &Env, path: &Path) -> String {
    format!("move {} to the trash", env.show(path))
}

fn describe_creation(env: &Env, path: &Path) -> String {
    format!("create {}", env.show(path))
}

fn describe_record(env: &Env, topic: Topic, key: &str, value: Option<&Value>) -> String {
    let verb = if value.is_some() {
        "remember"
    } else {
        "forget"
    };
    let subject = env.show(key.as_ref());
    match topic {
        Topic::Keep => format!("{verb} that {subject} is kept"),
        Topic::Install => format!("{verb} where {subject} came from"),
        Topic::Sync | Topic::Created => format!("{verb} that skillshelf made {subject}"),
        Topic::LeftDown => format!("{verb} that {subject} is meant to stay down"),
        Topic::Hold => format!("{verb} that {subject} is held back"),
    }
}
