//! The only code that writes a user's files. A `Change` is applied whole or not at all, journalled,
//! and can be undone.
//!
//! A change goes through these stages:
//!
//! 1. `op` compiles its steps into operations that each have an inverse.
//! 2. `rehearsal` plays them on a view of the disk, and refuses what would fail.
//! 3. `apply` writes them into the `journal`, and then runs them one by one with `execute`.
//! 4. If that fails, or the process dies, the `writer` reverses those that ran.
//!
//! An `undo` is a new change, made of the inverses.

mod apply;
pub mod archive;
pub mod edit;
mod files;
pub mod journal;
mod moved_home;
mod op;
mod rehearsal;
mod rollback;
mod splice;
#[cfg(test)]
mod tests;
pub mod trash;
mod undo;
mod writer;

use crate::store::step::Step;
pub use edit::Edit;
pub use journal::Saving;
pub use op::Op;
use std::path::PathBuf;
pub use writer::{Writer, read_decisions};

/// One undoable thing that the user asked for, however many files it touches.
#[derive(Clone, Debug, Default)]
pub struct Change {
    /// What the journal calls it.
    pub summary: String,
    pub steps: Vec<Step>,
    /// The project that it was made in. In a worktree, this is the main checkout.
    pub project: PathBuf,
    /// What it does to that project's listing, once a preview has shown it.
    pub saving: Option<Saving>,
}

/// Whether all of an operation was carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extent {
    Whole,
    /// Something was left alone, because someone else has changed it since.
    Partial,
}
