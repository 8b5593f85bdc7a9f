//! The styles. Colours are from the terminal's own palette.

use crate::features::check::Severity;
use ratatui::style::{Color, Modifier, Style};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);
pub const DIM: Style = Style::new().add_modifier(Modifier::DIM);
pub const ITALIC: Style = Style::new().add_modifier(Modifier::ITALIC);
pub const UNDERLINED: Style = Style::new().add_modifier(Modifier::UNDERLINED);
pub const CURSOR: Style = Style::new().add_modifier(Modifier::REVERSED);

#[derive(Clone, Copy)]
pub struct Theme {
    pub accent: Style,
    pub good: Style,
    /// Yellow is faint on a light terminal, so it is for marks and single words.
    pub warn: Style,
    pub bad: Style,
    pub special: Style,
}

impl Theme {
    pub const COLOURED: Theme = Theme {
        accent: PLAIN.fg(Color::Cyan),
        good: PLAIN.fg(Color::Green),
        warn: PLAIN.fg(Color::Yellow),
        bad: PLAIN.fg(Color::Red),
        special: PLAIN.fg(Color::Magenta),
    };

    /// Sets no colour at all, because under `NO_COLOR` a coloured cell would lose bold and reverse too.
    pub const COLOURLESS: Theme = Theme {
        accent: PLAIN,
        good: PLAIN,
        warn: PLAIN,
        bad: PLAIN,
        special: PLAIN,
    };

    /// For the name of a key, and whatever else should catch the eye.
    pub fn key(&self) -> Style {
        self.accent.patch(BOLD)
    }

    pub fn severity(&self, severity: Severity) -> Style {
        match severity {
            Severity::Error => self.bad,
            Severity::Warning => self.warn,
            Severity::Note => DIM,
        }
    }

    /// For a line of a diff. Any other line is plain.
    pub fn diff(&self, line: &str) -> Style {
        match line.as_bytes() {
            [b'+', ..] => self.good,
            [b'-', ..] => self.bad,
            [b'@', b'@', ..] => self.accent,
            _ => PLAIN,
        }
    }
}
