//! Reads the agents' config files. One that cannot be read is noted, and the search goes on.

use super::ConfigOrigin;
use super::search::{Search, Unreadable};
use crate::config::explain;
use crate::disk::JSON_LIMIT;
use crate::disk::configs::{TrailingCommas, parse_jsonc};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::path::Path;

impl Search<'_> {
    /// `None` if there is no such file, or if it cannot be read.
    pub fn toml<T: DeserializeOwned>(&mut self, file: &Path) -> Option<T> {
        let text = self.config_text(file)?;
        self.require_encoding(file, |bytes| str::from_utf8(bytes).is_ok());
        let parsed = toml::from_str(&text).map_err(|error| explain(&error, &text));
        self.or_note(ConfigOrigin::File(file.to_owned()), parsed)
    }

    /// `None` if there is no such file, or if it cannot be read.
    pub fn json<T: DeserializeOwned>(&mut self, file: &Path, commas: TrailingCommas) -> Option<T> {
        self.respelled_json(file, commas, Value::from)
    }

    /// Like `json`, once `respell` has turned all that the agent accepts into what `T` does.
    pub fn respelled_json<T: DeserializeOwned>(
        &mut self,
        file: &Path,
        commas: TrailingCommas,
        respell: impl FnOnce(Map<String, Value>) -> Value,
    ) -> Option<T> {
        let text = self.config_text(file)?;
        let parsed = parse_json(&text, commas, respell);
        self.or_note(ConfigOrigin::File(file.to_owned()), parsed)
    }

    /// Notes a config whose bytes the agent would not take.
    pub fn require_encoding(&mut self, file: &Path, is_taken: fn(&[u8]) -> bool) {
        if let Ok(bytes) = self.view.read(file, JSON_LIMIT)
            && !is_taken(&bytes)
        {
            self.note(Unreadable::Encoding(file.to_owned()));
        }
    }

    /// The JSON in an environment variable.
    pub fn json_in<T: DeserializeOwned>(&mut self, variable: &'static str) -> Option<T> {
        let text = self.env.var(variable)?;
        let parsed = parse_json(text, TrailingCommas::Allowed, Value::from);
        self.or_note(ConfigOrigin::Variable(variable), parsed)
    }

    pub fn or_note<T>(&mut self, origin: ConfigOrigin, result: Result<T, String>) -> Option<T> {
        let note = |cause| self.note(Unreadable::Config { origin, cause });
        result.map_err(note).ok()
    }

    pub fn config_text(&mut self, file: &Path) -> Option<String> {
        self.configs.push(file.to_owned());
        let text = self.view.text(file, JSON_LIMIT);
        let text = text.map_err(|error| error.to_string());
        self.or_note(ConfigOrigin::File(file.to_owned()), text)?
    }
}

fn parse_json<T: DeserializeOwned>(
    text: &str,
    commas: TrailingCommas,
    respell: impl FnOnce(Map<String, Value>) -> Value,
) -> Result<T, String> {
    let object = parse_jsonc(text, commas).map_err(|flaw| flaw.to_string())?;
    serde_json::from_value(respell(object)).map_err(|error| error.to_string())
}
