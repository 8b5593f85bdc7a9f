//! The pages of the manual that are made from the code. `INSTA_UPDATE=always cargo test` writes them again.

use crate::cli::args::Cli;
use crate::cli::manual::helps;
use crate::cli::overview;
use crate::tui::keys;
use clap::CommandFactory;
use std::fs;
use std::path::Path;

pub fn assert_current(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, text).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == text,
        "{file} is out of date: run INSTA_UPDATE=always cargo test"
    );
}

#[test]
fn the_page_on_keys_is_current() {
    let top = "# Keys\n\nThe footer shows the keys that act where you are, and `?` shows these tables. Ctrl-C quits and Ctrl-Z suspends.\n\n\
        The filter is fuzzy on names and looks for whole strings in descriptions, with the words in any order. It lists the skills that\n\
        match, whichever pack they are in. `scope:` takes a scope, and `pack:` a pack's name. `is:` takes `unused`, `used`, `never`,\n\
        `kept`, `linked`, `skill`, `command`, a state or a status. Any other value is an error. A glob or an `@name` is a\n\
        [selector](arranging.md#selectors).\n\n\
        A shelf with more than 24 skills, not counting Claude Code's own, opens folded by [pack](numbers.md#packs). A key on a pack's\n\
        line acts on all of its skills, as one change. Sorted by waste, Tokens counts a dropped description as if it were sent.\n";
    let mut page = top.to_owned();
    for section in keys::sections() {
        page += &format!("\n## {}\n\n| Keys | |\n|---|---|\n", section.title);
        for binding in section.bindings {
            let keys = binding.keys_to_press().replace(' ', "` `");
            page += &format!("| `{keys}` | {} |\n", binding.help);
        }
    }
    assert_current("docs/reference/keys.md", &page);
}

#[test]
fn the_page_on_commands_is_current() {
    let mut page = format!(
        "# Commands\n\nThe exit code is 0 on success, 1 when the work failed or `check` found an error, and 2 for a wrong call.\n\
         A question with no terminal is a refusal that names `--yes`. [json.md](json.md) has the fields of `--json`.\n\
         Wherever a command takes a skill, it takes any [selector](arranging.md#selectors).\n\n```text\n{}```\n",
        overview::command().term_width(100).render_help()
    );
    for (name, help) in helps() {
        page += &format!("\n## {name}\n\n```text\n{help}```\n");
    }
    let lines: Vec<&str> = page.lines().map(str::trim_end).collect();
    assert_current("docs/reference/commands.md", &(lines.join("\n") + "\n"));
}

#[test]
fn each_example_in_the_help_parses() {
    for (name, help) in helps() {
        let Some((_, examples)) = help.split_once("Example:\n") else {
            panic!("{name} has no example")
        };
        for example in examples.lines() {
            let command = example.split(['>', '|']).next().unwrap();
            let matches = Cli::command()
                .try_get_matches_from(command.split_whitespace())
                .unwrap();
            assert_eq!(matches.subcommand_name(), Some(name.as_str()));
        }
    }
}
