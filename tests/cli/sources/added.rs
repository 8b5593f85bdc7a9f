//! An update keeps what the user added to a skill, and takes none of it for an edit.

use super::{text_of, with_pack};
use crate::run::says;

const PDF: &str = "~/skills/pdf/SKILL.md";

#[test]
fn added_files_stay_however_many_and_dropped_ones_go() {
    let home = with_pack();
    home.write("pack/skills/pdf/old/a.md", "A.")
        .write("pack/skills/pdf/docs/b.md", "B.");
    home.commit("pack").ok("install acme/pack@pdf --yes");
    for number in 0..10_100 {
        home.write(&format!("~/skills/pdf/node_modules/{number}.js"), "");
    }
    home.link("~/skills/pdf/.venv/bin/python", "/bin/sh")
        .write("~/skills/pdf/docs/mine.md", "Mine.");
    says(&home.idle("update --yes"), &["pdf: current"]);

    home.delete("pack/skills/pdf/old")
        .delete("pack/skills/pdf/docs")
        .publish("pdf", "Two.");
    home.and_back("update --yes", |out| {
        says(
            out,
            &["pdf: behind", "kept: .venv, docs/mine.md and node_modules"],
        );
        assert_eq!(home.read(PDF), text_of("pdf", "Two."));
        assert_eq!(
            home.names_in("~/skills/pdf"),
            [".venv", "SKILL.md", "docs", "node_modules"]
        );
        assert_eq!(home.names_in("~/skills/pdf/docs"), ["mine.md"]);
        assert_eq!(home.names_in("~/skills/pdf/node_modules").len(), 10_100);
    });
}

#[test]
fn with_only_a_lock_its_hash_tells_added_from_dropped() {
    let home = with_pack();
    home.write("pack/skills/pdf/old/a.md", "A.").commit("pack");
    home.ok("install acme/pack@pdf --to project --yes");
    // As in a colleague's clone.
    home.delete("own")
        .own_config("")
        .write("app/.claude/skills/pdf/notes.md", "Mine.");
    home.delete("pack/skills/pdf/old").commit("pack");
    says(&home.ok("update --yes"), &["pdf: behind"]);
    assert_eq!(
        home.names_in("app/.claude/skills/pdf"),
        ["SKILL.md", "notes.md"]
    );
}

#[test]
fn force_reverts_an_edit_and_still_keeps_what_was_added() {
    let home = with_pack();
    home.ok("install acme/pack@pdf --yes");
    home.write(PDF, text_of("pdf", "Mine."))
        .write("~/skills/pdf/.env", "K=1");
    home.ok("update --force --yes");
    assert_eq!(home.read(PDF), text_of("pdf", "One."));
    assert_eq!(home.read("~/skills/pdf/.env"), "K=1");
}

#[test]
fn an_added_file_whose_name_the_source_takes_is_not_overwritten() {
    let home = with_pack();
    home.ok("install acme/pack@pdf --yes");
    home.write("~/skills/pdf/notes.md", "Mine.")
        .write("pack/skills/pdf/notes.md", "Theirs.");
    says(
        &home.commit("pack").ok("update --dry-run"),
        &["pdf: modified"],
    );
    home.refused("update --yes");
}
