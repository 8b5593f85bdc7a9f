//! The slash commands that a text shows.

use super::Reference;
use super::prose::{Prose, Sentence};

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
