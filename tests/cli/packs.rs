//! Which pack a skill belongs to, and its uses here.

use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

fn pack(home: &Home, id: &str) -> Value {
    home.row(id)["pack"].clone()
}

#[test]
fn a_skill_belongs_to_the_first_pack_that_fits() {
    let home = Home::new();
    home.plugin("office", &["seo-pdf"]);
    for name in ["seo-locked", "seo-linked"] {
        home.skill_at(&format!("home/dots/{name}"), "description: Kept in git.")
            .link(
                &format!("~/skills/{name}"),
                home.path(&format!("home/dots/{name}")),
            );
    }
    let entry = json!({ "source": "acme/kit", "sourceType": "github" });
    let lock = json!({ "version": 3, "skills": { "seo-locked": entry } });
    home.folder("home/dots/.git")
        .write("home/.agents/.skill-lock.json", lock.to_string());
    for name in ["seo-audit", "seo-links", "seo_maps", "pr-open", "pr-close"] {
        home.skill(name);
    }
    for (id, expected) in [
        ("plugin/office:seo-pdf", json!("office")),
        ("bundled/simplify", json!("Claude Code")),
        ("user/seo-locked", json!("acme/kit")),
        ("user/seo-linked", json!("dots")),
        ("user/seo-audit", json!("seo")),
        ("user/seo_maps", json!("seo")),
        ("user/pr-open", Value::Null),
    ] {
        assert_eq!(pack(&home, id), expected, "{id}");
    }
}

#[test]
fn neither_the_project_nor_a_home_in_git_is_a_pack() {
    let home = Home::new();
    home.skill("notes").project_skill("lint");
    home.folder("home/.git").folder("app/.git");
    assert_eq!(pack(&home, "user/notes"), Value::Null);
    assert_eq!(pack(&home, "project/lint"), Value::Null);
}

#[test]
fn the_projects_lock_and_skillshelfs_own_record_name_a_source() {
    let home = Home::new();
    let entry = json!({ "source": "acme/web", "sourceType": "github" });
    let lock = json!({ "version": 1, "skills": { "lint": entry } });
    home.project_skill("lint")
        .write("app/skills-lock.json", lock.to_string())
        .skill_at("toolbox/skills/triage", "name: triage\ndescription: Sorts.");
    home.ok(&format!("install {} --yes", home.at("toolbox")));
    assert_eq!(pack(&home, "project/lint"), "acme/web");
    assert_eq!(pack(&home, "user/triage"), "toolbox");
}

#[test]
fn uses_here_are_those_of_this_project_and_its_worktrees() {
    let home = Home::new();
    home.skill("deploy")
        .write("app/file", "")
        .commit("app")
        .folder("other");
    home.git("app", &["worktree", "add", "-q", &home.at("branch")]);
    for folder in ["app", "branch", "other"] {
        home.session(folder, 1.0)
            .typed("deploy", "~/skills/deploy")
            .save();
    }
    let uses = &home.row("user/deploy")["uses"];
    assert_eq!(uses["here"], 2);
    assert_eq!(uses["total"], 3);
    says(&home.ok("list"), &["Here  Uses", "2     3"]);
}

#[test]
fn an_unknown_filter_word_is_an_error_that_lists_the_known_ones() {
    let home = Home::new();
    says(
        &home.refused("catalog is:unsued"),
        &["is:unsued", "unused, used, never"],
    );
    says(
        &home.refused("catalog scope:mine"),
        &["scope:mine", "user, project"],
    );
}
