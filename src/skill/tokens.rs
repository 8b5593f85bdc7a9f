//! A token estimate from nine counts. docs/numbers.md gives the method and its error.

use serde::Deserialize;
use std::ops::Add;
use std::sync::LazyLock;

const FEATURES: usize = 9;

#[derive(Deserialize)]
struct Weights {
    to_4_6: [f64; FEATURES],
    from_4_7: [f64; FEATURES],
}

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/tokens.toml")).expect("assets/tokens.toml is valid")
});

/// The two tokenizers of the Claude models, named for the model versions that use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tokenizer {
    To4_6,
    From4_7,
}

/// The features of a text, in the order of `assets/tokens.toml`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts([u32; FEATURES]);

impl Counts {
    pub fn of(text: &str) -> Counts {
        let bytes = text.as_bytes();
        let non_ascii = NonAscii::of(text);
        Counts([
            count_runs(bytes, u8::is_ascii_alphabetic),
            count_bytes(bytes, u8::is_ascii_lowercase),
            count_bytes(bytes, u8::is_ascii_uppercase),
            count_runs(bytes, u8::is_ascii_digit),
            count_runs(bytes, u8::is_ascii_punctuation),
            count_bytes(bytes, |byte| *byte == b'\n'),
            non_ascii.wide,
            non_ascii.wide_runs,
            non_ascii.other,
        ])
    }
}

/// Counts of the characters outside ASCII. The wide ones are Chinese, Japanese and Korean.
#[derive(Default)]
struct NonAscii {
    wide: u32,
    wide_runs: u32,
    other: u32,
}

impl NonAscii {
    fn of(text: &str) -> NonAscii {
        let mut counts = NonAscii::default();
        if text.is_ascii() {
            return counts;
        }
        // Most lines have none, which is much quicker to tell than to go through their characters.
        for line in text.lines().filter(|line| !line.is_ascii()) {
            let mut follows_wide = false;
            for c in line.chars() {
                let is_wide = matches!(c, '\u{2e80}'..='\u{d7ff}' | '\u{f900}'..='\u{ffef}');
                counts.wide += u32::from(is_wide);
                counts.wide_runs += u32::from(is_wide && !follows_wide);
                counts.other += u32::from(!is_wide && !c.is_ascii());
                follows_wide = is_wide;
            }
        }
        counts
    }
}

fn count_bytes(bytes: &[u8], matches: impl Fn(&u8) -> bool) -> u32 {
    count_pairs(bytes, |_, byte| matches(byte))
}

fn count_runs(bytes: &[u8], matches: impl Fn(&u8) -> bool) -> u32 {
    count_pairs(bytes, |previous, byte| matches(byte) & !matches(previous))
}

/// Counts the bytes that pass a test of each with the one before it.
fn count_pairs(bytes: &[u8], passes: impl Fn(&u8, &u8) -> bool) -> u32 {
    // Without branches, and in chunks whose count fits a byte, so that the compiler vectorises it
    // well.
    const CHUNK: usize = 192;
    let Some((first, rest)) = bytes.split_first() else {
        return 0;
    };
    let mut total = u32::from(passes(&0, first));
    for (earlier, later) in bytes.chunks(CHUNK).zip(rest.chunks(CHUNK)) {
        let in_chunk: u8 = std::iter::zip(earlier, later)
            .map(|(previous, byte)| u8::from(passes(previous, byte)))
            .sum();
        total += u32::from(in_chunk);
    }
    total
}

impl Add for Counts {
    type Output = Counts;

    fn add(self, other: Counts) -> Counts {
        Counts(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl Tokenizer {
    pub fn estimate(self, counts: Counts) -> usize {
        let weights = match self {
            Tokenizer::To4_6 => &WEIGHTS.to_4_6,
            Tokenizer::From4_7 => &WEIGHTS.from_4_7,
        };
        let estimate: f64 = std::iter::zip(weights, counts.0)
            .map(|(weight, count)| weight * f64::from(count))
            .sum();
        estimate.round() as usize
    }

    /// For English text of which only the width is known.
    pub fn estimate_by_width(self, width: usize) -> usize {
        let columns_per_token = match self {
            Tokenizer::To4_6 => 4.6,
            Tokenizer::From4_7 => 3.0,
        };
        (width as f64 / columns_per_token).round() as usize
    }

    /// The offset of the line in which `text` passes `limit` tokens.
    pub fn passes(self, text: &str, limit: usize) -> Option<usize> {
        let mut counts = Counts::default();
        let mut offset = 0;
        for line in text.split_inclusive('\n') {
            counts = counts + Counts::of(line);
            if self.estimate(counts) > limit {
                return Some(offset);
            }
            offset += line.len();
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_are_counted_as_the_fit_counts_them() {
        assert_eq!(
            Counts::of("Use PDF-2 (v10)...\n日本 語é"),
            Counts([3, 3, 4, 2, 3, 1, 3, 2, 1])
        );
    }

    #[test]
    fn the_mark_falls_on_the_line_that_passes_the_limit() {
        let line = "one two three four five\n";
        let limit = Tokenizer::From4_7.estimate(Counts::of(&line.repeat(3)));
        assert_eq!(
            Tokenizer::From4_7.passes(&line.repeat(9), limit),
            Some(line.len() * 3)
        );
        assert_eq!(Tokenizer::From4_7.passes(&line.repeat(3), limit), None);
    }
}
