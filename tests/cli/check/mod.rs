//! `check`. Each rule has a home in which it fires, and a look-alike in which it does not.

use crate::home::Home;
use serde_json::Value;

/// One test for each rule: `"rule" level the_sentence: "command", fires, look_alike;`.
macro_rules! rules {
    ($($rule:literal $level:ident $test:ident: $line:expr, $fires:expr, $look_alike:expr;)*) => {
        pub const RULES: &[&str] = &[$($rule),*];
        $(#[test]
        fn $test() {
            super::prove($rule, stringify!($level), $line, $fires, $look_alike);
        })*
    };
}

mod command;
mod drift;
mod files;
mod fixes;
mod messages;
mod named;
mod routes;
mod shelf_rules;
mod skill_rules;
#[cfg(unix)]
mod unknown;

fn prove(
    rule: &str,
    level: &str,
    line: &str,
    fires: fn(&Home) -> &Home,
    look_alike: fn(&Home) -> &Home,
) {
    let home = Home::new();
    let found = fires(&home).found(line, rule);
    // There the skill loads.
    let level = if rule == "wrong-case" && home.ignores_case() {
        "warning"
    } else {
        level
    };
    assert!(!found.is_empty(), "{rule} does not fire");
    for finding in found {
        assert_eq!(finding["level"], level, "{finding:#}");
        // A skill that ships inside Claude Code has no file.
        assert!(
            !text(&finding["path"]).is_empty() || rule == "description-dropped",
            "{finding:#}"
        );
        assert!(
            ["message", "hint"]
                .iter()
                .all(|key| !text(&finding[key]).is_empty()),
            "{finding:#}"
        );
    }
    assert_eq!(
        look_alike(&Home::new()).found(line, rule),
        [] as [Value; 0],
        "{rule} fires on its look-alike"
    );
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Home {
    #[track_caller]
    fn findings(&self, line: &str) -> Vec<Value> {
        self.json(line)["findings"].as_array().unwrap().clone()
    }

    #[track_caller]
    fn found(&self, line: &str, rule: &str) -> Vec<Value> {
        self.findings(line)
            .into_iter()
            .filter(|finding| finding["rule"] == rule)
            .collect()
    }

    /// The one finding of `rule` on the shelf.
    #[track_caller]
    fn only(&self, rule: &str) -> Value {
        let found = self.found("check", rule);
        assert_eq!(found.len(), 1, "{found:#?}");
        found[0].clone()
    }

    /// The personal skill `tea`, with this frontmatter.
    fn front(&self, frontmatter: &str) -> &Home {
        self.skill_at("~/skills/tea", frontmatter)
    }

    /// `tea`, with this body from line 4.
    fn body(&self, body: &str) -> &Home {
        self.write(
            "~/skills/tea/SKILL.md",
            format!("---\ndescription: Brews tea.\n---\n{body}\n"),
        )
    }

    fn check_config(&self, toml: &str) -> &Home {
        self.write("own/config.toml", toml)
    }

    /// A project lock with one entry.
    fn locks(&self, name: &str, hash: &str) -> &Home {
        let entry = serde_json::json!({ "source": "example/pack", "sourceType": "github", "computedHash": hash });
        self.write(
            "app/skills-lock.json",
            serde_json::json!({ "version": 1, "skills": { name: entry } }).to_string(),
        )
    }

    /// The project's skill `demo` with these line ends, and a lock that was made from it with LF.
    fn locked_demo(&self, end: &str) -> &Home {
        let files = [
            (
                "SKILL.md",
                "---\nname: demo\ndescription: Demo skill.\n---\nHello\n",
            ),
            ("references/a.md", "ref\n"),
            ("scripts/run.sh", "echo hi\n"),
        ];
        for (path, text) in files {
            self.write(
                &format!("app/.claude/skills/demo/{path}"),
                text.replace('\n', end),
            );
        }
        self.locks(
            "demo",
            "c27320837fb38dcd2f82f6fdfd42f46a3c0b86f33a92020c4a146115a34a8887",
        )
    }
}

#[test]
fn every_rule_has_a_test_that_fires_and_a_look_alike() {
    let table = Home::new().ok("check --rules");
    let mut listed: Vec<&str> = table
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next())
        .collect();
    let mut tested = [skill_rules::RULES, shelf_rules::RULES].concat();
    listed.sort_unstable();
    tested.sort_unstable();
    assert_eq!(listed, tested);
}

#[test]
fn the_docs_hold_the_table_of_rules() {
    let table = Home::new().ok("check --rules");
    assert!(
        include_str!("../../../docs/reference/rules.md").ends_with(&table),
        "end docs/reference/rules.md with `check --rules`"
    );
}
