//! Sets keys and edits lists in TOML text, and leaves every other byte as it is.

use super::sequence::{Sequence, newline_of};
use super::{Splice, Splicer};
use crate::change::edit::Syntax;
use crate::store::step::Key;
use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;
use std::ops::Range;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

type TomlMember<'a, 'text> = (&'a Spanned<DeString<'text>>, &'a Spanned<DeValue<'text>>);

/// The innermost table on the way to a key that is there.
struct TomlTable<'a, 'text> {
    members: &'a DeTable<'text>,
    spelling: Spelling,
    /// How many of the key's maps lead to it.
    depth: usize,
    /// The braces that it is written in: its own, or those around the `a` of `{ a.b = 1 }`.
    braces: Option<Braces<'a, 'text>>,
}

/// An inline table, and how many of the key's maps lead to it.
struct Braces<'a, 'text> {
    table: &'a Spanned<DeValue<'text>>,
    depth: usize,
}

/// The ways in which TOML writes a table.
enum Spelling {
    Root,
    /// `[a]`, with the range of that header.
    Header(Range<usize>),
    /// `{ … }`.
    Inline,
    /// Only by the names of its members, as in `a.b = 1` or `[a.b]`.
    Implied,
}

impl Splicer {
    pub(super) fn edit_toml(&mut self, keys: &[(&Key, Option<&Value>)]) -> Result<()> {
        for &(key, value) in keys {
            let splices = match value {
                Some(value) => setting(&self.text, key, value)?,
                None => removal(&self.text, key)?,
            };
            self.splice(splices)?;
        }
        Ok(())
    }

    /// A new list of tables is written as `[[sections]]`, where TOML allows that.
    pub(super) fn add_toml_items(&mut self, list: &Key, items: &[&Value]) -> Result<()> {
        let text = &self.text;
        let root = parse(text)?;
        let table = innermost_table(text, &root, &list.maps);
        let splices = match table.member(list) {
            Some((_, array)) if is_value(text, array) => {
                let spelled: Result<Vec<String>> = items.iter().map(|item| spell(item)).collect();
                items_of(text, array)?.append(&spelled?, " ")
            }
            Some(_) => vec![sections(text, list, items)?],
            None if items.iter().all(|item| item.is_object()) && table.braces.is_none() => {
                vec![sections(text, list, items)?]
            }
            None => setting(
                text,
                list,
                &Value::from_iter(items.iter().copied().cloned()),
            )?,
        };
        drop(root);
        self.splice(splices)
    }

    /// Changes the item at `place` from `old` to `new`. Of a table, only the values that differ are
    /// written. False in JSON, where nothing needs that.
    pub fn replace_item(
        &mut self,
        list: &Key,
        place: usize,
        old: &Value,
        new: &Value,
    ) -> Result<bool> {
        if self.dialect.syntax() != Syntax::Toml {
            return Ok(false);
        }
        let root = parse(&self.text)?;
        let table = innermost_table(&self.text, &root, &list.maps);
        let items = table
            .member(list)
            .and_then(|(_, array)| array.get_ref().as_array());
        let item = items
            .and_then(|items| items.get(place))
            .context("the list has no such item")?;
        let mut splices = Vec::new();
        if let Some(members) = item.get_ref().as_table() {
            for (name, value) in members {
                let name: &str = name.get_ref();
                if old[name] != new[name] {
                    splices.push((value.span(), spell(&new[name])?));
                }
            }
        } else {
            splices.push((item.span(), spell(new)?));
        }
        drop(root);
        self.splice(splices)?;
        Ok(true)
    }

    /// `goes` has a flag for each item. A list that is left with nothing in it goes too.
    pub(super) fn remove_toml_items(&mut self, list: &Key, goes: &[bool]) -> Result<()> {
        let text = &self.text;
        let root = parse(text)?;
        let table = innermost_table(text, &root, &list.maps);
        let Some((_, array)) = table.member(list) else {
            return Ok(());
        };
        let mut splices = Vec::new();
        if is_value(text, array) {
            let sequence = items_of(text, array)?;
            if goes.iter().all(|goes| *goes) && !sequence.has_comments() {
                splices = removal(text, list)?;
            } else {
                splices = sequence.remove(|index| goes[index]);
            }
        } else {
            let sections = array.get_ref().as_array().into_iter().flatten();
            for (section, _) in sections.zip(goes).filter(|(_, goes)| **goes) {
                splices.extend(section_removal(text, section));
            }
        }
        drop(root);
        self.splice(splices)
    }
}

impl<'a, 'text> TomlTable<'a, 'text> {
    fn member(&self, key: &Key) -> Option<TomlMember<'a, 'text>> {
        if self.depth < key.maps.len() {
            return None;
        }
        let mut members = self.members.iter();
        members.find(|(name, _)| name.get_ref() == &key.name)
    }

