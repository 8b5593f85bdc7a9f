//! The main job, in the agents besides Claude Code.

use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

const SHARED: &str = "home/.agents/skills";
const NAMES: [&str; 4] = ["daily", "idle", "named", "spare"];
const DAYS: [f64; 12] = [40., 27., 25., 22., 20., 17., 15., 12., 10., 7., 5., 2.];

/// Four skills that the installer put into the shared folder long ago.
fn with_shared_skills() -> Home {
    let home = Home::new();
    let mut lock = json!({ "version": 3, "skills": {} });
    for name in NAMES {
        home.portable(SHARED, name, "Fills in forms.");
        lock["skills"][name] = json!({ "source": "acme/kit", "sourceType": "github", "installedAt": home.days_ago(90.0) });
    }
    home.write("home/.agents/.skill-lock.json", lock.to_string());
    home
}

/// Codex has used only `daily`.
fn with_codex() -> Home {
    let home = with_shared_skills();
    for days_ago in DAYS {
        home.rollout("app", days_ago)
            .read(&format!("{SHARED}/daily"))
            .save();
    }
    home
}

fn suggestion(home: &Home, name: &str) -> Value {
    let review = home.json("review");
    let mut cards = review["cards"].as_array().unwrap().iter();
    cards.find(|card| card["name"] == name).unwrap()["suggestion"].clone()
}

#[test]
fn a_review_turns_off_what_is_unused_and_not_mentioned_and_moves_nothing() {
    let home = with_codex();
    home.skill("deploy")
        .write("app/AGENTS.md", "Use named for forms.");
    let before = home.tree();
    says(
        &home.ok("review --agent codex"),
        &[
            "2 unused: turn off in Codex",
            "[ ] left on",
            "no file moves",
        ],
    );
    // A skill that is left on has a cost, and only the saving is nothing.
    assert!(!home.ok("review --agent codex").contains("~0"));

    let change = home.json("review --agent codex --yes");
    assert_eq!(
        home.statuses("codex"),
        [
            "user/daily listed",
            "user/idle off",
            "user/named listed",
            "user/spare off"
        ]
    );
    assert_eq!(
        change["after"]["tokens"],
        home.json("listing --agent codex")["tokens"]
    );
    assert!(!home.has("~/settings.json"));

    home.ok("undo");
    assert_eq!(home.tree(), before);
}

#[test]
fn a_name_in_any_of_the_agents_own_texts_keeps_a_skill_on() {
    for (file, text) in [
        ("home/.codex/AGENTS.md", "Use idle."),
        ("home/.codex/prompts/go.md", "Use idle."),
        (
            "home/.codex/config.toml",
            "developer_instructions = 'Use idle.'",
        ),
        ("home/.agents/skills/daily/more.md", "Use idle."),
        ("app/deep/AGENTS.md", "Use idle."),
        ("home/tools/notify.sh", "codex exec '$idle'"),
        ("other/AGENTS.md", "Use idle."),
    ] {
        let home = with_codex();
        home.folder("other").rollout("other", 1.0).save();
        home.write("home/.codex/config.toml", "notify = ['~/tools/notify.sh']");
        assert_eq!(suggestion(&home, "idle"), "off");
        home.write(file, text);
        assert_eq!(suggestion(&home, "idle"), Value::Null, "{file}");
    }
}

#[test]
fn copilot_is_reviewed_by_the_same_rule() {
    let home = with_shared_skills();
    for days_ago in DAYS {
        home.events(days_ago)
            .invoked("skill.invoked", &format!("{SHARED}/daily"), "agent-invoked")
            .save();
    }
    home.write("app/.github/copilot-instructions.md", "Use named.");
    home.ok("keep spare");
    home.ok("review --yes");
    assert_eq!(
        home.parsed("home/.copilot/settings.json")["disabledSkills"],
        json!(["idle"])
    );
}

