//! Builds the sample home of `--demo` from `assets/demo.toml`, with three months of sessions.

mod sample;
mod sessions;

use super::App;
use crate::env::{Env, Vars, parent};
use crate::shelf::Shelf;
use crate::time::Time;
use anyhow::Result;
use sample::Sample;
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
