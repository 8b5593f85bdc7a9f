use super::{LOCK, hash_of, text_of, with_pack};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

#[test]
fn the_worked_hash_of_the_installer_matches() {
    let home = with_pack();
    home.write(
        "demo/SKILL.md",
        "---\nname: demo\ndescription: Demo skill.\n---\nHello\n",
    );
    home.write("demo/references/a.md", "ref\n")
        .write("demo/scripts/run.sh", "echo hi\n");
    home.write("demo/node_modules/x/index.js", "")
        .commit("demo")
        .ok("install ../demo --to project --yes");
    let hash = "c27320837fb38dcd2f82f6fdfd42f46a3c0b86f33a92020c4a146115a34a8887";
    assert_eq!(home.parsed(LOCK)["skills"]["demo"]["computedHash"], hash);
}

#[test]
fn a_new_lock_is_byte_for_byte_what_the_installer_writes() {
    let home = with_pack();
    let (git, gitlab, path) = (
        "git@code.example:acme/pack.git",
        "https://gitlab.com/acme/pack.git",
        "skills/pdf/SKILL.md",
    );
    home.stand_in(git)
        .stand_in(gitlab)
        .named_skill("app/vendor", "pdf", "One.");
    for (source, mut entry) in [
        (
            "acme/pack",
            json!({ "source": "acme/pack", "sourceType": "github", "skillPath": path }),
        ),
        (
            "acme/pack#main",
            json!({ "source": "acme/pack", "ref": "main", "sourceType": "github", "skillPath": path }),
        ),
        (
            git,
            json!({ "source": git, "sourceUrl": git, "sourceType": "git", "skillPath": path }),
        ),
        (
            "gitlab:acme/pack",
            json!({ "source": gitlab, "sourceUrl": gitlab, "sourceType": "gitlab", "skillPath": path }),
        ),
        (
            "../pack",
            json!({ "source": "../pack", "sourceType": "local" }),
        ),
        (
            "./vendor",
            json!({ "source": "./vendor", "sourceType": "local" }),
        ),
        (".", json!({ "source": ".", "sourceType": "local" })),
    ] {
        entry["computedHash"] = hash_of("pdf", "One.").into();
        home.and_back(
            &format!("install {source} --skill pdf --to project --yes"),
            |_| {
                assert_eq!(
                    home.read(LOCK),
                    format!(
                        "{:#}\n",
                        json!({ "version": 1, "skills": { "pdf": entry } })
                    )
                );
            },
        );
    }
}

#[test]
fn other_entries_and_unknown_fields_stay_and_the_keys_are_sorted() {
    let home = with_pack();
    let other =
        json!({ "source": "a/b", "sourceType": "github", "computedHash": "0", "subagents": ["x"] });
    let lock = json!({ "version": 1, "skills": { "alpha": other, "zeta": other }, "future": true });
    home.write(LOCK, format!("{lock:#}\n")).and_back(
        "install acme/pack --to project --yes",
        |_| {
            let mut now = home.parsed(LOCK);
            let skills = now["skills"].as_object_mut().unwrap();
            assert_eq!(
                skills.keys().collect::<Vec<_>>(),
                ["alpha", "docx", "pdf", "zeta"]
            );
            skills.retain(|_, entry| *entry == other);
            assert_eq!(now, lock);
        },
    );
}

#[test]
fn install_with_no_source_restores_what_is_missing_and_leaves_the_lock() {
    for source in ["acme/pack", "../pack"] {
        let home = with_pack();
        home.ok(&format!("install {source} --to project --yes"));
        let lock = home.delete("app/.claude").read(LOCK);
        home.and_back("install --skill pdf --yes", |_| {
            assert_eq!(home.names_in("app/.claude/skills"), ["pdf"])
        });
        home.folder("app/sub").ok("-C sub install --yes");
        assert_eq!(home.names_in("app/.claude/skills"), ["docx", "pdf"]);
        assert_eq!(home.read(LOCK), lock);
        home.ok("archive pdf");
        home.idle("install --yes");
    }
}

