//! The write path under failures, other writers and generated files.

mod configs;
mod edits;
#[cfg(unix)]
mod interruptions;
#[cfg(unix)]
mod purges;
mod undos;
mod writers;

use super::edit::Creator;
use super::{Change, Edit, Writer, journal};
use crate::disk::configs::Dialect;
use crate::store::step::{Content, Key, Step};
use crate::testing::{self, Home};
use anyhow::Result;
use std::cell::{Cell, RefCell};
use std::io;

const SETTINGS: &str = "~/settings.json";

/// What the edit makes of a file of the user's.
fn run(edit: &mut Edit, text: &str) -> String {
    let new = edit.run(Some(text.as_bytes()), Creator::User).unwrap();
    String::from_utf8(new.unwrap()).unwrap()
}

fn moving(home: &Home, from: &str, to: &str) -> Step {
    let from = home.path(from);
    let to = home.path(to);
    Step::Move { from, to }
}

fn trashing(home: &Home, path: &str) -> Step {
    let path = home.path(path);
    Step::Trash { path }
}

fn creating(home: &Home, path: &str, content: Content) -> Step {
    let path = home.path(path);
    Step::Create { path, content }
}

fn turning_off(home: &Home, name: &str) -> Step {
    key(home, SETTINGS, name, Some("off"))
}

/// The step that gives a skill a state in a settings file, or takes its state away.
fn key(home: &Home, file: &str, name: &str, state: Option<&str>) -> Step {
    let key = Key::within("skillOverrides", name);
    Step::Key {
        file: home.path(file),
        dialect: Dialect::Settings,
        key,
        value: state.map(Into::into),
    }
}

/// Each of these is one process: it takes the lock, and recovers first.
impl Home {
    fn apply_steps(&self, steps: &[Step], continues: Option<i64>) -> Result<journal::JournalEntry> {
        let change = Change {
            saving: None,
            summary: "work".into(),
            steps: steps.to_vec(),
            project: self.path("app"),
        };
        Writer::open(&testing::env(self))?.apply(&change, continues)
    }

    fn undo_latest(&self) -> Result<()> {
        Writer::open(&testing::env(self))?
            .undo(None, &self.path("app"), None)
            .map(drop)
    }

    fn recover(&self) -> Result<Vec<String>> {
        Ok(Writer::open(&testing::env(self))?.notices)
    }

    fn journal(&self) -> Vec<journal::JournalEntry> {
        let env = testing::env(self);
        let mut writer = Writer::open(&env).unwrap();
        journal::entries(&mut writer.db).unwrap()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// One write fails.
    Once,
    /// Every write from here on fails, as on a full disk.
    Lasting,
    /// The process is gone, and nothing is cleaned up.
    Death,
}

thread_local! {
    /// The fault, and how many checkpoints pass before it.
    pub static PLANNED: Cell<Option<(Fault, usize)>> = const { Cell::new(None) };
    /// Whether every move is one between file systems.
    pub static OTHER_DEVICE: Cell<bool> = const { Cell::new(false) };
    /// Whether a folder cannot even be moved aside, as in the lower layer of an overlay.
    pub static LOWER_LAYER: Cell<bool> = const { Cell::new(false) };
    /// What another program does at every checkpoint.
    pub static MEANWHILE: RefCell<Option<Box<dyn FnMut()>>> = const { RefCell::new(None) };
}

/// Called at each checkpoint.
pub fn strike() -> io::Result<()> {
    MEANWHILE.with_borrow_mut(|other_program| {
        if let Some(act) = other_program {
            act();
        }
    });
    let Some((fault, checkpoints_left)) = PLANNED.get() else {
        return Ok(());
    };
    if checkpoints_left > 0 {
        PLANNED.set(Some((fault, checkpoints_left - 1)));
        return Ok(());
    }
    if fault != Fault::Lasting {
        PLANNED.set(None);
    }
    if fault == Fault::Death {
        std::panic::resume_unwind(Box::new("killed"));
    }
    Err(io::ErrorKind::StorageFull.into())
}

pub fn other_device() -> io::Result<()> {
    if OTHER_DEVICE.get() {
        Err(io::ErrorKind::CrossesDevices.into())
    } else {
        Ok(())
    }
}

pub fn lower_layer() -> io::Result<()> {
    if LOWER_LAYER.get() {
        return other_device();
    }
    Ok(())
}

/// Runs `work` with a fault at this checkpoint, counted from 0. `None` if it died.
pub fn with<T>(fault: Fault, checkpoint: usize, work: impl FnOnce() -> T) -> Option<T> {
    PLANNED.set(Some((fault, checkpoint)));
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    PLANNED.set(None);
    outcome
        .inspect_err(|panic| assert_eq!(panic.downcast_ref(), Some(&"killed")))
        .ok()
}
