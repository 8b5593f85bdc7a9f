//! What a text points at: other skills, slash commands, and files beside it.

/// Declares a regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($name:ident, $source:expr) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("valid"));
    };
}

mod authorship;
mod body_routes;
mod description_routes;
mod files;

mod named;
mod paths;
mod prose;
mod routes;
mod scripts;
mod slash;

pub use paths::{PLUGIN_ROOT, linked_skill, other_skills_folder};
pub use slash::slash_commands;

use super::document::Document;
use prose::Prose;
use std::collections::HashSet;

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub target: String,
    /// In the whole file, from 1.
    pub line: usize,
}

/// Everything that one skill points at. A route is a place where it sends its reader to another
/// skill, as in "for spreadsheets, use `xlsx-tools`".
#[derive(Clone, Debug, Default)]
pub struct References {
    /// Skills that the reader is sent to, without those that are said to be private.
    pub routes: Vec<Reference>,
    /// Names in forms that often mean something else. One is a route only if it is known to be a
    /// skill's.
    pub possible_routes: Vec<Reference>,
    /// Links to other skills' `SKILL.md`, as paths.
    pub skill_links: Vec<Reference>,
    /// Paths from the skill's folder, or from `PLUGIN_ROOT`, that the reader is sent to.
    pub files: Vec<Reference>,
    /// Such paths that are only named, and may be examples.
    pub possible_files: Vec<Reference>,
}

impl References {
    /// The first path that leads out of the skill's folder.
    pub fn first_outside(&self) -> Option<&Reference> {
        let mut paths = self
            .files
            .iter()
            .chain(&self.skill_links)
            .chain(&self.possible_files);
        paths.find(|path| path.target.starts_with("../"))
    }

    pub fn of(doc: &Document) -> References {
        let body = Prose::of(doc.body(), doc.line_at(doc.front.body_start));
        let private = routes::private_names(&doc.text);
        let routes = routes::find(doc, &body, &private).without_repeats();
        let skill_links = routes::skill_links(&body, &private);
        let files = files::find(&body).without_repeats();

        References {
            routes: routes.sure,
            possible_routes: routes.possible,
            skill_links,
            files: files.sure,
            possible_files: files.possible,
        }
    }
}

/// Whether a missing target is a fault of the text, or may be our misreading of it.
#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    Sure,
    Possible,
}

impl Certainty {
    fn sure_if(condition: bool) -> Certainty {
        if condition {
            Certainty::Sure
        } else {
            Certainty::Possible
        }
    }
}

/// The references of one kind, as they are found.
#[derive(Default)]
struct Found {
    sure: Vec<Reference>,
    possible: Vec<Reference>,
}

impl Found {
    fn add(&mut self, reference: Reference, certainty: Certainty) {
        match certainty {
            Certainty::Sure => self.sure.push(reference),
            Certainty::Possible => self.possible.push(reference),
        }
    }

    /// Keeps one reference to each target: the first sure one, or else the first of all.
    fn without_repeats(mut self) -> Found {
        let mut seen = HashSet::new();
        for references in [&mut self.sure, &mut self.possible] {
            references.sort_by_key(|reference| reference.line);
            references.retain(|reference| seen.insert(reference.target.clone()));
        }
        self
    }
}
