//! What a text points at: other skills, slash commands, and files beside it.

mod body_routes;
mod description_routes;
mod files;
mod prose;
mod routes;

use super::document::Document;
pub use files::{PLUGIN_ROOT, linked_skill, other_skills_folder};
use prose::{Prose, Sentence};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub target: String,
    /// In the whole file, from 1.
    pub line: usize,
}

/// Everything that one skill points at. A route is a place where it sends its reader to another
/// skill, as in "for spreadsheets, use `xlsx-tools`".
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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

/// The references of one kind, as they are found.
#[derive(Default)]
struct Found {
    sure: Vec<Reference>,
    possible: Vec<Reference>,
}

impl Found {
    /// Unless it `is_sure`, a missing target may be our misreading, and no fault of the text.
    fn add(&mut self, reference: Reference, is_sure: bool) {
        if is_sure {
            self.sure.push(reference);
        } else {
            self.possible.push(reference);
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

pattern!(SPAN, r"^/([a-z][a-z0-9]*(?:[-:_][a-z0-9]+)*)(?: |$)");
pattern!(
    BARE,
    r"(?m)(?:^|[ \t*])/([a-z][a-z0-9]*(?:[-:_][a-z0-9]+)*)"
);

/// The slash commands that a memory file shows: in code spans, or as words of their own.
pub fn slash_commands(text: &str) -> Vec<Reference> {
    let prose = Prose::of(text, 1);
    let mut commands = in_code_spans(&prose);
    for name in BARE.captures_iter(&prose.text).filter_map(|hit| hit.get(1)) {
        // `/usr/bin` goes on, and the `/tmp` of `` `ls /tmp ` `` is an argument.
        let rest = prose.text[name.end()..].trim_start_matches(['*', '.', ',', ':', ';']);
        let ends_here = rest.is_empty() || rest.starts_with(char::is_whitespace);
        if ends_here && !Sentence::around(&prose.text, name.start()).is_in_code() {
            commands.push(prose.reference(name.as_str(), name.start()));
        }
    }
    commands.sort_by_key(|command| command.line);
    commands
}

/// The commands that open a code span, as in `` `/deploy prod` ``.
pub fn in_code_spans(prose: &Prose<'_>) -> Vec<Reference> {
    let mut commands = Vec::new();
    for span in &prose.code_spans {
        if let Some(hit) = SPAN.captures(&span.text) {
            commands.push(prose.reference(&hit[1], span.offset));
        }
    }
    commands
}
