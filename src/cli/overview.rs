//! The top-level help: the commands grouped by job, on one screen of 80 by 24.

use super::args::Cli;
use clap::builder::Styles;
use clap::{Command, CommandFactory};

/// The main job. Each gets a line of its own.
const MAIN_COMMANDS: [&str; 5] = ["list", "set", "archive", "edit", "undo"];

/// The other commands, which are only named.
const JOBS: [(&str, &str); 5] = [
    (
        "Clean up",
        "review fit keep back plugin restore remove purge log",
    ),
    ("Inspect", "show why check usage listing status"),
    ("Arrange", "group focus move rename new"),
    ("Share", "catalog install update sync export import index"),
    ("Set up", "setup scan completions man help"),
];

/// The command line, with the overview in place of clap's list of commands.
pub fn command() -> Command {
    let command = Cli::command();
    let overview = overview(&command);
    command.help_template(format!(
        "{{about}}\n{{usage-heading}} {{usage}}   With no command, the screen opens\n\n\
         {overview}\n{{options}}"
    ))
}

fn overview(command: &Command) -> String {
    let styles = Styles::default();
    let literal = styles.get_literal();
    let mut text = String::new();
    for name in MAIN_COMMANDS {
        let about = command.find_subcommand(name).and_then(Command::get_about);
        let about = about.map(ToString::to_string).unwrap_or_default();
        text += &format!("  {literal}{name:<10}{literal:#}{about}\n");
    }
    text += "\n";
    for (job, names) in JOBS {
        let job = format!("{job}:");
        let names = names.replace(' ', ", ");
        text += &format!("  {job:<10}{literal}{names}{literal:#}\n");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_is_in_the_overview_once() {
        let mut named = MAIN_COMMANDS.to_vec();
        named.extend(JOBS.iter().flat_map(|(_, names)| names.split(' ')));
        named.sort_unstable();
        let mut cli = Cli::command();
        cli.build();
        let mut commands: Vec<&str> = cli.get_subcommands().map(Command::get_name).collect();
        commands.sort_unstable();
        assert_eq!(named, commands);
    }

    #[test]
    fn the_help_and_the_next_prompt_fit_on_one_screen() {
        let asked = command()
            .term_width(80)
            .try_get_matches_from(["skillshelf", "--help"]);
        let help = asked.unwrap_err().to_string();
        assert!(help.lines().count() < 24, "{help}");
        assert!(help.lines().all(|line| line.len() <= 80), "{help}");
    }
}
