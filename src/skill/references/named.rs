//! A skill's name as it stands in a sentence, and what follows it there.

use super::Certainty;

// What comes before a route: "use", "see the", "→". Group 1 is the verb.
pattern!(
    LEAD_IN,
    r"(?:(?-u:\b)(?i-u:(use|see|invoke|load|run|call))|→|->)[ \r\n]+(?:the[ \r\n]+)?"
);
// What stands between two names of a list. Group 1 is a comma with no "or" or "and" after it.
pattern!(JOINT, r"^(?:,?[ \r\n]+(?:or|and|/)|(,))[ \r\n]+");

const MARKS: [char; 2] = ['`', '*'];

pub fn lead_in() -> &'static regex::Regex {
    &LEAD_IN
}

/// A name that may be a route.
pub struct Hit<'a> {
    pub name: &'a str,
    pub offset: usize,
    pub certainty: Certainty,
}

/// Whether a bare comma goes on to the next name of a list, or ends the clause.
#[derive(Clone, Copy, PartialEq)]
pub enum Comma {
    Continues,
    Ends,
}

pub struct Named<'a> {
    pub name: &'a str,
    /// In backticks or bold, or after `$` or `/`.
    pub is_marked: bool,
    /// The text after the name and its closing marks.
    pub rest: &'a str,
}

impl<'a> Named<'a> {
    /// The name with which `text` starts. `None` where the word goes on as a path, a file or a
    /// call: `src/x`, `setup.py`, `run()`.
    pub fn parse(text: &'a str) -> Option<Named<'a>> {
        let unmarked = text.trim_start_matches(MARKS);
        let unmarked = unmarked.strip_prefix(['$', '/']).unwrap_or(unmarked);
        let end = unmarked.find(|c| !is_name_char(c));
        let name = unmarked[..end.unwrap_or(unmarked.len())].trim_end_matches(':');
        let rest = &unmarked[name.len()..];
        let is_name = name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.ends_with('-');
        if !is_name || continues_word(rest) {
            return None;
        }
        Some(Named {
            name,
            is_marked: unmarked.len() < text.len(),
            rest: rest.trim_start_matches(MARKS),
        })
    }

    /// This name and those after it in `a, b or c`.
    pub fn with_following(self, comma: Comma) -> impl Iterator<Item = Named<'a>> {
        std::iter::successors(Some(self), move |named| named.next(comma))
    }

    fn next(&self, comma: Comma) -> Option<Named<'a>> {
        let joint = JOINT.captures(self.rest)?;
        if comma == Comma::Ends && joint.get(1).is_some() {
            return None;
        }
        Named::parse(&self.rest[joint[0].len()..])
    }

    pub fn is_compound(&self) -> bool {
        self.name.contains(['-', ':'])
    }

    pub fn is_followed_by(&self, words: &[&str]) -> bool {
        let rest = self.rest.trim_start();
        let end = rest.find(|c: char| !c.is_alphanumeric() && c != '-');
        words.contains(&&rest[..end.unwrap_or(rest.len())])
    }

    /// "the `pdf` skill".
    pub fn is_called_skill(&self) -> bool {
        self.is_followed_by(&["skill"])
    }

    /// "use pdf instead", but not "use tabs instead of spaces".
    pub fn is_replacement(&self) -> bool {
        self.is_followed_by(&["instead"]) && !self.rest.starts_with(" instead of")
    }

    pub fn closes_bracket(&self) -> bool {
        self.rest.starts_with(')')
    }

    pub fn ends_clause(&self) -> bool {
        let rest = self.rest.trim_start();
        rest.is_empty() || rest.starts_with([')', '.', ',', ';', '—', '/', '。', '）'])
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == ':'
}

fn continues_word(rest: &str) -> bool {
    let after_dot = rest.strip_prefix('.').unwrap_or(rest);
    after_dot.starts_with(|c: char| c.is_ascii_alphanumeric())
        || rest.starts_with(['_', '/', '(', '=', '$', '@', '{', '<'])
}
