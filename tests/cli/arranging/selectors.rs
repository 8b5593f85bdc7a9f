//! Globs, `@pack` and `@group`, in the commands that name skills.

use super::{CONFIG, listed, shelf};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

const SEO: [&str; 3] = ["seo-audit", "seo-links", "seo-maps"];

#[test]
fn a_glob_or_a_pack_stands_for_its_skills() {
    let home = shelf();
    home.project_skill("lint");
    assert_eq!(listed(&home, "'seo-*'"), SEO);
    assert_eq!(listed(&home, "@seo"), SEO);
    assert_eq!(
        listed(&home, "'seo-{audit,maps}' seo-audit"),
        ["seo-audit", "seo-maps"]
    );
    assert_eq!(listed(&home, "'project/*'"), ["lint"]);
    assert_eq!(
        listed(&home, "@office@market"),
        ["office:pdf", "office:slides"]
    );
    assert_eq!(listed(&home, "'pd?'"), ["office:pdf"]);
    assert_eq!(
        listed(&home, "@claude-code"),
        listed(&home, "--scope bundled")
    );
}

#[test]
fn a_skill_whose_name_looks_like_a_glob_is_still_found_by_it() {
    let home = Home::new();
    home.skill("note[s]").skill("notes");
    home.ok("archive 'note[s]'");
    assert!(home.has("~/skills/notes") && !home.has("~/skills/note[s]"));
}

#[test]
fn a_selector_that_matches_nothing_is_an_error_with_the_nearest_names() {
    let home = shelf();
    says(
        &home.refused("archive deploy 'soe-*'"),
        &["no skill here matches soe-*", "seo-audit"],
    );
    says(
        &home.refused("keep @ofice"),
        &["no group or pack is named ofice", "Did you mean @office?"],
    );
    says(&home.refused("set off '[seo'"), &["not a valid glob"]);
    for command in [
        "check",
        "back",
        "focus",
        "group add web",
        "sync --hold",
        "fit --except",
        "restore",
        "update",
    ] {
        says(
            &home.refused(&format!("{command} 'zzz*'")),
            &["matches zzz*"],
        );
    }
}

#[test]
fn a_command_that_takes_one_skill_says_so() {
    let home = shelf();
    says(
        &home.refused("show @seo"),
        &["matches 3 skills, and this takes one", "seo-links"],
    );
    says(&home.refused("why @seo"), &["this takes one"]);
    assert_eq!(home.json("show 'dep*'")["name"], "deploy");
}

#[test]
fn what_the_command_cannot_take_is_left_out_unless_it_is_named() {
    let home = shelf();
    says(
        &home.ok("archive '*{pdf,links}'"),
        &["Left out: cannot archive office:pdf: it belongs to a plugin"],
    );
    assert!(!home.has("~/skills/seo-links"));
    says(
        &home.refused("archive deploy office:pdf"),
        &["it belongs to a plugin"],
    );
    says(
        &home.refused("archive @office"),
        &["skillshelf plugin off office@market"],
    );
}

#[test]
fn turning_all_of_a_plugin_off_leaves_the_plugin_on() {
    let home = shelf();
    home.ok("set off @office --yes");
    let settings = home.parsed("~/settings.json");
    assert_eq!(
        settings["skillOverrides"],
        json!({ "office:pdf": "off", "office:slides": "off" })
    );
    assert_eq!(settings["enabledPlugins"]["office@market"], true);
}

#[test]
fn a_pack_that_was_archived_or_removed_comes_back_by_the_same_selector() {
    let home = shelf();
    let entry = json!({ "source": "acme/kit", "sourceType": "github" });
    let lock = json!({ "version": 3, "skills": { "deploy": entry, "notes": entry } });
    home.write("home/.agents/.skill-lock.json", lock.to_string());
    home.ok("archive @seo @acme/kit");
    assert_eq!(listed(&home, "--archived @acme/kit"), ["deploy", "notes"]);
    says(&home.refused("keep @seo"), &["is archived", "restore @seo"]);
    home.ok("remove 'seo-m*' --yes");
    home.ok("restore @seo @acme/kit");
    assert_eq!(listed(&home, "--scope user").len(), 5);
}

#[test]
fn the_options_that_name_skills_take_selectors_too() {
    let home = shelf();
    home.write(CONFIG, "[groups]\nwork = ['office:pdf', 'deploy']\n")
        .folder("home/.codex");
    home.ok("sync codex --hold @seo --yes");
    assert!(home.has("home/.codex/skills/deploy") && !home.has("home/.codex/skills/seo-maps"));
    assert_eq!(home.json("check @seo")["checked"], 3);
    home.ok("set name-only @work --yes");
    assert_eq!(home.row("plugin/office:pdf")["status"], "name-only");
}

#[test]
fn install_takes_a_glob_of_the_skills_in_its_source() {
    let home = Home::new();
    for name in ["seo-audit", "seo-links", "deploy"] {
        home.skill_at(
            &format!("kit/skills/{name}"),
            &format!("name: {name}\ndescription: Does {name}."),
        );
    }
    says(
        &home.refused("install ../kit --skill 'soe-*' --yes"),
        &["matches soe-*", "seo-audit"],
    );
    home.ok("install ../kit --skill 'seo-*' --yes");
    assert_eq!(listed(&home, "--scope user"), ["seo-audit", "seo-links"]);
    let updated = home.json("update '*links' --dry-run");
    assert_eq!(updated["skills"].as_array().unwrap().len(), 1);
}
