//! The contents of `assets/demo.toml`: the sample's files and skills, and how much each skill is used.

use crate::shelf::Row;
use anyhow::Result;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Sample {
    /// Text files, by their path from the home.
    pub files: BTreeMap<String, String>,
    /// By name, or by name and scope (`deploy project`) where two share a name.
    skills: BTreeMap<String, SampleSkill>,
    /// Only their use is given.
    bundled: BTreeMap<String, SampleSkill>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SampleSkill {
    /// Its folder's parent, from the home. By default the user's skills folder.
    within: Option<String>,
    /// The description.
    about: String,
    /// More lines of frontmatter.
    front: String,
    steps: Vec<String>,
    /// In how many of a hundred sessions the user runs it.
    pub typed: u64,
    /// In how many of a hundred sessions the model runs it.
    pub called: u64,
    /// In how many of a hundred sessions the model calls it in vain, while it is off.
    pub refused: u64,
    /// For how many days it has not been used.
    pub idle: i64,
    /// For how many days it has been there. By default, always.
    pub age: Option<i64>,
}

impl Sample {
    pub fn load() -> Result<Sample> {
        Ok(toml::from_str(include_str!("../../../assets/demo.toml"))?)
    }

    /// The skills that have files, with their names.
    pub fn skills(&self) -> impl Iterator<Item = (&str, &SampleSkill)> {
        self.skills.iter().map(|(key, skill)| {
            let name = key.split(' ').next().unwrap_or_default();
            (name, skill)
        })
    }

    pub fn skill_of(&self, row: &Row) -> Option<&SampleSkill> {
        let name = row.candidate.name.short();
        let name_and_scope = format!("{name} {}", row.candidate.scope.as_str());
        self.skills
            .get(&name_and_scope)
            .or_else(|| self.skills.get(name))
            .or_else(|| self.bundled.get(name))
    }
}

impl SampleSkill {
    /// Of its `SKILL.md`, from the home.
    pub fn path(&self, name: &str) -> String {
        let parent = self.within.as_deref().unwrap_or(".claude/skills");
        format!("{parent}/{name}/SKILL.md")
    }

    pub fn document(&self, name: &str) -> String {
        let description = json!(self.about);
        let first_sentence = self.about.split_inclusive(". ").next().unwrap_or_default();
        let mut text = format!(
            "---\nname: {name}\ndescription: {description}\n{}---\n\n",
            self.front
        );
        text += &format!("# {name}\n\n{first_sentence}\n\n## Steps\n\n");
        for (index, step) in self.steps.iter().enumerate() {
            text += &format!("{}. {step}\n", index + 1);
        }
        text
    }
}
