//! A skill as a file, whoever reads it: its names, its frontmatter, its text and what it refers to.

pub mod candidate;
pub mod document;
pub mod frontmatter;
pub mod identity;
pub mod name;
pub mod name_field;
pub mod references;
pub mod text;
pub mod tokens;
pub mod workflow;
pub mod yaml;
