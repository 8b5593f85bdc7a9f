//! What a config file in TOML, or in JSON with comments, means.

use jsonc_parser::ParseOptions;
use serde_json::{Map, Value};
use std::fmt;

/// It never quotes the file, which may hold secrets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConfigFlaw {
    Syntax { line: usize },
    NoObject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrailingCommas {
    Allowed,
    Refused,
}

pub fn parse_toml(text: &str) -> Result<Map<String, Value>, ConfigFlaw> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let above = text.get(..offset).unwrap_or_default();
        ConfigFlaw::Syntax {
            line: above.matches('\n').count() + 1,
        }
    })
}

/// A file with no value in it is an empty object.
pub fn parse_jsonc(text: &str, commas: TrailingCommas) -> Result<Map<String, Value>, ConfigFlaw> {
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
    match jsonc_parser::parse_to_serde_value(text, &options) {
        Ok(Some(Value::Object(object))) => Ok(object),
        Ok(None) => Ok(Map::new()),
        Ok(Some(_)) => Err(ConfigFlaw::NoObject),
        Err(error) => Err(ConfigFlaw::Syntax {
            line: error.line_display(),
        }),
    }
}

impl fmt::Display for ConfigFlaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ConfigFlaw::Syntax { line } => write!(out, "a syntax error at line {line}"),
            ConfigFlaw::NoObject => write!(out, "it holds no JSON object"),
        }
    }
}
