//! One file for each command, with its arguments and its output.

mod agent;
pub mod archive;
pub mod back;
pub mod catalog;
pub mod check;
pub mod completions;
pub mod edit;
pub mod export;
pub mod fit;
pub mod focus;
pub mod group;
pub mod import;
pub mod index;
pub mod install;
pub mod keep;
pub mod list;
pub mod listing;
pub mod log;
pub mod man;
pub mod moving;
pub mod new;
pub mod plugin;
pub mod purge;
pub mod remove;
pub mod restore;
pub mod review;
pub mod scan;
pub mod set;
pub mod setup;
pub mod show;
pub mod status;
pub mod sync;
pub mod undo;
pub mod update;
pub mod usage;
pub mod why;

use super::args::Command;
use super::output::Output;
use super::session::Session;
use anyhow::Result;

pub fn run(command: Option<Command>, session: &mut Session) -> Result<Output> {
    agent::choose(&mut session.env, command.as_ref())?;
    let Some(command) = command else {
        if session.is_interactive() {
            return session.open_screen();
        }
        return list::run(session, list::Args::default());
    };
    match command {
        Command::List(args) => list::run(session, args),
        Command::Show(args) => show::run(session, args),
        Command::Listing(args) => listing::run(session, args),
        Command::Usage => usage::run(session),
        Command::Status(args) => status::run(session, args),
        Command::Set(args) => set::run(session, args),
        Command::Plugin(args) => plugin::run(session, args),
        Command::Archive(skills) => archive::run(session, skills),
        Command::Restore(skills) => restore::run(session, skills),
        Command::Back(args) => back::run(session, args),
        Command::Remove(skills) => remove::run(session, skills),
        Command::Purge(write) => purge::run(session, write),
        Command::Edit(args) => edit::run(session, args),
        Command::Why(args) => why::run(session, args),
        Command::Move(args) => moving::run_move(session, args),
        Command::Rename(args) => moving::run_rename(session, args),
        Command::New(args) => new::run(session, args),
        Command::Review(write) => review::run(session, write),
        Command::Keep(args) => keep::run(session, args),
        Command::Fit(args) => fit::run(session, args),
        Command::Group(args) => group::run(session, args),
        Command::Focus(args) => focus::run(session, args),
        Command::Log => log::run(session),
        Command::Undo(args) => undo::run(session, args),
        Command::Check(args) => check::run(session, args),
        Command::Catalog(args) => catalog::run(session, args),
        Command::Install(args) => install::run(session, args),
        Command::Update(args) => update::run(session, args),
        Command::Sync(args) => sync::run(session, args),
        Command::Export => export::run(session),
        Command::Import(args) => import::run(session, args),
        Command::Setup(args) => setup::run(session, args),
        Command::Scan(args) => scan::run(session, args),
        Command::Index => index::run(session),
        Command::Completions(args) => completions::run(args),
        Command::Man => man::run(),
    }
}
