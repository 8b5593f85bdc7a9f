//! What the user's transcripts show of Claude Code that no file on the disk does.

use crate::skill::candidate::Bundled;
use std::collections::HashSet;

#[derive(Clone, Debug, Default)]
pub struct Observations {
    /// The model of the user's recent interactive sessions.
    pub model: Option<String>,
    /// The entries of the project's latest listing that no known source explains.
    pub entries: Vec<Bundled>,
    /// Its other entries that have no file now, and may have been deleted since.
    pub gone: HashSet<String>,
    /// The synced skills that it had.
    pub synced: HashSet<String>,
    /// Why our mod did not run, as a sentence.
    pub mod_obstacle: Option<String>,
}
