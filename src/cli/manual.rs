//! Reference text that is made from the code's own tables.

use super::args::Cli;
use crate::check::Rule;
use clap::CommandFactory;

/// Each command's name and help, without the global options.
pub fn helps() -> Vec<(String, String)> {
    let mut helps = Vec::new();
    for command in Cli::command().get_subcommands() {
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

/// The rules of `check`, as a Markdown table for each group.
pub fn rules() -> String {
    let groups = Rule::ALL.chunk_by(|a, b| a.group() == b.group());
    let tables: Vec<String> = groups.map(rule_table).collect();
    tables.join("\n")
}

fn rule_table(rules: &[Rule]) -> String {
    let mut table = format!("## {}\n\n", rules[0].group());
    table += "| Rule | Level | Fires when |\n|---|---|---|\n";
    for rule in rules {
        let level = rule.level().as_str();
        table += &format!("| `{}` | {level} | {} |\n", rule.name(), rule.about());
    }
    table
}
