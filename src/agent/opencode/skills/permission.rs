//! opencode's permissions, as far as they deny skills.

use super::config::Config;
use crate::agent::inventory::{Switch, SwitchRule};
use regex::Regex;
use serde_json::Value;

const TOOL: &str = "skill";
/// The agent that a session starts with, unless `default_agent` names another.
const DEFAULT_AGENT: &str = "build";

/// The rules for the `skill` tool, in order. The last that matches a name decides, however wide.
pub struct Permissions(Vec<Rule>);

struct Rule {
    names: Wildcard,
    /// `None` if the rule allows, or asks.
    denial: Option<Switch>,
}

impl Permissions {
    pub fn of(config: &Config) -> Permissions {
        let agent = config.get(&["default_agent"]).and_then(Value::as_str);
        let mut permissions = Permissions(Vec::new());
        // The older spelling of `"skill": "deny"`.
        let old_switch = ["tools", TOOL];
        if config.get(&old_switch) == Some(&Value::Bool(false))
            && config.get(&["permission", TOOL]).is_none()
        {
            permissions.0.push(Rule {
                names: Wildcard::new("*"),
                denial: switch(config, &old_switch, SwitchRule::AllSkills),
            });
        }
        permissions.add(config, &["permission"]);
        let agent = agent.unwrap_or(DEFAULT_AGENT);
        permissions.add(config, &["agent", agent, "permission"]);
        permissions
    }

    pub fn denying(&self, name: &str) -> Option<Switch> {
        let rule = self.0.iter().rfind(|rule| rule.names.matches(name))?;
        rule.denial.clone()
    }

    fn add(&mut self, config: &Config, keys: &[&str]) {
        let Some(Value::Object(tools)) = config.get(keys) else {
            return;
        };
        for (tool, value) in tools {
            if !Wildcard::new(tool).matches(TOOL) {
                continue;
            }
            let keys = [keys, &[tool]].concat();
            let Value::Object(patterns) = value else {
                self.push(config, &keys, "*", SwitchRule::AllSkills);
                continue;
            };
            for pattern in patterns.keys() {
                let keys = [&keys[..], &[pattern]].concat();
                self.push(config, &keys, pattern, SwitchRule::Pattern(pattern.clone()));
            }
        }
    }

    /// The rule whose action is at `keys`.
    fn push(&mut self, config: &Config, keys: &[&str], pattern: &str, rule: SwitchRule) {
        let denies = config.get(keys).is_some_and(|action| action == "deny");
        self.0.push(Rule {
            names: Wildcard::new(pattern),
            denial: switch(config, keys, rule).filter(|_| denies),
        });
    }
}

fn switch(config: &Config, keys: &[&str], rule: SwitchRule) -> Option<Switch> {
    let origin = config.origin(keys)?.clone();
    Some(Switch { origin, rule })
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
