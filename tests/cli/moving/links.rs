//! A link moves as a link, and goes on leading where it did.

use crate::home::Home;
use crate::run::says;
use std::fs;
use std::path::{Path, PathBuf};

fn target(home: &Home, link: &str) -> PathBuf {
    fs::read_link(home.path(link)).unwrap()
}

#[test]
fn a_relative_link_stays_relative_and_an_absolute_one_stays_as_it_is() {
    let home = Home::new();
    home.stating_its_name("home/kit/near")
        .stating_its_name("home/kit/far")
        .link("~/skills/near", "../../kit/near")
        .link("~/skills/far", home.path("home/kit/far"));
    home.moved("move near --to project", |_| {
        assert_eq!(
            target(&home, "app/.claude/skills/near"),
            Path::new("../../../home/kit/near")
        );
        assert_eq!(home.row("project/near")["status"], "listed");
    });
    home.moved("move far --to project", |_| {
        assert_eq!(
            target(&home, "app/.claude/skills/far"),
            home.path("home/kit/far")
        );
    });
}

#[test]
fn to_rename_a_link_leaves_the_shared_file_alone_and_says_so() {
    let home = Home::new();
    home.stating_its_name("home/kit/ship")
        .link("~/skills/ship", "../../kit/ship");
    home.moved("rename ship release", |out| {
        says(out, &["Only the link is renamed", "~/kit/ship/SKILL.md"]);
        says(&home.read("~/skills/release/SKILL.md"), &["name: ship"]);
        assert_eq!(
            target(&home, "~/skills/release"),
            Path::new("../../kit/ship")
        );
    });
}

#[test]
fn the_links_inside_a_skill_still_resolve() {
    let home = Home::new();
    home.skill("ship")
        .write("~/shared.md", "Shared.")
        .link("~/skills/ship/docs/out.md", "../../../shared.md")
        .link("~/skills/ship/docs/in.md", "../SKILL.md")
        .link(
            "~/skills/ship/whole.md",
            home.path("~/skills/ship/SKILL.md"),
        );
    home.moved("move ship --to project", |_| {
        assert_eq!(home.read("app/.claude/skills/ship/docs/out.md"), "Shared.");
        assert_eq!(
            target(&home, "app/.claude/skills/ship/docs/in.md"),
            Path::new("../SKILL.md")
        );
        says(
            &home.read("app/.claude/skills/ship/whole.md"),
            &["Does ship."],
        );
    });
}

#[test]
fn a_linked_command_becomes_a_skill_whose_file_is_the_link() {
    let home = Home::new();
    home.write("home/kit/tidy.md", "Tidy up.")
        .link("~/commands/tidy.md", "../../kit/tidy.md");
    home.moved("move tidy --as-skill", |_| {
        assert_eq!(
            target(&home, "~/skills/tidy/SKILL.md"),
            Path::new("../../../kit/tidy.md")
        );
    });
}

#[test]
fn it_asks_before_it_breaks_another_skills_link_or_takes_from_a_linked_folder() {
    let home = Home::new();
    home.skill("ship")
        .link("app/.claude/skills/sail", home.path("~/skills/ship"))
        .stating_its_name("home/kit/deep")
        .link("~/skills/kit", home.path("home/kit"));
    says(&home.refused("rename ship release"), &["will dangle"]);
    says(&home.refused("move deep"), &["really lies in ~/kit"]);
}
