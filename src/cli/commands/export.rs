//! `export`: the personal shelf as one TOML file, on stdout.

use crate::cli::output::{Output, warn};
use crate::cli::session::Session;
use crate::plan::MachineNote;
use crate::present::json::machine::ExportJson;
use anyhow::Result;

pub fn run(session: &Session) -> Result<Output> {
    let file = session.open()?.export()?;
    for note in MachineNote::about_export(&file) {
        warn(note.text(&session.env));
    }
    let text = file.text();
    let mut out = Output::default();
    out.block(&text, "");
    out.with_json(ExportJson {
        text: &text,
        no_source: &file.no_source,
    })
}