#[test]
fn the_alert_counts_the_agents_unused_skills() {
    let home = with_codex();
    assert_eq!(home.run("status --check").code, 0);
    home.write("own/config.toml", "[alert]\nunused = 2\n")
        .ok("list");
    let status = home.run("status --check");
    assert_eq!(status.code, 1);
    // Four of them come with Codex.
    says(&status.out, &["! Codex:", "7 skills unused"]);
    home.ok("review --yes");
    assert_eq!(home.run("status --check").code, 0);
}

#[test]
fn an_archived_skill_leaves_the_agent_and_comes_back() {
    let home = with_codex();
    home.folder("home/.gemini");
    let before = home.tree();
    says(
        &home.refused("archive idle --agent codex"),
        &["Gemini CLI will lose idle too"],
    );
    home.ok("archive idle --agent codex --yes");
    assert!(!home.has("home/.agents/skills/idle"));
    says(
        &home.ok("list --archived --agent codex"),
        &["skills.disabled"],
    );
    says(
        &home.ok("why idle --agent codex"),
        &["Fix: skillshelf --agent codex restore idle"],
    );
    home.ok("restore idle --agent codex");
    assert_eq!(home.tree(), before);
}

#[test]
fn why_names_the_agents_own_cause_and_a_fix_that_works() {
    let home = with_codex();
    home.skill("deploy")
        .skill_at("home/.codex/skills/blank", "name: blank");
    home.ok("set off idle --agent codex");
    let why = home.json("why idle --agent codex");
    let fix = why["fix"].as_str().unwrap();
    home.ok(fix.strip_prefix("skillshelf ").unwrap());
    says(
        &home.ok("why idle --agent codex"),
        &["Nothing is in its way"],
    );
    says(
        &home.ok("why blank --agent codex"),
        &["has no description", "edit blank"],
    );
    says(
        &home.ok("why deploy --agent codex"),
        &["Codex does not find it", "sync codex"],
    );
}

#[test]
fn a_focus_turns_the_rest_off_in_this_project_and_is_taken_back() {
    let home = with_shared_skills();
    home.folder("home/.config/opencode")
        .write("app/AGENTS.md", "Use named.");
    let before = home.tree();
    home.ok("focus daily");
    assert_eq!(
        home.parsed("app/opencode.json")["permission"]["skill"],
        json!({ "idle": "deny", "spare": "deny" })
    );
    says(&home.ok("focus"), &["Focus on daily · 2 skills off here"]);
    home.ok("focus idle");
    assert_eq!(
        home.statuses("opencode"),
        [
            "user/daily off",
            "user/idle listed",
            "user/named listed",
            "user/spare off"
        ]
    );
    home.ok("focus --clear");
    assert_eq!(home.tree(), before);

    says(
        &home.refused("focus daily --agent codex"),
        &["Codex cannot switch a skill for one project"],
    );
}

