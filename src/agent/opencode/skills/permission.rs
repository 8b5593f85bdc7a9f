//! opencode's permissions for its `skill` tool.

use super::config::Config;
use crate::agent::inventory::{OffSwitch, SwitchRule};
use regex::Regex;
use serde_json::Value;

pub const PERMISSION: &str = "permission";
pub const TOOL: &str = "skill";

/// From the strictest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Deny,
    Ask,
    Allow,
}

/// The last rule that matches a name decides, however wide it is.
pub struct Rule {
    /// The key in `permission`, which may be a pattern too.
    pub tool: String,
    /// The key in the tool's map. `None` if it has one action in place of a map.
    pub pattern: Option<String>,
    pub action: Action,
    names: Wildcard,
}

impl Rule {
    /// The rules in one value of `permission`, in order.
    pub fn all_in(permission: &Value) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (tool, value) in permission.as_object().into_iter().flatten() {
            if !Wildcard::new(tool).matches(TOOL) {
                continue;
            }
            let Value::Object(patterns) = value else {
                rules.push(Rule::new(tool, None, value));
                continue;
            };
            for (pattern, action) in patterns {
                rules.push(Rule::new(tool, Some(pattern), action));
            }
        }
        rules
    }

    fn new(tool: &str, pattern: Option<&str>, action: &Value) -> Rule {
        Rule {
            tool: tool.to_owned(),
            pattern: pattern.map(str::to_owned),
            action: match action.as_str() {
                Some("deny") => Action::Deny,
                Some("allow") => Action::Allow,
                _ => Action::Ask,
            },
            names: Wildcard::new(pattern.unwrap_or("*")),
        }
    }

    pub fn matches(&self, name: &str) -> bool {
        self.names.matches(name)
    }
}

/// The rules for all of opencode's agents, and then those of the one that a session starts with.
pub struct Permissions<'a> {
    config: &'a Config,
    /// Each with the keys that lead to its `permission`.
    rules: Vec<(Vec<&'a str>, Rule)>,
}

impl<'a> Permissions<'a> {
    pub fn of(config: &'a Config) -> Permissions<'a> {
        let mut rules = Vec::new();
        let agent = config.default_agent();
        // `mode` is the older name of `agent`, and the stronger.
        let of_agent = ["agent", "mode"].map(|key| vec![key, agent, PERMISSION]);
        for keys in [vec![PERMISSION]].into_iter().chain(of_agent) {
            for rule in Rule::all_in(config.get(&keys).unwrap_or(&Value::Null)) {
                rules.push((keys.clone(), rule));
            }
        }
        Permissions { config, rules }
    }

    pub fn denying(&self, name: &str) -> Option<OffSwitch> {
        let (keys, rule) = self.rules.iter().rfind(|(_, rule)| rule.matches(name))?;
        if rule.action != Action::Deny {
            return None;
        }
        let mut keys: Vec<&str> = keys.clone();
        keys.push(&rule.tool);
        keys.extend(rule.pattern.as_deref());
        Some(OffSwitch {
            origin: self.config.origin(&keys)?.clone(),
            rule: match &rule.pattern {
                Some(pattern) => SwitchRule::Pattern(pattern.clone()),
                None => SwitchRule::AllSkills,
            },
        })
    }
}

/// `*` is any text and `?` any character. `a *` also matches a plain `a`.
enum Wildcard {
    Plain(String),
    /// `None` if it is too large to compile, and so longer than any name.
    Pattern(Option<Regex>),
}

impl Wildcard {
    fn new(pattern: &str) -> Wildcard {
        if !pattern.contains(['*', '?']) {
            return Wildcard::Plain(pattern.to_owned());
        }
        let (start, end) = match pattern.strip_suffix(" *") {
            Some(start) => (start, "( .*)?"),
            None => (pattern, ""),
        };
        let start = regex::escape(start);
        let start = start.replace(r"\*", ".*").replace(r"\?", ".");
        Wildcard::Pattern(Regex::new(&format!("(?s)^{start}{end}$")).ok())
    }

    fn matches(&self, name: &str) -> bool {
        match self {
            Wildcard::Plain(text) => text == name,
            Wildcard::Pattern(regex) => regex.as_ref().is_some_and(|regex| regex.is_match(name)),
        }
    }
}
