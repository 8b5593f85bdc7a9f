//! The other agents' logs, written record by record as each writes them.

use super::Home;
use rusqlite::{Connection, params};
use serde_json::{Value, json};

pub const OPENCODE_DB: &str = "home/.local/share/opencode/opencode.db";

/// A log of JSON lines that is being written.
pub struct Log<'a> {
    home: &'a Home,
    pub file: String,
    pub time: String,
    pub text: String,
}

impl Home {
    /// Starts a rollout of Codex in the folder `cwd`, and its first turn.
    pub fn rollout(&self, cwd: &str, days_ago: f64) -> Log<'_> {
        let id = self.id();
        let file = format!("home/.codex/sessions/2026/01/01/rollout-{id}.jsonl");
        let meta = json!({ "id": id, "cwd": self.at(cwd), "cli_version": "0.177.3" });
        self.log(file, days_ago)
            .codex("session_meta", meta)
            .turn(&self.id())
    }

    /// Starts a chat of Gemini CLI in `app`.
    pub fn chat(&self, days_ago: f64) -> Log<'_> {
        let id = self.id();
        self.write("home/.gemini/tmp/app/.project_root", self.at("app"));
        let log = self.log(
            format!("home/.gemini/tmp/app/chats/session-{id}.jsonl"),
            days_ago,
        );
        let header = json!({ "sessionId": id, "startTime": log.time, "kind": "main" });
        log.line(header)
    }

    /// Starts a session of Copilot CLI in `app`.
    pub fn events(&self, days_ago: f64) -> Log<'_> {
        let file = format!("home/.copilot/session-state/{}/events.jsonl", self.id());
        let start = json!({ "context": { "cwd": self.at("app") } });
        self.log(file, days_ago).event("session.start", start)
    }

    /// Makes opencode's database with one session in `app`. It is open, as if opencode ran, until it is dropped.
    pub fn opencode(&self) -> Opencode<'_> {
        self.folder("home/.config/opencode").write(OPENCODE_DB, "");
        let db = Connection::open(self.path(OPENCODE_DB)).unwrap();
        db.execute_batch(
            r#"PRAGMA journal_mode = wal;
            CREATE TABLE session (id TEXT PRIMARY KEY, parent_id, directory, version);
            CREATE TABLE message (id TEXT PRIMARY KEY, session_id, time_created, data);
            CREATE TABLE part (id TEXT PRIMARY KEY, message_id, session_id, time_created, data);"#,
        )
        .unwrap();
        db.execute(
            "INSERT INTO session VALUES ('s', NULL, ?, '1.19.5')",
            [self.at("app")],
        )
        .unwrap();
        Opencode { home: self, db }
    }

    fn log(&self, file: String, days_ago: f64) -> Log<'_> {
        Log {
            home: self,
            file,
            time: self.days_ago(days_ago),
            text: String::new(),
        }
    }
}

