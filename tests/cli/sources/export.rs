//! `export` on one machine, and `import` on another.

use super::{GLOBAL_LOCK, hash_of, text_of, with_pack};
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const IMPORT: &str = "import shelf.toml --yes";

impl Home {
    /// A new machine that has this one's export, and reaches its `pack` as `acme/pack`.
    fn next_machine(&self) -> Home {
        let next = Home::new().var("GIT_ALLOW_PROTOCOL", "file");
        next.write("app/shelf.toml", self.ok("export"))
            .write("home/.gitconfig", self.read("home/.gitconfig"));
        next
    }

    /// Puts a skill where the `skills` installer would, with these fields in its lock entry.
    fn by_installer(&self, name: &str, body: &str, fields: Value) -> &Home {
        let mut entry = json!({
            "source": "acme/pack",
            "sourceType": "github",
            "skillPath": format!("skills/{name}/SKILL.md"),
        });
        for (key, value) in fields.as_object().unwrap() {
            entry[key] = value.clone();
        }
        self.named_skill("home/.agents/skills", name, body)
            .link(
                &format!("~/skills/{name}"),
                format!("../../.agents/skills/{name}"),
            )
            .edit_json(GLOBAL_LOCK, |lock| {
                lock["version"] = 3.into();
                lock["skills"][name] = entry;
            })
    }

    #[track_caller]
    fn has_version(&self, name: &str, body: &str) {
        let file = format!("~/skills/{name}/SKILL.md");
        assert_eq!(self.read(&file), text_of(name, body));
    }
}

