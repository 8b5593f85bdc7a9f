//! The limits that keep a hostile frontmatter from taking minutes or gigabytes.

use std::collections::HashSet;
use std::fmt;

const MAX_BYTES: usize = 64 << 10;
pub const MAX_DEPTH: usize = 64;
const MAX_ALIASES: usize = 100;
/// What aliases may expand to.
pub const MAX_EXPANDED_BYTES: usize = 4 << 20;

/// The limit that a frontmatter is past.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Size,
    Depth,
    Aliases,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Limit::Size => "its frontmatter is over the limit of 64 KB",
            Limit::Depth => "its frontmatter is nested deeper than the limit of 64",
            Limit::Aliases => {
                "its frontmatter has more than the limit of 100 aliases, or they expand past 4 MB"
            }
        })
    }
}

/// Refuses, before the parser sees it, what would make the parser slow.
pub fn check(source: &str) -> Result<(), Limit> {
    if source.len() > MAX_BYTES {
        return Err(Limit::Size);
    }
    let mut depth = 0_usize;
    for byte in source.bytes() {
        match byte {
            b'[' | b'{' if depth == MAX_DEPTH => return Err(Limit::Depth),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    if !source.contains('&') || !source.contains('*') {
        return Ok(());
    }
    // `*stress*` in a description names no anchor, so it does not count.
    let anchors: HashSet<&str> = names_after('&', source).collect();
    let aliases = names_after('*', source).filter(|name| anchors.contains(name));
    if aliases.count() > MAX_ALIASES {
        return Err(Limit::Aliases);
    }
    Ok(())
}

fn names_after(mark: char, source: &str) -> impl Iterator<Item = &str> {
    source
        .split(|c: char| c.is_whitespace() || "[]{},".contains(c))
        .filter_map(move |word| word.strip_prefix(mark))
        .filter(|name| !name.is_empty())
}
