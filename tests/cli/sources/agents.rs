//! What sets one agent apart from another, and agents that share folders.

use crate::home::Home;
use crate::run::says;

fn with_pdf(config: &str) -> Home {
    let home = Home::new();
    home.own_config(config)
        .named_skill("~/skills", "pdf", "One.");
    home
}

#[test]
fn the_config_adds_an_agent_and_changes_a_known_one() {
    let home = with_pdf("[agents.zed]\nuser = '~/.zed/skills'\n[agents.codex]\ncopy = true");
    home.folder("home/.codex").ok("sync");
    assert!(home.path("home/.zed/skills/pdf").is_symlink());
    assert!(
        home.has("home/.codex/skills/pdf/SKILL.md")
            && !home.path("home/.codex/skills/pdf").is_symlink()
    );
}

#[test]
fn a_skill_that_the_agent_would_refuse_is_reported_and_not_synced() {
    let home = with_pdf("[agents.codex]\nneeds_name = true\nmax_name = 8\nmax_description = 30");
    home.skill("nameless")
        .named_skill("~/skills", "long-named", "One.");
    home.skill_at(
        "~/skills/wordy",
        &format!("name: wordy\ndescription: {}", "x".repeat(31)),
    );
    says(
        &home.ok("sync codex"),
        &[
            "nameless: would refuse it: it has no name",
            "name is over 8",
            "description is over 30",
        ],
    );
    assert_eq!(home.names_in("home/.codex/skills"), ["pdf"]);
}

#[test]
fn the_budget_counts_all_that_an_agent_sees_and_alerts_once_passed() {
    let home = with_pdf("[agents.codex]\nbudget = 2");
    assert!(
        !home
            .named_skill("home/.agents/skills", "shared", "One.")
            .ok("sync codex")
            .contains("budget")
    );
    says(
        &home
            .named_skill("~/skills", "docx", "One.")
            .ok("sync codex"),
        &["codex has 3 skills, past its budget of 2"],
    );
    assert!(!home.ok("sync codex --hold docx").contains("budget"));
}

#[test]
fn an_agent_whose_folder_is_the_shared_one_keeps_its_link() {
    let home = with_pdf("");
    home.folder("home/.agents/skills")
        .link("home/.codex/skills", "../.agents/skills")
        .folder("home/.gemini")
        .ok("sync");
    assert!(home.has("home/.agents/skills/pdf") && !home.has("home/.gemini/skills"));
    home.idle("sync");
}

#[test]
fn two_agents_with_one_folder_fill_and_empty_it_once() {
    let home = with_pdf("[agents.one]\nuser = '~/both'\n[agents.two]\nuser = '~/both'");
    home.ok("sync");
    assert_eq!(home.names_in("home/both"), ["pdf"]);
    home.ok("set off pdf");
    home.ok("sync");
    assert!(!home.has("home/both/pdf"));
}

#[test]
fn readers_of_a_shared_folder_get_their_own_copy_only_when_it_lacks_the_skill() {
    let home = with_pdf("[agents.zed]\nuser = '~/.agents/skills'");
    home.folder("home/.copilot").ok("sync");
    assert!(home.has("home/.agents/skills/pdf") && !home.has("home/.copilot/skills"));
    home.idle("sync");
    home.ok("sync zed --hold pdf");
    home.ok("sync");
    assert!(!home.has("home/.agents/skills/pdf") && home.has("home/.copilot/skills/pdf/SKILL.md"));
    home.idle("sync");
}

#[test]
fn the_index_lists_what_the_model_is_offered_one_line_each() {
    let home = with_pdf("");
    home.skill_at(
        "~/skills/folded",
        "description: |\n  First line.\n  Second line.",
    );
    home.skill_at(
        "~/skills/manual",
        "description: Mine.\ndisable-model-invocation: true",
    )
    .skill("off")
    .ok("set off off");
    let index = home.ok("index");
    let items: Vec<&str> = index
        .lines()
        .skip_while(|line| !line.starts_with("- "))
        .collect();
    let item = |name: &str, text: &str| {
        format!(
            "- **{name}**: {text} (`{}`)",
            home.at(&format!("~/skills/{name}/SKILL.md"))
        )
    };
    assert_eq!(
        items,
        [
            item("folded", "First line. Second line."),
            item("pdf", "Handles pdf files.")
        ]
    );
}
