//! What a change and the log say, and what they leave out.

use crate::home::Home;
use crate::run::says;
use serde_json::json;

#[test]
fn the_log_has_what_each_change_saved_and_what_its_undo_added() {
    let home = Home::new();
    let change = home.skill("a").json("set off a");
    let tokens = |side: &str| change[side]["tokens"].as_i64().unwrap();
    let saved = tokens("before") - tokens("after");
    assert!(saved > 0);
    home.ok("undo");
    let log = home.json("log");
    assert_eq!(log["changes"][1]["saved"], saved);
    assert_eq!(log["changes"][1]["after"]["tokens"], tokens("after"));
    assert_eq!(log["changes"][0]["saved"], -saved);
    let saved = format!("Saved ~{saved} tokens a session");
    says(&home.ok("log"), &[&saved, "Added ~"]);
}

#[test]
fn the_log_has_the_last_listing_of_each_week_in_this_project() {
    let home = Home::new();
    home.folder("web/.git");
    for (project, days_ago, skills) in [
        ("app", 100.0, 9),
        ("app", 16.0, 5),
        ("app", 5.0, 4),
        ("app", 2.0, 2),
        ("web", 1.0, 7),
    ] {
        let lines: Vec<String> = (0..skills).map(|n| format!("- s{n}: Text")).collect();
        home.session(project, days_ago).listing(&lines).save();
    }
    let log = home.json("log");
    let weeks = log["weeks"].as_array().unwrap().iter();
    let sizes: Vec<_> = weeks
        .map(|week| json!([week["entries"], week["width"]]))
        .collect();
    assert_eq!(sizes, [json!([5, 54]), json!([2, 21])]);
    says(&home.ok("log"), &["week by week", "██████"]);
}

#[test]
fn a_long_preview_is_cut_and_ends_with_its_result_and_the_json_has_every_step() {
    let home = Home::new();
    let names: Vec<String> = (0..150).map(|n| format!("s{n}")).collect();
    for name in &names {
        home.skill(name);
    }
    let line = format!("set off {} --dry-run", names.join(" "));
    let preview = home.ok(&line);
    assert!(preview.lines().count() < 20, "{preview}");
    says(&preview, &["and 147 more like these", "After:"]);
    assert_eq!(home.json(&line)["steps"].as_array().unwrap().len(), 150);
}

#[test]
fn bookkeeping_is_only_in_the_json() {
    let home = Home::new();
    home.skill_at("pack/pdf", "");
    home.ok(&format!("install {} --yes", home.at("pack")));
    assert!(!home.ok("log").contains("remember"));
    says(&home.json("log").to_string(), &["remember where"]);
    assert!(!home.ok("undo --dry-run").contains("forget"));

    home.ok("archive pdf");
    assert!(!home.ok("restore pdf --dry-run").contains("if it is empty"));
    says(
        &home.json("restore pdf --dry-run").to_string(),
        &["if it is empty"],
    );
}

#[test]
fn only_the_list_warns_of_an_unrelated_skill_and_every_command_of_void_settings() {
    let home = Home::new();
    home.skill("a").write(
        "~/skills/torn/SKILL.md",
        "---\ndescription: \"open\n  - [\nname: [\n---\n",
    );
    says(&home.run("list").err, &["torn/SKILL.md"]);
    let commands = ["status", "usage", "log", "show a", "archive a --dry-run"];
    for command in commands {
        assert_eq!(home.run(command).err, "", "{command}");
    }
    home.write("~/settings.json", "{,}");
    for command in commands {
        says(&home.run(command).err, &["settings.json"]);
    }
}
