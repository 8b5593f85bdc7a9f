//! `move` and `rename`: give a skill another place or name, with all that belongs to it.

use super::{Relocation, ties};
use crate::features::command::Session;
use crate::features::command::args::{OwnScope, WriteOptions, example};
use crate::features::command::output::Output;
use crate::skill::identity::SkillKey;
use anyhow::Result;

/// Move a skill between you and the project, or to where Claude Code finds it
#[derive(clap::Args)]
#[command(after_help = example!("move deploy --to project", "move changelog --as-skill"))]
pub struct MoveArgs {
    /// A name, scope/name or path. A loose file, or a skill that lies too deep, needs no option
    skill: String,
    /// Whose skill it becomes
    #[arg(long)]
    to: Option<OwnScope>,
    /// Turn a command into a skill
    #[arg(long)]
    as_skill: bool,
    #[command(flatten)]
    write: WriteOptions,
}

/// Rename a skill. Its state, uses, groups and source follow
#[derive(clap::Args)]
#[command(after_help = example!("rename project/deploy web-deploy"))]
pub struct RenameArgs {
    /// A name, scope/name or path
    skill: String,
    /// The name of its folder, and of its name field if it has one
    new: String,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn move_skill(session: &Session, args: MoveArgs) -> Result<Output> {
    session.warn_without_claude("move");
    relocate(session, &args.skill, args.write, |key| Relocation {
        to: args.to.map(Into::into),
        as_skill: args.as_skill,
        ..Relocation::of(key)
    })
}

pub fn rename(session: &Session, args: RenameArgs) -> Result<Output> {
    session.warn_without_claude("rename");
    relocate(session, &args.skill, args.write, |key| {
        Relocation::rename(key, &args.new)
    })
}

fn relocate(
    session: &Session,
    query: &str,
    write: WriteOptions,
    relocation: impl FnOnce(SkillKey) -> Relocation,
) -> Result<Output> {
    let (app, shelf) = session.load_for_change(write)?;
    let relocation = relocation(ties::find(&shelf, query)?);
    let preview = app.preview(&shelf, &app.move_request(&shelf, &relocation)?)?;
    let mut out = Output::default();
    let change = session.carry_out(&preview, write, &mut out)?;
    out.with_json(change)
}
