//! What a stranger's source or lock cannot do.

use super::{LOCK, with_pack};
use crate::run::says;
use serde_json::json;

#[test]
fn a_name_cannot_lead_out_of_the_skills_folder() {
    let home = with_pack();
    for (name, folder) in [
        ("../../evil", "evil"),
        ("/tmp/evil", "tmp-evil"),
        ("..", "odd"),
        ("a\\b c", "a-b-c"),
    ] {
        home.skill_at("odd", &format!("name: '{name}'\ndescription: Works."));
        home.and_back("install ../odd --yes", |_| {
            assert_eq!(home.names_in("~/skills"), [folder])
        });
    }
}

#[test]
fn a_link_cannot_read_outside_the_skill() {
    for (link, target) in [
        ("skills/pdf/key", "SECRET/SKILL.md"),
        ("skills/pdf/folder", "SECRET"),
        ("skills/pdf/sibling", "../docx/SKILL.md"),
    ] {
        let home = with_pack();
        home.skill_at("secret", "description: Private.");
        home.link(
            &format!("pack/{link}"),
            target.replace("SECRET", &home.at("secret")),
        )
        .commit("pack");
        for source in ["acme/pack", "../pack"] {
            says(
                &home.refused(&format!("install {source} --skill pdf --yes")),
                &["leads out of the skill's folder"],
            );
        }
    }
}

#[test]
fn no_link_subpath_or_manifest_finds_a_skill_outside_the_source() {
    let home = with_pack();
    let secret = home
        .skill_at("secret/skills/private", "description: Private.")
        .path("secret");
    home.link("odd/.agents", &secret)
        .link("odd/skills", secret.join("skills"))
        .link("odd/way", &secret);
    home.link("odd/file/SKILL.md", secret.join("skills/private/SKILL.md"));
    let plugins =
        json!([{ "name": "a", "source": "../secret" }, { "name": "b", "source": "./way" }]);
    home.write(
        "odd/.claude-plugin/marketplace.json",
        json!({ "plugins": plugins }).to_string(),
    );
    home.write(
        "odd/.claude-plugin/plugin.json",
        json!({ "skills": ["../secret/skills", "./way/skills"] }).to_string(),
    );
    says(&home.refused("install ../odd --yes"), &["no skill in"]);
    home.link("pack/way", &secret).commit("pack");
    says(
        &home.refused("install acme/pack/way --yes"),
        &["no skill in"],
    );
    says(
        &home.refused("install acme/pack/../../secret --yes"),
        &["leads out"],
    );
}

#[test]
fn a_lock_cannot_read_or_write_outside() {
    let home = with_pack();
    let outside = home
        .skill_at("secret", "description: Private.")
        .at("secret/SKILL.md");
    let lock = |key: &str, path: &str| {
        let entry = json!({ "source": "acme/pack", "sourceType": "github", "skillPath": path });
        home.write(
            LOCK,
            json!({ "version": 1, "skills": { key: entry } }).to_string(),
        )
    };
    for path in [&outside, "../../../../secret/SKILL.md"] {
        says(
            &lock("secret", path).refused("install --yes"),
            &["no longer has secret"],
        );
    }
    lock("../../../out", "skills/pdf/SKILL.md").ok("install --yes");
    assert_eq!(home.names_in("app/.claude/skills"), ["out"]);
}

#[test]
fn no_source_becomes_an_option_of_git_or_a_program() {
    let home = with_pack();
    let touch = format!("touch {}", home.at("ran"));
    for source in [
        format!("--upload-pack={touch}"),
        format!("ext::{touch}"),
        format!("acme/pack#--upload-pack={touch}"),
    ] {
        says(
            &home.refused(&format!("install --yes -- '{source}'")),
            &["cannot use the source"],
        );
        let entry = json!({ "sourceUrl": source });
        home.write(
            LOCK,
            json!({ "version": 1, "skills": { "pdf": entry } }).to_string(),
        );
        says(&home.refused("install --yes"), &["cannot use the source"]);
    }
    let entry = json!({ "source": "acme/pack", "ref": format!("--upload-pack={touch}") });
    home.write(
        LOCK,
        json!({ "version": 1, "skills": { "pdf": entry } }).to_string(),
    );
    says(
        &home.refused("install --yes"),
        &["no branch, tag or commit"],
    );
}

#[test]
fn credentials_reach_git_and_no_lock_store_or_output() {
    for url in [
        "https://me:s3cret@code.example/p.git",
        "https://s3cret@github.com/acme/pack.git",
        "https://code.example/p.git?token=s3cret",
    ] {
        let home = with_pack();
        home.stand_in(url)
            .own_config(&format!("sources = ['{url}']"));
        let mut said = String::new();
        for (line, code) in [
            (format!("install {url}#gone --yes"), 1),
            (format!("install {url} --to project --dry-run"), 0),
            (format!("install {url} --to project --yes --json"), 0),
            ("catalog --fetch --json".into(), 0),
            ("log --json".into(), 0),
        ] {
            let run = home.run(&line);
            assert_eq!(run.code, code, "{run:#?}");
            said += &(run.out + &run.err);
        }
        assert!(!said.contains("s3cret"), "{said}");
        let files = walkdir::WalkDir::new(&home.root)
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        let holds = |file: &std::path::PathBuf| {
            std::fs::read(file)
                .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("s3cret"))
        };
        let mut holders: Vec<_> = files.filter(holds).collect();
        holders.sort();
        assert_eq!(
            holders,
            ["home/.gitconfig", "own/config.toml"].map(|given| home.path(given))
        );
    }
}

#[test]
fn a_skill_over_a_limit_is_refused_with_the_limit() {
    let home = with_pack();
    std::fs::File::create(home.path("pack/skills/pdf/huge"))
        .unwrap()
        .set_len((200 << 20) + 1)
        .unwrap();
    (0..10_000).for_each(|number| _ = home.write(&format!("pack/skills/docx/{number}"), ""));
    home.packed("long", &"x".repeat(1_000_000));
    for (name, limit) in [
        ("pdf", "200 MB"),
        ("docx", "10,000 files"),
        ("long", "1,000,000"),
    ] {
        says(
            &home
                .run(&format!("install ../pack --skill {name} --yes"))
                .err,
            &["cannot install", limit],
        );
    }
    assert!(!home.has("~/skills"));
}