    /// The members that are written as `name = value`, in the order of the text.
    fn pairs(&self, text: &str) -> Vec<TomlMember<'a, 'text>> {
        let mut pairs: Vec<TomlMember<'_, '_>> = self.members.iter().collect();
        pairs.retain(|(_, value)| is_value(text, value));
        pairs.sort_by_key(|(name, _)| name.span().start);
        pairs
    }
}

impl Braces<'_, '_> {
    /// The parser gives no range for the whole of a dotted key, so a pair starts where the gap
    /// after the one before it ends.
    fn pairs<'t>(&self, text: &'t str) -> Sequence<'t> {
        let inside = self.table.span().start + 1..self.table.span().end - 1;
        let members = self.table.get_ref().as_table().into_iter().flatten();
        let mut ends: Vec<usize> = members.flat_map(|(_, it)| pair_ends(text, it)).collect();
        ends.sort_unstable();
        let mut elements = Vec::new();
        let mut gap_start = inside.start;
        for end in ends {
            elements.push(end - after_gap(&text[gap_start..end]).len()..end);
            gap_start = end;
        }
        Sequence {
            text,
            inside,
            elements,
        }
    }
}

/// Where the pairs end that spell a value: `a` has two in `{ a.b = 1, a.c = 2 }`.
fn pair_ends(text: &str, value: &Spanned<DeValue<'_>>) -> Vec<usize> {
    if is_value(text, value) {
        return vec![value.span().end];
    }
    let members = value.get_ref().as_table().into_iter().flatten();
    members.flat_map(|(_, it)| pair_ends(text, it)).collect()
}

/// Without the white space, the comma and the comments at its start.
fn after_gap(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '\t', '\r', '\n', ',']);
        match text.split_once('\n') {
            Some((_, below)) if text.starts_with('#') => text = below,
            _ => return text,
        }
    }
}

fn setting(text: &str, key: &Key, value: &Value) -> Result<Vec<Splice>> {
    let root = parse(text)?;
    let table = innermost_table(text, &root, &key.maps);
    if let Some((_, old)) = table.member(key) {
        return Ok(vec![(old.span(), spell(value)?)]);
    }
    if let Some(braces) = &table.braces {
        let name = dotted(key.path().into_iter().skip(braces.depth));
        let pair = format!("{name} = {}", spell(value)?);
        return Ok(braces.pairs(text).append(&[pair], " "));
    }

    let line = pair(&key.name, value)?;
    if table.depth == key.maps.len() {
        if let Some((name, last)) = table.pairs(text).last() {
            // Its indentation, and the `a.` of `a.b = 1`.
            let lead = &text[line_start(text, name.span().start)..name.span().start];
            return Ok(vec![line_below(
                text,
                last.span().end,
                &format!("{lead}{line}"),
            )]);
        }
        match &table.spelling {
            Spelling::Header(header) => return Ok(vec![line_below(text, header.end, &line)]),
            Spelling::Root => return Ok(vec![(0..0, format!("{line}{}", newline_of(text)))]),
            Spelling::Inline | Spelling::Implied => {}
        }
    }
    let header = format!("[{}]", dotted(key.maps.iter().map(String::as_str)));
    Ok(vec![at_end(text, &[vec![header, line]])])
}

/// A header goes with its last member, unless a comment stands below it.
fn removal(text: &str, key: &Key) -> Result<Vec<Splice>> {
    let root = parse(text)?;
    let table = innermost_table(text, &root, &key.maps);
    let Some((name, value)) = table.member(key) else {
        return Ok(Vec::new());
    };
    if let Some(braces) = &table.braces {
        let pairs = braces.pairs(text);
        let ends = pair_ends(text, value);
        return Ok(pairs.remove(|index| ends.contains(&pairs.elements[index].end)));
    }
    let mut lines = whole_lines(text, name.span().start..value.span().end);
    if let Spelling::Header(header) = &table.spelling
        && table.members.len() == 1
        && text[header.end..lines.start].trim().is_empty()
        && !text[lines.end..].trim_start().starts_with('#')
    {
        lines.start = with_blank_line_above(text, line_start(text, header.start));
    }
    Ok(vec![(lines, String::new())])
}

/// The header and the pairs of one `[[section]]`. Comments on lines of their own stay.
fn section_removal(text: &str, section: &Spanned<DeValue<'_>>) -> Vec<Splice> {
    let mut header = whole_lines(text, section.span());
    header.start = with_blank_line_above(text, header.start);
    let mut splices = vec![(header, String::new())];
    for (name, value) in section.get_ref().as_table().into_iter().flatten() {
        let lines = whole_lines(text, name.span().start..value.span().end);
        splices.push((lines, String::new()));
    }
    splices
}

