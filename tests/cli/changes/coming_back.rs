//! A month after a review: what has arrived, and taking back a part of it.

use super::{USER, column};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

const KIT: &str = "~/plugins/cache/market/kit/1.0.0";

fn reviewed() -> Home {
    let home = Home::new();
    home.skill("lint")
        .skill("tidy")
        .plugin("kit", &["art", "doc"]);
    home.edit_json(USER, |settings| {
        settings["skillOverrides"] = json!({ "tidy": "name-only" })
    });
    home.seasoned(&["lint", "tidy", "kit:art", "kit:doc"]);
    home.ok("review --yes");
    home
}

#[test]
fn what_arrives_after_a_review_is_new_and_so_is_what_an_update_adds() {
    let home = reviewed();
    assert_eq!(home.json("status")["new"], json!(null));

    // The files of an updated plugin bear the date of its installation.
    home.edit_json("~/plugins/installed_plugins.json", |installed| {
        installed["plugins"]["kit@market"][0]["installedAt"] = home.days_ago(200.0).into();
    });
    home.skill_at(
        &format!("{KIT}/skills/pdf"),
        "description: Makes a PDF of anything at all.",
    );

    let new = &home.json("status")["new"];
    assert_eq!((&new["skills"], &new["from"]), (&json!(1), &json!(["kit"])));
    says(&home.ok("status"), &["1 new from kit (~"]);
    let listed = &home.json("list --new")["skills"];
    assert_eq!(column(listed, "name"), ["kit:pdf"]);
    assert_eq!(listed[0]["verdict"], "too new");
    assert_eq!(
        column(&home.json("list --sort arrival")["skills"], "name")[0],
        "kit:pdf"
    );
}

#[test]
fn one_pack_or_skill_of_a_review_is_taken_back_and_the_rest_can_follow() {
    let home = reviewed();
    says(
        &home.ok("undo 1 --only @kit"),
        &["change 1 for kit:art and kit:doc"],
    );
    let state = |name: &str| home.parsed(USER)["skillOverrides"][name].clone();
    assert_eq!(
        [state("kit:art"), state("kit:doc")],
        [json!(null), json!(null)]
    );
    assert_eq!(state("lint"), "user-invocable-only");
    says(
        &home.refused("undo 1 --only kit:art"),
        &["did nothing to kit:art"],
    );
    home.undoably("undo 1 --only lint", |_| assert!(state("lint").is_null()));

    home.ok("undo 1");
    assert_eq!(
        home.parsed(USER)["skillOverrides"],
        json!({ "tidy": "name-only" })
    );
}

#[test]
fn one_skill_of_an_archiving_review_is_restored() {
    let home = Home::new();
    home.skill("lint").skill("tidy").seasoned(&["lint", "tidy"]);
    home.ok("review --archive --yes");
    home.ok("undo 1 --only lint");
    assert!(home.has("~/skills/lint/SKILL.md"));
    assert!(!home.has("~/skills/tidy"));
}

#[test]
fn what_a_review_leaves_raises_no_alert_unless_the_user_has_set_a_limit() {
    let home = Home::new();
    home.skill("lint").subagent("writer").seasoned(&["lint"]);
    let description = "word ".repeat(9_000);
    home.write(
        "~/agents/writer.md",
        format!("---\nname: writer\ndescription: {description}\n---\nWrite."),
    );
    home.ok("keep subagent/writer");
    assert_eq!(home.json("status")["alert"], true);
    home.ok("review --yes");
    assert_eq!(home.json("status")["alert"], false);
    home.write("own/config.toml", "[alert]\ntokens = 7000");
    assert_eq!(home.json("status")["alert"], true);
}

#[test]
fn every_command_gives_the_same_counts() {
    let home = Home::new();
    home.skill("lint")
        .skill("tidy")
        .project_skill("tidy")
        .subagent("writer")
        .plugin("kit", &["art", "doc"]);
    home.skill_at("~/skills/broken", "description: [")
        .skill_at("~/skills/typed", "disable-model-invocation: true");
    home.seasoned(&["lint", "tidy", "kit:art", "kit:doc"]);
    let length = |line: &str| home.json(line)["skills"].as_array().unwrap().len();
    let (skills, unused) = (length("list"), length("list --unused"));
    assert!(unused > 4);
    assert_eq!(home.json("status")["unused"], unused);
    says(&home.ok("status"), &[&format!("{skills} skills")]);
    says(&home.ok("list"), &[&format!("{unused} skills")]);

    let cards = &home.json("review --dry-run")["cards"];
    let is_unused_skill = |card: &&serde_json::Value| {
        !card["suggestion"].is_null() && !card["name"].as_str().unwrap().starts_with("subagent/")
    };
    assert_eq!(
        cards
            .as_array()
            .unwrap()
            .iter()
            .filter(is_unused_skill)
            .count(),
        unused
    );
}
