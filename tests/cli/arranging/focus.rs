//! A project's focus.

use super::shelf;
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const LOCAL: &str = "app/.claude/settings.local.json";
const HIDDEN: &str = "user-invocable-only";

fn states(home: &Home) -> Value {
    home.parsed(LOCAL)["skillOverrides"].clone()
}

fn plugins(home: &Home) -> Value {
    home.parsed(LOCAL)["enabledPlugins"].clone()
}

#[test]
fn the_other_skills_go_user_only_here_and_one_undo_takes_it_all_back() {
    let home = shelf();
    home.project_skill("lint")
        .skill("lint")
        .skill("old")
        .folder("other");
    home.ok("keep notes");
    home.ok("set off old");
    let before = home.tree();
    home.ok("focus @seo --dry-run");
    assert_eq!(home.tree(), before);

    home.ok("focus @seo");
    assert_eq!(states(&home), json!({ "deploy": HIDDEN }));
    assert_eq!(plugins(&home), json!({ "office@market": false }));
    says(&home.ok("-C ../other listing"), &["deploy", "office:pdf"]);
    assert_eq!(home.json("focus @seo")["changed"], false);

    home.ok("undo");
    assert_eq!(home.tree(), before);
    assert_eq!(home.json("focus")["focus"], Value::Null);
}

#[test]
fn a_second_focus_replaces_the_first_and_clear_leaves_no_trace() {
    let home = shelf();
    let before = home.folder("app/.claude").tree();
    home.ok("focus @seo");
    home.ok("focus deploy 'seo-[al]*'");
    assert_eq!(
        states(&home),
        json!({ "notes": HIDDEN, "seo-maps": HIDDEN })
    );
    assert_eq!(plugins(&home), json!({ "office@market": false }));
    says(&home.ok("focus pdf"), &["stay with all their skills"]);
    assert_eq!(plugins(&home), Value::Null);
    home.ok("focus --clear");
    assert!(!home.has(LOCAL));
    assert_eq!(home.tree(), before);
    says(&home.ok("focus --clear"), &["no focus"]);
}

#[test]
fn clear_restores_what_was_there_and_leaves_what_was_changed_since() {
    let home = shelf();
    let own = json!({ "deploy": "name-only", "seo-maps": HIDDEN });
    home.write(LOCAL, json!({ "skillOverrides": own }).to_string());
    home.ok("focus seo-audit");
    home.ok("focus pdf");
    assert_eq!(states(&home)["deploy"], HIDDEN);
    home.ok("set off notes");
    says(
        &home.ok("focus --clear"),
        &["Left as you have set it since: notes."],
    );
    assert_eq!(
        states(&home),
        json!({ "deploy": "name-only", "seo-maps": HIDDEN, "notes": "off" })
    );
}

#[test]
fn a_plugin_stays_on_where_the_review_would_not_turn_it_off() {
    let home = shelf();
    for name in ["hooked", "busy", "kept", "shared"] {
        home.plugin(name, &["work"]);
    }
    let hooks =
        json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }] } });
    home.write(
        "~/plugins/cache/market/hooked/1.0.0/hooks/hooks.json",
        hooks.to_string(),
    )
    .write(
        "app/.claude/settings.json",
        r#"{"enabledPlugins": {"shared@market": true}}"#,
    );
    home.session("app", 1.0).called("busy:work", "").save();
    home.ok("keep kept:work");
    says(
        &home.ok("focus deploy"),
        &["hooked stays on: its Stop hook", "either: busy."],
    );
    assert_eq!(plugins(&home), json!({ "office@market": false }));
}

#[test]
fn used_selects_what_ran_in_this_project_and_in_no_other() {
    let home = shelf();
    home.folder("other")
        .session("other", 1.0)
        .typed("notes", "")
        .save();
    says(
        &home.refused("focus --used"),
        &["no use of a skill in this project"],
    );
    home.session("app", 50.0).called("deploy", "").save();
    home.ok("focus --used @seo");
    assert_eq!(states(&home), json!({ "notes": HIDDEN }));
}

#[test]
fn newer_skills_outside_the_focus_are_named_until_it_is_set_again() {
    let home = shelf();
    home.ok("focus 'seo-*'");
    home.ok("set on notes");
    home.skill("seo-new").skill("fresh").project_skill("lint");
    assert_eq!(home.json("focus")["focus"]["newer"], json!(["fresh"]));
    says(
        &home.ok("list"),
        &["1 newer skill is outside it: fresh. `skillshelf focus 'seo-*'`"],
    );
    home.ok("focus 'seo-*'");
    assert_eq!(home.json("focus")["focus"]["newer"], json!([]));
}

#[test]
fn a_subfolder_shares_the_focus_of_its_project() {
    let home = shelf();
    home.folder("app/src");
    home.ok("-C src focus @seo");
    assert_eq!(
        home.json("focus")["focus"]["user_only"],
        json!(["deploy", "notes"])
    );
}

#[test]
fn a_broken_local_file_or_the_home_folder_is_refused_and_the_focus_is_not_forgotten() {
    let home = shelf();
    says(
        &home.refused("-C ../home focus deploy"),
        &["no project here"],
    );
    home.ok("focus @seo");
    let good = home.read(LOCAL);
    home.write(LOCAL, "{,");
    says(
        &home.refused("focus --clear"),
        &["cannot change", "settings.local.json"],
    );
    home.write(LOCAL, good);
    home.ok("focus --clear");
    assert_eq!(states(&home), Value::Null);
}
