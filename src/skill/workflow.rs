//! Reads the `meta` that a workflow script starts with, and runs nothing.
//!
//! ```js
//! export const meta = { name: 'sweep', description: 'Looks for dead code', whenToUse: '…' }
//! ```
//!
//! It must be the first statement, and hold only literals. Claude Code lists the workflow without
//! a look at the rest of the script.

use super::text::is_space;
use std::collections::HashMap;

const MAX_NESTING: usize = 64;
const RESERVED_KEYS: [&str; 3] = ["__proto__", "constructor", "prototype"];
const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

#[derive(Debug, PartialEq)]
pub struct WorkflowMeta {
    pub name: String,
    pub description: String,
    pub when_to_use: String,
}

/// Why a script is no workflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetaFlaw {
    NotFirst,
    /// Something on this line would have to be run, or is not JavaScript.
    NotLiteral {
        line: usize,
    },
    /// This field is absent, empty or not a string.
    Lacks(&'static str),
}

pub fn meta(script: &str) -> Result<WorkflowMeta, MetaFlaw> {
    let mut parser = LiteralParser { rest: script };
    if script.starts_with("#!") {
        parser.take_while(|c| !LINE_ENDS.contains(&c));
    }
    let is_declared = ["export", "const", "meta"]
        .into_iter()
        .all(|word| parser.word() == word);
    if !is_declared || !parser.eat('=') {
        return Err(MetaFlaw::NotFirst);
    }
    let value = parser.value(0);
    let read = &script[..script.len() - parser.rest.len()];
    let mut fields = match value {
        Some(Literal::Object(fields)) if parser.is_at_end_of_statement() => fields,
        _ => {
            let line = read.matches('\n').count() + 1;
            return Err(MetaFlaw::NotLiteral { line });
        }
    };
    let mut text = |key| match fields.remove(key) {
        Some(Literal::Text(text)) if !text.is_empty() => Ok(text),
        _ => Err(MetaFlaw::Lacks(key)),
    };
    Ok(WorkflowMeta {
        name: text("name")?,
        description: text("description")?,
        when_to_use: text("whenToUse").unwrap_or_default(),
    })
}

enum Literal {
    Text(String),
    Object(HashMap<String, Literal>),
    /// A list, a number or another literal whose value is not needed.
    Other,
}

/// Each method returns `None` at the first thing that is no literal, and leaves `rest` there.
struct LiteralParser<'a> {
    rest: &'a str,
}

impl<'a> LiteralParser<'a> {
    fn value(&mut self, depth: usize) -> Option<Literal> {
        if depth > MAX_NESTING {
            return None;
        }
        if self.eat('{') {
            return self.object(depth + 1);
        }
        if self.eat('[') {
            return self.list(depth + 1);
        }
        if self.eat('(') {
            let inner = self.value(depth + 1)?;
            return self.eat(')').then_some(inner);
        }
        if self.eat('-') {
            self.skip_blank();
            self.number()?;
            return Some(Literal::Other);
        }
        match self.rest.chars().next()? {
            '\'' | '"' | '`' => return self.string().map(Literal::Text),
            '/' => self.pattern()?,
            '0'..='9' | '.' => self.number()?,
            _ if matches!(self.word(), "true" | "false" | "null") => {}
            _ => return None,
        }
        Some(Literal::Other)
    }

    fn object(&mut self, depth: usize) -> Option<Literal> {
        let mut fields = HashMap::new();
        while !self.eat('}') {
            let key = match self.rest.chars().next()? {
                '\'' | '"' => self.string()?,
                c if is_word_part(c) => self.word().to_owned(),
                _ => return None,
            };
            if RESERVED_KEYS.contains(&key.as_str()) || !self.eat(':') {
                return None;
            }
            fields.insert(key, self.value(depth)?);
            if !self.eat(',') && !self.rest.starts_with('}') {
                return None;
            }
        }
        Some(Literal::Object(fields))
    }

    fn list(&mut self, depth: usize) -> Option<Literal> {
        while !self.eat(']') {
            self.value(depth)?;
            if !self.eat(',') && !self.rest.starts_with(']') {
                return None;
            }
        }
        Some(Literal::Other)
    }

    fn number(&mut self) -> Option<()> {
        if !self
            .rest
            .starts_with(|c: char| c.is_ascii_digit() || c == '.')
        {
            return None;
        }
        let digits = self.take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_'));
        if digits.ends_with(['e', 'E']) && (self.eat('-') || self.eat('+')) {
            self.word();
        }
        digits.contains(|c: char| c.is_ascii_digit()).then_some(())
    }

    /// A regular expression, in whose `[…]` a slash needs no escape.
    fn pattern(&mut self) -> Option<()> {
        self.next()?;
        let mut in_class = false;
        loop {
            match self.next()? {
                '\\' => _ = self.next()?,
                '[' => in_class = true,
                ']' => in_class = false,
                '/' if !in_class => break,
                '\n' => return None,
                _ => {}
            }
        }
        self.take_while(is_word_part);
        Some(())
    }

