//! Adds to and removes from a list in brackets, in JSON or TOML, and leaves its comments in place.

use super::Splice;
use std::ops::Range;

/// The items of an array, or the members of an object or an inline table.
pub struct Sequence<'a> {
    pub text: &'a str,
    /// All that stands between the brackets.
    pub inside: Range<usize>,
    pub elements: Vec<Range<usize>>,
}

/// What follows an element, before the next or the closing bracket.
#[derive(Default)]
struct Gap {
    comma: Option<usize>,
    /// The first line break that is not within a comment.
    line_end: Option<usize>,
}

impl Sequence<'_> {
    /// The indentation of the last element, if it starts a line.
    pub fn indent(&self) -> Option<&str> {
        let last = self.elements.last()?;
        indent_before(self.text, last.start)
    }

    /// Puts `new` after the last element: each on a line of its own if that one is, and otherwise
    /// after a comma and `space`.
    pub fn append(&self, new: &[String], space: &str) -> Vec<Splice> {
        let Some(last) = self.elements.last() else {
            return vec![self.fill(new)];
        };
        let gap = self.gap_after(self.elements.len() - 1);
        let separator = match self.indent() {
            Some(indent) => format!("{}{indent}", newline_of(self.text)),
            None => space.to_owned(),
        };
        let added = new.join(&format!(",{separator}"));

        // A comment at the end of the last element's line stays with that element.
        if self.indent().is_some()
            && let Some(line_end) = gap.line_end
            && gap.comma.is_none_or(|comma| comma < line_end)
        {
            let at_line_end = line_end..line_end;
            if gap.comma.is_some() {
                return vec![(at_line_end, format!("{separator}{added},"))];
            }
            return vec![
                (last.end..last.end, ",".to_owned()),
                (at_line_end, format!("{separator}{added}")),
            ];
        }
        vec![(last.end..last.end, format!(",{separator}{added}"))]
    }

    /// The first elements of an empty sequence go below its comments, if it has any.
    fn fill(&self, new: &[String]) -> Splice {
        let added = new.join(", ");
        let comments = self.text[self.inside.clone()].trim_end();
        if comments.is_empty() {
            return (self.inside.clone(), added);
        }
        let end = self.inside.start + comments.len();
        let last_line = comments.rsplit('\n').next().unwrap_or_default();
        let indent = &last_line[..last_line.len() - last_line.trim_start().len()];
        let newline = newline_of(self.text);
        (end..end, format!("{newline}{indent}{added}"))
    }

    /// Takes out the elements for whose index `goes` holds, with their commas.
    pub fn remove(&self, goes: impl Fn(usize) -> bool) -> Vec<Splice> {
        let count = self.elements.len();
        let last_kept = (0..count).rfind(|&index| !goes(index));
        if last_kept.is_none() && count > 0 && !self.has_comments() {
            return vec![(self.inside.clone(), String::new())];
        }

        let mut ranges = Vec::new();
        for index in (0..count).filter(|&index| goes(index)) {
            let is_at_end = last_kept.is_none_or(|kept| index > kept);
            ranges.extend(self.extent(index, is_at_end));
        }
        // A list that had no trailing comma gets none.
        if let Some(kept) = last_kept
            && self.gap_after(count - 1).comma.is_none()
            && let Some(comma) = self.gap_after(kept).comma
        {
            ranges.push(comma..comma + 1);
        }
        let merged = merge(ranges).into_iter();
        merged.map(|range| (range, String::new())).collect()
    }

    /// An element, its comma, and the white space that nothing needs without them.
    fn extent(&self, index: usize, is_at_end: bool) -> Vec<Range<usize>> {
        let mut element = self.elements[index].clone();
        let gap = self.gap_after(index);
        let mut distant_comma = None;
        if let Some(comma) = gap.comma {
            if self.text[element.end..comma].trim().is_empty() {
                element.end = comma + 1;
            } else {
                distant_comma = Some(comma..comma + 1);
            }
        }

        let before = self.text[..element.start].trim_end_matches([' ', '\t']);
        let after = self.text[element.end..].trim_start_matches([' ', '\t']);
        let after_spaces = self.text.len() - after.len();
        let starts_line = before.ends_with('\n');
        if starts_line && after.starts_with(['\r', '\n']) {
            element = before.len() - newline_before(before).len()..after_spaces;
        } else if is_at_end && !starts_line {
            element.start = before.len();
        } else {
            element.end = after_spaces;
        }
        [element].into_iter().chain(distant_comma).collect()
    }

    pub fn has_comments(&self) -> bool {
        let starts = [self.inside.start].into_iter();
        let starts = starts.chain(self.elements.iter().map(|element| element.end));
        let ends = self.elements.iter().map(|element| element.start);
        let mut gaps = starts.zip(ends.chain([self.inside.end]));
        gaps.any(|(start, end)| self.text[start..end].contains(['/', '#']))
    }

    /// The text has been parsed, so a gap holds only white space, comments and one comma.
    fn gap_after(&self, index: usize) -> Gap {
        let next = self.elements.get(index + 1);
        let end = next.map_or(self.inside.end, |next| next.start);
        let mut gap = Gap::default();
        let mut position = self.elements[index].end;
        while let Some(first) = self.text[position..end].chars().next() {
            let rest = &self.text[position..end];
            let mut length = first.len_utf8();
            if let Some(comment) = rest.strip_prefix("/*") {
                length = comment.find("*/").map_or(rest.len(), |close| close + 4);
            } else if first == '/' || first == '#' {
                length = rest.find(['\r', '\n']).unwrap_or(rest.len());
            } else if first == ',' {
                gap.comma = Some(position);
            } else if first == '\r' || first == '\n' {
                gap.line_end.get_or_insert(position);
            }
            position += length;
        }
        gap
    }
}

pub fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn newline_before(text: &str) -> &'static str {
    if text.ends_with("\r\n") { "\r\n" } else { "\n" }
}

/// `None` unless only white space precedes `offset` on its line.
pub fn indent_before(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    if before.ends_with('\n') {
        Some(&text[before.len()..offset])
    } else {
        None
    }
}

/// Joins the ranges that overlap.
fn merge(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}
