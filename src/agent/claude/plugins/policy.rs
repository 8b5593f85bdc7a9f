//! The managed settings that allow or forbid marketplaces.

use crate::agent::claude::settings::Settings;
use regex::Regex;
use serde_json::Value;

const ALLOWED: &str = "strictKnownMarketplaces";
const BLOCKED: &str = "blockedMarketplaces";

/// The setting that forbids plugins from a marketplace with this `source`.
pub fn forbidding(settings: &Settings, source: &Value) -> Option<&'static str> {
    let is_named_in = |key: &str| {
        let (rules, _) = settings.managed(&[key])?;
        Some(rules.as_array()?.iter().any(|rule| names(rule, source)))
    };
    if is_named_in(BLOCKED) == Some(true) {
        return Some(BLOCKED);
    }
    if is_named_in(ALLOWED) == Some(false) {
        return Some(ALLOWED);
    }
    None
}

fn names(rule: &Value, source: &Value) -> bool {
    match rule["source"].as_str() {
        Some("hostPattern") => is_match(&rule["hostPattern"], host(source)),
        Some("pathPattern") if source["source"] == "directory" || source["source"] == "file" => {
            is_match(&rule["pathPattern"], source["path"].as_str())
        }
        _ => ["source", "repo", "url", "path", "ref"]
            .into_iter()
            .all(|key| rule[key] == source[key]),
    }
}

fn is_match(pattern: &Value, text: Option<&str>) -> bool {
    let (Some(pattern), Some(text)) = (pattern.as_str(), text) else {
        return false;
    };
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text))
}

/// The host of `https://user@host/path` or `user@host:path`.
fn host(source: &Value) -> Option<&str> {
    if source["source"] == "github" {
        return Some("github.com");
    }
    let address = source["url"].as_str()?;
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split('/').next()?;
    authority.rsplit('@').next()?.split(':').next()
}
