//! The one way out to stdout and stderr, so that no control character in a user's text reaches the
//! terminal.

use super::json::{ErrorJson, FailureJson, TextJson};
use crate::shelf::verdict::Fact;
use crate::words::{cell, inert, inert_lines, is_command};
use anyhow::Result;
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use unicode_width::UnicodeWidthStr;

/// A command's result, both as text and as JSON.
#[derive(Default)]
pub struct Output {
    pub text: String,
    pub json: String,
    /// Whether to exit with 1.
    pub failed: bool,
}

/// A table's column, with its header.
#[derive(Clone, Copy)]
pub enum Column {
    Left(&'static str),
    Right(&'static str),
}

impl Column {
    fn header(self) -> String {
        match self {
            Column::Left(header) | Column::Right(header) => header.to_owned(),
        }
    }

    fn pad(self, text: &str, width: usize) -> String {
        match self {
            Column::Left(_) => cell(text, width),
            Column::Right(_) => format!("{text:>width$}"),
        }
    }
}

impl Output {
    /// Sets what `--json` prints in place of the text.
    pub fn with_json(mut self, fields: impl Serialize) -> Result<Output> {
        let format = FORMAT;
        self.json = serde_json::to_string(&Envelope { format, fields })?;
        Ok(self)
    }

    /// Text that is printed as it is, such as a script.
    pub fn verbatim(text: &str) -> Result<Output> {
        let mut out = Output::default();
        out.block(text, "");
        out.with_json(TextJson { text })
    }

    /// Writes the error to stderr. Only its JSON is left to print.
    pub fn failure(error: &anyhow::Error) -> Output {
        let message = &format!("{error:#}");
        let hint = crate::error::hint(error);
        to_stderr("error", message);
        if let Some(hint) = hint {
            to_stderr("hint", hint);
        }
        let error = ErrorJson { message, hint };
        let out = Output::default().with_json(FailureJson { error });
        Output {
            failed: true,
            ..out.unwrap_or_default()
        }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += inert(line.as_ref()).trim_end_matches(' ');
        self.text.push('\n');
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        for line in lines {
            self.line(line);
        }
    }

    /// Text whose line ends and trailing spaces are meant.
    pub fn block(&mut self, text: &str, indent: &str) {
        for line in inert_lines(text).lines() {
            self.text += indent;
            self.text += line;
            self.text.push('\n');
        }
    }

    pub fn facts(&mut self, facts: impl IntoIterator<Item = Fact>) {
        for (label, text) in facts {
            self.line(format!("  {label:<11}{text}"));
        }
    }

    pub fn table<const N: usize>(
        &mut self,
        columns: [Column; N],
        body: impl IntoIterator<Item = [String; N]>,
    ) {
        self.table_of(&columns, body.into_iter().map(Vec::from));
    }

    /// Each row has a cell for each column.
    pub fn table_of(&mut self, columns: &[Column], body: impl IntoIterator<Item = Vec<String>>) {
        let mut rows = vec![Vec::from_iter(columns.iter().map(|column| column.header()))];
        rows.extend(body);
        let mut widths = vec![0; columns.len()];
        for row in &rows {
            for (width, text) in widths.iter_mut().zip(row) {
                *width = inert(text).width().max(*width);
            }
        }
        for row in &rows {
            let cells: Vec<String> = (0..columns.len())
                .map(|i| columns[i].pad(&row[i], widths[i]))
                .collect();
            self.line(cells.join("  "));
        }
    }

    /// Shows the text so far on stderr, ahead of a question or an editor.
    pub fn flush(&mut self) {
        let _ = io::stderr().write_all(self.text.as_bytes());
        self.text.clear();
    }

    pub fn print(self, as_json: bool) -> ExitCode {
        let text = if as_json {
            escape_controls(&self.json) + "\n"
        } else {
            self.text
        };
        let mut stdout = io::stdout();
        let mut written = stdout.write_all(text.as_bytes());
        // The screen prints nothing, and a flush would fail if its terminal has closed.
        if !text.is_empty() {
            written = written.and_then(|()| stdout.flush());
        }
        // A reader that has had enough, such as `head`, is no failure.
        if let Err(error) = written
            && error.kind() != ErrorKind::BrokenPipe
        {
            to_stderr("error", &format!("cannot write the output: {error}"));
            return ExitCode::FAILURE;
        }
        if self.failed {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        }
    }
}

/// JSON itself escapes only the first 32 control characters.
fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len() + 1);
    let mut rest = json;
    while let Some((index, control)) = rest.char_indices().find(|(_, c)| is_command(*c)) {
        escaped += &rest[..index];
        escaped += &format!("\\u{:04x}", u32::from(control));
        rest = &rest[index + control.len_utf8()..];
    }
    escaped + rest
}

/// Writes a line such as `error: …`. If stderr is closed, there is nobody left to tell.
pub fn to_stderr(label: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", inert_lines(message));
}

pub fn warn(message: impl Display) {
    to_stderr("warning", &message.to_string());
}

pub fn warn_all(messages: impl IntoIterator<Item = impl Display>) {
    for message in messages {
        warn(message);
    }
}

const FORMAT: u32 = 1;

/// The one object that a command prints.
#[derive(Serialize)]
struct Envelope<T> {
    format: u32,
    #[serde(flatten)]
    fields: T,
}