#[test]
fn a_shelf_arrives_whole_as_one_change_and_a_second_import_does_nothing() {
    let old = with_pack();
    old.ok("install acme/pack --yes");
    old.own_config("[groups]\npapers = [\"pdf\", \"doc*\"]")
        .plugin("kit", &["lint"])
        .project_skill("deploy");
    old.ok("set user-only docx");
    old.ok("keep pdf deploy");
    old.publish("pdf", "Two.");

    let new = old.next_machine();
    new.write(
        "own/config.toml",
        "# Mine.\n[groups]\npapers = [\"notes\"]\n",
    );
    let before = new.tree();
    says(
        &new.ok("import shelf.toml --dry-run"),
        &["Would import 2 skills, 1 state, 1 plugin setting, 1 keep and 1 group"],
    );
    says(&new.refused("import shelf.toml"), &["--yes"]);
    assert_eq!(new.tree(), before);

    says(&new.ok(IMPORT), &["not installed here: kit@market"]);
    new.has_version("pdf", "One.");
    let settings = json!({
        "skillOverrides": { "docx": "user-invocable-only" },
        "enabledPlugins": { "kit@market": true },
    });
    assert_eq!(new.parsed("~/settings.json"), settings);
    assert_eq!(new.row("user/pdf")["kept"], true);
    says(
        &new.read("own/config.toml"),
        &["# Mine.", r#"["notes", "pdf", "doc*"]"#],
    );
    new.idle(IMPORT);
    // It follows the branch from here on, and is not held at the commit.
    says(&new.ok("update --dry-run"), &["+Two."]);

    new.ok("undo");
    assert_eq!(new.tree(), before);
}

#[test]
fn an_import_exports_as_the_same_file() {
    let old = with_pack();
    old.ok("install acme/pack#main --yes");
    old.settings(json!({ "skillOverrides": { "pdf": "off", "a.b c": "name-only" } }));
    let new = old.next_machine();
    new.ok(IMPORT);
    assert_eq!(new.ok("export"), new.read("app/shelf.toml"));
}

#[test]
fn the_installers_skills_are_found_in_the_history_by_whatever_hash_there_is() {
    let old = with_pack();
    old.packed("xlsx", "One.")
        .packed("pptx", "One.")
        .write("pack/skills/xlsx/metadata.json", "{}")
        .commit("pack");
    let tree = old.git("pack", &["rev-parse", "HEAD:skills/pdf"]);
    old.publish("docx", "Two.")
        .by_installer("pdf", "One.", json!({ "skillFolderHash": tree }))
        .by_installer(
            "docx",
            "Two.",
            json!({ "skillFolderHash": hash_of("docx", "Two.") }),
        )
        .by_installer("xlsx", "One.", json!({ "skillFolderHash": "" }))
        .by_installer("pptx", "One.", json!({ "skillPath": null }));
    for name in ["pdf", "docx", "xlsx", "pptx"] {
        old.publish(name, "Three.");
    }

    let new = old.next_machine();
    new.ok(IMPORT);
    new.has_version("pdf", "One.");
    new.has_version("docx", "Two.");
    new.has_version("xlsx", "One.");
    new.has_version("pptx", "One.");
}

#[test]
fn an_installers_skill_gets_the_commit_that_was_last_fetched_only_if_it_is_that_version() {
    let home = with_pack();
    home.by_installer("pdf", "One.", json!({}))
        .by_installer("docx", "Older.", json!({}));
    home.ok("catalog --source acme/pack");
    let file: toml::Table = home.ok("export").parse().unwrap();
    let commit = home.git("pack", &["rev-parse", "HEAD"]);
    assert_eq!(file["skills"]["pdf"]["commit"].as_str(), Some(&*commit));
    assert_eq!(file["skills"]["docx"].get("commit"), None);
}

#[test]
fn a_version_survives_a_rewritten_history_and_one_that_is_gone_is_named() {
    let old = with_pack();
    old.ok("install acme/pack --yes");
    old.delete("pack/.git").publish("pdf", "Two.");

    let new = old.next_machine();
    let run = new.run(IMPORT);
    assert_eq!(run.code, 1);
    says(
        &run.out,
        &["acme/pack does not have the exported version", "): pdf."],
    );
    new.has_version("docx", "One.");
    assert!(!new.has("~/skills/pdf"));
}

#[test]
fn a_renamed_skill_arrives_under_its_new_name_and_can_still_be_updated() {
    let old = with_pack();
    old.ok("install acme/pack@pdf --yes");
    let fields = json!({ "skillFolderHash": hash_of("docx", "One."), "skillPath": null });
    old.by_installer("docx", "One.", fields);
    // With one agent, the installer makes a plain copy and no link.
    let fields = json!({ "skillFolderHash": hash_of("xlsx", "One.") });
    old.publish("xlsx", "One.")
        .by_installer("xlsx", "One.", fields);
    old.delete("~/skills/xlsx")
        .named_skill("~/skills", "xlsx", "One.");
    old.ok("rename xlsx sheets --yes");
    old.ok("rename pdf papers --yes");
    old.ok("rename docx letters --yes");
    assert_eq!(old.run("export").err, "");

    let new = old.next_machine();
    new.ok(IMPORT);
    for file in ["~/skills/papers/SKILL.md", "~/skills/sheets/SKILL.md"] {
        assert_eq!(new.read(file), old.read(file));
    }
    says(
        &new.read("~/skills/letters/SKILL.md"),
        &["Handles docx files."],
    );
    old.publish("pdf", "Two.");
    new.ok("update --yes");
    says(
        &new.read("~/skills/papers/SKILL.md"),
        &["name: papers", "Two."],
    );
}

#[test]
fn a_source_that_fails_does_not_stop_the_rest() {
    let old = with_pack();
    old.ok("install acme/pack --yes");
    old.ok("set off pdf");
    let new = old.next_machine();
    old.delete("pack");
    let run = new.run(&format!("{IMPORT} --json"));
    let result: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(run.code, 1);
    assert_eq!(
        super::column(&result["not_restored"], "name"),
        ["docx", "pdf"]
    );
    assert_eq!(
        new.parsed("~/settings.json")["skillOverrides"]["pdf"],
        "off"
    );
}

#[test]
fn what_is_there_stays_and_what_has_no_source_is_named() {
    let old = with_pack();
    old.publish("xlsx", "One.").ok("install acme/pack --yes");
    old.skill("notes")
        .append("~/skills/xlsx/SKILL.md", "Mine.\n");
    says(
        &old.run("export").err,
        &["No source is known of notes", "edited xlsx"],
    );

    let new = old.next_machine();
    new.named_skill("~/skills", "pdf", "My own.").skill("docx");
    new.ok("archive docx");
    says(
        &new.ok(IMPORT),
        &[
            "left untouched: pdf",
            "archived here",
            "yourself): notes",
            "other machine: xlsx",
        ],
    );
    new.has_version("pdf", "My own.");
    assert!(!new.has("~/skills/docx"));
}

#[test]
fn the_file_holds_no_credentials_and_no_path_of_the_home() {
    let old = with_pack();
    let url = "https://ann:hunter2@code.invalid/pack.git?token=hunter3";
    old.stand_in(url)
        .by_installer(
            "docx",
            "One.",
            json!({ "sourceType": "git", "sourceUrl": url }),
        )
        .named_skill("home/kit", "notes", "One.")
        .named_skill("home/repo", "plans", "One.")
        .commit("home/repo")
        .own_config(&format!(
            "[groups]\nmine = [{:?}]",
            old.at("~/skills/notes")
        ))
        .project_skill("deploy");
    old.ok(&format!("install '{url}' --skill pdf --yes"));
    old.ok("install ~/kit --yes");
    old.ok(&format!("install file://{} --yes", old.at("home/repo")));
    old.ok("keep deploy");

    let text = old.ok("export");
    assert!(
        !text.contains("hunter") && !text.contains(&old.at("")),
        "{text}"
    );
    says(
        &text,
        &["https://code.invalid/pack.git", "~/kit", "file://~/repo"],
    );

    let new = old.next_machine();
    new.named_skill("home/kit", "notes", "Two.")
        .named_skill("home/repo", "plans", "One.")
        .commit("home/repo");
    says(&new.run(IMPORT).out, &["Not the version that was exported"]);
    new.has_version("notes", "Two.");
    new.has_version("plans", "One.");
}

#[test]
fn a_folder_that_is_a_repository_gives_the_exported_version() {
    let old = with_pack();
    old.ok(&format!("install {} --yes", old.at("pack")));
    old.publish("pdf", "Two.");
    let new = old.next_machine();
    new.ok(IMPORT);
    new.has_version("pdf", "One.");
    new.has_version("docx", "One.");
}

#[test]
fn a_copy_out_of_a_plugin_is_copied_again() {
    let old = with_pack();
    old.plugin("kit", &["lint", "fmt"]);
    old.copied_out_of_kit(&["lint"]);
    let new = old.next_machine();
    new.plugin("kit", &["lint", "fmt"]);
    new.ok(IMPORT);
    assert_eq!(new.names_in("~/skills"), ["lint"]);
    assert_eq!(
        new.parsed("~/settings.json")["enabledPlugins"]["kit@market"],
        false
    );
}

#[test]
fn a_file_that_cannot_be_read_or_leads_elsewhere_is_an_error_with_the_line() {
    let home = with_pack();
    let skill = "format = 1\n[skills.pdf]\nsource = \"acme/pack\"\n";
    for (text, expected) in [
        (String::new(), "line 1: missing field `format`"),
        (
            "# Later.\nformat = 2\nnew = 1".into(),
            "line 2: it is in format 2",
        ),
        ("format = 1\n[states\n".into(), "line 2"),
        (
            "format = 1\n[states]\npdf = \"of\"".into(),
            "line 3: expected on,",
        ),
        (
            "format = 1\nkeep = [\"/app/skills/a\"]".into(),
            "line 2: expected a scope",
        ),
        (
            skill.replace("pdf", "\"../pdf\""),
            "line 2: expected the name",
        ),
        (
            skill.replace("pdf", "\"/tmp/pdf\""),
            "line 2: expected the name",
        ),
        (
            skill.replace("skills.pdf", "commands.\"a:..:..:b\""),
            "line 2: expected the name",
        ),
        (
            format!("{skill}path = \"../x/SKILL.md\""),
            "line 4: expected a path",
        ),
        (
            format!("{skill}path = \"/x/SKILL.md\""),
            "line 4: expected a path",
        ),
        (
            format!("{skill}commit = \"--all\""),
            "line 4: expected 40 or 64",
        ),
        (format!("{skill}comit = \"\""), "line 4: unknown field"),
    ] {
        home.write("app/shelf.toml", text);
        says(&home.refused(IMPORT), &["shelf.toml", expected]);
    }
    says(&home.refused("import gone.toml"), &["no such file"]);
}

#[test]
fn a_file_that_windows_saved_reads_the_same() {
    let old = with_pack();
    old.ok("install acme/pack@pdf --yes");
    let new = old.next_machine();
    // As `skillshelf export > shelf.toml` writes it in Windows PowerShell.
    let text = format!(
        "\u{feff}{}",
        new.read("app/shelf.toml").replace('\n', "\r\n")
    );
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    new.write("app/shelf.toml", bytes).ok(IMPORT);
    new.has_version("pdf", "One.");
}

#[test]
fn settings_or_a_lock_that_cannot_be_read_are_not_exported_as_empty() {
    let home = Home::new();
    home.write("~/settings.json", "{,}");
    says(
        &home.refused("export"),
        &["cannot export ~/.claude/settings.json"],
    );
    home.settings(json!({})).write(GLOBAL_LOCK, "{");
    says(
        &home.refused("export"),
        &["cannot read ~/.agents/.skill-lock.json"],
    );
}
