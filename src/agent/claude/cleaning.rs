//! How Claude Code cleans a text before it enters the listing.

use crate::skill::pattern;
use crate::skill::text::is_printable_ascii;
use icu_properties::props::{
    CanonicalCombiningClass, DefaultIgnorableCodePoint, EmojiPresentation, ExtendedPictographic,
    GeneralCategory, GeneralCategoryGroup, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};
use std::borrow::Cow;

const JOINER: char = '\u{200d}';
const NON_JOINER: char = '\u{200c}';
/// Asks for the character before it to be drawn as an emoji.
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

/// No escape sequences, one space for each run of hidden characters, and no angle brackets.
pub fn clean(text: &str) -> String {
    if is_printable_ascii(text) {
        return text.replace('<', "&lt;").replace('>', "&gt;");
    }
    let chars: Vec<char> = without_escapes(text).chars().collect();
    let mut cleaned = String::with_capacity(text.len());
    let mut follows_hidden = false;
    for (index, &c) in chars.iter().enumerate() {
        let next = chars.get(index + 1).copied();
        if is_hidden(c) && !shapes_neighbours(&chars[..index], c, next) {
            if !follows_hidden {
                cleaned.push(' ');
            }
            follows_hidden = true;
            continue;
        }
        follows_hidden = false;
        match c {
            '<' => cleaned.push_str("&lt;"),
            '>' => cleaned.push_str("&gt;"),
            _ => cleaned.push(c),
        }
    }
    cleaned
}

/// How the description of a plugin's subagent is cleaned. It keeps its lines, and the tags of examples.
pub fn clean_keeping_lines(text: &str) -> String {
    const KEPT_TAGS: [&str; 4] = ["example>", "/example>", "commentary>", "/commentary>"];

    let text = without_escapes(text).replace("\r\n", "\n");
    let chars: Vec<char> = text.chars().collect();
    let mut cleaned = String::with_capacity(text.len());
    for (index, (offset, c)) in text.char_indices().enumerate() {
        let rest = &text[offset + c.len_utf8()..];
        match c {
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => cleaned.push('\n'),
            '\t' => cleaned.push(c),
            '<' if KEPT_TAGS.iter().any(|tag| rest.starts_with(tag)) => cleaned.push(c),
            '<' if is_quantity(rest) => cleaned.push(c),
            '<' | '＜' | '‹' => cleaned.push_str("&lt;"),
            _ if is_hidden(c) && !shapes_neighbours(&chars[..index], c, rest.chars().next()) => {}
            _ => cleaned.push(c),
        }
    }
    cleaned
}

/// Whether what follows a `<` makes it mean "less than", as in `<100ms`, and nothing closes it.
fn is_quantity(rest: &str) -> bool {
    let is_closed = rest.chars().find(|c| matches!(c, '<' | '>')) == Some('>');
    let number = rest.strip_prefix('$').unwrap_or(rest);
    number.starts_with(|c: char| c.is_ascii_digit()) && !is_closed
}

fn without_escapes(text: &str) -> Cow<'_, str> {
    pattern!(
        ESCAPE,
        r"(?s)\x1b(?:\[[^@-~]*(?:[@-~]|$)|[\]PX^_].*?(?:\x07|\x1b\\|$)|[ -/]*[0-~]?)"
    );
    if text.contains('\x1b') {
        ESCAPE.replace_all(text, "")
    } else {
        text.into()
    }
}

pub fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

/// A control character, or one that is drawn as nothing.
pub fn is_hidden(c: char) -> bool {
    const OTHER_BLANKS: [char; 5] = ['\u{2028}', '\u{2029}', '\u{2800}', '\u{1107f}', '\u{16fe4}'];
    if c.is_ascii() {
        return c.is_ascii_control();
    }
    GeneralCategoryGroup::Other.contains(category(c))
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
        || OTHER_BLANKS.contains(&c)
}

/// Whether the hidden character `c` is kept, because it is part of an emoji or changes how the
/// letters around it are drawn.
fn shapes_neighbours(before: &[char], c: char, next: Option<char>) -> bool {
    let Some(&previous) = before.last() else {
        return false;
    };
    match c {
        // 1️⃣
        AS_EMOJI if previous.is_ascii() => {
            matches!(previous, '0'..='9' | '#' | '*') && next == Some(KEYCAP)
        }
        // ⚠️
        AS_EMOJI => is_emoji(previous) && !is_always_drawn_as_emoji(previous),
        // 👩🏽‍💻
        JOINER => {
            is_conjunct(previous, next) || (ends_in_emoji(before) && next.is_some_and(is_emoji))
        }
        NON_JOINER => {
            is_conjunct(previous, next) || (is_arabic(previous) && next.is_some_and(is_arabic))
        }
        _ => is_tag(c) && ends_in_flag(before),
    }
}

fn is_emoji(c: char) -> bool {
    CodePointSetData::new::<ExtendedPictographic>().contains(c)
}

fn is_always_drawn_as_emoji(c: char) -> bool {
    CodePointSetData::new::<EmojiPresentation>().contains(c)
}

/// Looks past skin tones.
fn ends_in_emoji(chars: &[char]) -> bool {
    let is_modifier = |c: char| matches!(c, AS_EMOJI | '\u{1f3fb}'..='\u{1f3ff}');
    let base = chars.iter().copied().rfind(|c| !is_modifier(*c));
    base.is_some_and(is_emoji)
}

/// In the scripts of India, a virama between two letters merges them.
fn is_conjunct(previous: char, next: Option<char>) -> bool {
    let class = CodePointMapData::<CanonicalCombiningClass>::new().get(previous);
    class == CanonicalCombiningClass::Virama && next.is_some_and(char::is_alphabetic)
}

fn is_arabic(c: char) -> bool {
    c.is_alphabetic() && CodePointMapData::<Script>::new().get(c) == Script::Arabic
}

fn is_tag(c: char) -> bool {
    ('\u{e0020}'..='\u{e007f}').contains(&c)
}

/// A region's flag, such as Scotland's, is a black flag and then tags that spell its code.
fn ends_in_flag(chars: &[char]) -> bool {
    const MAX_TAGS: usize = 6;
    let mut latest = chars.iter().copied().rev().take(MAX_TAGS);
    latest.find(|c| !is_tag(*c)) == Some('🏴')
}

#[cfg(test)]
mod tests {
    use super::clean;

    #[test]
    fn each_run_of_hidden_characters_becomes_one_space() {
        assert_eq!(clean("a\n\t\u{200b}b  c\u{e000}"), "a b  c ");
        assert_eq!(clean("a\u{fe0f}b\u{200d}c"), "a b c");
    }

    #[test]
    fn escape_sequences_go_and_an_open_one_takes_the_rest() {
        assert_eq!(clean("a\x1b[31mb\x1b]0;title\x07c\x1bZd"), "abcd");
        assert_eq!(clean("a\x1b]0;never closed"), "a");
    }

    #[test]
    fn emoji_and_joined_scripts_stay_whole() {
        for text in [
            "⚠️",
            "👩🏽‍💻",
            "1️⃣",
            "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
            "می\u{200c}خواهم",
            "क्\u{200d}ष",
        ] {
            assert_eq!(clean(text), text);
        }
    }
}
