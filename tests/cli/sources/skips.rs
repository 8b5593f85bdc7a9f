//! What an install leaves out or cannot bring, and that it says so.

use super::{LOCK, column, hash_of, text_of, with_pack};
use crate::run::says;
use serde_json::json;

#[test]
fn names_outside_ascii_keep_their_letters() {
    let home = with_pack();
    for (folder, name) in [("a", "写作"), ("b", "翻译"), ("c", "Cafe\u{301} हिन्दी")]
    {
        home.write(&format!("world/{folder}/SKILL.md"), text_of(name, "One."));
    }
    home.ok("install ../world --to project --yes");
    assert_eq!(
        home.names_in("app/.claude/skills"),
        ["café-हिन्दी", "写作", "翻译"]
    );
    assert_eq!(
        column(&home.json("update --dry-run")["skills"], "state"),
        ["current"; 3]
    );
}

#[test]
fn a_folder_that_the_installer_named_in_ascii_is_still_updated() {
    let home = with_pack();
    let entry = json!({ "source": "../pack", "sourceType": "local", "computedHash": hash_of("café", "One.") });
    home.write(
        LOCK,
        json!({ "version": 1, "skills": { "café": entry } }).to_string(),
    )
    .write("app/.claude/skills/caf/SKILL.md", text_of("café", "One."))
    .packed("café", "Two.")
    .ok("update --yes");
    assert_eq!(
        home.read("app/.claude/skills/caf/SKILL.md"),
        text_of("café", "Two.")
    );
    assert_eq!(
        home.parsed(LOCK)["skills"]["café"]["computedHash"],
        hash_of("café", "Two.")
    );
}

#[test]
fn what_the_installer_skips_is_named_and_can_be_asked_for() {
    let home = with_pack();
    let lock = json!({ "version": 1, "skills": { "theirs": { "source": "x/y" } } });
    home.skill_at(
        "pack/skills/wip",
        "name: wip\ndescription: Soon.\nmetadata:\n  internal: true",
    )
    .skill_at("pack/skills/bare", "description: Has no name.")
    .named_skill("pack/.agents/skills", "theirs", "One.")
    .write("pack/skills-lock.json", lock.to_string())
    .named_skill("pack/skills/zz", "pdf", "Another.")
    .named_skill("pack/examples/a", "sample", "One.")
    .named_skill("pack/skills/dist", "built", "One.")
    .link("pack/skills/gone", "nowhere");
    let out = home.ok("install ../pack --yes");
    assert_eq!(home.names_in("~/skills"), ["docx", "pdf"]);
    says(
        &out,
        &[
            "skills/wip",
            "skills/bare",
            ".agents/skills/theirs",
            "skills/zz/pdf",
            "examples/a/sample",
            "skills/gone",
        ],
    );
    home.ok("install ../pack --skill wip --skill bare --skill theirs --yes");
    home.idle("update --yes");
}

#[test]
fn a_dead_link_is_left_out_and_a_flawed_skill_stops_no_other() {
    let home = with_pack();
    home.link("pack/skills/pdf/notes.md", "gone.md")
        .link("pack/skills/docx/out.md", "../pdf/SKILL.md");
    let run = home.commit("pack").run("install acme/pack --yes");
    says(&run.out, &["lead nowhere: notes.md", "Skipped docx"]);
    assert_eq!(run.code, 1);
    assert_eq!(home.names_in("~/skills"), ["pdf"]);
    says(&home.idle("update --yes"), &["pdf: current"]);
}