impl Log<'_> {
    pub fn line(mut self, record: Value) -> Self {
        self.text += &format!("{record}\n");
        self
    }

    /// Writes the file, and returns its path.
    pub fn save(self) -> String {
        self.home.write(&self.file, &self.text);
        self.file
    }

    pub fn codex(self, kind: &str, payload: Value) -> Self {
        let record = json!({ "timestamp": self.time, "type": kind, "payload": payload });
        self.line(record)
    }

    pub fn turn(self, id: &str) -> Self {
        self.codex(
            "event_msg",
            json!({ "type": "task_started", "turn_id": id }),
        )
    }

    pub fn message(self, role: &str, text: &str, kind: &str) -> Self {
        let message = json!({
            "type": "message",
            "role": role,
            "content": [{ "type": "input_text", "text": text }],
            "internal_chat_message_metadata_passthrough": { "content_item_kinds": [kind] },
        });
        self.codex("response_item", message)
    }

    /// The user writes `$name` in Codex.
    pub fn mentioned(self, name: &str, folder: &str) -> Self {
        let folder = self.home.at(folder);
        let text =
            format!("<skill>\n<name>{name}</name>\n<path>{folder}/SKILL.md</path>\n</skill>");
        self.message("user", &text, "skills.selected_skill_instructions")
    }

    /// Codex's model prints a skill.
    pub fn read(self, folder: &str) -> Self {
        let line = format!("cat {}/SKILL.md", self.home.at(folder));
        self.shell(&line, "---\ndescription: Does it.\n---\n")
    }

    /// A command as every release records it.
    pub fn shell(self, line: &str, output: &str) -> Self {
        self.tool("exec_command", &json!({ "cmd": line }).to_string(), output)
    }

    pub fn tool(self, name: &str, arguments: &str, output: &str) -> Self {
        let id = self.home.id();
        let call =
            json!({ "type": "function_call", "name": name, "call_id": id, "arguments": arguments });
        let result = json!({ "type": "function_call_output", "call_id": id, "output": output });
        self.codex("response_item", call)
            .codex("response_item", result)
    }

    pub fn item(self, item: Value) -> Self {
        self.codex(
            "event_msg",
            json!({ "type": "item_completed", "item": item }),
        )
    }

    /// Gemini CLI writes a call of `activate_skill`, in one of its states.
    pub fn activation(self, id: &str, folder: &str, status: &str) -> Self {
        let call = json!({
            "id": id,
            "name": "activate_skill",
            "args": { "name": name_of(folder) },
            "status": status,
            "timestamp": self.time,
            "resultDisplay": format!("Loaded from `{}`:", self.home.at(folder)),
        });
        self.line(json!({ "id": "m", "type": "gemini", "toolCalls": [call] }))
    }

    pub fn event(self, kind: &str, data: Value) -> Self {
        let id = self.home.id();
        let event = json!({ "type": kind, "data": data, "id": id, "timestamp": self.time });
        self.line(event)
    }

    /// The user writes a prompt in Codex.
    pub fn prompt(self, text: &str) -> Self {
        self.message("user", text, "user.text")
    }

    /// A tool fails in Copilot CLI.
    pub fn tool_error(self, message: &str) -> Self {
        let error = json!({ "message": message, "code": "failure" });
        self.event(
            "tool.execution_complete",
            json!({ "success": false, "error": error }),
        )
    }

    /// Copilot CLI runs a skill.
    pub fn invoked(self, kind: &str, folder: &str, trigger: &str) -> Self {
        let path = format!("{}/SKILL.md", self.home.at(folder));
        self.event(
            kind,
            json!({ "name": name_of(folder), "path": path, "trigger": trigger }),
        )
    }
}

pub struct Opencode<'a> {
    home: &'a Home,
    pub db: Connection,
}

impl Opencode<'_> {
    /// Adds a part with a message of its own, or writes it again.
    pub fn part(&self, id: &str, role: &str, data: &Value) -> &Self {
        let time = self.home.now.timestamp_millis();
        let message = json!({ "role": role }).to_string();
        let sql = "REPLACE INTO message VALUES (?, 's', ?, ?)";
        self.db.execute(sql, params![id, time, message]).unwrap();
        let sql =
            "INSERT INTO part VALUES (?1, ?1, 's', ?2, ?3) ON CONFLICT DO UPDATE SET data = ?3";
        self.db
            .execute(sql, params![id, time, data.to_string()])
            .unwrap();
        self
    }

    pub fn call(&self, id: &str, folder: &str, status: &str) -> &Self {
        let state = json!({
            "status": status,
            "input": { "name": name_of(folder) },
            "metadata": { "dir": self.home.at(folder) },
            "time": { "start": self.home.now.timestamp_millis() },
        });
        let part = json!({ "type": "tool", "tool": "skill", "callID": id, "state": state });
        self.part(id, "assistant", &part)
    }

    /// A message with the text that typing a skill inserts.
    pub fn inserted(&self, role: &str, folder: &str) -> &Self {
        let text = format!(
            "The body.\n\nBase directory for this skill: {}\nRelative paths in this skill (e.g., scripts/, references/) are…",
            self.home.at(folder)
        );
        self.part(
            &self.home.id(),
            role,
            &json!({ "type": "text", "text": text }),
        )
    }
}

fn name_of(folder: &str) -> &str {
    folder.rsplit('/').next().unwrap()
}
