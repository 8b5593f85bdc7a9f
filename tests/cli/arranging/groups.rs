//! Groups in the config.

use super::{CONFIG, listed, shelf};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

#[test]
fn a_group_is_made_used_and_undone() {
    let home = shelf();
    home.ok("group add web 'seo-[al]*' ~/.claude/skills/deploy pdf");
    assert_eq!(
        listed(&home, "@web"),
        ["deploy", "office:pdf", "seo-audit", "seo-links"]
    );
    let group = &home.json("group")["groups"][0];
    assert_eq!(
        group["members"],
        json!(["seo-[al]*", "deploy", "office:pdf"])
    );
    assert_eq!(home.row("user/deploy")["groups"], json!(["web"]));
    assert_eq!(home.row("user/notes")["groups"], json!([]));
    assert_eq!(home.json("group add web deploy")["changed"], false);
    home.ok("undo");
    assert!(!home.has(CONFIG));
}

#[test]
fn comments_and_layout_survive_every_edit() {
    let home = shelf();
    let config = "# Mine.\nunused_days = 20\n\n[groups]\n# For the site.\nweb = [\n  \"deploy\", # ships it\n]\n";
    home.write(CONFIG, config);
    home.ok("group add web notes --dry-run");
    assert_eq!(home.read(CONFIG), config);
    home.ok("group add web notes");
    home.ok("group add other @seo");
    says(
        &home.read(CONFIG),
        &[
            "# Mine.",
            "# For the site.",
            "\"deploy\", # ships it",
            "\"notes\"",
        ],
    );
    home.ok("group remove other");
    home.ok("group remove web notes");
    assert_eq!(home.read(CONFIG), config);
}

#[test]
fn a_member_that_is_not_here_is_no_error_for_the_rest() {
    let home = shelf();
    home.write(
        CONFIG,
        "[groups]\nweb = ['deploy', 'gone', '@nopack', '[bad']\nvoid = ['gone']\n",
    );
    assert_eq!(listed(&home, "@web"), ["deploy"]);
    says(
        &home.ok("group"),
        &["In web, but not here: gone, @nopack and [bad."],
    );
    says(
        &home.refused("keep @void"),
        &["the group void has no skill that is here"],
    );
    home.ok("group remove web gone");
    assert_eq!(
        home.json("group")["groups"][1]["missing"],
        json!(["@nopack", "[bad"])
    );
}

#[test]
fn groups_that_hold_each_other_do_not_loop() {
    let home = shelf();
    home.write(
        CONFIG,
        "[groups]\na = ['deploy', '@b']\nb = ['notes', '@a']\nc = ['deploy']\nd = ['@c']\n",
    );
    assert_eq!(listed(&home, "@a"), ["deploy", "notes"]);
    says(&home.refused("group add c @d"), &["would hold itself"]);
    says(&home.ok("group remove c"), &["@c is still named in d"]);
}

#[test]
fn a_group_comes_before_the_pack_of_its_name_and_may_hold_it() {
    let home = shelf();
    says(&home.ok("group add seo notes"), &["not the pack"]);
    assert_eq!(listed(&home, "@seo"), ["notes"]);
    home.ok("group add seo @seo");
    assert_eq!(listed(&home, "@seo").len(), 4);
}

#[test]
fn taking_a_skill_out_says_when_a_pattern_keeps_it_in() {
    let home = shelf();
    home.ok("group add web @seo deploy notes");
    says(
        &home.refused("group remove web seo-maps"),
        &["holds seo-maps through @seo", "group remove web @seo"],
    );
    says(
        &home.refused("group remove web deplyo"),
        &["not in the group web", "Did you mean deploy?"],
    );
    says(
        &home.refused("group remove wbe"),
        &["no group is named wbe", "web"],
    );
    says(
        &home.refused("group add 'a b' deploy"),
        &["cannot be named"],
    );
    home.ok("group remove web 'no*' @seo");
    assert_eq!(listed(&home, "@web"), ["deploy"]);
}

#[test]
fn a_skill_whose_name_looks_like_a_selector_joins_and_leaves_a_group_alone() {
    for name in ["st*r", "@at", "{stir,at}"] {
        let home = Home::new();
        home.skill("stir").skill("at-one").skill("at-two");
        home.skill_at(&format!("~/skills/{name}"), "description: Odd.");
        let members = || {
            let list = home.json("list");
            let skills = list["skills"].as_array().unwrap().iter();
            let members = skills.filter(|skill| skill["groups"][0] == "mine");
            members
                .map(|skill| skill["name"].clone())
                .collect::<Vec<_>>()
        };
        home.ok(&format!("group add mine '{name}'"));
        assert_eq!(members(), [name]);
        home.ok("group add mine stir");
        home.ok(&format!("group remove mine '{name}'"));
        assert_eq!(members(), ["stir"]);
    }
}
