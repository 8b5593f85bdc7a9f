//! Which marketplaces are refused: by the managed settings, or for their names.

use crate::agent::claude::facts::FACTS;
use crate::agent::claude::settings::Settings;
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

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

/// Whether a marketplace has a name that is, or looks like, one of Anthropic's, and no right to it.
pub fn poses_as_official(name: &str, source: &Value) -> bool {
    static LOOK_ALIKE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&FACTS.look_alike_marketplaces).expect("assets/claude.toml is valid")
    });
    let name = name.to_lowercase();
    if !FACTS.official_marketplaces.contains(&name) {
        return LOOK_ALIKE.is_match(&name);
    }
    !github_owner(source).is_some_and(|owner| owner.eq_ignore_ascii_case("anthropics"))
}

fn github_owner(source: &Value) -> Option<&str> {
    let repository = match source["source"].as_str()? {
        "github" => source["repo"].as_str()?,
        "git" if host(source)?.trim_start_matches("www.") == "github.com" => {
            source["url"].as_str()?.split_once("github.com")?.1
        }
        _ => return None,
    };
    repository.trim_start_matches([':', '/']).split('/').next()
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
