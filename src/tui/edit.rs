//! A file to open in the user's editor.
//!
//! A key handler only makes a `FileToEdit`. The loop, which has the terminal and may wait, opens it.

use super::message::Message;
use crate::env::Env;
use crate::features::check::Finding;
use crate::features::editing;
use crate::features::plan::targets::{self, Operation};
use crate::shelf::{Row, Shelf};
use crate::tui::action::Command;
use anyhow::Result;
use std::path::PathBuf;

pub struct FileToEdit {
    file: PathBuf,
    line: Option<usize>,
    /// The skill as it was before, to say afterwards what the edit did to its cost.
    pub row: Option<Row>,
    /// What to say if the file is not there. Without it, the editor may create the file.
    if_missing: Option<Message>,
}

impl FileToEdit {
    /// Opens the editor on a skill, or says why not.
    pub fn of_row(row: &Row) -> Command {
        match targets::file_to_edit(row) {
            Ok((file, line)) => Command::Edit(Box::new(FileToEdit {
                file: file.to_owned(),
                line,
                row: Some(row.clone()),
                if_missing: None,
            })),
            Err(ineligible) => Command::say(ineligible.screen_line()),
        }
    }

    /// A finding's path may be a folder, or the very file that is missing.
    pub fn of_finding(finding: &Finding, shelf: &Shelf) -> Command {
        let row = row_with_file(finding, shelf);
        if let Some(Err(ineligible)) = row.map(|row| Operation::Edit.check(row)) {
            return Command::say(ineligible.screen_line());
        }
        let no_file = Message::plain("There is no file to open.").with_notes(vec![finding.hint()]);
        let Some(file) = &finding.path else {
            return Command::Say(no_file);
        };
        Command::Edit(Box::new(FileToEdit {
            file: file.clone(),
            line: finding.line,
            row: row.cloned(),
            if_missing: Some(no_file),
        }))
    }

    /// Looks at the disk, and returns what to say if there is nothing to open.
    pub fn missing_file(&self) -> Option<Message> {
        if self.file.is_file() {
            return None;
        }
        self.if_missing.clone()
    }

    /// Waits until the editor has closed.
    pub fn open(&self, env: &Env) -> Result<editing::EditorVisit> {
        editing::open(env, &self.file, self.line)
    }
}

/// The finding's skill, if the finding is in that skill's own file and not, say, in the settings.
fn row_with_file<'a>(finding: &Finding, shelf: &'a Shelf) -> Option<&'a Row> {
    let row = shelf.row(finding.key.as_ref()?)?;
    (row.candidate.path == finding.path).then_some(row)
}
