use super::{GLOBAL_LOCK, LOCK, column, hash_of, text_of, with_pack};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

const PDF: &str = "~/skills/pdf/SKILL.md";

impl Home {
    fn pdf_tree(&self) -> String {
        self.git("pack", &["rev-parse", "HEAD:skills/pdf"])
    }

    /// What `skills add -g acme/pack@pdf` leaves: a copy in `.agents`, a link to it, and the global lock.
    fn added_globally(&self) -> &Home {
        let entry = json!({
            "source": "acme/pack", "sourceType": "github", "sourceUrl": "https://github.com/acme/pack.git",
            "skillPath": "skills/pdf/SKILL.md", "skillFolderHash": self.pdf_tree(),
            "installedAt": "2026-01-01T00:00:00.000Z", "updatedAt": "2026-01-01T00:00:00.000Z",
        });
        self.write(
            GLOBAL_LOCK,
            format!(
                "{:#}",
                json!({ "version": 3, "skills": { "pdf": entry }, "dismissed": {} })
            ),
        );
        self.named_skill("home/.agents/skills", "pdf", "One.")
            .link("~/skills/pdf", "../../.agents/skills/pdf")
    }
}

fn installed() -> Home {
    let home = with_pack();
    home.ok("install acme/pack --yes");
    home
}

#[test]
fn what_is_behind_is_shown_with_its_diff_and_cost_and_then_updated() {
    let home = installed();
    says(&home.idle("update --yes"), &["pdf: current"]);
    home.write(
        "pack/skills/pdf/SKILL.md",
        format!(
            "---\ndescription: {}\n---\n{}\n",
            "More. ".repeat(30),
            "Two. ".repeat(90)
        ),
    );
    home.commit("pack");
    says(
        &home.refused("update"),
        &[
            "docx: current",
            "pdf: behind",
            "-One.",
            "+Two.",
            "tokens a session",
            "tokens when run",
        ],
    );
    home.and_back("update --yes", |_| {
        assert_eq!(home.read(PDF), home.read("pack/skills/pdf/SKILL.md"))
    });
    assert_eq!(
        column(&home.json("update --dry-run")["skills"], "state"),
        ["current", "behind"]
    );
    home.ok("update --yes");
    home.idle("update --yes");
}

#[test]
fn only_the_named_skill_is_updated_and_a_pinned_one_stays() {
    let home = installed();
    home.git("pack", &["tag", "v1"]);
    home.ok("install acme/pack#v1@pdf --to project --yes");
    home.packed("docx", "Two.")
        .publish("pdf", "Two.")
        .ok("update pdf --yes");
    assert_eq!(home.read(PDF), text_of("pdf", "Two."));
    assert_eq!(home.read("~/skills/docx/SKILL.md"), text_of("docx", "One."));
    assert_eq!(
        home.read("app/.claude/skills/pdf/SKILL.md"),
        text_of("pdf", "One.")
    );
}

#[test]
fn an_edited_skill_needs_force_and_undo_brings_the_edit_back() {
    for file in ["SKILL.md", "metadata.json"] {
        let home = with_pack();
        home.write("pack/skills/pdf/metadata.json", "{}")
            .commit("pack")
            .ok("install acme/pack --yes");
        home.write(&format!("~/skills/pdf/{file}"), text_of("pdf", "Mine."))
            .publish("pdf", "Two.");
        says(&home.ok("update --dry-run"), &["pdf: modified", "--force"]);
        home.refused("update --yes");
        home.and_back("update --force --yes", |_| {
            assert_eq!(home.read(PDF), text_of("pdf", "Two."))
        });
    }
}

#[test]
fn caches_and_line_ends_are_not_edits() {
    let home = installed();
    home.write("~/skills/pdf/__pycache__/a.pyc", "x")
        .write(PDF, text_of("pdf", "One.").replace('\n', "\r\n"));
    says(
        &home.publish("pdf", "Two.").ok("update --yes"),
        &["pdf: behind"],
    );
}

#[test]
fn a_change_of_only_metadata_or_a_mode_arrives_too() {
    let home = with_pack();
    home.write("pack/skills/pdf/metadata.json", "1")
        .write("pack/skills/pdf/run", "")
        .ok("install ../pack --yes");
    home.write("pack/skills/pdf/metadata.json", "2")
        .ok("update --yes");
    assert_eq!(home.read("~/skills/pdf/metadata.json"), "2");
    says(
        &home.chmod("pack/skills/pdf/run", 0o755).ok("update --yes"),
        &["run becomes executable", "Updated pdf"],
    );
}

