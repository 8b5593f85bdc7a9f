//! The shelf as each other agent has it. `tests/tools/conformance.py` holds the same rules against the real programs.

mod cleaning;
mod codex;
mod copilot;
mod gemini;
mod opencode;

use crate::home::Home;
use crate::run::says;
use serde_json::Value;

const AGENTS: [&str; 4] = ["codex", "copilot", "gemini", "opencode"];

impl Home {
    /// A skill that every agent accepts.
    pub fn portable(&self, folder: &str, name: &str, description: &str) -> &Home {
        let fields = format!("name: {name}\ndescription: {description}");
        self.skill_at(&format!("{folder}/{name}"), &fields)
    }

    /// `scope/name status` for each skill that is not the agent's own, sorted.
    fn statuses(&self, agent: &str) -> Vec<String> {
        let list = self.json(&format!("list --agent {agent}"));
        let mut statuses = Vec::new();
        for skill in list["skills"].as_array().unwrap() {
            if skill["scope"] != "bundled" {
                let id = skill["id"].as_str().unwrap();
                statuses.push(format!("{id} {}", skill["status"].as_str().unwrap()));
            }
        }
        statuses.sort();
        statuses
    }

    #[track_caller]
    fn entry_in(&self, agent: &str, name: &str) -> Value {
        let listing = self.json(&format!("listing --agent {agent}"));
        let mut entries = listing["entries"].as_array().unwrap().iter();
        entries.find(|entry| entry["name"] == name).unwrap().clone()
    }
}

#[test]
fn a_skill_names_each_other_agent_that_finds_it() {
    let home = Home::new();
    home.portable("home/.agents/skills", "pdf", "Fills in forms.")
        .link("~/skills/pdf", home.path("home/.agents/skills/pdf"));
    assert_eq!(home.row("user/pdf")["agents"], serde_json::json!({}));

    home.folder("home/.codex").folder("home/.gemini");
    let agents = &home.row("user/pdf")["agents"];
    assert_eq!(
        Vec::from_iter(agents.as_object().unwrap().keys()),
        ["codex", "gemini"]
    );
    assert_eq!(agents["gemini"]["status"], "listed");
    assert_eq!(
        agents["gemini"]["listing_tokens"],
        home.entry_in("gemini", "pdf")["tokens"]
    );
}

#[test]
fn list_and_listing_keep_their_fields() {
    let home = Home::new();
    home.skill("deploy")
        .portable("home/.agents/skills", "pdf", "Fills in forms.");
    for (command, items) in [("list", "skills"), ("listing", "entries")] {
        let claude = home.json(command);
        for agent in AGENTS {
            let other = home.json(&format!("{command} --agent {agent}"));
            for (ours, theirs) in [(&claude, &other), (&claude[items][0], &other[items][0])] {
                for field in ours.as_object().unwrap().keys() {
                    assert!(theirs.get(field).is_some(), "{command} {agent}: {field}");
                }
            }
        }
    }
}

#[test]
fn a_bad_config_is_named_and_stops_nothing() {
    let home = Home::new();
    home.portable("home/.agents/skills", "pdf", "Fills in forms.");
    let configs = [
        ".codex/config.toml",
        ".copilot/settings.json",
        ".gemini/settings.json",
        ".config/opencode/opencode.json",
    ];
    for (agent, config) in AGENTS.into_iter().zip(configs) {
        home.write(&format!("home/{config}"), "{ = oops");
        let run = home.run(&format!("list --agent {agent}"));
        assert_eq!(run.code, 0, "{run:#?}");
        says(&run.out, &["pdf"]);
        says(&run.err, &[config]);
    }
}

#[test]
fn an_agent_or_a_command_that_is_not_modelled_is_refused() {
    let home = Home::new();
    says(
        &home.refused("list --agent codx"),
        &["no agent is named codx", "codex"],
    );
    says(
        &home.refused("list --agent cursor"),
        &["skillshelf sync cursor"],
    );
    says(
        &home.refused("fit --agent codex"),
        &["does not take --agent"],
    );
}

#[test]
fn someone_whose_skills_are_all_in_codex_is_shown_the_flag() {
    let home = Home::new();
    home.folder("~")
        .portable("home/.codex/skills", "pdf", "Fills in forms.");
    says(&home.ok("list"), &["add --agent codex"]);
    says(
        &home.refused("set off pdf"),
        &["Codex has it", "--agent codex"],
    );
}

#[test]
fn a_config_in_an_encoding_that_stops_the_agent_is_named() {
    let home = Home::new();
    home.write("home/.codex/config.toml", b"# caf\xe9\n")
        .write("home/.gemini/settings.json", "\u{feff}{}");
    says(
        &home.run("status --agent codex").err,
        &["config.toml", "UTF-8"],
    );
    says(
        &home.run("status --agent gemini").err,
        &["settings.json", "UTF-8"],
    );
}