#[test]
fn a_restore_from_a_source_that_has_moved_on_says_so_and_keeps_the_lock_true() {
    let home = with_pack();
    home.ok("install acme/pack@pdf --to project --yes");
    home.edit_json(LOCK, |lock| lock["skills"]["pdf"]["note"] = "kept".into());
    says(
        &home
            .delete("app/.claude")
            .publish("pdf", "Two.")
            .ok("install --yes"),
        &["changed in its source"],
    );
    assert_eq!(
        home.read("app/.claude/skills/pdf/SKILL.md"),
        text_of("pdf", "Two.")
    );
    let entry = &home.parsed(LOCK)["skills"]["pdf"];
    assert_eq!(
        [&entry["computedHash"], &entry["note"]],
        [&hash_of("pdf", "Two."), "kept"]
    );
}

#[test]
fn a_restore_passes_over_what_only_the_installer_can_fetch() {
    let home = with_pack();
    home.ok("install acme/pack@pdf --to project --yes");
    home.edit_json(LOCK, |lock| {
        lock["skills"]["npm"] = json!({ "source": "x", "sourceType": "node_modules" })
    });
    says(
        &home.delete("app/.claude").run("install --yes").err,
        &["npm is passed over", "node_modules"],
    );
    assert_eq!(home.names_in("app/.claude/skills"), ["pdf"]);
}

#[test]
fn a_restore_that_cannot_mean_anything_is_refused() {
    let home = with_pack();
    says(
        &home.refused("install --skill a --yes"),
        &["there is no", "skills-lock.json"],
    );
    home.write(
        LOCK,
        json!({ "version": 1, "skills": { "pdf": { "source": "acme/pack", "sourceType": "git" } } }).to_string(),
    );
    says(
        &home.refused("install --skill nope --yes"),
        &["no skill named nope"],
    );
    says(&home.refused("install --to user --yes"), &["Name a source"]);
    says(
        &home.refused("install --yes"),
        &["cannot restore pdf", "sourceUrl"],
    );
}

#[test]
fn an_unreadable_lock_is_a_refusal() {
    let home = with_pack();
    for lock in [
        "",
        "{\"version\": 1, \"skills\": {},}",
        "<<<<<<< HEAD",
        "[]",
        "{\"version\": 2, \"skills\": {}}",
        "{\"version\": 1, \"skills\": []}",
    ] {
        for line in [
            "install ../pack --to project --yes",
            "install --yes",
            "update --yes",
        ] {
            says(
                &home.write(LOCK, lock).refused(line),
                &["cannot read", "skills-lock.json"],
            );
        }
    }
}

#[test]
fn an_entry_changes_its_source_only_if_no_copy_of_the_installer_depends_on_it() {
    let home = with_pack();
    home.write(
        LOCK,
        json!({ "version": 1, "skills": { "pdf": { "source": "a/b", "sourceType": "github" } } })
            .to_string(),
    );
    home.and_back("install acme/pack@pdf --to project --yes", |out| {
        says(out, &["from another source"])
    });
    home.named_skill("app/.agents/skills", "pdf", "Theirs.");
    says(
        &home.refused("install acme/pack@pdf --to project --yes"),
        &["describes another one"],
    );
}

#[test]
fn a_removed_skill_leaves_the_lock_and_returns_to_it_with_undo_or_restore() {
    for (first, back) in [
        ("list", "undo"),
        ("list", "restore a"),
        ("archive a --yes", "undo"),
    ] {
        let home = Home::new();
        home.skill_at("pack/a", "name: a\ndescription: Does a.")
            .skill_at("pack/b", "name: b\ndescription: Does b.");
        home.ok("install ../pack --to project --yes");
        let lock = home.read("app/skills-lock.json");
        home.ok(first);
        home.ok("remove a --yes");
        says(&home.ok("install --yes"), &["Nothing to change."]);
        assert!(home.parsed("app/skills-lock.json")["skills"]["a"].is_null());
        home.ok(back);
        assert_eq!(home.read("app/skills-lock.json"), lock);
    }
}

#[test]
fn with_no_lock_there_is_nothing_to_install() {
    let home = Home::new();
    let before = home.tree();
    says(&home.ok("install --yes"), &["Nothing to change."]);
    assert_eq!(home.tree(), before);
}
