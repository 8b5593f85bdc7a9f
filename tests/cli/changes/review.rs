//! The deck's cards and suggestions, and keeps.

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

const STATES: &str = "name-only user-invocable-only off";
const ALL: &str = "name-only user-invocable-only off archive";

#[test]
fn an_unused_skill_that_nothing_in_use_needs_is_archived() {
    suggests(|home| home.skill("lint"), "archive", ALL, "Nothing in use");
    suggests(
        |home| {
            home.skill("lint")
                .skill_at("~/skills/idle", "description: Then use /lint.")
        },
        "archive",
        ALL,
        "",
    );
}

#[test]
fn a_linked_shared_or_tracked_skill_goes_user_only_and_is_not_archived() {
    let cases: [(Arrange, &str); 5] = [
        (
            |home| {
                home.skill_at("pack/lint", "description: Lints.")
                    .link("~/skills/lint", home.path("pack/lint"))
            },
            "is a link",
        ),
        (
            |home| home.project_skill("lint").commit("app"),
            "git tracks it",
        ),
        (
            |home| {
                home.skill("lint")
                    .skill("b")
                    .link("~/skills/b/rules.md", "../lint/SKILL.md")
            },
            "a link leads into it",
        ),
        (
            |home| {
                home.skill("lint")
                    .link("home/.codex/skills/lint", home.path("~/skills/lint"))
            },
            "a link leads into it",
        ),
        (
            |home| {
                home.folder("home/.agents/skills")
                    .link("~/skills", "../.agents/skills")
                    .skill("lint")
            },
            "other agents",
        ),
    ];
    for (arrange, reason) in cases {
        suggests(arrange, "user-invocable-only", STATES, reason);
    }
}

#[test]
fn a_skill_that_something_in_use_points_at_goes_no_lower_than_name_only() {
    fn hook(home: &Home) -> &Home {
        let hooks =
            json!([{ "hooks": [{ "type": "command", "command": "~/.claude/skills/lint/run" }] }]);
        home.skill("lint")
            .settings(json!({ "hooks": { "Stop": hooks } }))
    }
    let cases: [(Arrange, &str); 5] = [
        (hook, "the Stop hook"),
        (
            |home| {
                home.skill("lint")
                    .write("~/agents/w.md", "---\nname: w\nskills: [lint]\n---\n")
            },
            "the subagent w",
        ),
        (
            |home| {
                home.skill("lint")
                    .write("~/agents/w.md", "---\nname: w\nskills:\n  - lint\n---\n")
            },
            "the subagent w",
        ),
        (
            |home| {
                home.skill("lint")
                    .write("app/CLAUDE.md", "Run /lint first.")
            },
            "CLAUDE.md",
        ),
        (
            |home| {
                used(
                    home.skill("lint")
                        .skill_at("~/skills/b", "description: Then /lint."),
                    "b",
                    "app",
                    "~/skills/b",
                )
            },
            "the skill b",
        ),
    ];
    for (arrange, reason) in cases {
        suggests(arrange, "name-only", "name-only", reason);
    }
}

