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

    home.ok("focus @seo --yes");
    assert_eq!(
        states(&home),
        json!({ "deploy": HIDDEN, "office:pdf": HIDDEN, "office:slides": HIDDEN })
    );
    assert_eq!(plugins(&home), Value::Null);
    says(&home.ok("-C ../other listing"), &["deploy", "office:pdf"]);
    assert_eq!(home.json("focus @seo")["changed"], false);

    home.ok("undo");
    assert_eq!(home.tree(), before);
    assert_eq!(home.json("focus")["focus"], Value::Null);
}

#[test]
fn a_second_focus_replaces_the_first_and_clear_leaves_no_trace() {
    let home = shelf();
    home.ok("focus @seo --yes");
    home.ok("focus --clear");
    let before = home.tree();
    home.ok("focus @seo");
    home.ok("focus deploy 'seo-[al]*' pdf");
    assert_eq!(
        states(&home),
        json!({ "notes": HIDDEN, "seo-maps": HIDDEN, "office:slides": HIDDEN })
    );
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
    home.ok("focus seo-audit --yes");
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
fn what_is_mentioned_or_cannot_be_typed_stays_callable_and_the_projects_own_plugin_stays_whole() {
    let home = Home::new();
    home.skill("deploy")
        .skill("helper")
        .skill_at(
            "~/skills/silent",
            "description: Helps.\nuser-invocable: false",
        )
        .append("~/skills/deploy/SKILL.md", "First invoke the helper skill.")
        .plugin("shared", &["work"])
        .write(
            "app/.claude/settings.json",
            r#"{"enabledPlugins": {"shared@market": true}}"#,
        );
    home.ok("focus deploy");
    assert_eq!(
        states(&home),
        json!({ "helper": "name-only", "silent": "name-only" })
    );
    home.ok("focus --clear");
    assert_eq!(states(&home), Value::Null);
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
    home.ok("focus --used @seo @office");
    assert_eq!(states(&home), json!({ "notes": HIDDEN }));
}

#[test]
fn newer_skills_outside_the_focus_are_named_until_it_is_set_again() {
    let home = shelf();
    home.ok("focus 'seo-*' --yes");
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
    home.ok("-C src focus @seo @office");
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
    home.ok("focus @seo --yes");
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
