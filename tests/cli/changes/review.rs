//! The review's cards and suggestions, and keeps.

use super::{Arrange, LOCAL, USER, column};
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

/// The card of this name, or null.
fn card(home: &Home, name: &str) -> Value {
    let deck = home.json("review");
    deck["cards"]
        .as_array()
        .unwrap()
        .iter()
        .find(|card| card["name"] == name)
        .cloned()
        .unwrap_or_default()
}

fn used<'a>(home: &'a Home, name: &str, project: &str, folder: &str) -> &'a Home {
    home.session(project, 1.0).called(name, folder).save();
    home
}

fn typed<'a>(home: &'a Home, name: &str) -> &'a Home {
    home.session("app", 1.0)
        .typed(name, &format!("~/skills/{name}"))
        .save();
    home
}

fn never_described(home: &Home) -> &Home {
    (0..15).for_each(|_| drop(home.session("app", 3.0).listing(&["- lint".into()]).save()));
    home
}

/// `choices` are those between keep, which every card has, and remove, which comes with archive.
#[track_caller]
fn suggests(arrange: Arrange, suggestion: &str, choices: &str, reason: &str) {
    let home = Home::new();
    let card = card(arrange(home.seasoned(&["lint"])), "lint");
    let offered = card["choices"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let offered: Vec<&str> = offered
        .filter(|choice| !["keep", "remove"].contains(choice))
        .collect();
    assert_eq!(
        (
            card["suggestion"].as_str().unwrap_or("none"),
            offered.join(" ").as_str()
        ),
        (suggestion, choices),
        "{card:#}"
    );
    says(card["reason"].as_str().unwrap(), &[reason]);
}

const ALL: &str = "name-only user-invocable-only off archive";

#[test]
fn an_unused_skill_that_nothing_mentions_goes_user_only() {
    suggests(
        |home| home.skill("lint"),
        "user-invocable-only",
        ALL,
        "Nothing mentions it",
    );
    let look_alike: Arrange = |home| {
        home.skill("lint")
            .write("app/CLAUDE.md", "Run eslint, or lint-all.")
    };
    suggests(
        look_alike,
        "user-invocable-only",
        ALL,
        "Nothing mentions it",
    );
}

#[test]
fn a_skill_that_a_session_opened_or_a_hook_named_stays_callable_and_has_no_use() {
    let call = |tool: &str, input: Value| {
        let block = json!({ "type": "tool_use", "id": "t", "name": tool, "input": input });
        json!({ "type": "assistant", "message": { "content": [block] } })
    };
    let context =
        json!({ "type": "hook_additional_context", "content": ["Use the lint skill. hunter2"] });
    for (record, reason) in [
        (
            call(
                "Bash",
                json!({ "command": "sh ~/.claude/skills/lint/run.sh hunter2" }),
            ),
            "read or ran",
        ),
        (
            call(
                "Read",
                json!({ "file_path": "C:\\Users\\me\\.claude\\skills\\lint\\a.md" }),
            ),
            "read or ran",
        ),
        (
            call("Read", json!({ "file_path": "/dotfiles/lint/SKILL.md" })),
            "read or ran",
        ),
        (
            json!({ "type": "attachment", "attachment": context }),
            "hook handed it",
        ),
    ] {
        let home = Home::new();
        home.skill("lint")
            .seasoned(&["lint"])
            .session("app", 2.0)
            .record(record)
            .save();
        let card = card(&home, "lint");
        assert_eq!(card["suggestion"], "name-only", "{card:#}");
        says(&home.ok("show lint"), &[reason]);
        assert_eq!(home.row("user/lint")["uses"]["total"], 0);
        let ledger = std::fs::read(home.path("own/ledger.db")).unwrap();
        assert!(!String::from_utf8_lossy(&ledger).contains("hunter2"));
    }
}

#[test]
fn no_advice_rests_on_a_time_with_a_call_that_cannot_be_read() {
    let unknown_input = json!([{ "type": "tool_use", "id": "t", "name": "Skill", "input": { "skill": { "name": "lint" } } }]);
    let unknown_block = json!([{ "type": "tool_use", "id": 7, "name": "Skill" }]);
    for (content, days_ago, failed, is_judged) in [
        (&unknown_input, 3.0, false, false),
        (&unknown_block, 3.0, false, false),
        (&unknown_input, 3.0, true, true),
        (&unknown_input, 35.0, false, true),
    ] {
        let home = Home::new();
        home.skill("lint")
            .seasoned(&["lint"])
            .session("app", days_ago)
            .record(json!({ "type": "assistant", "message": { "content": content } }))
            .tool_result("t", failed)
            .save();
        assert_eq!(
            card(&home, "lint")["suggestion"].is_string(),
            is_judged,
            "{content} {days_ago}"
        );
        assert_eq!(
            home.run("list")
                .err
                .contains("1 record that looks like a use"),
            !is_judged
        );
    }
}

#[test]
fn a_skill_that_is_only_ever_typed_can_be_user_only() {
    suggests(
        |home| typed(home.skill("lint"), "lint"),
        "none",
        "name-only user-invocable-only",
        "/lint",
    );
}

#[test]
fn a_skill_that_the_user_cannot_call_is_never_made_user_only() {
    let closed: Arrange = |home| {
        home.skill_at(
            "~/skills/lint",
            "description: Lints.\nuser-invocable: false",
        )
    };
    suggests(
        closed,
        "name-only",
        "name-only off archive",
        "cannot type it",
    );
}

#[test]
fn a_skill_that_was_mostly_offered_without_its_description_is_not_archived() {
    suggests(
        |home| never_described(home.skill("lint")),
        "name-only",
        ALL,
        "never had its chance",
    );
}

#[test]
fn a_skill_that_is_used_only_elsewhere_goes_user_only_here_alone() {
    let home = Home::new();
    used(
        home.skill("lint").seasoned(&["lint"]).folder("other"),
        "lint",
        "other",
        "~/skills/lint",
    );
    assert_eq!(
        card(&home, "lint")["suggestion"],
        "user-invocable-only-here"
    );
    home.ok("review --yes");
    assert_eq!(
        home.parsed(LOCAL)["skillOverrides"],
        json!({ "lint": "user-invocable-only" })
    );
    assert_eq!(home.parsed(USER)["skillOverrides"]["lint"], Value::Null);
}

#[test]
fn a_name_of_which_another_copy_is_in_use_gets_no_state() {
    let nested: Arrange = |home| {
        home.project_skill("lint")
            .skill_at("app/web/.claude/skills/lint", "description: Lints the web.");
        used(home, "web:lint", "app", "app/web/.claude/skills/lint")
    };
    suggests(nested, "none", "archive", "would share its state");
}

#[test]
fn a_skill_that_is_used_or_costs_nothing_is_offered_no_state() {
    let home = Home::new();
    home.skill("both")
        .skill("off")
        .skill("short")
        .skill_at("~/skills/manual", "disable-model-invocation: true");
    home.settings(json!({ "skillOverrides": { "off": "off", "short": "name-only" } }));
    used(
        typed(home.seasoned(&["both", "off", "short", "manual"]), "both"),
        "both",
        "app",
        "~/skills/both",
    );
    let deck = home.json("review");
    for card in deck["cards"].as_array().unwrap() {
        let is_own = card["id"].as_str().unwrap().starts_with("user/");
        assert!(!is_own || card["choices"][0] == "archive", "{card:#}");
    }
}

#[test]
fn on_thin_evidence_the_deck_opens_and_suggests_nothing() {
    let home = Home::new();
    for days_ago in [9.5, 6.0, 3.0, 1.0] {
        home.skill("lint")
            .session("app", days_ago)
            .listing(&["- lint: Does lint.".into()])
            .save();
    }
    says(
        &card(&home, "lint")["evidence"].to_string(),
        &["no use in 9 days, 4 sessions"],
    );
    says(&home.ok("review"), &["[ ] undecided"]);
    assert_eq!(home.json("review --yes")["changed"], false);
}

#[test]
fn the_most_wasteful_comes_first_and_all_suggestions_are_one_change() {
    let home = Home::new();
    home.skill("small").skill_at(
        "~/skills/large",
        &format!("description: {}", "Many words. ".repeat(120)),
    );
    home.plugin("kit", &["pdf"])
        .seasoned(&["small", "large", "kit:pdf"]);
    assert_eq!(home.json("review")["cards"][0]["name"], "large");
    home.undoably("review --yes", |_| {
        for name in ["small", "large", "kit:pdf"] {
            assert_eq!(
                home.parsed(USER)["skillOverrides"][name],
                "user-invocable-only"
            );
        }
    });
}

#[test]
fn a_line_that_saves_nothing_today_says_that_its_description_is_dropped() {
    let home = Home::new();
    home.plugin("kit", &["pdf"])
        .seasoned(&["kit:pdf"])
        .write("~/CLAUDE.md", "Use kit:pdf for reports.")
        .settings(json!({
            "enabledPlugins": { "kit@market": true },
            "skillListingBudgetFraction": 0.001,
        }));
    let text = home.ok("review");
    let line = text.lines().find(|line| line.starts_with("[x] kit"));
    assert!(line.unwrap().ends_with(" dropped"), "{text}");
    says(&text, &["Dropped: there is no room"]);
}

#[test]
fn a_review_that_archives_says_why_it_leaves_a_skill_that_is_turned_down() {
    let home = Home::new();
    home.skill("lint")
        .seasoned(&["lint"])
        .write("~/CLAUDE.md", "Run lint first.")
        .settings(json!({ "skillOverrides": { "lint": "name-only" } }));
    let text = home.ok("review --archive --yes");
    says(&text, &["[ ] archive", "that something may need"]);
    assert!(home.has("~/skills/lint"));
}

#[test]
fn a_keep_takes_a_skill_out_of_the_deck_and_the_alert_until_it_is_lifted_or_undone() {
    let home = Home::new();
    let before = home.skill("lint").seasoned(&["lint"]).tree();
    let waiting = || {
        (
            !card(&home, "lint").is_null(),
            home.json("status")["unused"].as_u64().unwrap(),
        )
    };
    let (_, unused) = waiting();
    for way_back in ["keep --lift lint", "undo"] {
        home.ok("keep lint");
        assert_eq!(waiting(), (false, unused - 1));
        assert_eq!(
            column(&home.json("list --kept")["skills"], "name"),
            ["lint"]
        );
        home.ok(way_back);
        assert_eq!(waiting(), (true, unused));
    }
    assert_eq!(home.tree(), before);
}

#[test]
fn a_subfolder_outside_git_is_no_other_project() {
    let home = Home::new();
    home.skill("lint").seasoned(&["lint"]).folder("plain/web");
    (1..=10).for_each(|days_ago| drop(home.session("plain", days_ago.into()).save()));
    let cards =
        used(&home, "lint", "plain/web", "~/skills/lint").json("review -C ../plain")["cards"]
            .clone();
    assert!(
        cards
            .as_array()
            .unwrap()
            .iter()
            .all(|card| card["name"] != "lint"),
        "{cards:#}"
    );
}

#[test]
fn show_names_the_subagent_that_preloads_a_plugins_skill_by_its_short_name() {
    let home = Home::new();
    home.plugin("kit", &["pdf"])
        .write("~/agents/w.md", "---\nname: w\nskills: [pdf]\n---\n");
    let shown = home.json("show kit:pdf");
    let named_by = json!({ "label": "Named by", "text": "the subagent w" });
    let facts = shown["facts"].as_array().unwrap();
    assert!(facts.contains(&named_by), "{shown:#}");
}
