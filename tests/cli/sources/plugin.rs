//! Keeping part of a plugin.

use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const KIT: &str = "~/plugins/cache/market/kit/1.0.0";

fn with_kit() -> Home {
    let home = Home::new();
    home.plugin("kit", &["docx", "pdf", "xlsx"]);
    home
}

fn card(home: &Home) -> Value {
    home.json("review")["cards"]
        .as_array()
        .unwrap()
        .iter()
        .find(|card| card["plugin"] == "kit@market")
        .unwrap()
        .clone()
}

#[test]
fn the_chosen_skills_are_copied_and_the_plugin_goes_off_as_one_change() {
    let home = with_kit();
    home.write(&format!("{KIT}/skills/pdf/forms.md"), "Forms.")
        .write(&format!("{KIT}/commands/merge.md"), "Merges.");
    home.and_back("plugin off kit --keep pdf --keep kit:merge", |out| {
        says(out, &["skillshelf update"]);
        assert_eq!(home.names_in("~/skills"), ["pdf"]);
        assert_eq!(
            [
                home.read("~/skills/pdf/forms.md"),
                home.read("~/commands/merge.md")
            ],
            ["Forms.", "Merges."]
        );
        assert_eq!(
            [
                &home.row("user/pdf")["status"],
                &home.row("plugin/kit:docx")["status"]
            ],
            ["listed", "off"]
        );
    });
}

#[test]
fn a_skill_that_needs_the_plugins_other_files_is_refused() {
    for (file, text) in [
        ("SKILL.md", "Run ${CLAUDE_PLUGIN_ROOT}/bin/x."),
        ("run.sh", "cd $CLAUDE_PLUGIN_ROOT"),
        ("SKILL.md", "See [the rules](../../shared/rules.md)."),
        ("SKILL.md", "See [the rules](./../rules.md)."),
    ] {
        let home = with_kit();
        home.write(&format!("{KIT}/shared/rules.md"), "Rules.")
            .write(&format!("{KIT}/skills/rules.md"), "Rules.")
            .write(&format!("{KIT}/skills/pdf/{file}"), text);
        says(
            &home.refused("plugin off kit --keep pdf"),
            &["needs the plugin's other files"],
        );
    }
}

#[test]
fn a_link_that_is_dead_in_the_plugin_does_not_stop_the_copy() {
    let home = with_kit();
    home.write(
        &format!("{KIT}/skills/pdf/SKILL.md"),
        "See [the rules](../../gone/rules.md).",
    )
    .ok("plugin off kit --keep pdf");
    assert_eq!(home.names_in("~/skills"), ["pdf"]);
}

#[test]
fn a_copy_takes_along_the_sibling_that_it_links_to() {
    let home = with_kit();
    home.write(
        &format!("{KIT}/skills/pdf/SKILL.md"),
        "See [docx](../docx/SKILL.md).",
    )
    .ok("plugin off kit --keep pdf");
    assert_eq!(home.names_in("~/skills"), ["docx", "pdf"]);
}

#[test]
fn a_name_that_is_taken_or_is_no_file_name_is_refused() {
    let home = with_kit();
    says(
        &home.skill("pdf").refused("plugin off kit --keep pdf"),
        &["a skill named pdf already"],
    );
    let commands =
        json!({ "../out": { "source": "./x.md" }, "inline": { "content": "Says hello." } });
    home.write(&format!("{KIT}/x.md"), "X.")
        .edit_json(&format!("{KIT}/.claude-plugin/plugin.json"), |plugin| {
            plugin["commands"] = commands
        });
    says(
        &home.refused("plugin off kit --keep kit:../out"),
        &["no name for a file"],
    );
    says(
        &home.refused("plugin off kit --keep inline"),
        &["no file of its own"],
    );
}

#[test]
fn the_review_suggests_the_copy_for_a_plugin_that_is_partly_used() {
    let home = with_kit();
    home.seasoned(&["kit:docx", "kit:pdf", "kit:xlsx"]);
    home.session("app", 1.0)
        .called("kit:pdf", &format!("{KIT}/skills/pdf"))
        .save();
    let offered = card(&home);
    says(&offered.to_string(), &["copy-used", "skillshelf update"]);
    assert_eq!(offered["suggestion"], "copy-used");
    home.write(
        &format!("{KIT}/skills/pdf/run.sh"),
        "cd $CLAUDE_PLUGIN_ROOT",
    );
    assert_eq!(card(&home)["choices"], json!(["keep"]));
}

#[test]
fn the_copies_follow_the_marketplace_or_else_the_installed_plugin() {
    let offered = "~/plugins/marketplaces/market/kit";
    let home = with_kit();
    for folder in [KIT, offered] {
        home.write(&format!("{folder}/commands/merge.md"), "Merges.");
    }
    home.ok("plugin off kit --keep pdf --keep kit:merge");
    says(
        &home.idle("update --yes"),
        &["pdf: current (kit@market)", "merge: current"],
    );

    home.named_skill(&format!("{offered}/skills"), "pdf", "Offered.")
        .write(&format!("{offered}/commands/merge.md"), "Merges more.")
        .named_skill(&format!("{KIT}/skills"), "pdf", "Installed.");
    home.and_back("update --yes", |_| {
        says(&home.read("~/skills/pdf/SKILL.md"), &["Offered."]);
        assert_eq!(home.read("~/commands/merge.md"), "Merges more.");
        home.idle("update --yes");
    });
    home.delete(offered).ok("update pdf --yes");
    says(&home.read("~/skills/pdf/SKILL.md"), &["Installed."]);
}

#[test]
fn a_copy_stays_if_it_was_edited_or_its_original_now_needs_the_plugin() {
    let offered = "~/plugins/marketplaces/market/kit/skills";
    let home = with_kit();
    home.ok("plugin off kit --keep pdf --keep docx");
    home.named_skill("~/skills", "pdf", "Mine.")
        .named_skill(offered, "pdf", "Two.")
        .named_skill(offered, "docx", "Run ${CLAUDE_PLUGIN_ROOT}/x.");
    says(&home.refused("update --yes"), &["cannot update docx"]);
    says(&home.ok("update pdf --dry-run"), &["pdf: modified"]);
}
