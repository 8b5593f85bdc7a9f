//! Reference text that is made from the code's own tables.

use super::args::Cli;
use super::output::Output;
use crate::check::Rule;
use anyhow::Result;
use clap::CommandFactory;

fn verbatim(bytes: Vec<u8>) -> Result<Output> {
    let text = String::from_utf8(bytes)?;
    let mut out = Output::json(serde_json::json!({ "text": text }));
    out.block(&text, "");
    Ok(out)
}

pub fn completions(shell: clap_complete::Shell) -> Result<Output> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "skillshelf", &mut script);
    verbatim(script)
}

/// One page, with each command's help in place of a page of its own.
pub fn man() -> Result<Output> {
    let (mut page, man) = (Vec::new(), clap_mangen::Man::new(Cli::command()));
    for section in [
        clap_mangen::Man::render_title,
        clap_mangen::Man::render_name_section,
        clap_mangen::Man::render_synopsis_section,
        clap_mangen::Man::render_description_section,
        clap_mangen::Man::render_options_section,
    ] {
        section(&man, &mut page)?;
    }
    let mut roff = clap_mangen::roff::Roff::new();
    roff.control("SH", ["COMMANDS"]);
    for (name, help) in helps() {
        roff.control("SS", [name.as_str()]).control("nf", []);
        for line in help.lines() {
            roff.text([clap_mangen::roff::roman(line)]);
        }
        roff.control("fi", []);
    }
    roff.to_writer(&mut page)?;
    verbatim(page)
}

/// Each command's name and help, without the global options.
pub fn helps() -> Vec<(String, String)> {
    let help = |command: &clap::Command| {
        command
            .clone()
            .bin_name(format!("skillshelf {}", command.get_name()))
            .disable_help_flag(true)
            .term_width(100)
            .render_help()
            .to_string()
    };
    Cli::command()
        .get_subcommands()
        .map(|command| (command.get_name().to_owned(), help(command)))
        .collect()
}

/// The rules, as Markdown tables.
pub fn rules() -> String {
    let table = |rules: &[Rule]| {
        let rows: String = rules
            .iter()
            .map(|rule| {
                format!(
                    "| `{}` | {} | {} |\n",
                    rule.name(),
                    rule.level().as_str(),
                    rule.about()
                )
            })
            .collect();
        format!(
            "## {}\n\n| Rule | Level | Fires when |\n|---|---|---|\n{rows}",
            rules[0].group()
        )
    };
    Rule::ALL
        .chunk_by(|a, b| a.group() == b.group())
        .map(table)
        .collect::<Vec<_>>()
        .join("\n")
}
