use crate::home::Home;
use serde_json::Value;
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_skillshelf");

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A command line is split as a shell would split it, and starts in `app`.
impl Home {
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(shell_words::split(line).unwrap())
            .env_clear()
            .envs(&self.vars)
            .current_dir(self.path("app"))
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        Run {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Must succeed. Returns stdout.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.code, 0, "{line}: {run:#?}");
        run.out
    }

    /// Must exit 1 and leave the user's files as they were. Returns stderr.
    #[track_caller]
    pub fn refused(&self, line: &str) -> String {
        let (before, run) = (self.tree(), self.run(line));
        assert_eq!(run.code, 1, "{line}: {run:#?}");
        assert_eq!(self.tree(), before, "{line}");
        run.err
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --json"));
        let value: Value =
            serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{line}: {run:#?}"));
        assert!(
            value["format"] == 1 && value["error"].is_null(),
            "{line}: {run:#?}"
        );
        value
    }

    /// The row of `list` with this id, such as `user/deploy`.
    #[track_caller]
    pub fn row(&self, id: &str) -> Value {
        let list = self.json("list");
        list["skills"]
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["id"] == id)
            .unwrap_or_else(|| panic!("no row {id}"))
            .clone()
    }
}

/// Asserts that `text` holds each of `parts`.
#[track_caller]
pub fn says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}
