//! The states of a plugin's skills, and the mod that makes Claude Code obey them.

use super::{Arrange, USER, column};
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const KIT: &str = "~/plugins/cache/market/kit/1.0.0";
const MOD: &str = "~/skills/skillshelf-states";

fn with_kit() -> Home {
    let home = Home::new();
    home.plugin("kit", &["art", "doc", "pdf"]);
    home
}

fn kits_lines(home: &Home) -> Vec<String> {
    let listing = home.ok("listing");
    let lines = listing.lines().filter(|line| line.starts_with("- kit:"));
    lines.map(str::to_owned).collect()
}

#[test]
fn the_first_state_asks_to_install_the_mod_and_one_undo_takes_both_back() {
    let home = with_kit();
    says(
        &home.refused("set name-only kit:pdf"),
        &["Install a small mod", "--yes"],
    );
    home.undoably("set name-only kit:pdf --yes", |_| {
        assert_eq!(
            home.parsed(USER)["skillOverrides"],
            json!({ "kit:pdf": "name-only" })
        );
        assert!(home.has(&format!("{MOD}/hooks/register.js")));
        assert!(!home.ok("list").contains("skillshelf-states"));
    });
}

#[test]
fn each_state_means_what_it_does_for_a_plain_skill() {
    let home = with_kit();
    home.ok("set name-only kit:art --yes");
    home.ok("set user-only kit:doc");
    home.ok("set off kit:pdf");
    assert_eq!(kits_lines(&home), ["- kit:art"]);
    for (name, callers) in [
        ("art", [true, true]),
        ("doc", [true, false]),
        ("pdf", [false, false]),
    ] {
        let shown = home.json(&format!("show kit:{name}"));
        assert_eq!(
            [&shown["user_can_call"], &shown["model_can_call"]],
            callers,
            "{name}"
        );
    }
    home.ok("set on @kit");
    assert_eq!(kits_lines(&home).len(), 3);
    assert_eq!(home.parsed(USER)["skillOverrides"], Value::Null);
}

#[test]
fn a_hidden_name_and_its_when_to_use_still_take_their_share_of_the_budget() {
    let home = with_kit();
    home.skill_at(
        &format!("{KIT}/skills/pdf"),
        "name: forms\ndescription: Fills.\nwhen_to_use: Often.",
    );
    home.ok("set user-only kit:pdf --yes");
    let listing = home.json("listing");
    let unsent = listing["wanted"].as_u64().unwrap() - listing["width"].as_u64().unwrap();
    assert_eq!(unsent as usize, "- kit:pdf (kit:forms):  - Often.\n".len());
}

#[test]
fn where_the_mod_cannot_run_that_is_said_first_and_nothing_is_promised() {
    let obstacles: [(Arrange, &str); 3] = [
        (
            |home| home.edit_json(USER, |it| it["disableAllHooks"] = true.into()),
            "disableAllHooks",
        ),
        (
            |home| {
                home.write(
                    "managed/managed-settings.json",
                    r#"{"allowManagedHooksOnly": true}"#,
                )
            },
            "allowManagedHooksOnly",
        ),
        (
            |home| {
                let mut session = home.session("app", 0.5);
                session.version = "2.1.211".into();
                session.called("init", "").save();
                home
            },
            "ran 2.1.211",
        ),
    ];
    for (arrange, cause) in obstacles {
        let home = with_kit();
        arrange(home.seasoned(&["kit:art", "kit:doc", "kit:pdf"]));
        says(&home.refused("set off kit:pdf"), &["saves nothing", cause]);
        let change = home.json("set off kit:pdf --yes");
        assert_eq!(change["before"], change["after"]);

        home.ok("review --yes");
        assert_eq!(home.parsed(USER)["skillOverrides"]["kit:art"], Value::Null);
    }
}

