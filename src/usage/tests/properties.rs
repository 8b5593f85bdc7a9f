//! Whatever happens to the files between scans, the counts are right.

use super::Scanner;
use crate::agent::transcript::Who;
use crate::testing::{Home, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;
use std::collections::BTreeMap;
use std::fs;

const FILES: usize = 3;

/// What happens next in a transcript.
#[derive(Clone, Copy, Debug)]
enum Scene {
    Typed,
    ToolCall,
    ToolResult,
    ToolError,
    LongPrompt,
    QuotedUses,
}

fn scene() -> impl Strategy<Value = Scene> {
    prop_oneof![
        1 => Just(Scene::Typed),
        2 => Just(Scene::ToolCall),
        2 => Just(Scene::ToolResult),
        1 => Just(Scene::ToolError),
        1 => Just(Scene::LongPrompt),
        1 => Just(Scene::QuotedUses),
    ]
}

/// A whole transcript, and the uses in it. No two uses share a name.
struct Script {
    text: Vec<u8>,
    uses: Vec<ScriptedUse>,
}

struct ScriptedUse {
    name: String,
    who: Who,
    /// How much of the text it takes to show the use.
    complete_at: usize,
}

impl Script {
    fn new(home: &Home, number: usize, scenes: &[Scene]) -> Script {
        let mut session = home.session("app", 1.0);
        // No two are alike in length, since a quick rewrite can leave a file's times as they were.
        session.text.insert_str(0, &" ".repeat(number));
        let mut uses = Vec::new();
        let mut open_calls = Vec::new();
        for scene in scenes {
            let mut name = home.id();
            let mut completed_by = None;
            session = match scene {
                Scene::Typed => {
                    completed_by = Some(Who::User);
                    session.typed(&name, "")
                }
                Scene::ToolCall => {
                    open_calls.push(name.clone());
                    session.tool_use(&name, &name)
                }
                Scene::ToolResult if !open_calls.is_empty() => {
                    name = open_calls.remove(0);
                    completed_by = Some(Who::Model);
                    session.tool_result(&name, false)
                }
                Scene::ToolError if !open_calls.is_empty() => {
                    session.tool_result(&open_calls.remove(0), true)
                }
                Scene::LongPrompt => session.record(prompt(&name, &"é".repeat(700))),
                _ => {
                    let quoted = home.session("app", 1.0).called(&name, "").typed(&name, "");
                    session.record(prompt(&name, &quoted.text))
                }
            };
            if let Some(who) = completed_by {
                let complete_at = session.text.len() - "\n".len();
                uses.push(ScriptedUse {
                    name,
                    who,
                    complete_at,
                });
            }
        }
        let text = session.text.into_bytes();
        Script { text, uses }
    }

    /// The offset that is so many `lines` after `from`.
    fn after_lines(&self, from: usize, lines: usize) -> usize {
        let rest = self.text[from..].split_inclusive(|byte| *byte == b'\n');
        from + rest.take(lines).map(<[u8]>::len).sum::<usize>()
    }
}

fn prompt(uuid: &str, text: &str) -> serde_json::Value {
    json!({ "type": "user", "uuid": uuid, "message": { "content": text } })
}

#[derive(Clone, Debug)]
enum Step {
    /// Appends whole lines, then adds or holds back some bytes.
    Append {
        lines: usize,
        bytes: isize,
    },
    Cut {
        percent_kept: usize,
    },
    /// Puts another transcript's first lines in its place, by a rename or in the same file.
    Replace {
        script: usize,
        lines: usize,
        by_rename: bool,
    },
    CopyFrom(usize),
    Delete,
    Scan,
}

fn step() -> impl Strategy<Value = Step> {
    let odd_bytes = prop_oneof![Just(0), Just(-1), -90..90_isize];
    let append = (1..6_usize, odd_bytes).prop_map(|(lines, bytes)| Step::Append { lines, bytes });
    let replace = (0..FILES, 0..30_usize, any::<bool>()).prop_map(|(script, lines, by_rename)| {
        Step::Replace {
            script,
            lines,
            by_rename,
        }
    });
    prop_oneof![
        6 => append,
        1 => (0..100_usize).prop_map(|percent_kept| Step::Cut { percent_kept }),
        2 => replace,
        1 => (0..FILES).prop_map(Step::CopyFrom),
        1 => Just(Step::Delete),
        6 => Just(Step::Scan),
    ]
}

/// What a file holds: the start of a script.
#[derive(Clone, Copy)]
struct Content {
    script: usize,
    length: usize,
}

/// Some transcripts on disk, and what each holds.
struct Transcripts<'a> {
    home: &'a Home,
    scripts: Vec<Script>,
    files: Vec<Content>,
}

