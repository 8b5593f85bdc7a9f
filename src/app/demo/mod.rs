//! Builds the sample home of `--demo` from `assets/demo.toml`, with three months of sessions.

mod sessions;

use super::App;
use crate::env::{Env, Vars, parent};
use crate::shelf::{Row, Shelf};
use crate::time::Time;
use anyhow::Result;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The demo starts in the first.
const PROJECTS: [&str; 2] = ["code/storefront", "code/handbook"];
/// What the editor and the screen need. Nothing here leads to the real home.
const PASSED_ON: [&str; 9] = [
    "PATH",
    "TERM",
    "COLORTERM",
    "LANG",
    "NO_COLOR",
    "VISUAL",
    "EDITOR",
    "DISPLAY",
    "SYSTEMROOT",
];

/// Fills the empty `folder`, and returns the environment of a start in it.
pub fn build(folder: &Path, real_vars: &Vars, frozen: Option<Time>) -> Result<Env> {
    let sample = Sample::load()?;
    let home = DemoHome::new(folder, real_vars, frozen)?;
    home.write_sample(&sample)?;

    let now = home.env(PROJECTS[0])?.now();
    let shelves = home.shelves()?;
    let sessions = sessions::invent(&sample, &shelves, now);
    home.write(".claude.json", &sessions::profile(&sessions, now))?;

    // The profile's counters decide which descriptions fit, so the listings are worked out once it is there.
    let shelves = home.shelves()?;
    for session in &sessions {
        let transcript = session.transcript(&sample, &shelves[session.project]);
        home.write(&session.path(), &transcript)?;
    }
    home.env(PROJECTS[0])
}

struct DemoHome {
    path: PathBuf,
    vars: Vars,
    frozen: Option<Time>,
}

impl DemoHome {
    fn new(folder: &Path, real_vars: &Vars, frozen: Option<Time>) -> Result<DemoHome> {
        let path = dunce::canonicalize(folder)?.join("home");
        let mut vars = real_vars.clone();
        vars.retain(|name, _| PASSED_ON.contains(&name.as_str()));
        for (name, folder) in [
            (crate::platform::HOME_VARIABLE, path.clone()),
            ("SKILLSHELF_HOME", path.join(".skillshelf")),
            ("SKILLSHELF_MANAGED_DIR", path.with_file_name("managed")),
            ("SKILLSHELF_ETC_DIR", path.with_file_name("etc")),
        ] {
            vars.insert(name.to_owned(), folder.to_string_lossy().into_owned());
        }
        Ok(DemoHome { path, vars, frozen })
    }

    fn env(&self, project: &str) -> Result<Env> {
        Ok(Env {
            frozen: self.frozen,
            demo: true,
            ..Env::new(self.vars.clone(), &self.path.join(project))?
        })
    }

    /// The shelf of each project, as the files are now.
    fn shelves(&self) -> Result<Vec<Shelf>> {
        let mut shelves = Vec::new();
        for project in PROJECTS {
            shelves.push(App::open(self.env(project)?)?.shelf());
        }
        Ok(shelves)
    }

    fn write_sample(&self, sample: &Sample) -> Result<()> {
        let home = self.path.to_string_lossy().replace('\\', "/");
        for (path, text) in &sample.files {
            self.write(path, &text.replace("{home}", &home))?;
        }
        for (name, skill) in sample.skills() {
            self.write(&skill.path(name), &skill.document(name))?;
        }
        Ok(())
    }

    fn write(&self, relative: &str, text: &str) -> Result<()> {
        let path = self.path.join(relative);
        fs::create_dir_all(parent(&path))?;
        fs::write(path, text)?;
        Ok(())
    }
}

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
