//! However another agent's log is cut, grown or mangled, its sound records count, and count once.

use super::Scanner;
use super::reading::{mangle, splice};
use crate::agent::AgentId;
use crate::agent::codex::CODEX;
use crate::agent::copilot::COPILOT;
use crate::agent::gemini::GEMINI;
use crate::agent::opencode::OPENCODE;
use crate::testing::{Home, OPENCODE_DB, seeded};
use crate::usage::history::others::{AgentHistory, LogState};
use crate::usage::scan::Folder;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

const WITH_LINES: [AgentId; 3] = [CODEX, COPILOT, GEMINI];

fn scanner_of(home: &Home, agent: AgentId) -> Scanner {
    let mut scanner = Scanner::new(home);
    let logs = agent.logs(&scanner.env);
    scanner.folders.push(Folder {
        format: logs.format,
        path: logs.paths[0].clone(),
        first_start: Some(scanner.today),
        ..scanner.folders[0].clone()
    });
    scanner
}

fn scan(scanner: &mut Scanner) -> AgentHistory {
    scanner.scan().others.remove(0)
}

fn names(history: &AgentHistory) -> String {
    let mut names: Vec<&str> = history.uses.iter().map(|used| &*used.name).collect();
    names.sort_unstable();
    names.join(" ")
}

/// The file and text of a log that uses these two skills, and does things that are no use.
fn log(home: &Home, agent: AgentId, [first, second]: [&str; 2]) -> (String, String) {
    let folder = |name: &str| format!("home/.agents/skills/{name}");
    let log = match agent.name() {
        "codex" => home
            .rollout("app", 1.0)
            .mentioned(first, &folder(first))
            .read(&folder(first))
            .turn(&home.id())
            .read(&folder(second))
            .read(&folder("edited"))
            .shell("echo >> ~/.agents/skills/edited/SKILL.md", ""),
        "copilot" => home
            .events(1.0)
            .invoked("skill.invoked", &folder(first), "user-invoked")
            .invoked("skill.context_delivered_ref", &folder(first), "")
            .invoked("skill.invoked_ref", &folder(second), "agent-invoked"),
        _ => home
            .chat(1.0)
            .activation(first, &folder(first), "scheduled")
            .activation(first, &folder(first), "success")
            .activation(first, &folder(first), "success")
            .activation(second, &folder(second), "success"),
    };
    (log.file, log.text)
}

proptest! {
    #![proptest_config(seeded(90))]

    #[test]
    fn a_log_that_is_read_as_it_grows_gives_what_one_reading_gives(
        agent in select(&WITH_LINES),
        cuts in prop::collection::vec(any::<Index>(), 1..8),
    ) {
        let home = Home::new();
        let (file, text) = log(&home, agent, ["a", "b"]);
        let mut ends: Vec<usize> = cuts.iter().map(|cut| cut.index(text.len())).collect();
        ends.push(text.len());
        ends.sort_unstable();
        home.write(&file, "");
        let mut scanner = scanner_of(&home, agent);
        let mut written = 0;
        for end in ends {
            home.append(&file, &text.as_bytes()[written..end]);
            written = end;
            prop_assert_eq!(scan(&mut scanner).unread, []);
        }
        let history = scan(&mut scanner);
        prop_assert_eq!((names(&history), history.starts.len()), ("a b".to_owned(), 1));
    }

    #[test]
    fn a_log_that_is_cut_short_loses_and_doubles_no_use(agent in select(&WITH_LINES), cut: Index) {
        let home = Home::new();
        let (file, text) = log(&home, agent, ["a", "b"]);
        let mut scanner = scanner_of(home.write(&file, &text), agent);
        scan(&mut scanner);
        home.write(&file, &text.as_bytes()[..cut.index(text.len())]);
        let history = scan(&mut scanner);
        prop_assert_eq!((names(&history), history.state()), ("a b".to_owned(), LogState::Read));
    }

    #[test]
    fn mangled_records_cost_no_use_on_the_lines_after_them(
        agent in select(&WITH_LINES),
        splices in prop::collection::vec(splice(), 1..12),
    ) {
        let home = Home::new();
        let (file, text) = log(&home, agent, ["a", "b"]);
        let (_, sound) = log(&home, agent, ["yy", "zz"]);
        home.write(&file, mangle(text, splices)).append(&file, format!("\n{sound}"));
        let names = names(&scan(&mut scanner_of(&home, agent)));
        prop_assert!(names.contains("yy zz"), "{names}");
    }

    #[test]
    fn a_damaged_archive_or_database_is_named_and_does_not_stop_the_scan(
        is_database: bool,
        splices in prop::collection::vec(splice(), 1..4),
    ) {
        let home = Home::new();
        let (agent, file, bytes);
        if is_database {
            home.opencode().call("1", "a", "completed").part("2", "user", &json!({ "type": "text" }));
            agent = OPENCODE;
            file = OPENCODE_DB.to_owned();
            bytes = std::fs::read(home.path(&file)).unwrap();
        } else {
            let (plain, text) = log(&home, CODEX, ["a", "b"]);
            let level = ruzstd::encoding::CompressionLevel::Fastest;
            agent = CODEX;
            file = format!("{plain}.zst");
            bytes = ruzstd::encoding::compress_to_vec(text.as_bytes(), level);
        }
        home.write(&file, mangle(bytes, splices)).session("app", 1.0).typed("deploy", "").save();
        let history = scanner_of(&home, agent).scan();
        prop_assert_eq!(history.uses.len(), 1);
        prop_assert!(history.others[0].unread.iter().all(|log| log.path == home.path(&file)));
    }
}
