//! How Claude Code trims, cleans, measures and sorts text.

use icu_collator::{Collator, CollatorBorrowed};
use icu_properties::props::{
    CanonicalCombiningClass, DefaultIgnorableCodePoint, EmojiPresentation, ExtendedPictographic,
    GeneralCategory, GeneralCategoryGroup, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};
use regex::Regex;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::LazyLock;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

const JOINER: char = '\u{200d}';
const NON_JOINER: char = '\u{200c}';
const AS_EMOJI: char = '\u{fe0f}';

/// JavaScript's `\s`.
pub fn is_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

static ROOT: LazyLock<CollatorBorrowed<'static>> = LazyLock::new(|| {
    Collator::try_new(Default::default(), Default::default()).expect("the data is compiled in")
});

/// ICU's root order, which is JavaScript's `localeCompare`.
pub fn collate(a: &str, b: &str) -> Ordering {
    ROOT.compare(a, b)
}

/// Bytes that sort as `collate` sorts the text, and compare much faster.
pub fn collation_key(text: &str) -> Vec<u8> {
    let mut key = Vec::new();
    let Ok(()) = ROOT.write_sort_key_to(text, &mut key);
    key
}

/// Display columns: the unit of the budget.
pub fn width(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.graphemes(true).map(UnicodeWidthStr::width).sum()
    }
}

/// JavaScript's `length`.
pub fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The first `limit` UTF-16 units, and whether the cut leaves half of a pair after them.
pub fn first_units(text: &str, limit: usize) -> (&str, bool) {
    let mut used = 0;
    for (at, c) in text.char_indices() {
        if used + c.len_utf16() > limit {
            return (&text[..at], used < limit);
        }
        used += c.len_utf16();
    }
    (text, false)
}

/// Text as it enters the listing: no escape sequences, one space for each run of hidden characters, no angle brackets.
pub fn clean(text: &str) -> String {
    let chars: Vec<char> = without_escapes(text).chars().collect();
    let mut cleaned = String::with_capacity(text.len());
    let mut in_run = false;
    for (at, &c) in chars.iter().enumerate() {
        let hidden = is_hidden(c) && !binds(&chars[..at], c, chars.get(at + 1).copied());
        match c {
            _ if hidden && in_run => {}
            _ if hidden => cleaned.push(' '),
            '<' => cleaned.push_str("&lt;"),
            '>' => cleaned.push_str("&gt;"),
            _ => cleaned.push(c),
        }
        in_run = hidden;
    }
    cleaned
}

/// Whether the listing can show this as an alias.
pub fn is_alias(name: &str) -> bool {
    let groups = GeneralCategoryGroup::Letter
        .union(GeneralCategoryGroup::Number)
        .union(GeneralCategoryGroup::Mark);
    let allowed = |c: char| "_.:-".contains(c) || (groups.contains(category(c)) && !is_hidden(c));
    !name.is_empty() && units(name) <= 256 && name.chars().all(allowed)
}

fn without_escapes(text: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)\x1b(?:\[[^@-~]*(?:[@-~]|$)|[\]PX^_].*?(?:\x07|\x1b\\|$)|[ -/]*[0-~]?)")
            .expect("valid")
    });
    if text.contains('\x1b') {
        ESCAPE.replace_all(text, "")
    } else {
        text.into()
    }
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

fn is_hidden(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_control();
    }
    GeneralCategoryGroup::Other.contains(category(c))
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{2800}' | '\u{1107f}' | '\u{16fe4}'
        )
}

/// Whether a hidden character is kept because it is part of an emoji, or shapes the letters around it.
fn binds(before: &[char], c: char, next: Option<char>) -> bool {
    let Some(&previous) = before.last() else {
        return false;
    };
    let is_emoji = |c: char| CodePointSetData::new::<ExtendedPictographic>().contains(c);
    let is_tag = |c: char| ('\u{e0020}'..='\u{e007f}').contains(&c);
    let is_arabic =
        |c: char| c.is_alphabetic() && CodePointMapData::<Script>::new().get(c) == Script::Arabic;
    let conjunct = CodePointMapData::<CanonicalCombiningClass>::new().get(previous)
        == CanonicalCombiningClass::Virama
        && next.is_some_and(char::is_alphabetic);
    match c {
        AS_EMOJI if previous.is_ascii() => {
            matches!(previous, '0'..='9' | '#' | '*') && next == Some('\u{20e3}')
        }
        AS_EMOJI => {
            is_emoji(previous) && !CodePointSetData::new::<EmojiPresentation>().contains(previous)
        }
        JOINER => {
            let base = before
                .iter()
                .rev()
                .find(|c| !matches!(**c, AS_EMOJI | '\u{1f3fb}'..='\u{1f3ff}'));
            conjunct || (base.is_some_and(|c| is_emoji(*c)) && next.is_some_and(is_emoji))
        }
        NON_JOINER => conjunct || (is_arabic(previous) && next.is_some_and(is_arabic)),
        // The longest flag has six tags.
        c => is_tag(c) && before.iter().rev().take(6).find(|c| !is_tag(**c)) == Some(&'🏴'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn collation_keys_sort_as_the_texts_do() {
        let names = [
            "", "a", "A", "á", "a-b", "a_b", "a:b", "ab", "B", "a10", "a2", "日本", "🙂",
        ];
        for (a, b) in names.iter().flat_map(|a| names.iter().map(move |b| (a, b))) {
            assert_eq!(
                collation_key(a).cmp(&collation_key(b)),
                collate(a, b),
                "{a} and {b}"
            );
        }
    }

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

    #[test]
    fn width_counts_columns() {
        assert_eq!(
            [
                width("abc"),
                width("日本"),
                width("e\u{301}"),
                width("👩🏽‍💻"),
                width("⚠️")
            ],
            [3, 4, 1, 2, 2]
        );
    }

    #[test]
    fn names_sort_by_collation_and_not_by_number() {
        let mut names = ["b", "s2", "Ab", "ab", "s10", "_x", "a-b", "é", "f"];
        names.sort_by(|a, b| collate(a, b));
        assert_eq!(names, ["_x", "a-b", "ab", "Ab", "b", "é", "f", "s10", "s2"]);
    }
}
