//! Transcripts, written record by record as Claude Code writes them.

use super::Home;
use serde_json::{Value, json};

impl Home {
    /// Starts a transcript of a session in the folder `cwd`.
    pub fn session(&self, cwd: &str, days_ago: f64) -> Session<'_> {
        let file = format!("~/projects/{}/{}.jsonl", cwd.replace('/', "-"), self.id());
        let session = Session {
            home: self,
            file,
            cwd: self.at(cwd),
            time: self.days_ago(days_ago),
            version: "2.1.358".into(),
            text: String::new(),
        };
        session
            .record(json!({ "type": "user", "uuid": self.id(), "message": { "content": "hello" } }))
    }

    /// A history that can judge: a year-old install, and twelve sessions in `app` that were offered `names`.
    pub fn seasoned(&self, names: &[&str]) -> &Home {
        self.edit_json("home/.claude.json", |profile| {
            profile["firstStartTime"] = self.days_ago(365.0).into()
        });
        let lines: Vec<String> = names
            .iter()
            .map(|name| format!("- {name}: Does {name}."))
            .collect();
        for days_ago in [40, 27, 25, 22, 20, 17, 15, 12, 10, 7, 5, 2] {
            self.session("app", days_ago.into()).listing(&lines).save();
        }
        self
    }
}

/// A transcript that is being written. Each new record gets the current `cwd`, `time` and `version`.
pub struct Session<'a> {
    home: &'a Home,
    pub file: String,
    pub cwd: String,
    pub time: String,
    pub version: String,
    pub text: String,
}

impl Session<'_> {
    pub fn record(mut self, mut record: Value) -> Self {
        record["cwd"] = json!(self.cwd);
        record["timestamp"] = json!(self.time);
        record["version"] = json!(self.version);
        self.text += &format!("{record}\n");
        self
    }

    /// The listing that was sent, as lines such as `- name: text`.
    pub fn listing(self, lines: &[String]) -> Self {
        let names: Vec<&str> = lines.iter().map(|line| listed_name(line)).collect();
        let attachment = json!({
            "type": "skill_listing",
            "content": lines.join("\n"),
            "skillCount": names.len(),
            "isInitial": true,
            "names": names,
        });
        self.record(json!({ "type": "attachment", "attachment": attachment }))
    }

    /// The user types `/name`. `folder` is the skill's, or empty for a command.
    pub fn typed(self, name: &str, folder: &str) -> Self {
        let id = self.home.id();
        let text = format!(
            "<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
        );
        self.record(json!({ "type": "user", "uuid": id, "message": { "content": text } }))
            .body(json!({ "parentUuid": id }), folder)
    }

    /// The model calls the Skill tool.
    pub fn called(self, name: &str, folder: &str) -> Self {
        let id = self.home.id();
        self.tool_use(&id, name).tool_result(&id, false).body(
            json!({ "parentUuid": format!("result-{id}"), "sourceToolUseID": id }),
            folder,
        )
    }

    pub fn tool_use(self, id: &str, name: &str) -> Self {
        let call = json!({
            "type": "tool_use",
            "id": id,
            "name": "Skill",
            "input": { "skill": name },
        });
        self.record(json!({ "type": "assistant", "message": { "content": [call] } }))
    }

    pub fn tool_result(self, id: &str, is_error: bool) -> Self {
        let content = json!([{ "type": "tool_result", "tool_use_id": id, "is_error": is_error }]);
        self.record(json!({
            "type": "user",
            "uuid": format!("result-{id}"),
            "message": { "content": content },
        }))
    }

    /// The record in which the skill's text reaches the model.
    fn body(self, mut record: Value, folder: &str) -> Self {
        let base = if folder.is_empty() {
            String::new()
        } else {
            format!(
                "Base directory for this skill: {}\n\n",
                self.home.at(folder)
            )
        };
        record["type"] = json!("user");
        record["isMeta"] = json!(true);
        record["uuid"] = json!(self.home.id());
        record["message"] =
            json!({ "content": [{ "type": "text", "text": format!("{base}The body.") }] });
        self.record(record)
    }

    /// Writes the file, and returns its path.
    pub fn save(self) -> String {
        self.home.write(&self.file, &self.text);
        self.file
    }
}

/// The `name` of `- name (alias): text`.
fn listed_name(line: &str) -> &str {
    let head = line[2..].split(": ").next().unwrap();
    head.split(" (").next().unwrap()
}