#[test]
fn a_later_session_shows_whether_the_mod_ran() {
    for has_run in [true, false] {
        let home = with_kit();
        home.ok("set user-only kit:pdf --yes");
        let mut lines = vec![
            "- kit:art: Does art for kit.",
            "- kit:doc: Does doc for kit.",
        ];
        if !has_run {
            lines.push("- kit:pdf: Does pdf for kit.");
        }
        let message = format!(
            "<system-reminder>\nSkills:\n\n{}\n</system-reminder>",
            lines.join("\n")
        );
        let attachment = json!({
            "type": "skill_listing", "content": lines.join("\n"), "skillCount": 3,
            "names": ["kit:art", "kit:doc", "kit:pdf"],
        });
        home.session("app", -0.01)
            .record(json!({
                "type": "attachment", "attachment": attachment,
                "textRewritten": has_run, "rendered": [{ "content": message }],
            }))
            .save();

        assert_eq!(kits_lines(&home), lines);
        assert_eq!(home.row("plugin/kit:art")["offered"]["sessions"], 1);
        let message = home.json("status")["message"].to_string();
        assert_eq!(message.contains("did not run"), !has_run, "{message}");
    }
}

#[test]
fn an_older_mod_is_replaced_a_newer_one_is_not_and_setup_takes_it_away() {
    let home = with_kit();
    home.ok("set off kit:pdf --yes");
    let script = format!("{MOD}/hooks/register.js");
    let current = home.read(&script);

    home.write(&script, "// Older.").ok("set off kit:doc");
    assert_eq!(home.read(&script), current);

    home.write(&script, "// Newer.")
        .edit_json(&format!("{MOD}/.claude-plugin/plugin.json"), |it| {
            it["version"] = "99.0.0".into()
        })
        .ok("set off kit:art");
    assert_eq!(home.read(&script), "// Newer.");

    home.ok("setup --remove");
    assert!(!home.has(MOD));
    assert_eq!(kits_lines(&home).len(), 3);
    assert!(column(&home.json("check")["findings"], "rule").contains(&"useless-override"));

    home.ok("setup");
    assert!(kits_lines(&home).is_empty());
}

#[test]
fn the_mod_loads_first_only_for_a_plugin_that_is_a_mod_itself() {
    let home = with_kit();
    home.ok("set off kit:pdf --yes");
    assert_eq!(home.parsed(USER)["prependPlugins"], Value::Null);

    home.write(
        &format!("{KIT}/hooks/hooks.json"),
        r#"{"modules": ["./a.js"]}"#,
    );
    home.ok("set off kit:doc kit:art");
    assert_eq!(
        home.parsed(USER)["prependPlugins"],
        json!(["skillshelf-states@skills-dir"])
    );
    home.ok("setup --remove");
    assert_eq!(home.parsed(USER)["prependPlugins"], Value::Null);
}

#[test]
fn turning_a_plugin_off_names_what_needs_it_from_outside_and_asks() {
    let home = with_kit();
    home.append(&format!("{KIT}/skills/pdf/SKILL.md"), "Then kit:doc.");
    home.undoably("plugin off kit", |_| {});
    home.write("app/CLAUDE.md", "Always run /kit:pdf.");
    says(
        &home.refused("plugin off kit"),
        &["kit:pdf is named by", "CLAUDE.md:1", "--yes"],
    );
}

#[test]
fn under_managed_settings_descriptions_go_but_names_and_subagents_stay() {
    let home = with_kit();
    home.subagent("writer")
        .write("managed/managed-settings.json", r#"{"model": "opus"}"#);
    home.ok("set name-only kit:art --yes");
    home.ok("set user-only kit:doc");
    home.ok("set off kit:pdf");
    assert_eq!(kits_lines(&home), ["- kit:art: ", "- kit:doc: "]);
    says(
        &home.refused("set name-only subagent/writer"),
        &["lets no mod shorten a subagent"],
    );

    // The organisation may leave the guard out.
    home.write("managed/managed-settings.json", r#"{"prependPlugins": []}"#);
    assert_eq!(kits_lines(&home), ["- kit:art"]);
}
