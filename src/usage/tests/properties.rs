//! Whatever happens to the files between scans, and whatever they hold, the counts are right.

use super::Scanner;
use crate::agent::claude::transcript::search::MARKERS;
use crate::agent::transcript::Who;
use crate::testing::Home;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use std::fs;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(cases)
    }
}

/// A whole transcript, and for each use in it the length from which it is complete. No two uses share a name.
#[derive(Clone)]
struct Script {
    text: String,
    uses: Vec<(usize, String, Who)>,
}

fn script(home: &Home, number: usize, scenes: &[u8]) -> Script {
    let (mut session, mut uses, mut open) = (home.session("app", 1.0), Vec::new(), Vec::new());
    // No two are alike in length, since a quick rewrite can leave a file's times as they were.
    session.text.insert_str(0, &" ".repeat(number));
    for scene in scenes {
        let name = home.id();
        let mut completed = None;
        session = match scene {
            0 => {
                completed = Some((name.clone(), Who::User));
                session.typed(&name, "")
            }
            1 | 2 => {
                open.push(name.clone());
                session.tool_use(&name, &name)
            }
            3..=5 if !open.is_empty() => {
                let name = open.remove(0);
                completed = (*scene != 5).then(|| (name.clone(), Who::Model));
                session.tool_result(&name, *scene == 5)
            }
            6 => {
                session.record(json!({ "type": "user", "message": { "content": "é".repeat(700) } }))
            }
            _ => {
                let quoted = home
                    .session("app", 1.0)
                    .called(&name, "")
                    .typed(&name, "")
                    .text;
                session.record(
                    json!({ "type": "user", "uuid": name, "message": { "content": quoted } }),
                )
            }
        };
        uses.extend(completed.map(|(name, who)| (session.text.len() - "\n".len(), name, who)));
    }
    Script {
        text: session.text,
        uses,
    }
}

#[derive(Clone, Debug)]
enum Step {
    /// Appends whole lines, then adds or holds back some bytes.
    Append(usize, isize),
    /// Keeps this share of the file, in hundredths.
    Cut(usize),
    /// Puts another transcript's first lines in its place, by a rename or in the same file.
    Replace(usize, usize, bool),
    CopyFrom(usize),
    Delete,
    Scan,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        6 => (1..6_usize, prop_oneof![Just(0), Just(-1), -90..90_isize]).prop_map(|(lines, bytes)| Step::Append(lines, bytes)),
        1 => (0..100_usize).prop_map(Step::Cut),
        2 => (0..3_usize, 0..30_usize, any::<bool>()).prop_map(|(script, lines, renamed)| Step::Replace(script, lines, renamed)),
        1 => (0..3_usize).prop_map(Step::CopyFrom),
        1 => Just(Step::Delete),
        6 => Just(Step::Scan),
    ]
}

fn after_lines(text: &[u8], from: usize, lines: usize) -> usize {
    from + text[from..]
        .split_inclusive(|byte| *byte == b'\n')
        .take(lines)
        .map(<[u8]>::len)
        .sum::<usize>()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_counts_are_the_distinct_completed_uses_that_any_scan_could_see(
        scenes in prop::collection::vec(prop::collection::vec(0..8_u8, 4..20), 3),
        steps in prop::collection::vec((0..3_usize, step()), 10..60),
    ) {
        let home = Home::new();
        let scripts: Vec<Script> = scenes.iter().enumerate().map(|(number, scenes)| script(&home, number, scenes)).collect();
        let (mut scanner, mut seen) = (Scanner::new(&home), std::collections::BTreeMap::new());
        // For each file, its script and how much of that it holds.
        let mut files = [(0, 0), (1, 0), (2, 0)];
        for (at, step) in steps.into_iter().chain([(0, Step::Scan)]) {
            let (path, (script, length)) = (format!("~/projects/app/{at}.jsonl"), files[at]);
            let text = |script: usize| scripts[script].text.as_bytes();
            files[at] = match step {
                Step::Append(lines, bytes) => {
                    (script, after_lines(text(script), length, lines).saturating_add_signed(bytes).clamp(length, text(script).len()))
                }
                Step::Cut(share) => (script, length * share / 100),
                Step::Replace(script, lines, _) => (script, after_lines(text(script), 0, lines)),
                Step::CopyFrom(other) => files[other],
                Step::Delete => (script, 0),
                Step::Scan => files[at],
            };
            let now = &text(files[at].0)[..files[at].1];
            match step {
                Step::Append(..) if home.has(&path) => _ = home.append(&path, &now[length..]),
                Step::Replace(.., true) => fs::rename(home.write("new", now).folder("~/projects/app").path("new"), home.path(&path)).unwrap(),
                Step::Delete => fs::remove_file(home.write(&path, "").path(&path)).unwrap(),
                Step::Scan => {
                    for (script, length) in files {
                        let complete = scripts[script].uses.iter().filter(|(end, ..)| *end <= length);
                        seen.extend(complete.map(|(_, name, who)| (name.clone(), *who)));
                    }
                    let mut counted: Vec<_> = scanner.scan().uses.iter().map(|used| (used.name.to_string(), used.who)).collect();
                    counted.sort_by(|a, b| a.0.cmp(&b.0));
                    prop_assert_eq!(counted, Vec::from_iter(seen.clone()));
                }
                _ => _ = home.write(&path, now),
            }
        }
    }

    #[test]
    fn junk_and_mangled_records_cost_no_use_on_the_lines_after_them(
        splices in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, prop_oneof![
            prop::collection::vec(any::<u8>(), 0..6),
            prop::sample::select([&MARKERS[..], &["\n", "null", "\\ud83d", "\"timestamp\":", "日"]].concat()).prop_map(Vec::from),
        ]), 1..12),
    ) {
        let home = Home::new();
        let session = home.session("app", 1.0).listing(&["- a (b): c".into(), "- d".into()]);
        let mut bytes = session.typed("a", "~/skills/a").called("a", "~/skills/a").text.into_bytes();
        for (at, length, junk) in splices {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), junk);
        }
        bytes.extend(format!("\n{}", home.session("app", 1.0).called("sound", "").text).bytes());
        home.write("~/projects/app/junk.jsonl", bytes);
        prop_assert_eq!(Scanner::new(&home).scan().uses.iter().filter(|used| &*used.name == "sound").count(), 1);
    }
}
