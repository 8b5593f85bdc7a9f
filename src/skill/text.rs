//! Trims, measures and sorts text as JavaScript does, in which most agents are written.

use icu_collator::{Collator, CollatorBorrowed};
use std::cmp::Ordering;
use std::sync::LazyLock;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// JavaScript's `\s`.
pub fn is_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

static COLLATOR: LazyLock<CollatorBorrowed<'static>> = LazyLock::new(|| {
    Collator::try_new(Default::default(), Default::default()).expect("the data is compiled in")
});

/// ICU's root order, which is JavaScript's `localeCompare`.
pub fn collate(a: &str, b: &str) -> Ordering {
    COLLATOR.compare(a, b)
}

/// Bytes that sort as `collate` sorts the text, and compare much faster.
pub fn collation_key(text: &str) -> Vec<u8> {
    let mut key = Vec::new();
    let Ok(()) = COLLATOR.write_sort_key_to(text, &mut key);
    key
}

/// Display columns.
pub fn width(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.graphemes(true).map(UnicodeWidthStr::width).sum()
    }
}

/// UTF-16 units, which is JavaScript's `length`.
pub fn units(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.encode_utf16().count()
    }
}

/// Most texts are, and can skip whatever goes through them character by character.
pub fn is_printable_ascii(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

/// The start of a text that was cut by UTF-16 units.
pub struct Cut<'a> {
    pub kept: &'a str,
    /// JavaScript would keep half of a surrogate pair after it, which a `str` cannot hold.
    pub splits_pair: bool,
}

/// JavaScript's `slice(0, limit)`.
pub fn first_units(text: &str, limit: usize) -> Cut<'_> {
    let mut used = 0;
    for (offset, c) in text.char_indices() {
        if used + c.len_utf16() > limit {
            return Cut {
                kept: &text[..offset],
                splits_pair: used < limit,
            };
        }
        used += c.len_utf16();
    }
    Cut {
        kept: text,
        splits_pair: false,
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
