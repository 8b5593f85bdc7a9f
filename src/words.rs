//! Numbers, lists and foreign text as the user reads them.

use std::borrow::Cow;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Whether a terminal would act on this character, or reorder text by it, rather than show it.
pub fn is_command(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line that is safe for a terminal.
pub fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return text.into();
    }
    let shown = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        c if is_command(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(shown).collect()
}

/// Lines that are safe for a terminal, with tabs expanded.
pub fn inert_lines(text: &str) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        lines.push(inert(&line.replace('\t', "    ")).into_owned());
    }
    lines.join("\n")
}

/// Cuts `text` to `columns`, ending in `…` if anything is left out.
pub fn clip(text: &str, columns: usize) -> Cow<'_, str> {
    if text.width() <= columns {
        return text.into();
    }
    let Some(mut room) = columns.checked_sub(1) else {
        return "".into();
    };
    let mut clipped = String::new();
    for grapheme in text.graphemes(true) {
        let width = grapheme.width();
        if width > room {
            break;
        }
        room -= width;
        clipped += grapheme;
    }
    clipped.push('…');
    clipped.into()
}

/// Cuts a skill's name to `columns`. Its prefix gives way first, since the end is what tells the
/// skills of a pack apart: `superp…:writing-plans`.
pub fn clip_name(name: &str, columns: usize) -> Cow<'_, str> {
    if name.width() <= columns {
        return name.into();
    }
    if let Some(at) = name.find(':').or(name.find('-')) {
        let (prefix, rest) = name.split_at(at);
        let room = columns.saturating_sub(rest.width());
        if room > 0 {
            return format!("{}{rest}", clip(prefix, room)).into();
        }
        if let Some(own_name) = rest.strip_prefix(':') {
            return clip_name(own_name, columns);
        }
    }
    let start = clip(name, columns.div_ceil(3));
    let mut ends = name.grapheme_indices(true).map(|(at, _)| &name[at..]);
    let end = ends.find(|end| start.width() + end.width() <= columns);
    format!("{start}{}", end.unwrap_or_default()).into()
}

/// `text` made safe, then cut or padded to exactly `columns`.
pub fn cell(text: &str, columns: usize) -> String {
    let text = inert(text);
    let text = clip(&text, columns);
    format!("{text}{}", " ".repeat(columns.saturating_sub(text.width())))
}

/// `32,410`.
pub fn thousands(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// A token count, always marked as the estimate that it is: `~412`, `~10.2k`.
pub fn tokens(count: usize) -> String {
    match count {
        0..1_000 => format!("~{count}"),
        1_000..100_000 => format!("~{:.1}k", count as f64 / 1e3),
        _ => format!("~{}k", count / 1_000),
    }
}

/// `1 skill`, `3 skills`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", thousands(number))
}

/// `a, b and c`, or `a, b, c and 4 more`.
pub fn some_of<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect();
    if items.len() > 4 {
        let rest = items.split_off(3);
        items.push(format!("{} more", rest.len()));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// One bar for each count, scaled to the largest.
pub fn sparkline(counts: &[usize]) -> String {
    const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let top = counts.iter().copied().max().unwrap_or(0).max(8);
    counts
        .iter()
        .map(|count| BARS[(count * 8).div_ceil(top)])
        .collect()
}

/// A unified diff with the two sides named.
pub fn diff(old: (&str, &str), new: (&str, &str)) -> String {
    let patience = std::time::Duration::from_millis(200);
    let lines = similar::TextDiff::configure()
        .timeout(patience)
        .diff_lines(old.1, new.1);
    lines
        .unified_diff()
        .context_radius(2)
        .header(old.0, new.0)
        .to_string()
}

/// `text` as the start of a sentence.
pub fn capital(text: &str) -> String {
    let mut chars = text.chars();
    match chars.next() {
        Some(first) => first.to_uppercase().chain(chars).collect(),
        None => String::new(),
    }
}

/// A clause for a parser's message, if `text` has a character that looks like a space or a line
/// end and is none.
pub fn lookalike(text: &str) -> &'static str {
    if text.contains('\u{a0}') {
        "; there is a no-break space in it"
    } else if text.contains('\r') && !text.contains('\n') {
        "; its lines end in a bare CR"
    } else {
        ""
    }
}