#[test]
fn a_skill_that_is_only_ever_typed_can_be_user_only() {
    suggests(
        |home| typed(home.skill("lint"), "lint"),
        "user-invocable-only",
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
    suggests(closed, "archive", "name-only off archive", "");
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
    suggests(nested, "archive", "archive", "Another copy");
}

#[test]
fn a_skill_that_is_used_or_costs_nothing_gets_no_card() {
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
    assert!(
        column(&deck["cards"], "id")
            .iter()
            .all(|id| !id.starts_with("user/")),
        "{deck:#}"
    );
}

#[test]
fn a_plugin_is_one_card_and_is_suggested_only_if_nothing_in_use_would_go() {
    const ROOT: &str = "~/plugins/cache/market/kit/1.0.0";
    let cases: [(Arrange, &str, &str); 5] = [
        (|home| home, "plugin-off", "None of its skills"),
        (
            |home| home.write(&format!("{ROOT}/bin/tool"), "true"),
            "none",
            "may be in use",
        ),
        (
            |home| home.write(&format!("{ROOT}/agents/w.md"), "---\nname: w\n---\n"),
            "plugin-off",
            "nothing else of it would be missed",
        ),
        (
            |home| home.write("app/CLAUDE.md", "Use kit:pdf."),
            "none",
            "CLAUDE.md",
        ),
        (
            |home| used(home, "kit:pdf", "app", &format!("{ROOT}/skills/pdf")),
            "copy-used",
            "copied to your shelf",
        ),
    ];
    for (arrange, suggestion, reason) in cases {
        let home = Home::new();
        let card = card(
            arrange(
                home.plugin("kit", &["pdf", "doc"])
                    .seasoned(&["kit:pdf", "kit:doc"]),
            ),
            "kit@market",
        );
        assert_eq!(
            card["suggestion"].as_str().unwrap_or("none"),
            suggestion,
            "{card:#}"
        );
        assert_eq!(card["skills"], json!(["plugin/kit:doc", "plugin/kit:pdf"]));
        says(card["reason"].as_str().unwrap(), &[reason]);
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
        assert!(home.entries_in("~/skills").is_empty());
        assert_eq!(home.parsed(USER)["enabledPlugins"]["kit@market"], false);
    });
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
fn a_skill_is_also_needed_through_imports_scripts_lists_and_other_projects() {
    fn with_site(home: &Home) -> &Home {
        home.skill("lint")
            .folder("site/.git")
            .session("site", 3.0)
            .save();
        home
    }
    fn hook(command: &str) -> String {
        json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": command }] }] } })
            .to_string()
    }
    let cases: [(Arrange, &str); 8] = [
        (
            |home| {
                home.skill("lint")
                    .write("app/CLAUDE.md", "See @docs/a.md.")
                    .write("app/docs/a.md", "Run /lint. @../CLAUDE.md")
            },
            "a.md",
        ),
        (
            |home| {
                home.skill("lint")
                    .write("app/CLAUDE.md", "Skills to use: release, lint.")
            },
            "CLAUDE.md",
        ),
        (
            |home| {
                home.skill("lint")
                    .write("app/CLAUDE.md", "| lint | before a commit |")
            },
            "CLAUDE.md",
        ),
        (
            |home| {
                home.skill("lint")
                    .write("~/settings.json", hook("sh ~/go.sh"))
                    .write("home/go.sh", "cat ~/.claude/skills/lint/SKILL.md")
            },
            "Stop hook",
        ),
        (
            |home| with_site(home).write("site/CLAUDE.md", "Run /lint."),
            "site/CLAUDE.md",
        ),
        (
            |home| with_site(home).write("site/.claude/agents/w.md", "---\nskills: [lint]\n---\n"),
            "the subagent w of",
        ),
        (
            |home| {
                with_site(home).write(
                    "site/.claude/settings.json",
                    hook("~/.claude/skills/lint/run"),
                )
            },
            "the Stop hook of",
        ),
        (
            |home| {
                used(
                    home.skill("lint")
                        .skill_at("~/skills/b", "description: Runs ../lint/x.py."),
                    "b",
                    "app",
                    "~/skills/b",
                )
            },
            "the skill b",
        ),
    ];
    for (arrange, reason) in cases {
        suggests(arrange, "name-only", "name-only", reason);
    }
    suggests(
        |home| {
            home.skill("lint")
                .write("app/CLAUDE.md", "We lint before a commit.")
        },
        "archive",
        ALL,
        "",
    );
    let home = Home::new();
    with_site(&home).write(
        "site/.claude/settings.json",
        hook("~/.claude/skills/lint/run"),
    );
    says(
        &home.refused("archive lint"),
        &["the Stop hook of", "--yes"],
    );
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
