//! The commands that write, and those that decide what to write.

mod alert;
mod archive;
mod coming_back;
mod dependents;
mod fit;
mod harmless;
mod journal;
mod making;
mod moved_home;
mod plan;
mod plugin_states;
mod regrets;
mod reports;
mod review;
mod settings;
mod states;
mod subagents;
mod trash;
mod undo;

use crate::home::Home;
use serde_json::Value;

/// One row of a table of cases: what the home holds.
type Arrange = fn(&Home) -> &Home;

const USER: &str = "~/settings.json";
const PROJECT: &str = "app/.claude/settings.json";
const LOCAL: &str = "app/.claude/settings.local.json";

impl Home {
    fn entries_in(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Runs a command that must change something, looks at the result, and undoes it to the byte.
    #[track_caller]
    fn undoably(&self, line: &str, look: impl FnOnce(&str)) {
        let (before, out) = (self.tree(), self.ok(line));
        assert_ne!(self.tree(), before, "{line}: {out}");
        look(&out);
        self.ok("undo");
        assert_eq!(self.tree(), before, "{line}");
    }
}

/// One field of each object in a list.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].as_str().unwrap_or("null"))
        .collect()
}
