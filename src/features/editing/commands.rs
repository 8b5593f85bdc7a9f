//! `edit` and `new`.

use crate::features::command::apply::ChangeJson;
use crate::features::command::args::{OwnScope, WriteOptions, example};
use crate::features::command::json::PathJson;
use crate::features::command::lookup::lookup;
use crate::features::command::output::Output;
use crate::features::command::{Session, warn_of_damage, warn_of_loading};
use crate::features::editing;
use crate::features::overview::json::SkillJson;
use crate::features::plan::Request;
use crate::features::plan::targets::file_to_edit;
use crate::shelf::lookup::Copies;
use anyhow::Result;
use serde::Serialize;

/// Open a skill in $VISUAL or $EDITOR
#[derive(clap::Args)]
#[command(after_help = example!("edit deploy"))]
pub struct EditArgs {
    /// A name, scope/name or path
    skill: String,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn edit(session: &Session, args: EditArgs) -> Result<Output> {
    let mut app = session.recover_and_scan(args.write)?;
    let before = app.shelf();
    let row = lookup(&before).find(&args.skill, Copies::Distinguish)?;
    let (file, line) = file_to_edit(before.original(row))?;
    let mut out = Output::default();
    if args.write.dry_run {
        out.line(format!("Would open {}", session.env.show(file)));
        return out.with_json(SkillJson::new(&before, row));
    }

    let outcome = editing::open(&session.env, file, line)?;
    if let Some(edit) = outcome.edit {
        app.record_edit(&mut session.writer()?, edit)?;
    }
    outcome.result?;
    let warned = app.warnings.clone();
    app.reload();
    app.warnings.retain(|warning| !warned.contains(warning));
    warn_of_loading(&app);
    let after = app.shelf();
    out.line(after.since_edit(row));
    let edited = after.row(&row.key).unwrap_or(row);
    warn_of_damage(&session.env, &edited.candidate);
    out.with_json(SkillJson::new(&after, edited))
}

/// Start a skill from a small template, and open it if there is a terminal
#[derive(clap::Args)]
#[command(after_help = example!("new triage --to project"))]
pub struct NewArgs {
    /// The folder's name
    name: String,
    /// Whose skill it is
    #[arg(long, default_value = "user")]
    to: OwnScope,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn new(session: &Session, args: NewArgs) -> Result<Output> {
    let (app, shelf) = session.load_for_change(args.write)?;
    let request = Request::new(move |draft| draft.new_skill(&args.name, args.to.into()));
    let preview = app.preview(&shelf, &request)?;
    let mut out = Output::default();
    let change = session.carry_out(&preview, args.write, &mut out)?;

    let file = preview.plan.to_edit.as_deref();
    if let Some(file) = file
        && session.is_interactive()
        && !args.write.dry_run
    {
        out.flush();
        editing::open(&session.env, file, None)?;
    }
    let path = file.map(PathJson);
    out.with_json(NewJson { change, path })
}

#[derive(Serialize)]
struct NewJson<'a> {
    #[serde(flatten)]
    change: ChangeJson,
    path: Option<PathJson<'a>>,
}
