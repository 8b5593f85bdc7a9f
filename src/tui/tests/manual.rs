//! The pages of the manual that are made from the code. `INSTA_UPDATE=always cargo test` writes them again.

use crate::cli::commands::{parser, parser_with_overview};
use crate::cli::manual::helps;
use crate::tui::keys;
use clap::{Arg, Command};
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
    let top = "# Keys\n\nThe footer shows the keys that act where you are, and `?` shows these tables. \
        Ctrl-C quits and Ctrl-Z suspends.\nWhat stands beside `:` is in the menu that this key opens. \
        The guide explains the [filter](../guide.md#name-many-skills-at-once).\n";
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
        "# Commands\n\nThe exit code is 0 on success, 2 for a wrong call, and 1 when the work failed, `check` found an \
         error,\nor `status --check` found the alert up. [json.md](json.md) has the fields of `--json`.\n\
         Wherever a command takes a skill, it takes any [selector](../guide.md#name-many-skills-at-once).\n\n\
         ```text\n{}```\n\nA command with `{WRITE_OPTIONS}` changes something. `--dry-run` shows the steps and the cost \
         before and after,\nand writes nothing. `--yes` answers yes to any question. With no terminal, a question is a \
         refusal.\n",
        parser_with_overview().term_width(100).render_help()
    );
    for command in parser().get_subcommands() {
        page += &section(command.clone());
    }
    let lines: Vec<&str> = page.lines().map(str::trim_end).collect();
    assert_current("docs/reference/commands.md", &(lines.join("\n") + "\n"));
}

const WRITE_OPTIONS: &str = "[--dry-run] [-y]";

/// A command's help, without the options that the top of the page explains once for all.
fn section(command: Command) -> String {
    let name = command.get_name().to_owned();
    let is_shared = |arg: &Arg| arg.get_id() == "dry_run" || arg.get_id() == "yes";
    let writes = command.get_arguments().any(is_shared);
    let mut command = command
        .mut_args(|arg| if is_shared(&arg) { arg.hide(true) } else { arg })
        .bin_name(format!("skillshelf {name}"))
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .term_width(100);
    let about = command.get_about().unwrap().to_string();
    let mut usage = command.render_usage().to_string().replace("Usage: ", "");
    if writes {
        usage += &format!(" {WRITE_OPTIONS}");
    }
    let help = command
        .help_template("{all-args}{after-help}")
        .render_help()
        .to_string();
    let mut text = format!("\n## {name}\n\n{about}.\n\n```text\n{usage}\n");
    for line in help.lines() {
        if !["", "Arguments:", "Options:", "Commands:"].contains(&line) {
            text += &format!("{line}\n");
        }
    }
    text + "```\n"
}

#[test]
fn each_example_in_the_help_parses() {
    for (name, help) in helps() {
        let Some((_, examples)) = help.split_once("Example:\n") else {
            panic!("{name} has no example")
        };
        for example in examples.lines() {
            let command = example.split(['>', '|']).next().unwrap();
            let matches = parser()
                .try_get_matches_from(command.split_whitespace())
                .unwrap();
            assert_eq!(matches.subcommand_name(), Some(name.as_str()));
        }
    }
}
