//! Where skills come from and where else they go: git, the `skills` installer's locks, and other
//! agents.

pub mod agents;
pub mod bundle;
pub mod export_file;
pub mod fetch;
pub mod git;
pub mod installs;
pub mod repository;
pub mod spec;
