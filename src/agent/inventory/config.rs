//! Reads the agents' config files. One that cannot be read is noted, and the search goes on.

use super::ConfigOrigin;
use super::search::Search;
use crate::config::explain;
use crate::disk::JSON_LIMIT;
use crate::disk::configs::{TrailingCommas, parse_jsonc};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::fmt::Display;
use std::path::Path;

impl Search<'_> {
    /// `None` if there is no such file, or if it cannot be read.
    pub fn toml<T: DeserializeOwned>(&mut self, file: &Path) -> Option<T> {
        let text = self.config_text(file)?;
        self.require_encoding(file, |bytes| str::from_utf8(bytes).is_ok());
        let parsed = toml::from_str(&text).map_err(|error| explain(&error, &text));
        self.or_note(&ConfigOrigin::File(file.to_owned()), parsed)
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
        let object = parse_jsonc(&text, commas);
        let object = self.or_note(&ConfigOrigin::File(file.to_owned()), object)?;
        let parsed = serde_json::from_value(respell(object));
        self.or_note(&ConfigOrigin::File(file.to_owned()), parsed)
    }

    /// Notes a config whose bytes the agent would not take.
    pub fn require_encoding(&mut self, file: &Path, is_taken: fn(&[u8]) -> bool) {
        if let Ok(bytes) = self.view.read(file, JSON_LIMIT)
            && !is_taken(&bytes)
        {
            self.warn(format!(
                "{} may not start until {} is saved as UTF-8, with no byte order mark.",
                self.agent.title(),
                self.env.show(file)
            ));
        }
    }

    pub fn or_note<T>(
        &mut self,
        origin: &ConfigOrigin,
        read: Result<T, impl Display>,
    ) -> Option<T> {
        read.map_err(|cause| self.note_unread(origin, cause)).ok()
    }

    /// The inventory is made as if that config were empty.
    pub fn note_unread(&mut self, origin: &ConfigOrigin, cause: impl Display) {
        self.warn(format!(
            "cannot read {}: {cause}. {} may not start until this is fixed, and its \
             skills are shown without these settings.",
            origin.text(self.env),
            self.agent.title()
        ));
    }

    pub fn config_text(&mut self, file: &Path) -> Option<String> {
        self.configs.push(file.to_owned());
        let text = self.view.text(file, JSON_LIMIT);

        self.or_note(&ConfigOrigin::File(file.to_owned()), text)?
    }
}
