//! Properties of one edit, over generated settings files.

use crate::change::edit::{Edit, KeyEdit};
use crate::change::{Dialect, Key};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

const MAP: &str = "skillOverrides";
const NAMES: &[&str] = &[
    "a",
    "b",
    "deploy",
    "a.b",
    "kit:pdf",
    "q\"uote",
    "back\\slash",
    "naïve 技",
    "",
    "__proto__",
    "}, {",
    "\n",
    MAP,
];
const STATES: &[&str] = &["on", "name-only", "user-invocable-only", "off"];
/// Members that no edit may touch, in spellings that a parser would not give back.
const OTHERS: &[&str] = &[
    r#""env": {"TOKEN": "hunter2"}"#,
    r#""zeta" : 1.50"#,
    r#""alpha":1E3"#,
    r#""big": 123456789012345678901234567890"#,
    r#""minus": -0"#,
    r#""text": "\u00e9\/ é \"skillOverrides\": {} // hunter2""#,
    r#""nested": [ {"skillOverrides": {"a": "hunter2"}}, [], null ]"#,
    r#""zeta": 2.0"#,
];

/// The line end, the indent, and what follows a colon.
const LAYOUTS: &[(&str, &str, &str)] = &[
    ("\n", "  ", " "),
    ("\n", "    ", " "),
    ("\r\n", "\t", " "),
    ("\r\n", "  ", ""),
    ("", "", ""),
    (" ", "", " "),
];

fn object(members: &[String], (end, indent, _): (&str, &str, &str), depth: usize) -> String {
    let lines: Vec<String> = members
        .iter()
        .map(|member| format!("{end}{}{member}", indent.repeat(depth)))
        .collect();
    format!("{{{}{end}{}}}", lines.join(","), indent.repeat(depth - 1))
}

fn settings() -> impl Strategy<Value = String> {
    let maps = prop::collection::vec(
        prop::collection::vec((select(NAMES), select(STATES)), 0..4),
        0..3,
    );
    let others = prop::sample::subsequence(OTHERS, 0..5);
    let file = (select(LAYOUTS), maps, others).prop_flat_map(|(layout, maps, others)| {
        let map = |entries: &Vec<(&str, &str)>| {
            let entries: Vec<String> = entries
                .iter()
                .map(|(name, state)| format!("{}:{}\"{state}\"", json!(name), layout.2))
                .collect();
            format!("\"{MAP}\":{}{}", layout.2, object(&entries, layout, 2))
        };
        let members: Vec<String> = maps
            .iter()
            .map(map)
            .chain(others.into_iter().map(Into::into))
            .collect();
        Just(members)
            .prop_shuffle()
            .prop_map(move |members| object(&members, layout, 1))
    });
    let body = prop_oneof![19 => file, 1 => Just(String::new())];
    (
        select(&["", "", "\u{feff}"][..]),
        body,
        select(&["", "\n", " \n\n"][..]),
    )
        .prop_map(|(bom, body, tail)| format!("{bom}{body}{}", tail.replace('\n', line_end(&body))))
}

fn line_end(text: &str) -> &'static str {
    if text.contains('\r') { "\r\n" } else { "\n" }
}

type Wishes = std::collections::BTreeMap<&'static str, Option<&'static str>>;

fn wishes() -> impl Strategy<Value = Wishes> {
    prop::collection::btree_map(select(NAMES), prop::option::of(select(STATES)), 1..4)
}

fn edit(wishes: &Wishes) -> Edit {
    let key = |(name, state): (&&str, &Option<&str>)| KeyEdit {
        key: Key::within(MAP, name),
        before: None,
        after: state.map(Into::into),
    };
    let keys = wishes.iter().map(key).collect();
    Edit {
        file: Default::default(),
        dialect: Dialect::Settings,
        keys,
        strict: false,
        exact: None,
    }
}

fn run(edit: &mut Edit, text: &str) -> String {
    String::from_utf8(edit.run(Some(text.as_bytes()), false).unwrap().unwrap()).unwrap()
}

