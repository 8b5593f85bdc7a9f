//! The words of a text that may be a skill's name.

use std::collections::HashSet;

// The first word of a list item or a table cell: the `deploy` of `- deploy: ships the app`.
pattern!(
    HEAD,
    r"^[ \t]*(?:[-*] |[0-9]+\. )?([a-z][a-z0-9]*)(?::| [-–—(]|[ \t]*$)"
);

const QUOTES: [&str; 4] = ["`", "**", "\"", "'"];
const INTRODUCTIONS: [&str; 6] = ["skill", "skill:", "use", "Use", "invoke", "Invoke"];

/// A compound word counts anywhere. A plain one counts only where it is marked as a name, or "run"
/// would be mentioned everywhere.
pub fn mentions(text: &str) -> HashSet<String> {
    to_owned(marked_words(text))
}

/// A memory file is where people list their skills. So there a plain word also counts on a line
/// that speaks of skills, and at the head of an item or a cell.
pub fn memory_mentions(text: &str) -> HashSet<String> {
    let mut found = marked_words(text);
    for line in text.lines() {
        if line.to_lowercase().contains("skill") {
            found.extend(words(line));
        }
        for cell in line.split('|') {
            if let Some(head) = HEAD.captures(cell).and_then(|hit| hit.get(1)) {
                found.insert(head.as_str());
            }
        }
    }
    to_owned(found)
}

fn to_owned(words: HashSet<&str>) -> HashSet<String> {
    words.into_iter().map(str::to_owned).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_alphanumeric() || matches!(c, '-' | '_' | ':' | '.')))
        .map(|word| word.trim_matches(['.', ':', '-', '_']))
        .filter(|word| !word.is_empty())
}

fn marked_words(text: &str) -> HashSet<&str> {
    let mut found = HashSet::new();
    for word in words(text) {
        // `word` is a slice of `text`.
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let is_compound = word.bytes().any(|byte| matches!(byte, b'-' | b':' | b'_'));
        if is_compound || is_marked(&text[..start], &text[start + word.len()..]) {
            found.insert(word);
        }
    }
    found
}

/// Whether the text on both sides of a word marks it as a name.
fn is_marked(before: &str, after: &str) -> bool {
    // Nearly every word of every skill comes here, and most follow a space. That rules out much.
    if let Some(earlier) = before.strip_suffix(' ') {
        return INTRODUCTIONS.iter().any(|lead| earlier.ends_with(lead))
            || after.starts_with(" skill");
    }
    let is_quoted = QUOTES
        .iter()
        .any(|quote| before.ends_with(quote) && after.starts_with(quote));
    is_quoted
        || ends_in_skill_slash(before)
        || before.ends_with('$')
        || before.ends_with("Skill(")
        || after.starts_with(" skill")
}

/// True before the `x` of `/x`, `skills/x` and `../x`, but not of `src/x` or `</x>`.
fn ends_in_skill_slash(text: &str) -> bool {
    let Some(before) = text.strip_suffix('/') else {
        return false;
    };
    let is_in_path = before.ends_with(|c: char| c.is_alphanumeric() || "/.<}".contains(c));
    !is_in_path || before.ends_with("skills") || before.ends_with("..")
}