impl<'a> Transcripts<'a> {
    fn new(home: &'a Home, scenes: &[Vec<Scene>]) -> Transcripts<'a> {
        let mut scripts = Vec::new();
        let mut files = Vec::new();
        for (script, scenes) in scenes.iter().enumerate() {
            scripts.push(Script::new(home, script, scenes));
            files.push(Content { script, length: 0 });
        }
        Transcripts {
            home,
            scripts,
            files,
        }
    }

    fn content_after(&self, mut content: Content, step: &Step) -> Content {
        match *step {
            Step::Append { lines, bytes } => {
                let script = &self.scripts[content.script];
                let end = script
                    .after_lines(content.length, lines)
                    .saturating_add_signed(bytes);
                content.length = end.clamp(content.length, script.text.len());
            }
            Step::Cut { percent_kept } => content.length = content.length * percent_kept / 100,
            Step::Replace { script, lines, .. } => {
                content.script = script;
                content.length = self.scripts[script].after_lines(0, lines);
            }
            Step::CopyFrom(other) => content = self.files[other],
            Step::Delete => content.length = 0,
            Step::Scan => {}
        }
        content
    }

    fn change(&mut self, file: usize, step: &Step) {
        let before = self.files[file];
        let after = self.content_after(before, step);
        self.files[file] = after;

        let home = self.home;
        let path = format!("~/projects/app/{file}.jsonl");
        let text = &self.scripts[after.script].text[..after.length];
        match step {
            Step::Append { .. } if home.has(&path) => {
                home.append(&path, &text[before.length..]);
            }
            Step::Replace {
                by_rename: true, ..
            } => {
                home.write("new", text).folder("~/projects/app");
                fs::rename(home.path("new"), home.path(&path)).unwrap();
            }
            Step::Delete => fs::remove_file(home.write(&path, "").path(&path)).unwrap(),
            _ => {
                home.write(&path, text);
            }
        }
    }

    fn add_visible_uses(&self, seen: &mut BTreeMap<String, Who>) {
        for content in &self.files {
            for used in &self.scripts[content.script].uses {
                if used.complete_at <= content.length {
                    seen.insert(used.name.clone(), used.who);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_counts_are_the_distinct_completed_uses_that_any_scan_could_see(
        scenes in vec(vec(scene(), 4..20), FILES),
        mut steps in vec((0..FILES, step()), 10..60),
    ) {
        let home = Home::new();
        let mut transcripts = Transcripts::new(&home, &scenes);
        let mut scanner = Scanner::new(&home);
        let mut seen = BTreeMap::new();
        steps.push((0, Step::Scan));
        for (file, step) in steps {
            if !matches!(step, Step::Scan) {
                transcripts.change(file, &step);
                continue;
            }
            transcripts.add_visible_uses(&mut seen);
            let uses = scanner.scan().uses;
            let mut counted: Vec<_> =
                uses.iter().map(|used| (used.name.to_string(), used.who)).collect();
            counted.sort_by(|a, b| a.0.cmp(&b.0));
            prop_assert_eq!(counted, Vec::from_iter(seen.clone()));
        }
    }
}