/// The states, and all the rest.
fn meaning(text: &str) -> (Value, Value) {
    let text = text.trim_start_matches('\u{feff}').trim();
    let mut all: Value = serde_json::from_str(if text.is_empty() { "{}" } else { text }).unwrap();
    (
        all.as_object_mut()
            .unwrap()
            .remove(MAP)
            .unwrap_or(json!({})),
        all,
    )
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_edit_means_what_was_asked_and_leaves_all_else_as_it_was_spelled(text in settings(), wishes in wishes()) {
        let (new, (mut states, rest)) = (run(&mut edit(&wishes), &text), meaning(&text));
        for (name, state) in &wishes {
            match state {
                Some(state) => states[name] = json!(state),
                None => drop(states.as_object_mut().unwrap().remove(*name)),
            }
        }
        prop_assert_eq!(meaning(&new), (states, rest));
        let order = |text: &str| {
            let mut found: Vec<_> = OTHERS.iter().filter_map(|other| Some((text.find(other)?, *other))).collect();
            found.sort();
            found.into_iter().map(|(_, other)| other).collect::<Vec<_>>()
        };
        prop_assert_eq!(order(&new), order(&text));
        prop_assert_eq!(new.starts_with('\u{feff}'), text.starts_with('\u{feff}'));
        prop_assert!(!text.contains('\r') || !new.replace("\r\n", "").contains('\n'), "{:?}", new);
        prop_assert!(order(&text).is_empty() || text.trim().contains('\n') || !new.trim().contains('\n'), "{:?}", new);
    }

    #[test]
    fn an_undo_from_the_journal_gives_back_the_bytes_and_the_journal_holds_no_secret(
        text in settings(),
        wishes in wishes(),
    ) {
        let mut edit = edit(&wishes);
        let new = run(&mut edit, &text);
        let journal = serde_json::to_string(&edit).unwrap();
        prop_assert!(!journal.contains("hunter2"), "{}", journal);
        let mut undo = serde_json::from_str::<Edit>(&journal).unwrap().inverse();
        prop_assert_eq!(run(&mut undo, &new), text.clone());
        prop_assert_eq!(run(&mut undo.inverse(), &text), new);
    }

    #[test]
    fn an_undo_keeps_what_was_written_since(text in settings(), wishes in wishes()) {
        let (mut first, mut later) = (edit(&wishes), edit(&[("later", Some("off"))].into()));
        let both = run(&mut later, &run(&mut first, &text));
        prop_assert_eq!(meaning(&run(&mut first.inverse(), &both)), meaning(&run(&mut later, &text)));
    }

    #[test]
    fn junk_is_refused_or_edited_and_never_panics(
        text in settings(),
        wishes in wishes(),
        at: prop::sample::Index,
        cut in 0..3usize,
        junk in prop::collection::vec(prop_oneof![select(&b"{}[]\",:\\/ \n0"[..]), any::<u8>()], 0..3),
    ) {
        let (mut bytes, mut edit) = (text.into_bytes(), edit(&wishes));
        let at = at.index(bytes.len() + 1);
        bytes.splice(at..bytes.len().min(at + cut), junk);
        match edit.run(Some(&bytes), false) {
            Ok(new) => prop_assert_eq!(edit.inverse().run(new.as_deref(), false).unwrap(), Some(bytes)),
            Err(error) => prop_assert!(!error.to_string().contains("hunter2"), "{}", error),
        }
    }
}

#[test]
fn a_new_key_is_laid_out_like_its_neighbours() {
    for (before, after) in [
        (
            "",
            "{\n  \"skillOverrides\": {\n    \"x\": \"off\"\n  }\n}\n",
        ),
        (r#"{"a":1}"#, r#"{"a":1,"skillOverrides":{"x":"off"}}"#),
        (
            r#"{"skillOverrides": {"y": "on"}}"#,
            r#"{"skillOverrides": {"y": "on", "x": "off"}}"#,
        ),
        (
            "{\r\n\t\"a\": 1\r\n}",
            "{\r\n\t\"a\": 1,\r\n\t\"skillOverrides\": {\r\n\t\t\"x\": \"off\"\r\n\t}\r\n}",
        ),
        (
            "{\n    \"skillOverrides\": {}\n}",
            "{\n    \"skillOverrides\": {\n        \"x\": \"off\"\n    }\n}",
        ),
    ] {
        assert_eq!(run(&mut edit(&[("x", Some("off"))].into()), before), after);
    }
}
