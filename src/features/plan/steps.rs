//! The steps of a change, a line each: as a preview lists them, and as the log does afterwards.

use crate::change::journal::JournalEntry;
use crate::change::{Edit, Op, trash};
use crate::env::Env;
use crate::store::decisions::Topic;
use crate::store::step::{Content, Key, Step};
use crate::words::thousands;
use indexmap::IndexMap;
use serde_json::Value;
use std::path::Path;

/// So many lines leave the result of a change in sight.
pub const STEPS_SHOWN: usize = 10;

/// In a longer list, each kind of step gets this many.
const SHOWN_OF_A_KIND: usize = 3;

#[derive(Clone, Debug)]
pub struct StepLine {
    pub text: String,
    kind: StepKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum StepKind {
    Key,
    Text,
    Move,
    Trash,
    Create,
    Record,
    /// It only tidies up, or keeps skillshelf's own books. Only the JSON lists these.
    Bookkeeping,
}

/// The first steps of each kind, so that a hundred settings do not hide one move.
pub fn abridged(steps: &[StepLine]) -> Vec<String> {
    if steps.len() <= STEPS_SHOWN {
        return steps.iter().map(|step| step.text.clone()).collect();
    }
    let mut by_kind: IndexMap<StepKind, Vec<&StepLine>> = IndexMap::new();
    for step in steps {
        by_kind.entry(step.kind).or_default().push(step);
    }
    let mut lines = Vec::new();
    for alike in by_kind.into_values() {
        // A count in place of a single step would save no line.
        let is_cut = alike.len() > SHOWN_OF_A_KIND + 1;
        let shown = if is_cut { SHOWN_OF_A_KIND } else { alike.len() };
        lines.extend(alike[..shown].iter().map(|step| step.text.clone()));
        if is_cut {
            let rest = thousands(alike.len() - shown);
            lines.push(format!("and {rest} more like these"));
        }
    }
    lines
}

/// The steps of a planned change, without the bookkeeping.
pub fn visible(steps: &[Step], env: &Env) -> Vec<StepLine> {
    without_bookkeeping(steps.iter().map(|step| step.line(env)).collect())
}

fn without_bookkeeping(mut lines: Vec<StepLine>) -> Vec<StepLine> {
    lines.retain(|line| line.kind != StepKind::Bookkeeping);
    lines
}

impl StepKind {
    fn line(self, text: String) -> StepLine {
        StepLine { text, kind: self }
    }
}

impl Step {
    pub fn describe(&self, env: &Env) -> String {
        self.line(env).text
    }

    fn line(&self, env: &Env) -> StepLine {
        match self {
            Step::Key {
                file, key, value, ..
            } => key_line(env, file, key, value.as_ref()),
            Step::Item {
                file,
                list,
                item,
                present,
                ..
            } => item_line(env, file, list, item, *present),
            Step::Text { file, old, new, .. } => text_line(env, file, old, new),
            Step::Move { from, to } => move_line(env, from, to),
            Step::Trash { path } => move_line(env, path, &trash::folder(env)),
            Step::Create { path, content } => StepKind::Create.line(match content {
                Content::Link { target } => {
                    format!("link {} to {}", env.show(path), env.show(target))
                }
                _ => format!("create {}", env.show(path)),
            }),
            Step::Prune { path } => {
                let text = format!("remove the folder {} if it is empty", env.show(path));
                StepKind::Bookkeeping.line(text)
            }
            Step::Record { topic, key, value } => record_line(env, *topic, key, value.is_some()),
        }
    }
}

impl JournalEntry {
    /// What it did. The folders that were made and removed on the way are left out.
    pub fn steps(&self, env: &Env) -> Vec<String> {
        self.lines(env).into_iter().map(|line| line.text).collect()
    }

    /// Its steps without the bookkeeping.
    pub fn visible_steps(&self, env: &Env) -> Vec<StepLine> {
        without_bookkeeping(self.lines(env))
    }

