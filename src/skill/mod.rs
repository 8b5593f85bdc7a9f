//! A skill as a file, whoever reads it: its names, its frontmatter, its text and what it refers to.

/// Declares a regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($name:ident, $source:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("valid"));
    };
}
pub(crate) use pattern;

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
