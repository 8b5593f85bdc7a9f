//! The review as one plan, and what it does with plugins.

use super::USER;
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const KIT: &str = "~/plugins/cache/market/kit/1.0.0";

type Risk = fn(&Home);

fn line(plan: &Value, title: &str) -> Value {
    let mut lines = plan["lines"].as_array().unwrap().iter();
    let found = lines.find(|line| line["title"] == title);
    found.unwrap_or_else(|| panic!("{title}: {plan:#}")).clone()
}

fn row(home: &Home, name: &str) -> Value {
    home.json(&format!("show {name}"))
}

/// The plugin `kit`, of whose four skills only `make-pdf` is in use.
fn partly_used_plugin() -> Home {
    let home = Home::new();
    home.plugin("kit", &["make-pdf", "fill-form", "sign-form", "idle-one"])
        .seasoned(&[
            "kit:make-pdf",
            "kit:fill-form",
            "kit:sign-form",
            "kit:idle-one",
        ]);
    let folder = format!("{KIT}/skills/make-pdf");
    home.session("app", 2.0)
        .called("kit:make-pdf", &folder)
        .save();
    home
}

#[test]
fn the_plan_has_at_most_twenty_lines_the_largest_first_and_leaves_no_skill_out() {
    let home = Home::new();
    let mut names = Vec::new();
    for pack in 0..25 {
        for part in ["a", "b", "c"] {
            let name = format!("pack{pack}-{part}");
            let description = "word ".repeat(pack + 1);
            home.skill_at(
                &format!("~/skills/{name}"),
                &format!("description: {description}"),
            );
            names.push(name);
        }
    }
    home.settings(
        json!({ "disableBundledSkills": true, "skillOverrides": { "plugin-authoring": "off" } }),
    )
    .seasoned(&names.iter().map(String::as_str).collect::<Vec<_>>());

    let plan = home.json("review");
    let lines = plan["lines"].as_array().unwrap();
    assert_eq!(lines.len(), 20);
    assert_eq!(lines[0]["title"], "pack24");
    assert_eq!(lines[0]["text"], "3 unused: archive");
    assert_eq!(lines[19]["title"], "6 more");
    let planned: usize = lines
        .iter()
        .map(|line| line["skills"].as_array().unwrap().len())
        .sum();
    assert_eq!(planned, 75);
}

#[test]
fn the_plan_delivers_what_it_promises_and_one_undo_takes_it_back() {
    let home = partly_used_plugin();
    home.skill("lint").seasoned(&["lint"]);
    let before = home.tree();
    let plan = home.json("review");
    assert!(plan["after"]["tokens"].as_u64() < plan["before"]["tokens"].as_u64());
    says(
        &home.ok("review"),
        &[
            "[x] kit",
            "keep the 1 in use, and turn the plugin off",
            "every description fits",
        ],
    );
    assert_eq!(home.tree(), before);

    home.ok("review --yes");
    let listing = home.json("listing");
    assert_eq!(listing["tokens"], plan["after"]["tokens"]);
    assert_eq!(listing["width"], plan["after"]["width"]);
    home.ok("undo");
    assert_eq!(home.tree(), before);
}

#[test]
fn a_copy_keeps_its_uses_and_takes_along_by_name_what_it_names() {
    let home = partly_used_plugin();
    home.append(
        &format!("{KIT}/skills/make-pdf/SKILL.md"),
        "Then use kit:fill-form.\n",
    )
    .append(
        &format!("{KIT}/skills/fill-form/SKILL.md"),
        "See sign-form.\n",
    );
    home.ok("review --yes");

    let copy = row(&home, "user/make-pdf");
    assert_eq!(
        (&copy["status"], &copy["uses"]["total"]),
        (&json!("listed"), &json!(1))
    );
    assert_eq!(row(&home, "user/fill-form")["status"], "name-only");
    assert_eq!(row(&home, "user/sign-form")["status"], "name-only");
    assert!(!home.has("~/skills/idle-one"));
    assert_eq!(home.parsed(USER)["enabledPlugins"]["kit@market"], false);
}

#[test]
fn a_use_of_the_plugin_after_the_copy_was_made_is_the_plugins() {
    let home = partly_used_plugin();
    home.ok("review --yes");
    home.ok("plugin on kit");
    let folder = format!("{KIT}/skills/make-pdf");
    home.session("app", -0.01)
        .called("kit:make-pdf", &folder)
        .save();

    assert_eq!(row(&home, "user/make-pdf")["uses"]["total"], 1);
    assert_eq!(row(&home, "kit:make-pdf")["uses"]["total"], 1);
}

#[test]
fn a_plugin_is_left_unticked_where_splitting_it_could_break_something() {
    let cases: [(Risk, &str); 4] = [
        (
            |home| {
                let hooks = json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }] } });
                home.write(&format!("{KIT}/hooks/hooks.json"), hooks.to_string());
            },
            "3 of 4 unused, but its Stop hook would go too",
        ),
        (
            |home| {
                home.write("app/CLAUDE.md", "Always run /kit:make-pdf.");
            },
            "named by",
        ),
        (
            |home| {
                home.project_skill("make-pdf");
            },
            "named make-pdf already",
        ),
        (
            |home| {
                home.edit_json(USER, |settings| {
                    settings["skillOverrides"]["make-pdf"] = json!("off")
                });
            },
            "named make-pdf already",
        ),
    ];
    for (arrange, reason) in cases {
        let home = partly_used_plugin();
        arrange(&home);
        let line = line(&home.json("review"), "kit");
        assert_eq!(line["ticked"], false, "{reason}");
        says(line["text"].as_str().unwrap(), &[reason]);
    }
}

#[test]
fn of_two_plugins_whose_copies_want_one_name_only_one_is_split() {
    let home = partly_used_plugin();
    home.plugin("box", &["make-pdf", "idle-two"])
        .seasoned(&["box:make-pdf", "box:idle-two"]);
    let folder = "~/plugins/cache/market/box/1.0.0/skills/make-pdf";
    home.session("app", 2.0)
        .called("box:make-pdf", folder)
        .save();

    let plan = home.json("review --yes");
    assert_ne!(line(&plan, "kit")["ticked"], line(&plan, "box")["ticked"]);
}

#[test]
fn a_plugin_that_only_names_itself_is_named_by_nothing() {
    let home = Home::new();
    home.plugin("kit", &["fill-form", "sign-form"])
        .append(
            &format!("{KIT}/skills/fill-form/SKILL.md"),
            "See sign-form.\n",
        )
        .write(
            &format!("{KIT}/agents/clerk.md"),
            "---\nname: clerk\nskills: [sign-form]\n---\n",
        )
        .seasoned(&["kit:fill-form", "kit:sign-form"]);

    assert_eq!(line(&home.json("review"), "kit")["ticked"], true);
    let cards = home.ok("review --cards");
    let card = cards
        .split("\n\n")
        .find(|card| card.starts_with("kit@market"))
        .unwrap();
    says(card, &["plugin off", "Named by   nothing"]);
}

#[test]
fn an_idle_skill_that_is_named_from_outside_is_copied_and_does_not_hold_its_plugin() {
    let home = partly_used_plugin();
    home.write("app/CLAUDE.md", "Sign with /sign-form.");
    let plan = home.json("review --yes");

    assert_eq!(
        line(&plan, "kit")["text"],
        "keep the 2 that you need, and turn the plugin off"
    );
    assert!(home.has("~/skills/sign-form") && !home.has("~/skills/fill-form"));
}
