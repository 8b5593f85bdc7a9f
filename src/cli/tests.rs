//! The text and the JSON of every command, on the demo's home with four more agents and a stopped
//! clock.

use super::commands::parser;
use super::dispatch;
use crate::app::demo;
use crate::env::Env;
use crate::features::command::Session;
use crate::features::command::args::Global;
use crate::time::Time;
use clap::FromArgMatches;
use std::fs;
use tempfile::TempDir;

const READING: [&str; 16] = [
    "list",
    "list --subagents",
    "list --archived",
    "show canary-overlay",
    "why canary-overlay",
    "listing",
    "listing --subagents",
    "usage",
    "status",
    "review",
    "check",
    "catalog",
    "group",
    "focus",
    "index",
    "export",
];

/// Each is made on the home as those before it have left it.
const CHANGING: [&str; 23] = [
    "set name-only canary-overlay",
    "plugin off papers",
    "keep canary-overlay",
    "archive canary-overlay",
    "restore canary-overlay",
    "group add mine canary-overlay",
    "rename canary-overlay overlay",
    "move overlay --to project",
    "remove overlay",
    "undo",
    "new triage",
    "edit triage --dry-run",
    "fit --dry-run",
    "focus @mine --dry-run",
    "review --dry-run",
    "back",
    "sync codex --dry-run",
    "setup --dry-run",
    "update --dry-run",
    "install --dry-run",
    "import missing.toml",
    "purge --dry-run",
    "log",
];

const WITH_AGENT: [&str; 11] = [
    "list --scope user --sort name",
    "show forms",
    "listing",
    "usage",
    "status",
    "set off forms --dry-run",
    "why forms",
    "review",
    "archive forms --dry-run",
    "focus forms --dry-run",
    "new triage --dry-run",
];

struct Machine {
    env: Env,
    folder: TempDir,
}

impl Machine {
    /// Some agents send a skill's path, so the folder's name has the same shape in every run.
    fn new(number: usize) -> Machine {
        let folder = tempfile::Builder::new()
            .prefix(&format!("shelf-{:08}{number}", std::process::id()))
            .rand_bytes(0)
            .tempdir_in("/tmp")
            .unwrap();
        let now = Time::parse("2025-11-14T16:00:00Z");
        let env = demo::build(folder.path(), &Default::default(), now).unwrap();
        for agent in [".codex", ".copilot", ".gemini", ".config/opencode"] {
            fs::create_dir_all(env.home.join(agent)).unwrap();
        }
        for (name, fields) in [
            ("forms", "description: Fills in forms."),
            ("slides", "description: Makes slides."),
            ("blank", "license: MIT"),
        ] {
            let skill = env.home.join(".agents/skills").join(name);
            fs::create_dir_all(&skill).unwrap();
            let text = format!("---\nname: {name}\n{fields}\n---\nThe body.\n");
            fs::write(skill.join("SKILL.md"), text).unwrap();
        }
        Machine { env, folder }
    }

    fn run(&self, line: &str) -> String {
        let matches = parser().get_matches_from(["skillshelf"].into_iter().chain(line.split(' ')));
        let global = Global::from_arg_matches(&matches).unwrap();
        let mut session = Session::new(self.env.clone(), &global);
        let printed = match dispatch::run(&matches, &mut session) {
            Ok(out) if session.json => out.json.replace("},{", "},\n{"),
            Ok(out) => out.text,
            Err(error) => format!("error: {error:#}"),
        };
        let printed = printed.replace(&*self.folder.path().to_string_lossy(), "[ROOT]");
        format!("$ skillshelf {line}\n{}\n\n", printed.trim_end())
    }

    fn in_both_forms(&self, line: &str) -> String {
        self.run(line) + &self.run(&format!("{line} --json"))
    }
}

#[test]
fn the_commands_that_read_print_what_they_should() {
    let machine = Machine::new(0);
    let printed = READING.map(|line| machine.in_both_forms(line));
    insta::assert_snapshot!("reading", printed.concat());
}

#[test]
fn the_commands_that_change_print_what_they_should() {
    for (number, form, flag) in [(1, "text", ""), (2, "json", " --json")] {
        let machine = Machine::new(number);
        let printed = CHANGING.map(|line| match line {
            "log" => machine.run(&format!("{line}{flag}")),
            _ => machine.run(&format!("{line} --yes{flag}")),
        });
        insta::assert_snapshot!(format!("changing-{form}"), printed.concat());
    }
}

#[test]
fn the_commands_print_what_they_should_for_each_other_agent() {
    let machine = Machine::new(3);
    let printed = ["codex", "copilot", "gemini", "opencode"].map(|agent| {
        let lines = WITH_AGENT.map(|line| format!("{line} --agent {agent}"));
        lines.map(|line| machine.in_both_forms(&line)).concat()
    });
    insta::assert_snapshot!("agents", printed.concat());
}