#[test]
fn the_installers_link_stays_a_link_and_its_global_lock_stays_true() {
    let home = with_pack();
    let mut lock = home.added_globally().parsed(GLOBAL_LOCK);
    home.publish("pdf", "Two.").and_back("update --yes", |_| {
        assert!(home.path("~/skills/pdf").is_symlink());
        assert_eq!(home.read(PDF), text_of("pdf", "Two."));
        let (now, entry) = (home.parsed(GLOBAL_LOCK), &mut lock["skills"]["pdf"]);
        assert_ne!(now["skills"]["pdf"]["updatedAt"], entry["updatedAt"]);
        (entry["skillFolderHash"], entry["updatedAt"]) = (
            home.pdf_tree().into(),
            now["skills"]["pdf"]["updatedAt"].clone(),
        );
        assert_eq!(now, lock);
        home.idle("update --yes");
    });
}

#[test]
fn what_the_installers_copy_loses_is_not_an_edit() {
    let home = with_pack();
    home.write("pack/skills/pdf/metadata.json", "{}")
        .write("pack/skills/pdf/run", "")
        .chmod("pack/skills/pdf/run", 0o755);
    home.link("pack/skills/pdf/again", "run")
        .write("home/.agents/skills/pdf/again", "");
    home.commit("pack")
        .added_globally()
        .write("~/skills/pdf/run", "")
        .publish("pdf", "Two.");
    says(&home.ok("update --yes"), &["pdf: behind"]);
}

#[test]
fn the_installers_copies_stay_copies_and_the_project_lock_stays_true() {
    let home = with_pack();
    let entry = json!({ "source": "acme/pack", "sourceType": "github", "skillPath": "skills/pdf/SKILL.md", "computedHash": hash_of("pdf", "One."), "via": "x" });
    let mut lock = json!({ "version": 1, "skills": { "pdf": entry } });
    let folders = [
        "app/.claude/skills",
        "app/.agents/skills",
        "app/.windsurf/skills",
    ];
    for folder in folders {
        home.named_skill(folder, "pdf", "One.");
    }
    home.write(LOCK, format!("{lock:#}\n"))
        .named_skill("app/.goose/skills", "pdf", "Another.");
    home.publish("pdf", "Two.").and_back("update --yes", |_| {
        for folder in folders {
            assert!(!home.path(folder).join("pdf").is_symlink());
            assert_eq!(
                home.read(&format!("{folder}/pdf/SKILL.md")),
                text_of("pdf", "Two.")
            );
        }
        assert_eq!(
            home.read("app/.goose/skills/pdf/SKILL.md"),
            text_of("pdf", "Another.")
        );
        lock["skills"]["pdf"]["computedHash"] = hash_of("pdf", "Two.").into();
        assert_eq!(home.read(LOCK), format!("{lock:#}\n"));
    });
}

#[test]
fn of_a_record_and_the_global_lock_the_one_that_fits_the_folder_counts() {
    let home = with_pack();
    home.named_skill("other", "pdf", "Other.")
        .ok("install ../other --yes");
    home.delete("~/skills/pdf").added_globally();
    assert_eq!(
        column(&home.json("update --dry-run")["skills"], "source"),
        ["acme/pack"]
    );

    home.delete("~/skills/pdf").ok("install ../other --yes");
    let lock = home.read(GLOBAL_LOCK);
    home.named_skill("other", "pdf", "Newer.")
        .ok("update --force --yes");
    assert_eq!(home.read(PDF), text_of("pdf", "Newer."));
    assert_eq!(
        home.read("home/.agents/skills/pdf/SKILL.md"),
        text_of("pdf", "One.")
    );
    assert_eq!(home.read(GLOBAL_LOCK), lock);
}

#[test]
fn a_skill_that_both_tools_installed_keeps_the_global_lock_true() {
    let home = installed();
    home.delete("~/skills/pdf")
        .added_globally()
        .publish("pdf", "Two.")
        .ok("update --yes");
    assert_eq!(
        home.parsed(GLOBAL_LOCK)["skills"]["pdf"]["skillFolderHash"],
        home.pdf_tree()
    );
}

