//! What Claude Code records when the user types a skill that is off, or a name that it does not know.

/// How the note on an unknown name starts, in the current release and in older ones.
const UNKNOWN_NOTES: [&str; 3] = [
    "Unknown command: ",
    "Unknown skill: ",
    "Unknown slash command: ",
];

pub enum Refusal<'a> {
    /// The skill of this name is off.
    Off(&'a str),
    /// Nothing has this name. An archived skill is refused so, and so is one whose plugin is off.
    Unknown(&'a str),
}

impl<'a> Refusal<'a> {
    /// Reads a note that Claude Code wrote for the user.
    pub fn in_note(text: &'a str) -> Option<Refusal<'a>> {
        let text = text.strip_prefix("<local-command-stdout>").unwrap_or(text);
        if let Some(rest) = text.strip_prefix("Skill \"") {
            let (name, _) = rest.split_once("\" is disabled via skillOverrides")?;
            return Some(Refusal::Off(name));
        }
        let rest = UNKNOWN_NOTES
            .iter()
            .find_map(|note| text.strip_prefix(note))?;
        let word = rest.split([' ', '\n', '<']).next()?;
        // A full stop comes before a suggestion.
        let name = word.trim_start_matches('/').trim_end_matches('.');
        Some(Refusal::Unknown(name))
    }
}
