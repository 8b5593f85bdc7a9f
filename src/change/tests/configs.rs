//! Edits of TOML, of JSON with comments, of lists and of plain text.

use super::{moving, run};
use crate::change::edit::Edit;
use crate::disk::configs::Dialect;
use crate::store::step::{Key, Step};
use crate::testing::Home;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

fn item_edit(dialect: Dialect, list: &Key, item: Value, present: bool) -> Edit {
    let mut edit = Edit::new(Default::default(), dialect);
    edit.set_item(list.clone(), item, present);
    edit
}

/// Adding the item makes `after` of `before`, and both its undo and its removal lead back.
fn assert_adds(dialect: Dialect, list: &Key, item: &Value, before: &str, after: &str) {
    let mut edit = item_edit(dialect, list, item.clone(), true);
    assert_eq!(run(&mut edit, before), after);
    assert_eq!(run(&mut edit.inverse(), after), before);
    let mut removal = item_edit(dialect, list, item.clone(), false);
    assert_eq!(run(&mut removal, after), before);
}

#[test]
fn an_item_of_a_toml_list_is_laid_out_like_its_neighbours_and_leaves_their_comments() {
    for (before, after) in [
        ("", "[groups]\nweb = [\"x\"]\n"),
        ("a = 1 # one\n", "a = 1 # one\n\n[groups]\nweb = [\"x\"]\n"),
        (
            "[groups]\nweb = ['a'] # why\n",
            "[groups]\nweb = ['a', \"x\"] # why\n",
        ),
        (
            "[groups]\r\nweb = [\r\n  'a', # b, ]\r\n]\r\n",
            "[groups]\r\nweb = [\r\n  'a', # b, ]\r\n  \"x\",\r\n]\r\n",
        ),
        (
            "[groups]\nweb = [\n\t'a' # b\n]",
            "[groups]\nweb = [\n\t'a', # b\n\t\"x\"\n]",
        ),
        (
            "[groups]\n  db = [] # c\n\n[alert]\n",
            "[groups]\n  db = [] # c\n  web = [\"x\"]\n\n[alert]\n",
        ),
        ("groups.db = []\n", "groups.db = []\ngroups.web = [\"x\"]\n"),
        (
            "groups = { db = [] }\n",
            "groups = { db = [], web = [\"x\"] }\n",
        ),
        (
            "[groups]\n# none yet\n",
            "[groups]\nweb = [\"x\"]\n# none yet\n",
        ),
    ] {
        let list = Key::within("groups", "web");
        assert_adds(Dialect::Config, &list, &json!("x"), before, after);
    }
}

#[test]
fn dotted_keys_in_an_inline_table_are_pairs_like_any_other() {
    for (before, after) in [
        ("a = { x.y = 1 }", "a = { x.y = 1, b.list = [\"x\"] }"),
        ("a = { b.c = 1 }", "a = { b.c = 1, b.list = [\"x\"] }"),
        (
            "a = { b . 'c'.d = 1, e = 2, b.f = 3 }",
            "a = { b . 'c'.d = 1, e = 2, b.f = 3, b.list = [\"x\"] }",
        ),
        ("a = { b.list = ['y'] }", "a = { b.list = ['y', \"x\"] }"),
        (
            "a = {\n  # c\n  b.c = 1,\n}",
            "a = {\n  # c\n  b.c = 1,\n  b.list = [\"x\"],\n}",
        ),
    ] {
        let list = Key::within("a", "b").child("list");
        assert_adds(Dialect::CodexConfig, &list, &json!("x"), before, after);
    }
}

#[test]
fn a_table_joins_a_toml_list_in_the_form_that_the_list_has() {
    let new = "[[skills.config]]\nname = \"x\"\nenabled = false\n";
    let old = "[[skills.config]] # mine\nname = 'a'\nenabled = true\n\n[tui]\n";
    for (before, after) in [
        ("model = 'm'\n", format!("model = 'm'\n\n{new}")),
        (old, format!("{old}\n{new}")),
        (
            "[skills]\nconfig = [{ name = 'a' }]\n",
            "[skills]\nconfig = [{ name = 'a' }, { enabled = false, name = \"x\" }]\n".to_owned(),
        ),
    ] {
        let item = json!({"name": "x", "enabled": false});
        let list = Key::within("skills", "config");
        assert_adds(Dialect::CodexConfig, &list, &item, before, &after);
    }
}

