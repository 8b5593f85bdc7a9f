//! The name of the folder that a skill is installed in.

use icu_normalizer::ComposingNormalizerBorrowed;
use regex::Regex;
use std::sync::LazyLock;

/// Leaves room for the archive's date within a file name's 255 bytes.
const MAX_BYTES: usize = 200;
const UNNAMED: &str = "unnamed-skill";

/// Letters with their accents, digits, `.` and `_`.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:[\p{L}\p{N}]\p{M}*|[._])+").expect("the pattern is valid"));

/// A folder's name for a skill, in any script. It cannot lead anywhere: `../My Skill!` becomes
/// `my-skill`.
pub fn folder_name(name: &str) -> String {
    // This spares most commands the time that it takes to compile the pattern.
    if name.is_ascii() {
        return installers_folder_name(name);
    }
    let lowercase = name.to_lowercase();
    let composed = ComposingNormalizerBorrowed::new_nfc().normalize(&lowercase);
    join(WORD.find_iter(&composed).map(|word| word.as_str()))
}

/// The name that the `skills` installer gives the folder. It drops every letter outside ASCII.
pub fn installers_folder_name(name: &str) -> String {
    let lowercase = name.to_lowercase();
    let words = lowercase.split(|c: char| !(c.is_ascii_alphanumeric() || c == '.' || c == '_'));
    join(words.filter(|word| !word.is_empty()))
}

fn join<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let joined = words.collect::<Vec<_>>().join("-");
    let trimmed = joined.trim_matches(['.', '-']);
    if trimmed.is_empty() {
        return UNNAMED.to_owned();
    }
    trimmed[..trimmed.floor_char_boundary(MAX_BYTES)].to_owned()
}