fn sections(text: &str, list: &Key, items: &[&Value]) -> Result<Splice> {
    let mut blocks = Vec::new();
    for item in items {
        let mut lines = vec![format!("[[{}]]", dotted(list.path()))];
        for (name, value) in item.as_object().context("the list holds only tables")? {
            lines.push(pair(name, value)?);
        }
        blocks.push(lines);
    }
    Ok(at_end(text, &blocks))
}

/// Adds blocks of lines, each after a blank line.
fn at_end(text: &str, blocks: &[Vec<String>]) -> Splice {
    let newline = newline_of(text);
    let mut new = String::new();
    if !text.is_empty() && !text.ends_with('\n') {
        new.push_str(newline);
    }
    for (index, lines) in blocks.iter().enumerate() {
        if index > 0 || !text.is_empty() {
            new.push_str(newline);
        }
        new.push_str(&lines.join(newline));
        new.push_str(newline);
    }
    (text.len()..text.len(), new)
}

fn line_below(text: &str, offset: usize, line: &str) -> Splice {
    let rest = &text[offset..];
    let end = offset + rest.find(['\r', '\n']).unwrap_or(rest.len());
    (end..end, format!("{}{line}", newline_of(text)))
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

fn whole_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let line_end = text[range.end..].find('\n');
    let end = line_end.map_or(text.len(), |newline| range.end + newline + 1);
    line_start(text, range.start)..end
}

/// The start of the line above the one at `start`, if that is blank.
fn with_blank_line_above(text: &str, start: usize) -> usize {
    if start == 0 {
        return 0;
    }
    let above = line_start(text, start - 1);
    if text[above..start].trim().is_empty() {
        above
    } else {
        start
    }
}

fn parse(text: &str) -> Result<DeTable<'_>> {
    // The parser's error quotes the file, so it is dropped.
    let root = DeTable::parse(text).map_err(|_| anyhow!("the edit would not be valid TOML"))?;
    Ok(root.into_inner())
}

fn innermost_table<'a, 'text>(
    text: &str,
    root: &'a DeTable<'text>,
    maps: &[String],
) -> TomlTable<'a, 'text> {
    let mut table = TomlTable {
        members: root,
        spelling: Spelling::Root,
        depth: 0,
        braces: None,
    };
    for name in maps {
        let Some(inner) = table.members.get(name.as_str()) else {
            break;
        };
        let Some(members) = inner.get_ref().as_table() else {
            break;
        };
        table.members = members;
        table.spelling = spelling_of(text, inner.span());
        table.depth += 1;
        if matches!(table.spelling, Spelling::Inline) {
            table.braces = Some(Braces {
                table: inner,
                depth: table.depth,
            });
        }
    }
    table
}

/// The parser gives a table the range of its header, of its braces, or else of its name.
fn spelling_of(text: &str, range: Range<usize>) -> Spelling {
    match text[range.clone()].chars().next() {
        Some('[') => Spelling::Header(range),
        Some('{') => Spelling::Inline,
        _ => Spelling::Implied,
    }
}

/// Whether it is written after an `=`, and not as sections or dotted keys.
fn is_value(text: &str, value: &Spanned<DeValue<'_>>) -> bool {
    match value.get_ref() {
        DeValue::Table(_) => matches!(spelling_of(text, value.span()), Spelling::Inline),
        DeValue::Array(items) => items.first().is_none_or(|first| is_value(text, first)),
        _ => true,
    }
}

fn items_of<'a>(text: &'a str, array: &Spanned<DeValue<'_>>) -> Result<Sequence<'a>> {
    let Some(items) = array.get_ref().as_array() else {
        bail!("it holds something else in place of the list");
    };
    Ok(Sequence {
        text,
        inside: array.span().start + 1..array.span().end - 1,
        elements: items.iter().map(Spanned::span).collect(),
    })
}

fn pair(name: &str, value: &Value) -> Result<String> {
    Ok(format!("{} = {}", spell_name(name), spell(value)?))
}

fn spell(value: &Value) -> Result<String> {
    Ok(toml::Value::try_from(value)?.to_string())
}

fn dotted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let spelled: Vec<String> = names.into_iter().map(spell_name).collect();
    spelled.join(".")
}

/// A name that needs quotes gets those of JSON, whose escapes TOML shares.
fn spell_name(name: &str) -> String {
    let is_bare = |letter: char| letter.is_ascii_alphanumeric() || letter == '-' || letter == '_';
    if !name.is_empty() && name.chars().all(is_bare) {
        name.to_owned()
    } else {
        Value::from(name).to_string()
    }
}