#[test]
fn an_item_of_a_json_list_leaves_each_comment_with_what_it_is_about() {
    for (before, after) in [
        (r#"{"off": ["a"]}"#, r#"{"off": ["a", "x"]}"#),
        (
            "{\n  \"off\": [\n    \"a\" // b, c\n  ]\n}",
            "{\n  \"off\": [\n    \"a\", // b, c\n    \"x\"\n  ]\n}",
        ),
        (
            "{\n  \"a\": 1, /* b\n, c */\n}",
            "{\n  \"a\": 1, /* b\n, c */\n  \"off\": [\n    \"x\"\n  ],\n}",
        ),
        (
            "{\"off\": [\n  // none\n]}",
            "{\"off\": [\n  // none\n  \"x\"\n]}",
        ),
    ] {
        let list = Key::top("off");
        assert_adds(Dialect::CopilotSettings, &list, &json!("x"), before, after);
    }
}

#[test]
fn a_pattern_that_is_set_for_opencode_goes_last() {
    let mut edit = Edit::new(Default::default(), Dialect::OpencodeConfig);
    let key = Key::within("permission", "skill").child("bb");
    edit.set(key, Some(json!("deny")));
    let before = r#"{"permission": {"skill": {"bb": "deny", "b*": "allow"}}}"#;
    let after = r#"{"permission": {"skill": {"b*": "allow", "bb": "deny"}}}"#;
    assert_eq!(run(&mut edit, before), after);
    assert_eq!(run(&mut edit.inverse(), after), before);
}

#[test]
fn the_other_items_of_a_list_stay_out_of_the_journal_and_outlive_an_undo() {
    let list = Key::top("off");
    let mut edit = item_edit(Dialect::GeminiSettings, &list, json!("x"), true);
    let added = run(&mut edit, r#"{"off": ["hunter2"]}"#);
    assert!(!serde_json::to_string(&edit).unwrap().contains("hunter2"));
    let later = added.replace(']', r#", "later"]"#);
    let undone = run(&mut edit.inverse(), &later);
    assert_eq!(undone, r#"{"off": ["hunter2", "later"]}"#);
}

#[test]
fn a_file_is_edited_where_the_same_change_moves_it_and_undone_after_more_was_written() {
    let home = Home::new();
    home.write("old/SKILL.md", "---\nname: old\n---\n");
    let moved = moving(&home, "old", "new");
    let renamed = Step::Text {
        file: home.path("new/SKILL.md"),
        offset: 10,
        old: "old".into(),
        new: "new".into(),
    };
    home.apply_steps(&[moved, renamed], None).unwrap();
    assert_eq!(home.read("new/SKILL.md"), "---\nname: new\n---\n");

    let later = "---\n# name: newer\nname: new\n---\n";
    home.write("new/SKILL.md", later);
    home.undo_latest().unwrap();
    assert_eq!(
        home.read("old/SKILL.md"),
        "---\n# name: newer\nname: old\n---\n"
    );
}

/// A list of some of `a` to `d`, with any spacing, and a comment wherever one may stand.
fn commented_list(comment: &'static str) -> impl Strategy<Value = String> {
    let gap = || select(&["", " ", "\n", "\n  ", " @\n", "\n  @\n  "][..]);
    let names = prop::sample::subsequence(&["a", "b", "c", "d"][..], 0..=4);
    let gaps = prop::collection::vec(gap(), 9);
    (names, gaps, any::<bool>()).prop_map(move |(names, mut gaps, has_last_comma)| {
        let mut text = format!("[{}", gaps.pop().unwrap());
        for (index, name) in names.iter().enumerate() {
            text.push_str(&format!("\"{name}\"{}", gaps.pop().unwrap()));
            if has_last_comma || index + 1 < names.len() {
                text.push_str(&format!(",{}", gaps.pop().unwrap()));
            }
        }
        format!("{text}]").replace('@', comment)
    })
}

fn files() -> impl Strategy<Value = (Dialect, String)> {
    let toml = commented_list("# note, ]").prop_map(|list| format!("off = {list}\n"));
    let json = commented_list("// note, ]").prop_map(|list| format!("{{\"off\": {list}}}"));
    prop_oneof![
        (Just(Dialect::Config), toml),
        (Just(Dialect::CopilotSettings), json)
    ]
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Config::default()
    })]

    // `run` itself refuses a result that means anything but what was asked.
    #[test]
    fn any_edit_of_a_list_keeps_its_comments_and_is_undone_to_the_byte(
        (dialect, text) in files(),
        wishes in prop::collection::vec((select(&["a", "b", "c", "d", "\"\n"][..]), any::<bool>()), 1..5),
    ) {
        let mut edit = Edit::new(Default::default(), dialect);
        for (name, present) in wishes {
            edit.set_item(Key::top("off"), json!(name), present);
        }
        let new = run(&mut edit, &text);
        prop_assert_eq!(new.matches("note").count(), text.matches("note").count());
        prop_assert_eq!(run(&mut edit.inverse(), &new), text);
    }
}
