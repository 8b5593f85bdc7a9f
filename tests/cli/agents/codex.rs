use crate::home::Home;
use crate::run::says;

const OWN: &str = "home/.codex/skills";
const CONFIG: &str = "home/.codex/config.toml";
const WITH_DESCRIPTIONS: &str = "[features]\nomit_skill_descriptions = false\n";

#[test]
fn it_reads_its_own_and_the_shared_folders_and_lists_both_skills_of_one_name() {
    let home = Home::new();
    home.skill("claudes")
        .portable(OWN, "deploy", "Mine.")
        .portable("app/.agents/skills", "deploy", "The project's.")
        .portable("home/.agents/skills/deep/down", "pdf", "Fills in forms.")
        .portable("home/.agents/skills/.hidden", "secret", "Not searched.");
    assert_eq!(
        home.statuses("codex"),
        [
            "project/deploy listed",
            "user/deploy listed",
            "user/pdf listed"
        ]
    );
    says(&home.ok("show user/deploy --agent codex"), &["$deploy"]);
}

#[test]
fn it_refuses_a_byte_order_mark_a_linked_file_and_a_missing_description() {
    let home = Home::new();
    let text = "---\ndescription: One.\n---\n";
    home.write(&format!("{OWN}/marked/SKILL.md"), format!("\u{feff}{text}"))
        .write("notes.md", text)
        .link(&format!("{OWN}/linked/SKILL.md"), home.path("notes.md"))
        .skill_at(&format!("{OWN}/bare"), "name: bare")
        .skill_at(&format!("{OWN}/colon"), "description: Use when: asked.");
    assert_eq!(
        home.statuses("codex"),
        [
            "user/bare refused",
            "user/colon listed",
            "user/linked refused",
            "user/marked refused"
        ]
    );
}

#[test]
fn only_its_own_policy_file_keeps_a_skill_from_the_model() {
    let home = Home::new();
    home.skill_at(
        &format!("{OWN}/flagged"),
        "description: One.\ndisable-model-invocation: true",
    )
    .portable(OWN, "typed", "One.")
    .write(
        &format!("{OWN}/typed/agents/openai.yaml"),
        "policy:\n  allow_implicit_invocation: false\n",
    );
    assert_eq!(
        home.statuses("codex"),
        ["user/flagged listed", "user/typed manual"]
    );
}

#[test]
fn descriptions_are_sent_only_in_the_mode_that_asks_for_them() {
    let home = Home::new();
    home.portable(OWN, "deploy", "Ships   the app.");
    let text = || {
        home.entry_in("codex", "deploy")["text"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert!(text().starts_with("- deploy: (file: "), "{}", text());
    home.write(CONFIG, WITH_DESCRIPTIONS);
    assert!(
        text().starts_with("- deploy: Ships the app. (file: "),
        "{}",
        text()
    );
    assert_eq!(
        home.entry_in("codex", "deploy")["width"],
        (text().len() + 1).div_ceil(4)
    );
}

#[test]
fn the_budget_first_cuts_descriptions_and_then_leaves_out_the_last_names() {
    let home = Home::new();
    for number in 0..10 {
        home.portable(OWN, &format!("skill-{number}"), &"word ".repeat(100));
    }
    assert_eq!(home.json("listing --agent codex")["budget"], 5440);
    let with_budget = |tokens: u64| {
        let skills = format!("[skills]\nmax_context_tokens = {tokens}\nbundled.enabled = false\n");
        home.write(CONFIG, format!("{WITH_DESCRIPTIONS}{skills}"));
        assert!(
            home.json("listing --agent codex")["width"]
                .as_u64()
                .unwrap()
                <= tokens
        );
        home.statuses("codex")
    };
    assert!(
        with_budget(600)
            .iter()
            .all(|status| status.ends_with(" cut"))
    );
    let statuses = with_budget(50);
    assert!(!statuses[0].ends_with("left-out"), "{statuses:?}");
    assert_eq!(statuses[9], "user/skill-9 left-out");
}

#[test]
fn skills_of_one_name_are_in_the_byte_order_of_their_paths() {
    let home = Home::new();
    for folder in ["x", "x-1"] {
        home.skill_at(&format!("{OWN}/{folder}"), "name: x\ndescription: One.");
    }
    let first = home.entry_in("codex", "x");
    assert_eq!(first["path"], home.at(&format!("{OWN}/x-1/SKILL.md")));
}

#[test]
fn a_manifest_at_a_plugins_top_counts_if_it_has_the_portable_schema() {
    let home = Home::new();
    let plugin = "home/.codex/plugins/cache/market/kit/1.0.0";
    let config = "[plugins.'kit@market']\nenabled = true\n";
    home.write("home/.codex/config.toml", config)
        .portable(&format!("{plugin}/skills"), "pdf", "One.")
        .portable(&format!("{plugin}/skills/group"), "deep", "One.");
    let manifest = |version: &str| {
        let schema = format!("https://agent-plugins.org/schemas/{version}/plugin.schema.json");
        serde_json::json!({ "$schema": schema, "name": "kit" }).to_string()
    };
    for unknown in [r#"{"name": "kit"}"#.to_owned(), manifest("9.0.0")] {
        home.write(&format!("{plugin}/plugin.json"), unknown);
        assert_eq!(home.statuses("codex"), [""; 0]);
    }
    home.write(&format!("{plugin}/plugin.json"), manifest("1.0.0"));
    assert_eq!(home.statuses("codex"), ["plugin/kit:pdf listed"]);
    home.append("home/.codex/config.toml", "[features]\nplugins = false\n");
    assert_eq!(home.statuses("codex"), ["plugin/kit:pdf off"]);
}

#[test]
fn a_project_or_a_profile_switches_no_skill_and_the_managed_config_has_the_last_word() {
    let home = Home::new();
    let off = "[[skills.config]]\nname = 'pdf'\nenabled = false\n";
    let trust = format!("[projects.'{}']\ntrust_level = 'trusted'\n", home.at("app"));
    home.portable("home/.codex/skills", "pdf", "One.")
        .write("home/.codex/config.toml", trust)
        .write("app/.codex/config.toml", off)
        .write("home/.codex/work.config.toml", off);
    assert_eq!(home.statuses("codex"), ["user/pdf listed"]);
    crate::run::says(
        &home.run("list --agent codex").err,
        &["work.config.toml", "--profile"],
    );

    home.write(
        "app/.codex/config.toml",
        "skills.include_instructions = false",
    );
    assert_eq!(home.statuses("codex"), ["user/pdf manual"]);
    home.write(
        "etc/codex/managed_config.toml",
        "skills.include_instructions = true",
    );
    assert_eq!(home.statuses("codex"), ["user/pdf listed"]);
}
