//! Properties of one edit, over generated settings files.

use super::run;
use crate::change::edit::{Creator, Edit};
use crate::disk::configs::Dialect;
use crate::store::step::Key;
use proptest::prelude::*;
use proptest::sample::select;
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

/// The white space of a generated file: its line end, its indent, and what follows a colon.
#[derive(Clone, Copy, Debug)]
struct Spacing(&'static str, &'static str, &'static str);

const SPACINGS: &[Spacing] = &[
    Spacing("\n", "  ", " "),
    Spacing("\n", "    ", " "),
    Spacing("\r\n", "\t", " "),
    Spacing("\r\n", "  ", ""),
    Spacing("", "", ""),
    Spacing(" ", "", " "),
];

impl Spacing {
    fn object(self, members: &[String], depth: usize) -> String {
        let Spacing(line_end, indent, _) = self;
        let lines: Vec<String> = members
            .iter()
            .map(|member| format!("{line_end}{}{member}", indent.repeat(depth)))
            .collect();
        format!(
            "{{{}{line_end}{}}}",
            lines.join(","),
            indent.repeat(depth - 1)
        )
    }

    /// The member that holds these skills' states.
    fn overrides(self, states: &[(&str, &str)]) -> String {
        let Spacing(_, _, space) = self;
        let members: Vec<String> = states
            .iter()
            .map(|(name, state)| format!("{}:{space}\"{state}\"", json!(name)))
            .collect();
        format!("\"{MAP}\":{space}{}", self.object(&members, 2))
    }
}

/// An object with up to two maps of states among other members, in any order.
fn settings_object() -> impl Strategy<Value = String> {
    let states = prop::collection::vec((select(NAMES), select(STATES)), 0..4);
    let maps = prop::collection::vec(states, 0..3);
    let others = prop::sample::subsequence(OTHERS, 0..5);
    (select(SPACINGS), maps, others).prop_flat_map(|(spacing, maps, others)| {
        let mut members: Vec<String> = maps
            .iter()
            .map(|states| spacing.overrides(states))
            .collect();
        members.extend(others.into_iter().map(String::from));
        Just(members)
            .prop_shuffle()
            .prop_map(move |members| spacing.object(&members, 1))
    })
}

fn settings() -> impl Strategy<Value = String> {
    let bom = select(&["", "", "\u{feff}"][..]);
    let body = prop_oneof![19 => settings_object(), 1 => Just(String::new())];
    let tail = select(&["", "\n", " \n\n"][..]);
    (bom, body, tail).prop_map(|(bom, body, tail)| {
        let line_end = if body.contains('\r') { "\r\n" } else { "\n" };
        format!("{bom}{body}{}", tail.replace('\n', line_end))
    })
}

/// The state that each skill is to have, if any.
type Wishes = std::collections::BTreeMap<&'static str, Option<&'static str>>;

fn wishes() -> impl Strategy<Value = Wishes> {
    prop::collection::btree_map(select(NAMES), prop::option::of(select(STATES)), 1..4)
}

fn edit(wishes: &Wishes) -> Edit {
    let mut edit = Edit::new(Default::default(), Dialect::Settings);
    for (name, state) in wishes {
        edit.set(Key::within(MAP, name), state.map(Value::from));
    }
    edit
}

/// The states, and all the rest.
fn meaning(text: &str) -> (Value, Value) {
    let text = text.trim_start_matches('\u{feff}').trim();
    let mut all: Value = serde_json::from_str(if text.is_empty() { "{}" } else { text }).unwrap();
    let states = all.as_object_mut().unwrap().remove(MAP);
    (states.unwrap_or(json!({})), all)
}

/// Those of `OTHERS` that the text spells out, in its order.
fn others_in(text: &str) -> Vec<&'static str> {
    let mut found = OTHERS.to_vec();
    found.retain(|other| text.contains(other));
    found.sort_by_key(|other| text.find(other));
    found
}

/// A few bytes, most of which mean something in JSON.
fn junk() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![select(&b"{}[]\",:\\/ \n0"[..]), any::<u8>()];
    prop::collection::vec(byte, 0..3)
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn an_edit_means_what_was_asked_and_leaves_all_else_as_it_was_spelled(
        text in settings(),
        wishes in wishes(),
    ) {
        let new = run(&mut edit(&wishes), &text);
        let (mut states, rest) = meaning(&text);
        for (name, state) in &wishes {
            if let Some(state) = state {
                states[name] = json!(state);
            } else {
                states.as_object_mut().unwrap().remove(*name);
            }
        }
        prop_assert_eq!(meaning(&new), (states, rest));
        prop_assert_eq!(others_in(&new), others_in(&text));
        prop_assert_eq!(new.starts_with('\u{feff}'), text.starts_with('\u{feff}'));
        if text.contains('\r') {
            prop_assert!(!new.replace("\r\n", "").contains('\n'), "{:?}", new);
        }
        let is_one_line = |text: &str| !text.trim().contains('\n');
        if is_one_line(&text) && !others_in(&text).is_empty() {
            prop_assert!(is_one_line(&new), "{:?}", new);
        }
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
        let mut first = edit(&wishes);
        let mut later = edit(&[("later", Some("off"))].into());
        let both = run(&mut later, &run(&mut first, &text));
        let first_undone = run(&mut first.inverse(), &both);
        prop_assert_eq!(meaning(&first_undone), meaning(&run(&mut later, &text)));
    }

    #[test]
    fn junk_is_refused_or_edited_and_never_panics(
        text in settings(),
        wishes in wishes(),
        place: prop::sample::Index,
        cut in 0..3usize,
        junk in junk(),
    ) {
        let mut bytes = text.into_bytes();
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + cut), junk);
        let mut edit = edit(&wishes);
        match edit.run(Some(&bytes), Creator::User) {
            Ok(new) => {
                let undone = edit.inverse().run(new.as_deref(), Creator::User).unwrap();
                prop_assert_eq!(undone, Some(bytes));
            }
            Err(error) => prop_assert!(!error.to_string().contains("hunter2"), "{}", error),
        }
    }
}

#[test]
fn many_keys_at_once_give_the_bytes_of_one_at_a_time() {
    let old = [
        ("a", "on"),
        ("b", "on"),
        ("a", "off"),
        ("deploy", "on"),
        ("", "on"),
    ];
    let mixed = NAMES
        .iter()
        .zip([Some("off"), None, Some("on")].into_iter().cycle());
    let all_wishes: [Wishes; 3] = [
        NAMES
            .iter()
            .map(|name| (*name, Some("name-only")))
            .collect(),
        NAMES.iter().map(|name| (*name, None)).collect(),
        mixed.map(|(name, state)| (*name, state)).collect(),
    ];
    for spacing in SPACINGS {
        let text = spacing.object(&[OTHERS[0].to_owned(), spacing.overrides(&old)], 1);
        for wishes in &all_wishes {
            let mut expected = text.clone();
            for (name, state) in wishes {
                expected = run(&mut edit(&[(*name, *state)].into()), &expected);
            }
            let mut edit = edit(wishes);
            assert_eq!(run(&mut edit, &text), expected);
            assert_eq!(run(&mut edit.inverse(), &expected), text);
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