    fn lines(&self, env: &Env) -> Vec<StepLine> {
        let mut lines = Vec::new();
        for op in &self.ops {
            match op {
                Op::Edit(edit) => lines.extend(edit_lines(env, edit)),
                Op::Move { to, staged, .. } if *staged => {
                    lines.push(StepKind::Create.line(format!("create {}", env.show(to))));
                }
                Op::Move { from, to, .. } => lines.push(move_line(env, from, to)),
                Op::Record {
                    topic, key, after, ..
                } => lines.push(record_line(env, *topic, key, after.is_some())),
                Op::MakeFolder(_) | Op::DropFolder(_) => {}
            }
        }
        lines
    }
}

fn edit_lines(env: &Env, edit: &Edit) -> Vec<StepLine> {
    let file = &edit.file;
    if edit.is_by_hand() {
        return vec![StepKind::Text.line(format!("edit {}", env.show(file)))];
    }
    let mut lines = Vec::new();
    for it in &edit.keys {
        lines.push(key_line(env, file, &it.key, it.after.as_ref()));
    }
    for it in &edit.items {
        lines.push(item_line(env, file, &it.list, &it.item, it.is_present));
    }
    for it in &edit.lines {
        lines.push(text_line(env, file, &it.old, &it.new));
    }
    lines
}

fn key_line(env: &Env, file: &Path, key: &Key, value: Option<&Value>) -> StepLine {
    let file = env.show(file);
    let key = key.path().join(".");
    StepKind::Key.line(match value {
        Some(Value::Object(_)) => format!("write {key} in {file}"),
        Some(value) => format!("set {key} to {value} in {file}"),
        None => format!("remove {key} from {file}"),
    })
}

fn item_line(env: &Env, file: &Path, list: &Key, item: &Value, present: bool) -> StepLine {
    let file = env.show(file);
    let list = list.path().join(".");
    let item = match item {
        Value::Object(_) => "an entry".to_owned(),
        other => other.to_string(),
    };
    if present {
        return StepKind::Key.line(format!("add {item} to {list} in {file}"));
    }
    StepKind::Key.line(format!("take {item} out of {list} in {file}"))
}

fn text_line(env: &Env, file: &Path, old: &str, new: &str) -> StepLine {
    let file = env.show(file);
    let text = format!("change `{}` to `{}` in {file}", old.trim(), new.trim());
    StepKind::Text.line(text)
}

/// To a move, the trash is a folder like any other.
fn move_line(env: &Env, from: &Path, to: &Path) -> StepLine {
    if trash::holds(env, from) {
        StepKind::Move.line(format!("bring {} back from the trash", env.show(to)))
    } else if trash::holds(env, to) {
        StepKind::Trash.line(format!("move {} to the trash", env.show(from)))
    } else {
        StepKind::Move.line(format!("move {} to {}", env.show(from), env.show(to)))
    }
}

fn record_line(env: &Env, topic: Topic, key: &str, is_set: bool) -> StepLine {
    let verb = if is_set { "remember" } else { "forget" };
    let subject = env.show(key.as_ref());
    // A keep and the like are what the user asked for. Other records only go along with a change.
    let kind = match topic {
        Topic::Keep | Topic::SyncChoice | Topic::Hold | Topic::LeftDown => StepKind::Record,
        _ => StepKind::Bookkeeping,
    };
    kind.line(match topic {
        Topic::Focus => format!("{verb} the focus that is set in {subject}"),
        Topic::Formerly => format!("{verb} whose uses count for {subject}"),
        Topic::Reviewed => format!("{verb} when {subject} was last reviewed"),
        Topic::Keep => format!("{verb} that {subject} is kept"),
        Topic::Install => format!("{verb} where {subject} came from"),
        Topic::Sync | Topic::Created => format!("{verb} that skillshelf made {subject}"),
        Topic::LeftDown => format!("{verb} that {subject} is meant to stay down"),
        Topic::SyncChoice => format!("{verb} which skills are for {subject}"),
        Topic::Hold => format!("{verb} that {subject} is held back"),
    })
}
