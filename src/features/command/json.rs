//! What `--json` prints. docs/reference/json.md lists the fields, and they are a contract: a later
//! release may add one, but never renames or removes one.

use crate::shelf::verdict::Fact;
use crate::time::Time;
use serde::{Serialize, Serializer};
use std::path::{Path, PathBuf};

/// Of a command that failed.
#[derive(Serialize)]
pub struct FailureJson<'a> {
    pub error: ErrorJson<'a>,
}

#[derive(Serialize)]
pub struct ErrorJson<'a> {
    pub message: &'a str,
    pub hint: Option<&'a str>,
}

/// Of `man` and `completions`.
#[derive(Serialize)]
pub struct TextJson<'a> {
    pub text: &'a str,
}

/// A path as a string. Serde's own form fails on a path that is not UTF-8.
pub struct PathJson<'a>(pub &'a Path);

impl PathJson<'_> {
    pub fn all(paths: &[PathBuf]) -> Vec<PathJson<'_>> {
        paths.iter().map(|path| PathJson(path)).collect()
    }
}

impl Serialize for PathJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_string_lossy())
    }
}

/// A time as RFC 3339.
#[derive(Clone, Copy)]
pub struct TimeJson(pub Time);

impl Serialize for TimeJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.rfc3339())
    }
}

#[derive(Serialize)]
pub struct FactJson {
    label: &'static str,
    text: String,
}

impl From<Fact> for FactJson {
    fn from((label, text): Fact) -> FactJson {
        FactJson { label, text }
    }
}
