//! The one way out to stdout and stderr, so that no control character in a user's text reaches the terminal.

use crate::present::facts::Fact;
use crate::words::{cell, inert, is_command};
use serde_json::{Map, Value, json};
use std::io::Write;
use std::process::ExitCode;
use unicode_width::UnicodeWidthStr;

/// A command's result in both forms.
#[derive(Default)]
pub struct Output {
    text: String,
    json: Map<String, Value>,
    pub failed: bool,
}

impl Output {
    pub fn json(fields: Value) -> Output {
        Output::default().with(fields)
    }

    pub fn with(mut self, fields: Value) -> Output {
        if let Value::Object(fields) = fields {
            self.json.extend(fields);
        }
        self
    }

    pub fn failure(error: &anyhow::Error) -> Output {
        let (message, hint) = (format!("{error:#}"), crate::error::hint(error));
        tell("error", &message);
        hint.into_iter().for_each(|hint| tell("hint", hint));
        Output {
            failed: true,
            ..Output::json(json!({ "error": { "message": message, "hint": hint } }))
        }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text += inert(line.as_ref()).trim_end_matches(' ');
        self.text.push('\n');
    }

    /// Text whose line ends and trailing spaces are meant.
    pub fn block(&mut self, text: &str, indent: &str) {
        self.text.extend(
            crate::words::inert_lines(text)
                .lines()
                .map(|line| format!("{indent}{line}\n")),
        );
    }

    pub fn facts(&mut self, facts: impl IntoIterator<Item = Fact>) {
        facts
            .into_iter()
            .for_each(|(label, text)| self.line(format!("  {label:<11}{text}")));
    }

    /// A header that starts with `>` is of a column that is aligned to the right.
    pub fn table<const N: usize>(
        &mut self,
        headers: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let rows: Vec<[String; N]> =
            [headers.map(|header| header.trim_start_matches('>').to_owned())]
                .into_iter()
                .chain(rows)
                .collect();
        let widths: [usize; N] = std::array::from_fn(|at| {
            rows.iter()
                .map(|row| inert(&row[at]).width())
                .max()
                .unwrap_or(0)
        });
        for row in &rows {
            let one = |at: usize| {
                if headers[at].starts_with('>') {
                    format!("{:>1$}", row[at], widths[at])
                } else {
                    cell(&row[at], widths[at])
                }
            };
            self.line((0..N).map(one).collect::<Vec<_>>().join("  "));
        }
    }

    /// Shows the text so far, ahead of a question.
    pub fn flush(&mut self) {
        drop(std::io::stderr().write_all(std::mem::take(&mut self.text).as_bytes()));
    }

    pub fn print(self, as_json: bool) -> ExitCode {
        let text = if as_json {
            json_text(self.json)
        } else {
            self.text
        };
        match std::io::stdout()
            .write_all(text.as_bytes())
            .and_then(|()| std::io::stdout().flush())
        {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                tell("error", &format!("cannot write the output: {error}"));
                ExitCode::FAILURE
            }
            _ => ExitCode::from(u8::from(self.failed)),
        }
    }
}

/// JSON escapes only the first 32 control characters by itself.
fn json_text(fields: Map<String, Value>) -> String {
    let object: Map<String, Value> = [("format".to_owned(), json!(1))]
        .into_iter()
        .chain(fields)
        .collect();
    let mut text = String::new();
    for part in serde_json::to_string(&object)
        .unwrap_or_default()
        .split_inclusive(is_command)
    {
        match part.chars().next_back().filter(|last| is_command(*last)) {
            Some(last) => {
                text += &format!(
                    "{}\\u{:04x}",
                    &part[..part.len() - last.len_utf8()],
                    last as u32
                )
            }
            None => text += part,
        }
    }
    text + "\n"
}

/// A line on stderr, such as `warning: …`.
pub fn tell(kind: &str, message: &str) {
    drop(writeln!(
        std::io::stderr(),
        "{kind}: {}",
        crate::words::inert_lines(message)
    ));
}
