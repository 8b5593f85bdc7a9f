//! The table of commands. Each one's arguments, help and example are its feature's, and the help,
//! the completions, the man page and docs/reference/commands.md are all made from them.

use super::{completion, manual};
use crate::features::command::Session;
use crate::features::command::args::Global;
use crate::features::command::output::Output;
use crate::features::overview::{list, listing, show, status, usage};
use crate::features::{
    archive, arrange, check, editing, history, machines, moving, review, sources, states, sync, why,
};
use anyhow::Result;
use clap::builder::Styles;
use clap::{ArgMatches, Args, Command};

/// In the order of the help.
pub fn all() -> Vec<Entry> {
    use Group::*;
    vec![
        entry(Main, "list", list::run).for_any_agent(),
        entry(Main, "set", states::commands::set).for_any_agent(),
        entry(Main, "archive", archive::commands::archive).for_any_agent(),
        entry(Main, "edit", editing::commands::edit).for_any_agent(),
        entry(Main, "undo", history::commands::undo).for_any_agent(),
        entry(CleanUp, "review", review_or_open_screen).for_any_agent(),
        entry(CleanUp, "fit", review::commands::fit),
        entry(CleanUp, "keep", states::commands::keep).for_any_agent(),
        entry(CleanUp, "back", states::commands::back).for_any_agent(),
        entry(CleanUp, "plugin", states::commands::plugin),
        entry(CleanUp, "restore", archive::commands::restore).for_any_agent(),
        entry(CleanUp, "remove", archive::commands::remove).for_any_agent(),
        entry(CleanUp, "purge", archive::commands::purge),
        entry(CleanUp, "log", history::commands::log),
        entry(Inspect, "show", show::show).for_any_agent(),
        entry(Inspect, "why", why::command::run).for_any_agent(),
        entry(Inspect, "check", check::command::run),
        entry(Inspect, "usage", usage::run).for_any_agent(),
        entry(Inspect, "listing", listing::run).for_any_agent(),
        entry(Inspect, "status", status::run).for_any_agent(),
        entry(Arrange, "group", arrange::commands::group),
        entry(Arrange, "focus", arrange::commands::focus).for_any_agent(),
        entry(Arrange, "move", moving::commands::move_skill),
        entry(Arrange, "rename", moving::commands::rename),
        entry(Arrange, "new", editing::commands::new).for_any_agent(),
        entry(Share, "catalog", sources::commands::catalog),
        entry(Share, "install", sources::commands::install),
        entry(Share, "update", sources::commands::update),
        entry(Share, "sync", sync::command::run),
        entry(Share, "export", machines::commands::export),
        entry(Share, "import", machines::commands::import),
        entry(Share, "index", show::index),
        entry(SetUp, "setup", machines::commands::setup),
        entry(SetUp, "scan", machines::commands::scan),
        entry(SetUp, "completions", completion::run),
        entry(SetUp, "man", manual::run),
    ]
}

/// Where the help shows a command.
#[derive(Clone, Copy, PartialEq, strum::Display)]
enum Group {
    /// Each of these gets a line of its own. The others are only named.
    Main,
    #[strum(to_string = "Clean up")]
    CleanUp,
    Inspect,
    Arrange,
    Share,
    #[strum(to_string = "Set up")]
    SetUp,
}

type Run = dyn Fn(&Session, &ArgMatches) -> Result<Output>;

pub struct Entry {
    group: Group,
    pub name: &'static str,
    pub takes_any_agent: bool,
    add_arguments: fn(Command) -> Command,
    pub run: Box<Run>,
}

fn entry<A: Args + 'static>(
    group: Group,
    name: &'static str,
    run: fn(&Session, A) -> Result<Output>,
) -> Entry {
    Entry {
        group,
        name,
        takes_any_agent: false,
        add_arguments: A::augment_args,
        run: Box::new(move |session, matches| run(session, A::from_arg_matches(matches)?)),
    }
}

impl Entry {
    fn for_any_agent(self) -> Entry {
        Entry {
            takes_any_agent: true,
            ..self
        }
    }
}

fn review_or_open_screen(session: &Session, args: review::commands::ReviewArgs) -> Result<Output> {
    if args.is_plain() && session.is_interactive() {
        return super::dispatch::open_screen(session, true);
    }
    review::commands::review(session, args)
}

/// The command line.
pub fn parser() -> Command {
    let mut parser = Command::new("skillshelf")
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(100);
    for entry in all() {
        parser = parser.subcommand((entry.add_arguments)(Command::new(entry.name)));
    }
    Global::augment_args(parser)
        .about("See what each Claude Code skill costs and whether it is used, and turn it down")
}

/// The same, with a short overview in place of clap's list of commands.
pub fn parser_with_overview() -> Command {
    let parser = parser();
    let overview = overview(&parser);
    parser.help_template(format!(
        "{{about}}\n{{usage-heading}} {{usage}}   With no command, the screen opens\n\n\
         {overview}\n{{options}}"
    ))
}

fn overview(parser: &Command) -> String {
    let styles = Styles::default();
    let literal = styles.get_literal();
    let mut text = String::new();
    for entries in all().chunk_by(|a, b| a.group == b.group) {
        let group = entries[0].group;
        let mut names: Vec<&str> = entries.iter().map(|entry| entry.name).collect();
        if group == Group::Main {
            for name in names {
                let about = parser.find_subcommand(name).and_then(Command::get_about);
                let about = about.map(ToString::to_string).unwrap_or_default();
                text += &format!("  {literal}{name:<10}{literal:#}{about}\n");
            }
            text += "\n";
            continue;
        }
        // clap adds this one by itself.
        if group == Group::SetUp {
            names.push("help");
        }
        let title = format!("{group}:");
        text += &format!("  {title:<10}{literal}{}{literal:#}\n", names.join(", "));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_help_and_the_next_prompt_fit_on_one_screen() {
        let asked = parser_with_overview()
            .term_width(80)
            .try_get_matches_from(["skillshelf", "--help"]);
        let help = asked.unwrap_err().to_string();
        assert!(help.lines().count() < 24, "{help}");
        assert!(help.lines().all(|line| line.len() <= 80), "{help}");
    }
}
