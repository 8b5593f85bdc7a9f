//! The shelves of the other projects in the history, for a list that spans them all.

use super::{App, origins};
use crate::env::Env;
use crate::shelf::Shelf;
use crate::shelf::inputs::Inputs;
use crate::store::decisions::{self, Topic};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

impl App {
    /// A start in each other folder in which any agent has had a session.
    pub(super) fn starts_elsewhere(&self) -> Vec<Env> {
        let places = self.inputs.history.places.iter();
        let mut folders: BTreeSet<&PathBuf> = places.map(|place| &place.cwd).collect();
        folders.retain(|folder| **folder != self.env.cwd && folder.is_dir());
        let start_in = |folder: &PathBuf| Env {
            cwd: folder.clone(),
            add_dirs: Vec::new(),
            ..Env::clone(&self.env)
        };
        folders.into_iter().map(start_in).collect()
    }

    /// Only what Claude Code would load is read for each project. All else is taken from `shelf`:
    /// to go through the history and the other projects again for each would be quadratic.
    pub fn other_shelves(&self, shelf: &Shelf) -> Result<Vec<Shelf>> {
        let installs = decisions::all(&mut self.decisions()?, Topic::Install)?;
        let mut others = Vec::new();
        for project in shelf.other_projects() {
            let env = Env {
                cwd: project.to_owned(),
                add_dirs: Vec::new(),
                ..Env::clone(&self.env)
            };
            let setup = self.discover(Arc::new(env), &[], &self.reader);
            others.push(Inputs {
                origins: Arc::new(origins::find(&setup, &[], &installs)),
                setup,
                ..shelf.inputs.clone()
            });
        }
        Ok(shelf.build_others(others))
    }
}
