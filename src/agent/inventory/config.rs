//! Reads the agents' config files. One that cannot be read is noted, and the search goes on.

use super::Origin;
use super::search::{Search, Unreadable};
use crate::disk::JSON_LIMIT;
use jsonc_parser::ParseOptions;
use serde::de::DeserializeOwned;
use std::path::Path;

/// All the agents allow comments in their JSON.
#[derive(Clone, Copy, PartialEq)]
pub enum TrailingCommas {
    Allowed,
    Refused,
}

impl Search<'_> {
    /// `None` if there is no such file, or if it cannot be read.
    pub fn toml<T: DeserializeOwned>(&mut self, file: &Path) -> Option<T> {
        let text = self.config_text(file)?;
        self.or_note(Origin::File(file.to_owned()), parse_toml(&text))
    }

    /// `None` if there is no such file, or if it is empty or cannot be read.
    pub fn json<T: DeserializeOwned>(&mut self, file: &Path, commas: TrailingCommas) -> Option<T> {
        let text = self.config_text(file)?;
        self.or_note(Origin::File(file.to_owned()), parse_json(&text, commas))?
    }

    /// The JSON in an environment variable.
    pub fn json_in<T: DeserializeOwned>(&mut self, variable: &'static str) -> Option<T> {
        let parsed = parse_json(self.env.var(variable)?, TrailingCommas::Allowed);
        self.or_note(Origin::Variable(variable), parsed)?
    }

    pub fn or_note<T>(&mut self, origin: Origin, result: Result<T, String>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(cause) => {
                self.note(Unreadable::Config { origin, cause });
                None
            }
        }
    }

    fn config_text(&mut self, file: &Path) -> Option<String> {
        self.configs.push(file.to_owned());
        let text = self.view.text(file, JSON_LIMIT);
        let text = text.map_err(|error| error.to_string());
        self.or_note(Origin::File(file.to_owned()), text)?
    }
}

/// The parser's own report would quote the line, which may hold a key.
fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let lines_above = text.get(..offset).unwrap_or_default().matches('\n').count();
        format!("line {}: {}", lines_above + 1, error.message())
    })
}

fn parse_json<T: DeserializeOwned>(
    text: &str,
    commas: TrailingCommas,
) -> Result<Option<T>, String> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: commas == TrailingCommas::Allowed,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    // By way of a `Value`, in which the last of two equal keys wins, as it does in JavaScript.
    let value: serde_json::Value = jsonc_parser::parse_to_serde_value(text, &options)
        .map_err(|error| format!("line {}: {}", error.line_display(), error.kind()))?;
    serde_json::from_value(value).map_err(|error| error.to_string())
}
