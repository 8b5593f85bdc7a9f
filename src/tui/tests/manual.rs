//! The pages of the manual that are made from the code. `INSTA_UPDATE=always cargo test` writes them again.

use super::keys::{self, BINDINGS};
use crate::cli::args::Cli;
use crate::cli::manual::helps;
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
    let section = |(title, bindings): (&str, Vec<&keys::Binding>)| {
        let rows: String = bindings
            .iter()
            .map(|binding| {
                format!(
                    "| `{}` | {} |\n",
                    binding.keys.replace(' ', "` `"),
                    binding.help
                )
            })
            .collect();
        format!("\n## {title}\n\n| Keys | |\n|---|---|\n{rows}")
    };
    let top = "# Keys\n\nThe footer shows the keys that act where you are, and `?` shows these tables. Ctrl-C quits and Ctrl-Z suspends.\n\n\
        The filter is fuzzy on names and looks for whole strings in descriptions, with the words in any order. `scope:` takes a scope.\n\
        `is:` takes `unused`, `used`, `never`, `kept`, `linked`, `skill`, `command`, a state or a status.\n";
    assert_current(
        "docs/keys.md",
        &(top.to_owned() + &keys::sections().map(section).collect::<String>()),
    );
}

#[test]
fn the_page_on_commands_is_current_and_each_example_parses() {
    let top = format!(
        "# Commands\n\nThe exit code is 0 on success, 1 when the work failed or `check` found an error, and 2 for a wrong call.\n\
         A question with no terminal is a refusal that names `--yes`. [json.md](json.md) has the fields of `--json`.\n\n```text\n{}```\n",
        Cli::command().term_width(100).render_help()
    );
    let page = helps().iter().fold(top, |page, (name, help)| {
        format!("{page}\n## {name}\n\n```text\n{help}```\n")
    });
    assert_current(
        "docs/commands.md",
        &page
            .lines()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect::<String>(),
    );
    for (name, help) in helps() {
        for example in help
            .split_once("Example:\n")
            .unwrap_or_else(|| panic!("{name} has no example"))
            .1
            .lines()
        {
            let words = example.split(['>', '|']).next().unwrap().split_whitespace();
            assert_eq!(
                Cli::command()
                    .try_get_matches_from(words)
                    .unwrap()
                    .subcommand_name(),
                Some(name.as_str())
            );
        }
    }
}

#[test]
fn no_key_has_two_meanings_in_one_place() {
    for binding in BINDINGS {
        for key in binding.keys.split(' ') {
            assert_eq!(
                keys::lookup(&[binding.context], key).unwrap().action,
                binding.action,
                "{key}"
            );
        }
    }
}
