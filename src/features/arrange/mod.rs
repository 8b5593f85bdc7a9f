//! Arranging the shelf: groups, and a project's focus.

pub mod commands;
mod focus;
mod group;
