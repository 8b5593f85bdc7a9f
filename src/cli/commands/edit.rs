//! `edit`: opens a skill in the user's editor, journals the edit, and says what it costs now.

use crate::app::editor;
use crate::app::lookup::lookup;
use crate::cli::args::WriteOptions;
use crate::cli::output::Output;
use crate::cli::session::{Session, warn_of_damage, warn_of_loading};
use crate::plan::targets::file_to_edit;
use crate::present::json::skill::SkillJson;
use crate::shelf::lookup::Copies;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// A name, scope/name or path
    skill: String,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let mut app = session.recover_and_scan(args.write)?;
    let before = app.shelf();
    let row = lookup(&before).find(&args.skill, Copies::Distinguish)?;
    let (file, line) = file_to_edit(before.original(row))?;
    let mut out = Output::default();
    if args.write.dry_run {
        out.line(format!("Would open {}", session.env.show(file)));
        return out.with_json(SkillJson::new(&before, row));
    }

    let outcome = editor::open(&session.env, file, line)?;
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
