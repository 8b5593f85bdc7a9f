//! Reference text that is made from the code's own tables.

use super::commands::parser;
use crate::features::command::Session;
use crate::features::command::args::example;
use crate::features::command::output::Output;
use anyhow::Result;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

/// Each command's name and help, without the global options.
pub fn helps() -> Vec<(String, String)> {
    let mut helps = Vec::new();
    for command in parser().get_subcommands() {
        let name = command.get_name();
        let help = command
            .clone()
            .bin_name(format!("skillshelf {name}"))
            .disable_help_flag(true)
            .term_width(100)
            .render_help();
        helps.push((name.to_owned(), help.to_string()));
    }
    helps
}

const DESCRIPTION: &str = "With no command, skillshelf opens the screen, or prints the list if stdout is not a terminal. \
    A skill is named as `deploy`, as `project/deploy`, or by its path. \
    A glob (`'seo-*'`), `@pack` or `@group` stands for several.";

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = example!("man | man -l -"))]
pub struct Args;

pub fn run(_: &Session, _: Args) -> Result<Output> {
    let man = Man::new(parser().long_about(DESCRIPTION));
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    commands_section().to_writer(&mut page)?;
    Output::verbatim(&String::from_utf8(page)?)
}

fn commands_section() -> Roff {
    let mut roff = Roff::new();
    roff.control("SH", ["COMMANDS"]);
    for (name, help) in helps() {
        roff.control("SS", [name.as_str()]);
        // Between `nf` and `fi`, roff leaves the lines as they are.
        roff.control("nf", []);
        for line in help.lines() {
            roff.text([roman(line)]);
        }
        roff.control("fi", []);
    }
    roff
}
