use super::{column, text_of, with_pack};
use crate::run::says;

#[test]
fn every_spelling_of_a_source_installs_and_is_undone() {
    let home = with_pack();
    home.git("pack", &["tag", "v1"]);
    let first = home.git("pack", &["rev-parse", "HEAD"]);
    home.publish("pdf", "Two.");
    for url in [
        "https://gitlab.com/acme/pack.git",
        "git@code.example:acme/pack.git",
        "https://code.example/pack.git",
    ] {
        home.stand_in(url);
    }
    let (both, pdf) = (&["docx", "pdf"][..], &["pdf"][..]);
    for (source, names, body) in [
        ("acme/pack", both, "Two."),
        ("acme/pack --skill '*'", both, "Two."),
        ("acme/pack --skill PDF", pdf, "Two."),
        ("acme/pack/skills/pdf", pdf, "Two."),
        ("acme/pack@pdf", pdf, "Two."),
        ("acme/pack#v1", both, "One."),
        (&format!("acme/pack#{first}@pdf"), pdf, "One."),
        ("github:acme/pack", both, "Two."),
        (
            "https://github.com/acme/pack/tree/v1/skills/pdf",
            pdf,
            "One.",
        ),
        ("gitlab:acme/pack", both, "Two."),
        (
            "https://gitlab.com/acme/pack/-/tree/v1/skills/pdf",
            pdf,
            "One.",
        ),
        ("git@code.example:acme/pack.git#v1", both, "One."),
        ("https://code.example/pack.git", both, "Two."),
        (&format!("file://{}", home.at("pack")), both, "Two."),
        ("../pack", both, "Two."),
        (&home.at("pack/skills/pdf"), pdf, "Two."),
    ] {
        home.and_back(&format!("install {source} --yes"), |_| {
            assert_eq!(home.names_in("~/skills"), names, "{source}");
            assert_eq!(
                home.read("~/skills/pdf/SKILL.md"),
                text_of("pdf", body),
                "{source}"
            );
        });
    }
}

#[test]
fn skills_are_found_where_the_installer_looks() {
    for (folders, names) in [
        (&[".", "skills/inner"][..], &["repo"][..]),
        (
            &[
                "top",
                "skills/a/b/deep",
                ".claude/skills/own",
                "docs/x/example",
            ],
            &["deep", "own", "top"],
        ),
        (&["a/b/c/far", "node_modules/x/dependency"], &["far"]),
    ] {
        let home = with_pack();
        for folder in folders {
            home.skill_at(&format!("repo/{folder}"), "description: Works.");
        }
        home.commit("repo")
            .ok(&format!("install file://{} --yes", home.at("repo")));
        assert_eq!(home.names_in("~/skills"), names);
        assert!(!home.has("~/skills/repo/.git"));
    }
}

#[test]
fn the_preview_shows_cost_losers_powers_and_findings_and_writes_nothing() {
    let home = with_pack().var("SLASH_COMMAND_TOOL_CHAR_BUDGET", "160");
    home.settings(serde_json::json!({ "disableBundledSkills": true }));
    home.skill_at(
        "~/skills/zeta",
        &format!("description: {}", "Old words. ".repeat(8)),
    );
    let front = format!(
        "---\ndescription: {}\nallowed-tools: Bash(rm *)\n---\n",
        "New words. ".repeat(8)
    );
    home.write(
        "pack/skills/bold/SKILL.md",
        front + "!`touch ran`\nSee [the guide](guide.md).\n",
    );
    home.write("pack/skills/bold/run.sh", "touch ran\n")
        .write("pack/skills/bold/.claude-plugin/plugin.json", "{}");
    let parts = [
        "Before:",
        "After:",
        "when run",
        "no room for the description of",
        "Bash(rm *)",
        "touch ran",
        "run.sh",
        "guide.md",
        "hooks",
    ];
    let before = home.tree();
    says(&home.ok("install ../pack --skill bold --dry-run"), &parts);
    let asked = home.refused("install ../pack --skill bold");
    says(&asked, &parts);
    says(&asked, &["--yes"]);
    assert_eq!(home.tree(), before);
}

#[test]
fn the_source_the_commit_and_the_hash_are_recorded() {
    let home = with_pack();
    home.ok("install acme/pack@pdf --yes");
    let stored: String = home
        .names_in("own")
        .iter()
        .filter_map(|file| std::fs::read(home.path("own").join(file)).ok())
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .collect();
    for fact in [
        "https://github.com/acme/pack.git",
        &home.git("pack", &["rev-parse", "HEAD"]),
        &super::hash_of("pdf", "One."),
    ] {
        assert!(stored.contains(fact), "{fact}");
    }
    assert_eq!(
        column(&home.json("update --dry-run")["skills"], "source"),
        ["acme/pack"]
    );
}

#[test]
fn scripts_keep_their_mode_and_inner_links_become_files() {
    let home = with_pack();
    home.write("pack/skills/pdf/run.sh", "true\n")
        .chmod("pack/skills/pdf/run.sh", 0o755);
    home.link("pack/skills/pdf/README.md", "SKILL.md")
        .commit("pack")
        .ok("install acme/pack@pdf --to project --yes");
    let mode = home
        .path("app/.claude/skills/pdf/run.sh")
        .metadata()
        .unwrap()
        .permissions();
    assert_ne!(std::os::unix::fs::PermissionsExt::mode(&mode) & 0o100, 0);
    assert!(!home.path("app/.claude/skills/pdf/README.md").is_symlink());
    says(&home.idle("update --yes"), &["pdf: current"]);
}

#[test]
fn a_clash_with_anything_of_that_name_installs_none() {
    let own: [fn(&crate::home::Home) -> &crate::home::Home; 3] = [
        |home| home.skill("pdf"),
        |home| home.write("~/skills/pdf/notes.txt", "mine"),
        |home| home.link("~/skills/pdf", "gone"),
    ];
    for make in own {
        says(
            &make(&with_pack()).refused("install acme/pack --yes"),
            &["skills/pdf is there already"],
        );
    }
}

#[test]
fn a_folder_installed_onto_itself_is_left_alone() {
    let home = with_pack();
    home.skill("mine")
        .skill_at("~/skills/folder", "name: another\ndescription: Works.");
    home.link("~/skills/pdf", home.path("pack/skills/pdf"));
    for source in [
        "~/.claude/skills/mine",
        "~/.claude/skills/folder",
        "~/.claude/skills",
        "../pack/skills/pdf",
    ] {
        says(
            &home.idle(&format!("install {source} --yes")),
            &["that very folder"],
        );
    }
}

#[test]
fn a_skill_is_not_installed_into_its_own_source() {
    let home = with_pack();
    says(
        &home
            .skill_at("app", "description: Works.")
            .refused("install . --to project --yes"),
        &["inside its own source"],
    );
}

#[test]
fn an_empty_or_failing_source_leaves_what_was_there() {
    let home = with_pack();
    home.skill("pdf")
        .write("empty/README.md", "")
        .commit("empty");
    for (source, why) in [
        ("../empty", "no skill in"),
        (&format!("file://{}", home.at("empty")), "no skill in"),
        (
            &format!("file://{}", home.at("gone")),
            "does not appear to be a git repository",
        ),
        ("../gone", "is not a folder"),
        ("acme/pack#no-such-branch", "no-such-branch"),
        ("acme/pack/no/such/path", "no skill in"),
        ("acme/pack --skill pfd", "It has"),
    ] {
        says(&home.refused(&format!("install {source} --yes")), &[why]);
    }
}