#[test]
fn a_skill_that_is_called_while_it_is_off_raises_the_alert_until_it_is_back() {
    for agent in ["codex", "copilot", "gemini", "opencode"] {
        let home = with_shared_skills();
        let folder = format!("{SHARED}/idle");
        let (file, config) = match agent {
            "codex" => {
                home.rollout("app", 0.0).prompt("Use $idle.").save();
                (
                    ".codex/config.toml",
                    "[[skills.config]]\nname = \"idle\"\nenabled = false\n",
                )
            }
            "copilot" => {
                home.events(0.0).tool_error("Skill not found: idle").save();
                (".copilot/settings.json", r#"{"disabledSkills": ["idle"]}"#)
            }
            "gemini" => {
                home.chat(0.0).activation("1", &folder, "error").save();
                (
                    ".gemini/settings.json",
                    r#"{"skills": {"disabled": ["idle"]}}"#,
                )
            }
            _ => {
                home.opencode().call("1", &folder, "error");
                (
                    ".config/opencode/opencode.json",
                    r#"{"permission": {"skill": {"idle": "deny"}}}"#,
                )
            }
        };
        let usage = home.json("usage");
        assert_eq!(usage["asked_for"], json!([]));
        assert_eq!(usage["failing"][0]["name"], "idle", "{agent}");
        home.write(&format!("home/{file}"), config);
        says(
            &home.ok("status"),
            &["! idle asked for", &format!("back --agent {agent}")],
        );
        home.ok("back");
        assert_eq!(home.row("user/idle")["status"], "listed");
        assert_eq!(home.json("status")["alert"], false);
    }
}

#[test]
fn another_agents_calls_keep_failing_until_the_skill_runs() {
    let home = with_shared_skills();
    let folder = format!("{SHARED}/idle");
    home.chat(3.0)
        .activation("1", &folder, "error")
        .activation("2", &folder, "error")
        .save();
    says(&home.ok("usage"), &["Keeps failing: idle, 2 calls"]);
    home.chat(1.0).activation("3", &folder, "success").save();
    assert_eq!(home.json("usage")["failing"], json!([]));
}

#[test]
fn without_claude_code_the_agent_that_is_there_is_the_default_and_gets_new_skills() {
    let home = Home::new();
    home.folder("home/.gemini");
    assert_eq!(home.json("status")["agent"], "gemini");
    home.ok("new triage");
    assert_eq!(home.statuses("gemini"), ["user/triage listed"]);
    assert!(!home.has("~"));
    for command in [
        "check",
        "fit",
        "rename triage sort",
        "move triage --to project",
    ] {
        says(&home.run(command).err, &["Claude Code, which is not here"]);
    }
    says(
        &home.run("why triage --agent claude").out,
        &["Gemini CLI has it, so add --agent gemini"],
    );
    home.write("home/.claude.json", "{}");
    assert_eq!(home.json("status")["agent"], Value::Null);
}

#[test]
fn sync_claude_links_the_shared_folders_skills_once() {
    let home = with_shared_skills();
    home.skill("daily")
        .portable("app/.agents/skills", "local", "Lints this project.");
    let before = home.tree();
    says(&home.ok("sync claude --only 'id*'"), &["1 more skill"]);
    says(
        &home.ok("sync claude"),
        &["2 more skills, as links", "--to project"],
    );
    assert_eq!(home.row("user/idle")["status"], "listed");
    assert!(!home.path("~/skills/daily").is_symlink());
    assert_eq!(home.json("sync claude")["changed"], false);

    home.ok("sync claude --to project");
    assert_eq!(home.row("project/local")["status"], "listed");
    for _ in 0..3 {
        home.ok("undo");
    }
    assert_eq!(home.tree(), before);
}

#[test]
fn one_skill_of_a_review_is_taken_back() {
    let home = with_codex();
    let id = &home.json("review --yes")["id"];
    home.ok(&format!("undo {id} --only idle"));
    assert_eq!(
        home.statuses("codex"),
        [
            "user/daily listed",
            "user/idle listed",
            "user/named off",
            "user/spare off"
        ]
    );
}

#[test]
fn a_skill_with_no_description_has_none_in_another_agent() {
    let home = Home::new();
    home.write(
        "home/.config/opencode/skills/bare/SKILL.md",
        "---\nname: bare\n---\n# Title\n",
    );
    let listed = home.json("list bare --agent opencode");
    assert_eq!(listed["skills"][0]["name"], "bare");
    assert!(listed["skills"][0]["description"].is_null());
}

#[test]
fn a_skill_above_the_start_folder_belongs_to_the_folder_that_holds_it() {
    let home = Home::new();
    home.skill_at(
        "work/.agents/skills/tea",
        "name: tea\ndescription: Brews tea.",
    )
    .folder("work/web");
    let listed = home.json(&format!(
        "list tea --agent opencode -C {}",
        home.at("work/web")
    ));
    assert_eq!(listed["skills"][0]["project"], home.at("work"));
}
