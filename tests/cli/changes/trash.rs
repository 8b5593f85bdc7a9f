//! Restoring from the trash, and a purge that meets trouble.

use crate::home::Home;
use crate::run::says;

#[test]
fn restore_brings_back_skills_commands_and_links_from_the_trash() {
    let home = Home::new();
    home.skill("a")
        .skill("b")
        .skill("c")
        .write("~/commands/git/push.md", "Push.")
        .skill_at("home/pack/l", "description: Linked.")
        .link("~/skills/l", "../../pack/l");
    let before = home.tree();
    home.ok("archive b c");
    home.ok("remove a b git:push l --yes");
    home.undoably("restore a b c git:push l a", |_| {
        assert_eq!(home.tree(), before)
    });
}

#[test]
fn the_last_removed_of_a_name_comes_back_and_two_scopes_must_be_told_apart() {
    let home = Home::new();
    for text in ["First", "Second"] {
        home.skill_at("~/skills/a", &format!("description: {text}."))
            .ok("remove a --yes");
    }
    home.skill_at("app/.claude/skills/a", "description: Third.")
        .ok("remove a --yes");
    says(&home.refused("restore a"), &["user/a", "project/a"]);
    home.ok("restore user/a");
    says(&home.read("~/skills/a/SKILL.md"), &["Second."]);
    home.refused("restore user/a");
}

#[test]
fn a_restored_skill_still_knows_its_source() {
    let home = Home::new();
    home.skill_at("pack/skills/a", "description: First.");
    for line in ["install ../pack --yes", "remove a --yes", "restore a"] {
        home.ok(line);
    }
    home.skill_at("pack/skills/a", "description: Second.")
        .ok("update --yes");
    says(&home.read("~/skills/a/SKILL.md"), &["Second."]);
}

#[test]
fn purge_needs_no_journal() {
    let home = Home::new();
    home.skill("a").ok("remove a --yes");
    std::fs::remove_file(home.path("own/decisions.db")).unwrap();
    home.folder("own/decisions.db/obstacle");
    says(&home.ok("purge --yes"), &["Deleted 1 item"]);
    assert!(home.entries_in("own/trash").is_empty());
}

#[test]
fn purge_goes_on_past_an_item_and_names_it() {
    let home = Home::new();
    home.skill("a").skill("b").ok("remove a b --yes");
    // A file where the purge would set the first slot aside stops even root.
    let first = home.entries_in("own/trash").remove(0);
    let name = home.entries_in(&format!("own/trash/{first}")).remove(0);
    home.write(&format!("own/trash/{first}.purged"), "");
    says(
        &home.refused("purge --yes"),
        &[
            &format!("cannot delete ~/.claude/skills/{name} from the trash"),
            "Deleted 1 item",
        ],
    );
}

#[test]
fn a_trash_that_cannot_be_read_is_not_called_empty() {
    let home = Home::new();
    home.skill("a").ok("remove a --yes");
    // A link to itself stops even root.
    std::fs::rename(home.path("own/trash"), home.path("own/aside")).unwrap();
    home.link("own/trash", "trash");
    for line in ["purge --yes", "purge --dry-run", "restore a", "restore a*"] {
        says(&home.refused(line), &["cannot read", "own/trash"]);
    }
}