#[test]
fn an_archived_skill_is_updated_and_stays_archived() {
    let linked = with_pack();
    linked.added_globally();
    for home in [installed(), linked] {
        home.ok("archive pdf --yes");
        home.publish("pdf", "Two.").ok("update --yes");
        assert!(!home.has("~/skills/pdf"));
        home.ok("restore pdf");
        assert_eq!(home.read(PDF), text_of("pdf", "Two."));
    }
}

#[test]
fn a_folder_with_its_own_git_is_never_replaced() {
    let home = installed();
    home.commit("~/skills/pdf").publish("pdf", "Two.");
    home.refused("update --force --yes");
    says(&home.ok("update --force --dry-run"), &["its own .git"]);
}

#[test]
fn a_skill_that_its_source_has_lost_or_spoilt_stays_and_the_others_are_updated() {
    let spoil: [fn(&Home) -> &Home; 3] = [
        |home| home.delete("pack/skills/pdf"),
        |home| home.link("pack/skills/pdf/out", "../docx/SKILL.md"),
        |home| home.packed("pdf", &"x".repeat(1_000_000)),
    ];
    for spoil in spoil {
        let home = installed();
        let run = spoil(&home).publish("docx", "Two.").run("update --yes");
        assert_eq!(run.code, 1);
        says(&run.err, &["cannot update pdf"]);
        assert_eq!(home.read(PDF), text_of("pdf", "One."));
        assert_eq!(home.read("~/skills/docx/SKILL.md"), text_of("docx", "Two."));
    }
}

#[test]
fn a_skill_that_moved_within_its_source_is_followed() {
    let home = with_pack();
    home.ok("install acme/pack@pdf --to project --yes");
    home.delete("pack/skills/pdf")
        .named_skill("pack/skills/office", "pdf", "Two.")
        .commit("pack")
        .ok("update --yes");
    assert_eq!(
        home.parsed(LOCK)["skills"]["pdf"]["skillPath"],
        "skills/office/pdf/SKILL.md"
    );
}

#[test]
fn a_plugin_gets_the_command_and_a_skill_of_ones_own_a_reason() {
    let home = with_pack();
    home.plugin("kit", &["pdf"]).skill("mine");
    for name in ["kit", "kit:pdf"] {
        says(
            &home.refused(&format!("update {name}")),
            &["claude plugin update kit@market"],
        );
    }
    says(&home.refused("update mine"), &["no known source"]);
    home.edit_json(
        "~/plugins/marketplaces/market/kit/.claude-plugin/plugin.json",
        |plugin| plugin["version"] = "2.0.0".into(),
    );
    says(&home.idle("update"), &["claude plugin update kit@market"]);
}

#[test]
fn credentials_that_the_installer_left_in_its_lock_stay_out_of_the_journal() {
    let (home, url) = (with_pack(), "https://me:s3cret@code.example/p.git");
    home.stand_in(url)
        .named_skill("app/.claude/skills", "pdf", "One.")
        .publish("pdf", "Two.");
    let entry =
        json!({ "source": url, "sourceType": "git", "computedHash": hash_of("pdf", "One.") });
    home.write(
        LOCK,
        json!({ "version": 1, "skills": { "pdf": entry } }).to_string(),
    );
    home.and_back("update --yes", |out| {
        assert_eq!(
            home.parsed(LOCK)["skills"]["pdf"]["computedHash"],
            hash_of("pdf", "Two.")
        );
        assert_eq!(home.parsed(LOCK)["skills"]["pdf"]["source"], url);
        let store = std::fs::read(home.path("own/decisions.db")).unwrap();
        assert!(!out.contains("s3cret") && !String::from_utf8_lossy(&store).contains("s3cret"));
    });
}

#[test]
fn a_skill_that_takes_the_name_of_a_removed_one_does_not_take_its_source() {
    let home = installed();
    home.and_back("remove pdf --yes", |_| {});
    says(&home.idle("update pdf --yes"), &["pdf: current"]);
    home.ok("remove pdf --yes");
    says(
        &home.skill("pdf").refused("update pdf --force --yes"),
        &["no known source"],
    );
}

#[test]
fn a_file_that_the_finder_leaves_is_no_edit() {
    let home = installed();
    home.write("~/skills/pdf/.DS_Store", "junk")
        .publish("pdf", "Two.");
    says(&home.ok("update --yes"), &["pdf: behind", "Updated pdf"]);
}