    /// The text is gathered in UTF-16, because two escapes can make one character.
    fn string(&mut self) -> Option<String> {
        let quote = self.next()?;
        let is_template = quote == '`';
        let mut units = Vec::new();
        loop {
            let code = match self.next()? {
                c if c == quote => return Some(String::from_utf16_lossy(&units)),
                '$' if is_template && self.rest.starts_with('{') => return None,
                '\n' if !is_template => return None,
                '\\' if self.rest.starts_with(LINE_ENDS) => {
                    self.next();
                    continue;
                }
                '\\' => self.escape()?,
                c => c.into(),
            };
            match char::from_u32(code) {
                Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
                None => units.push(u16::try_from(code).ok()?),
            }
        }
    }

    /// The code that an escape stands for. Octal escapes are errors in a module.
    fn escape(&mut self) -> Option<u32> {
        Some(match self.next()? {
            'b' => 0x08,
            't' => 0x09,
            'n' => 0x0a,
            'v' => 0x0b,
            'f' => 0x0c,
            'r' => 0x0d,
            '0' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => 0,
            '0'..='9' => return None,
            'x' => self.hex(2)?,
            'u' if self.rest.starts_with('{') => {
                self.next();
                let code = self.hex(self.rest.find('}')?)?;
                self.next();
                code
            }
            'u' => self.hex(4)?,
            other => other.into(),
        })
    }

    fn hex(&mut self, length: usize) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        u32::from_str_radix(digits, 16).ok()
    }

    /// Without a semicolon, a statement ends at a line end unless the next line can continue it.
    fn is_at_end_of_statement(&mut self) -> bool {
        let before = self.rest;
        if self.eat(';') || self.rest.is_empty() {
            return true;
        }
        let blank = &before[..before.len() - self.rest.len()];
        let continues = self.rest.starts_with(|c| "([`.,?+-*/%<>=&|^".contains(c))
            && !self.rest.starts_with("++")
            && !self.rest.starts_with("--");
        blank.contains(LINE_ENDS) && !continues
    }

    fn word(&mut self) -> &'a str {
        self.skip_blank();
        self.take_while(is_word_part)
    }

    /// Skips blanks and comments, and then `expected` if it is there.
    fn eat(&mut self, expected: char) -> bool {
        self.skip_blank();
        let Some(rest) = self.rest.strip_prefix(expected) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn skip_blank(&mut self) {
        loop {
            self.take_while(is_space);
            if self.rest.starts_with("//") {
                self.take_while(|c| !LINE_ENDS.contains(&c));
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.rest = comment.split_once("*/").map_or("", |(_, rest)| rest);
            } else {
                return;
            }
        }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start_matches(wanted);
        let taken = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        taken
    }

    /// The next character, with CR and CRLF read as LF.
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        if c != '\r' {
            return Some(c);
        }
        self.rest = self.rest.strip_prefix('\n').unwrap_or(self.rest);
        Some('\n')
    }
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

#[cfg(test)]
mod tests {
    use super::{MetaFlaw, meta};

    fn description(literal: &str) -> Result<String, MetaFlaw> {
        let script = format!("export const meta = {{ name: 'a', description: {literal} }}\n");
        Ok(meta(&script)?.description)
    }

    #[test]
    fn strings_are_read_as_javascript_reads_them() {
        for (literal, text) in [
            (r"'it\'s \x41\u0042\u{1F600}\ud83d\ude00\q'", "it's AB😀😀q"),
            ("`two\r\nlines\\n`", "two\nlines\n"),
            ("'one \\\nline'", "one line"),
            ("(\"a // b\") // c\n", "a // b"),
            ("'first', 'description': 'last',", "last"),
            (
                "'d', x: [-1e-3, .5, 0x1f, null, /[/]}/g, { é$: true },]",
                "d",
            ),
        ] {
            assert_eq!(description(literal).as_deref(), Ok(text), "{literal}");
        }
    }

    #[test]
    fn whatever_would_have_to_be_run_is_refused() {
        let deep = "[".repeat(100_000);
        for literal in [
            "'a' + 'b'",
            "`a${b}`",
            "text",
            r"'\101'",
            "'open",
            "'d', ...more",
            "'d', ['x']: 1",
            "'d', x: [1,,2]",
            "'d', x: +1",
            "'d', x: undefined",
            "'d', constructor: 1",
            &deep,
        ] {
            let flaw = description(literal).unwrap_err();
            assert!(matches!(flaw, MetaFlaw::NotLiteral { .. }), "{literal}");
        }
        assert_eq!(description("5"), Err(MetaFlaw::Lacks("description")));
        assert_eq!(description("''"), Err(MetaFlaw::Lacks("description")));
    }

    #[test]
    fn the_declaration_is_the_first_statement_and_a_whole_one() {
        let around = |before: &str, after: &str| {
            meta(&format!(
                "{before}export const meta = {{name:'a',description:'d'}}{after}"
            ))
        };
        assert!(around("#!/bin/node\n// a\n/* b */ ", "").is_ok());
        assert!(around("", "; (not even JavaScript").is_ok());
        assert!(around("", " // note\nreturn 1").is_ok());
        assert_eq!(around("'use strict'\n", ""), Err(MetaFlaw::NotFirst));
        for after in [" as const", ", b = 1", "\n[1].map(f)"] {
            assert_eq!(around("\n", after), Err(MetaFlaw::NotLiteral { line: 2 }));
        }
    }
}
