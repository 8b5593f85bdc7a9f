//! `sync` goes by what each agent really loads.

use crate::home::Home;
use crate::run::says;

const CODEX: &str = "home/.codex/skills";

fn with_codex() -> Home {
    let home = Home::new();
    home.folder("home/.codex");
    for name in ["deploy", "seo-audit", "seo-links"] {
        home.named_skill("~/skills", name, "One.");
    }
    home
}

#[test]
fn each_agent_gets_what_it_loads_and_nothing_that_it_refuses() {
    let home = Home::new();
    home.skill_at("~/skills/nameless", "description: One.")
        .skill_at(
            "~/skills/colon",
            "name: colon\ndescription: Use when: asked.",
        )
        .write(
            "~/skills/marked/SKILL.md",
            "\u{feff}---\nname: marked\ndescription: One.\n---\n",
        )
        .write("notes.md", "---\nname: linked\ndescription: One.\n---\n")
        .link("~/skills/linked/SKILL.md", home.path("notes.md"));
    let out = home.ok("sync codex gemini copilot");
    assert_eq!(home.names_in(CODEX), ["colon", "nameless"]);
    assert_eq!(
        home.names_in("home/.gemini/skills"),
        ["colon", "linked", "marked"]
    );
    assert!(!home.has("home/.copilot/skills/colon") && home.has("home/.copilot/skills/nameless"));
    says(
        &out,
        &[
            "codex, marked: would refuse it",
            "gemini, nameless: would refuse it",
        ],
    );
    home.idle("sync");
}

#[test]
fn the_preview_counts_the_listing_that_the_agent_then_has() {
    let home = with_codex();
    home.named_skill("~/skills/deploy/steps", "rollback", "Nested.");
    for agent in ["codex", "copilot", "gemini", "opencode"] {
        let promised = &home.json(&format!("sync {agent} --dry-run"))["agents"][0];
        home.ok(&format!("sync {agent}"));
        let listing = home.json(&format!("listing --agent {agent}"));
        assert_eq!(
            promised["skills"],
            listing["entries"].as_array().unwrap().len(),
            "{agent}"
        );
        assert_eq!(promised["tokens"], listing["tokens"], "{agent}");
    }
}

#[test]
fn no_name_is_given_twice_whatever_the_folders_are_called() {
    let home = with_codex();
    home.skill_at("~/skills/ship", "name: deploy\ndescription: Two.")
        .named_skill("~/skills", "skill-creator", "Like Codex's own.")
        .named_skill("~/skills", "tools", "One.")
        .named_skill("~/skills/tools/examples", "seo-audit", "Nested.")
        .skill_at(
            "home/.agents/skills/links",
            "name: seo-links\ndescription: Two.",
        );
    let out = home.ok("sync codex");
    assert_eq!(home.names_in(CODEX), ["deploy", "seo-audit"]);
    says(
        &out,
        &["ship: not given, because it has another skill named deploy"],
    );
    says(
        &out,
        &["tools: not given, because it has another skill named seo-audit"],
    );
    home.idle("sync codex");
}

#[test]
fn a_skill_beside_its_clone_is_linked_once_and_stays() {
    let home = Home::new();
    home.named_skill("~/skills", "stack", "One.")
        .named_skill("~/skills/stack", "ship", "Two.")
        .link("~/skills/ship", "stack/ship");
    home.ok("sync codex");
    assert_eq!(home.names_in(CODEX), ["ship", "stack"]);
    home.idle("sync codex");
}

#[test]
fn a_user_only_skill_goes_to_an_agent_that_ignores_that_only_by_name() {
    let home = Home::new();
    let closed = "name: deploy\ndescription: Ships.\ndisable-model-invocation: true";
    home.skill_at("~/skills/deploy", closed);
    says(
        &home.ok("sync codex copilot"),
        &["codex, deploy: not given", "disable-model-invocation"],
    );
    assert!(!home.has(CODEX) && home.has("home/.copilot/skills/deploy"));
    home.ok("sync codex --only 'dep*'");
    assert!(!home.has(CODEX));
    for line in ["sync codex --only deploy", "sync codex --release deploy"] {
        home.and_back(line, |_| {
            assert_eq!(home.names_in(CODEX), ["deploy"]);
            home.idle("sync codex");
        });
    }
}

#[test]
fn a_selection_is_remembered_and_takes_in_new_skills_that_fit_it() {
    let home = with_codex();
    home.ok("sync");
    says(
        &home.ok("sync codex --only 'seo-*'"),
        &["codex loses 1 skill"],
    );
    home.named_skill("~/skills", "seo-new", "One.")
        .named_skill("~/skills", "tea", "One.");
    home.ok("sync");
    assert_eq!(home.names_in(CODEX), ["seo-audit", "seo-links", "seo-new"]);
    home.ok("sync --release tea");
    home.idle("sync");
    assert!(home.has("home/.codex/skills/tea") && !home.has("home/.codex/skills/deploy"));
    home.ok("sync --all");
    assert!(home.has("home/.codex/skills/deploy"));
    says(&home.refused("sync --only 'sea-*'"), &["sea-*"]);
}

#[test]
fn only_the_real_budget_raises_an_alert() {
    let home = with_codex();
    for number in 0..60 {
        let fields = format!("name: skill-{number}\ndescription: {}", "word ".repeat(60));
        home.skill_at(&format!("~/skills/skill-{number}"), &fields);
    }
    let out = home.ok("sync codex copilot gemini");
    says(
        &out,
        &["copilot is over its budget", "descriptions dropped"],
    );
    assert_eq!(out.matches("budget").count(), 1, "{out}");
}

#[test]
fn a_user_only_state_in_claude_code_leaves_the_link_in_place() {
    let home = with_codex();
    home.ok("sync");
    home.ok("set user-only deploy");
    home.idle("sync");
}

#[test]
fn an_agent_that_was_not_run_is_counted_by_its_documentation() {
    let home = with_codex();
    home.skill("nameless")
        .named_skill("home/.agents/skills", "shared", "One.");
    says(
        &home.ok("sync goose"),
        &[
            "nameless: would refuse it",
            "goose sees 4 skills, by its documentation",
        ],
    );
}

#[test]
fn a_sync_names_what_it_takes_away_and_what_the_agent_has_used_of_it() {
    let home = with_codex();
    home.ok("sync codex");
    home.rollout("app", 1.0)
        .read(&format!("{CODEX}/deploy"))
        .save();
    says(
        &home.ok("sync codex --only seo-audit"),
        &[
            "gave it: deploy and seo-links.",
            "codex has used deploy lately.",
        ],
    );
    says(
        &home.ok("sync opencode --only deploy"),
        &["still finds 3 skills by itself"],
    );
}

#[test]
fn a_name_that_two_syncs_from_different_folders_have_doubled_is_pointed_out() {
    let home = with_codex();
    home.named_skill("app/.claude/skills", "deploy", "Another.");
    home.ok("sync codex --to project");
    home.ok(&format!("-C {} sync codex", home.at("home")));
    says(&home.ok("sync codex"), &["several skills named deploy"]);
}

#[test]
fn the_users_sync_doubles_no_name_in_a_project_of_the_history() {
    let home = with_codex();
    home.named_skill("web/.agents/skills", "deploy", "Another.")
        .link(
            "web/.codex/skills/seo-audit",
            home.path("~/skills/seo-audit"),
        );
    home.rollout("web", 1.0).save();
    says(
        &home.ok("sync codex"),
        &["web/.agents/skills/deploy/SKILL.md"],
    );
    assert_eq!(home.names_in(CODEX), ["seo-audit", "seo-links"]);
}
