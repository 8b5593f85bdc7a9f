//! The shelf as other agents have it.

use super::journey::Journey;
use crate::testing::Home;

fn with_codex() -> Home {
    let home = Home::new();
    home.folder("home/.codex")
        .skill_at(
            "home/.agents/skills/pdf",
            "name: pdf\ndescription: Reads them.",
        )
        .skill_at("home/.agents/skills/blank", "name: blank");
    home
}

#[test]
fn someone_with_only_codex_starts_on_its_shelf_and_turns_a_skill_off_and_on() {
    let home = with_codex();
    let mut journey = Journey::start(&home);
    journey
        .sees("in every Codex session")
        .sees("Codex refuses 1 skill");
    journey.press("/ p d f enter").sees("- pdf: (file: ");
    journey.press("space").sees("Turned pdf off in Codex");
    assert!(
        home.read("home/.codex/config.toml")
            .contains("enabled = false")
    );
    journey
        .press("W")
        .sees("skillshelf --agent codex set on pdf")
        .press("esc");
    journey.press("u").sees("- pdf: (file: ");
    assert!(!home.has("home/.codex/config.toml"));
    journey
        .press("esc / b l a n k enter space")
        .sees("Codex does not load blank");
    journey.press("a").sees("Archived blank");
    assert!(!home.has("home/.agents/skills/blank"));
    journey.press("u").sees("Codex refuses 1 skill");
}

#[test]
fn one_key_goes_through_the_agents_and_back_to_claude_code() {
    let home = with_codex();
    home.skill("deploy").folder("home/.gemini");
    let mut journey = Journey::start(&home);
    journey.sees("deploy").press("v").sees("skills in Codex");
    assert!(!journey.shows("deploy"));
    journey.press("f").sees("This is for Claude Code's shelf");
    journey.press("v").sees("skills in Gemini CLI");
    journey.press("v").sees("deploy");
}

#[test]
fn someone_with_only_claude_code_is_offered_no_other_agent() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home).sized(120, 200);
    for keys in ["?", "esc :"] {
        journey.press(keys).sees("sort another way");
        assert!(!journey.shows("next agent"));
    }
}

#[test]
fn marks_choose_what_is_synced_and_the_agents_page_uses_the_agents_switch() {
    let home = with_codex();
    home.skill("deploy").skill("notes");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("m S")
        .sees("codex is given only deploy");
    journey.press("y").sees("Synced");
    assert!(home.has("home/.codex/skills/deploy") && !home.has("home/.codex/skills/notes"));

    journey.on("deploy").press("[ enter").sees("[x] codex");
    journey.press("space").sees("[ ] codex").sees("set by path");
    assert!(home.has("home/.codex/skills/deploy"));
    journey
        .press("esc")
        .on("notes")
        .press("enter")
        .sees("not among the skills chosen");
    journey.press("space").sees("[x] codex");
    assert!(home.has("home/.codex/skills/notes"));
}

#[test]
fn the_review_on_an_agents_shelf_turns_its_unused_skills_off() {
    let home = with_codex();
    home.rollout("app", 40.0)
        .read("home/.agents/skills/pdf")
        .save();
    for days_ago in 1..=10 {
        home.rollout("app", days_ago.into()).save();
    }
    let mut journey = Journey::start(&home);
    journey.press("r").sees("1 unused: turn off in Codex");
    journey.press("enter").sees("pdf off in Codex");
    assert!(
        home.read("home/.codex/config.toml")
            .contains("enabled = false")
    );
}

#[test]
#[cfg(unix)]
fn a_skill_that_only_another_agent_has_is_edited_from_its_shelf() {
    let home = with_codex().var(
        "EDITOR",
        "sh -c 'for file; do :; done; echo More. >> \"$file\"' sh",
    );
    let mut journey = Journey::start(&home);
    journey.on("pdf").press("e").sees("pdf costs");
    assert!(
        home.read("home/.agents/skills/pdf/SKILL.md")
            .ends_with("More.\n")
    );
}
