//! The steps of a change, a line each: as a preview lists them, and as the log does afterwards.

use crate::change::journal::JournalEntry;
use crate::change::{Op, trash};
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
    let lines = steps.iter().map(|step| StepLine {
        text: step.describe(env),
        kind: step.kind(),
    });
    lines
        .filter(|line| line.kind != StepKind::Bookkeeping)
        .collect()
}

impl StepKind {
    /// A keep and the like are what the user asked for. Other records only go along with a change.
    fn of_record(topic: Topic) -> StepKind {
        match topic {
            Topic::Keep | Topic::SyncChoice | Topic::Hold | Topic::LeftDown => StepKind::Record,
            _ => StepKind::Bookkeeping,
        }
    }
}

impl Step {
    fn kind(&self) -> StepKind {
        match self {
            Step::Key { .. } | Step::Item { .. } => StepKind::Key,
            Step::Text { .. } => StepKind::Text,
            Step::Move { .. } => StepKind::Move,
            Step::Trash { .. } => StepKind::Trash,
            Step::Create { .. } => StepKind::Create,
            Step::Record { topic, .. } => StepKind::of_record(*topic),
            Step::Prune { .. } => StepKind::Bookkeeping,
        }
    }

    pub fn describe(&self, env: &Env) -> String {
        match self {
            Step::Key {
                file, key, value, ..
            } => describe_key(env, file, key, value.as_ref()),
            Step::Item {
                file,
                list,
                item,
                present,
                ..
            } => describe_item(env, file, list, item, *present),
            Step::Text { file, old, new, .. } => describe_text(env, file, old, new),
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
        self.lines(env).into_iter().map(|line| line.text).collect()
    }

    /// Its steps without the bookkeeping.
    pub fn visible_steps(&self, env: &Env) -> Vec<StepLine> {
        let mut lines = self.lines(env);
        lines.retain(|line| line.kind != StepKind::Bookkeeping);
        lines
    }

    fn lines(&self, env: &Env) -> Vec<StepLine> {
        let mut lines = Vec::new();
        let mut add = |kind, text| lines.push(StepLine { text, kind });
        for op in &self.ops {
            match op {
                Op::Edit(edit) if edit.is_by_hand() => {
                    add(StepKind::Text, format!("edit {}", env.show(&edit.file)));
                }
                Op::Edit(edit) => {
                    for changed in &edit.keys {
                        let value = changed.after.as_ref();
                        add(
                            StepKind::Key,
                            describe_key(env, &edit.file, &changed.key, value),
                        );
                    }
                    for changed in &edit.items {
                        let text = describe_item(
                            env,
                            &edit.file,
                            &changed.list,
                            &changed.item,
                            changed.is_present,
                        );
                        add(StepKind::Key, text);
                    }
                    for changed in &edit.lines {
                        add(
                            StepKind::Text,
                            describe_text(env, &edit.file, &changed.old, &changed.new),
                        );
                    }
                }
                Op::Move {
                    to, staged: true, ..
                } => add(StepKind::Create, describe_creation(env, to)),
                Op::Move { from, to, .. } if trash::holds(env, to) => {
                    add(StepKind::Trash, describe_move(env, from, to))
                }
                Op::Move { from, to, .. } => add(StepKind::Move, describe_move(env, from, to)),
                Op::Record {
                    topic, key, after, ..
                } => {
                    let text = describe_record(env, *topic, key, after.as_ref());
                    add(StepKind::of_record(*topic), text);
                }
                Op::MakeFolder(_) | Op::DropFolder(_) => {}
            }
        }
        lines
    }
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

fn describe_item(env: &Env, file: &Path, list: &Key, item: &Value, present: bool) -> String {
    let file = env.show(file);
    let list = list.path().join(".");
    let item = match item {
        Value::Object(_) => "an entry".to_owned(),
        other => other.to_string(),
    };
    if present {
        format!("add {item} to {list} in {file}")
    } else {
        format!("take {item} out of {list} in {file}")
    }
}

fn describe_text(env: &Env, file: &Path, old: &str, new: &str) -> String {
    format!(
        "change `{}` to `{}` in {}",
        old.trim(),
        new.trim(),
        env.show(file)
    )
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
        Topic::Focus => format!("{verb} the focus that is set in {subject}"),
        Topic::Formerly => format!("{verb} whose uses count for {subject}"),
        Topic::Reviewed => format!("{verb} when {subject} was last reviewed"),
        Topic::Keep => format!("{verb} that {subject} is kept"),
        Topic::Install => format!("{verb} where {subject} came from"),
        Topic::Sync | Topic::Created => format!("{verb} that skillshelf made {subject}"),
        Topic::LeftDown => format!("{verb} that {subject} is meant to stay down"),
        Topic::SyncChoice => format!("{verb} which skills are for {subject}"),
        Topic::Hold => format!("{verb} that {subject} is held back"),
    }
}