#[test]
fn lfs_pointers_submodules_and_companions_are_named() {
    let home = with_pack();
    home.git(
        "home",
        &[
            "config",
            "--global",
            "filter.lfs.process",
            "no-such-program",
        ],
    );
    home.write(
        "pack/skills/pdf/deck.pptx",
        "version https://git-lfs.github.com/spec/v1\nsize 9\n",
    )
    .write(
        "pack/.gitmodules",
        "[submodule \"a\"]\npath = skills/pdf/lib\n[submodule \"b\"]\npath = skills/far\n",
    )
    .named_skill("pack/skills/pdf", "lib", "")
    .commit("pack/skills/pdf/lib")
    .packed("far", "One.")
    .commit("pack/skills/far")
    .write("pack/.gitattributes", "*.pptx filter=lfs\n");
    home.packed("pdf", "First run [docx](../docx/SKILL.md).");
    home.git("pack", &["-c", "filter.lfs.process=", "add", "--all"]);
    home.git(
        "pack",
        &["-c", "filter.lfs.process=", "commit", "-m", "more"],
    );
    home.git(
        "home",
        &["config", "--global", "filter.lfs.required", "true"],
    );

    let one = home.ok("install acme/pack@pdf --dry-run");
    says(
        &one,
        &[
            "pointers: deck.pptx",
            "did not arrive: lib",
            "pdf calls docx",
        ],
    );
    let all = home.ok("install acme/pack --dry-run");
    says(&all, &["did not arrive: skills/far"]);
    assert!(!all.contains("pdf calls"), "{all}");
}

#[test]
fn a_fetch_works_whichever_hash_either_side_prefers() {
    for (theirs, mine) in [("sha256", "sha1"), ("sha1", "sha256")] {
        let home = with_pack();
        home.delete("pack/.git")
            .git("pack", &["init", "--object-format", theirs]);
        home.commit("pack");
        let home = home.var("GIT_DEFAULT_HASH", mine);
        home.ok("install acme/pack --yes");
        says(&home.idle("update --yes"), &["pdf: current"]);
    }
}

#[test]
fn a_marketplaces_plugin_root_is_honoured() {
    for source in ["kit", "./kit"] {
        let home = with_pack();
        let manifest = json!({ "metadata": { "pluginRoot": "./plugins" }, "plugins": [{ "name": "kit", "source": source }] });
        home.write("pack/.claude-plugin/marketplace.json", manifest.to_string())
            .named_skill("pack/plugins/kit/skills", "one", "One.")
            .ok("install ../pack --yes");
        assert_eq!(home.names_in("~/skills"), ["docx", "one", "pdf"]);
    }
}

#[test]
fn the_short_form_follows_gh_host() {
    let home = with_pack().var("GH_HOST", "code.example");
    home.stand_in("https://code.example/team/pack.git")
        .ok("install team/pack@pdf --to project --yes");
    assert_eq!(
        home.parsed(LOCK)["skills"]["pdf"]["sourceUrl"],
        "https://code.example/team/pack.git"
    );
}

#[test]
fn a_lock_in_the_current_folder_is_restored_and_updated_there() {
    let home = with_pack();
    let entry = json!({ "source": "acme/pack", "sourceType": "github", "computedHash": hash_of("pdf", "One.") });
    home.write(
        "app/web/skills-lock.json",
        json!({ "version": 1, "skills": { "pdf": entry } }).to_string(),
    );
    let run_in_web = |line: &str| {
        let output = home
            .command(line)
            .current_dir(home.path("app/web"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    run_in_web("install --yes");
    home.publish("pdf", "Two.");
    run_in_web("update pdf --yes");
    assert_eq!(
        home.read("app/web/.claude/skills/pdf/SKILL.md"),
        text_of("pdf", "Two.")
    );
    assert!(!home.has(LOCK));
}

#[test]
fn an_older_lock_reads_as_empty() {
    let home = with_pack();
    home.write(super::GLOBAL_LOCK, r#"{"version": 2, "skills": {"x": {}}}"#)
        .write(LOCK, r#"{"version": 0, "skills": {}}"#)
        .ok("install acme/pack@pdf --to project --yes");
    assert_eq!(home.parsed(LOCK)["version"], 1);
    says(&home.idle("update --yes"), &["pdf: current"]);
}

#[test]
fn the_standard_compares_names_after_normalising_them() {
    let home = with_pack();
    for (folder, is_equal) in [("cafe\u{301}", true), ("cafe", false)] {
        home.write(
            &format!("app/{is_equal}/{folder}/SKILL.md"),
            text_of("café", "One."),
        );
        let out = home.run(&format!("check {is_equal} --standard --json")).out;
        assert_eq!(!out.contains("standard-name"), is_equal, "{out}");
    }
}
