//! States that the user has chosen and that the shelf does not have yet.
//!
//! Space steps through the states. Each shows at once, but is saved only when the key rests. Presses
//! on the same skills with no other key between are one run, and a run is one change to undo, however
//! often it was saved on the way.

use crate::agent::claude::settings::State;
use crate::skill::key::SkillKey;
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// How long Space must rest before the state is saved.
const REST: Duration = Duration::from_millis(450);

#[derive(Default)]
pub struct ChosenStates {
    /// Shown in place of the shelf's states, until the worker has caught up.
    shown: HashMap<SkillKey, State>,
    unsaved: Option<UnsavedState>,
    /// The skills of the run in progress, once it has been saved for the first time.
    saved_in_run: Option<Vec<SkillKey>>,
}

pub struct UnsavedState {
    pub keys: Vec<SkillKey>,
    pub state: State,
    /// Lines for the question, if there is one.
    pub preface: Vec<String>,
    /// Whether it replaces a change that this run has made already.
    pub continues_run: bool,
    due: Instant,
}

impl ChosenStates {
    pub fn get(&self, key: &SkillKey) -> Option<State> {
        self.shown.get(key).copied()
    }

    pub fn choose(&mut self, keys: Vec<SkillKey>, state: State, preface: Vec<String>) {
        for key in &keys {
            self.shown.insert(key.clone(), state);
        }
        self.unsaved = Some(UnsavedState {
            continues_run: self.saved_in_run.as_ref() == Some(&keys),
            keys,
            state,
            preface,
            due: Instant::now() + REST,
        });
    }

    /// When the unsaved state is to be saved, if there is one.
    pub fn due(&self) -> Option<Instant> {
        Some(self.unsaved.as_ref()?.due)
    }

    /// Hands over the unsaved state, for the caller to save.
    pub fn take_unsaved(&mut self) -> Option<UnsavedState> {
        let unsaved = self.unsaved.take()?;
        self.saved_in_run = Some(unsaved.keys.clone());
        Some(unsaved)
    }

    pub fn end_run(&mut self) {
        self.saved_in_run = None;
    }

    /// The worker has answered every job, so the shelf is right unless more is still to be saved.
    pub fn catch_up(&mut self) {
        if self.unsaved.is_none() {
            self.shown.clear();
        }
    }
}
