//! What the user can do, one folder for each: its rule, its wording, its JSON and its commands.

pub mod archive;
pub mod arrange;
pub mod check;
pub mod command;
pub mod editing;
pub mod history;
pub mod machines;
pub mod moving;
pub mod overview;
pub mod plan;
pub mod review;
pub mod sources;
pub mod states;
pub mod sync;
#[cfg(test)]
mod tests;
pub mod why;
