//! Skills, settings and plugins, laid out as Claude Code expects them.

use super::Home;
use serde_json::{Value, json};

const MARKET: &str = "~/plugins/marketplaces/market";

impl Home {
    /// A personal skill.
    pub fn skill(&self, name: &str) -> &Home {
        self.skill_at(
            &format!("~/skills/{name}"),
            &format!("description: Does {name}."),
        )
    }

    pub fn project_skill(&self, name: &str) -> &Home {
        self.skill_at(
            &format!("app/.claude/skills/{name}"),
            &format!("description: Does {name} here."),
        )
    }

    pub fn skill_at(&self, folder: &str, frontmatter: &str) -> &Home {
        self.write(
            &format!("{folder}/SKILL.md"),
            format!("---\n{frontmatter}\n---\nThe body.\n"),
        )
    }

    /// A personal subagent.
    pub fn subagent(&self, name: &str) -> &Home {
        let text = format!("---\nname: {name}\ndescription: Looks at things.\n---\nLook.\n");
        self.write(&format!("~/agents/{name}.md"), text)
    }

    pub fn settings(&self, value: Value) -> &Home {
        self.write("~/settings.json", format!("{value:#}\n"))
    }

    /// Installs and enables `name@market`, in `~/plugins/cache/market/<name>/1.0.0`.
    pub fn plugin(&self, name: &str, skills: &[&str]) -> &Home {
        let cache = format!("~/plugins/cache/market/{name}/1.0.0");
        self.plugin_files(&cache, name, skills);
        self.plugin_files(&format!("{MARKET}/{name}"), name, skills);
        self.add_to_market(name);

        let id = format!("{name}@market");
        let record = json!({
            "scope": "user",
            "installPath": self.at(&cache),
            "version": "1.0.0",
            "installedAt": self.days_ago(200.0),
        });
        self.edit_json("~/plugins/installed_plugins.json", |installed| {
            installed["plugins"][&id] = json!([record]);
        });
        self.edit_json("~/settings.json", |settings| {
            settings["enabledPlugins"][&id] = true.into();
        })
    }

    fn plugin_files(&self, folder: &str, name: &str, skills: &[&str]) {
        let manifest = json!({ "name": name, "version": "1.0.0" });
        self.write(
            &format!("{folder}/.claude-plugin/plugin.json"),
            manifest.to_string(),
        );
        for skill in skills {
            self.skill_at(
                &format!("{folder}/skills/{skill}"),
                &format!("description: Does {skill} for {name}."),
            );
        }
    }

    fn add_to_market(&self, name: &str) {
        let catalog = format!("{MARKET}/.claude-plugin/marketplace.json");
        self.edit_json(&catalog, |catalog| {
            let mut plugins = catalog["plugins"].as_array().cloned().unwrap_or_default();
            plugins.push(json!({ "name": name, "source": format!("./{name}") }));
            *catalog = json!({ "name": "market", "plugins": plugins });
        });
        self.edit_json("~/plugins/known_marketplaces.json", |markets| {
            markets["market"] = json!({
                "source": { "source": "github", "repo": "example/market" },
                "installLocation": self.at(MARKET),
                "lastUpdated": self.days_ago(3.0),
            });
        });
    }
}
