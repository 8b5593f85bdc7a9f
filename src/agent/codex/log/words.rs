//! Splits a line of shell into words and operators, as far as that can be done without running it.

use rustc_hash::FxHashMap;
use std::iter::Peekable;
use std::str::Chars;

pub type Variables = FxHashMap<String, String>;

/// Stands in a word for what only a run could tell: a glob, a command's output, or an unknown variable.
pub const UNKNOWN: char = '\0';
/// No path is longer, and a variable that doubles itself must stop somewhere.
pub const MAX_PATH: usize = 4096;

#[derive(Debug, PartialEq)]
pub enum Token {
    Word(String),
    /// `;`, `&`, `|`, `&&`, `||` or a line end.
    Separator,
    OpenSubshell,
    CloseSubshell,
    /// `< file`.
    Input(String),
    /// `> file` or `>> file`.
    Output(String),
}

pub struct Lexer<'a> {
    rest: Peekable<Chars<'a>>,
    /// The words that end the here-documents which start at the next line.
    delimiters: Vec<String>,
}

impl<'a> Lexer<'a> {
    pub fn new(line: &'a str) -> Lexer<'a> {
        Lexer {
            rest: line.chars().peekable(),
            delimiters: Vec::new(),
        }
    }

    pub fn next(&mut self, variables: &Variables) -> Option<Token> {
        loop {
            self.skip_blanks();
            let first = *self.rest.peek()?;
            if first == '#' {
                self.take_while(|letter| letter != '\n');
                continue;
            }
            if !is_operator(first) {
                let word = self.word(variables);
                // The `2` of `2>`, or a line that was only continued.
                let is_descriptor = word.len() == 1 && self.rest.peek() == Some(&'>');
                if is_descriptor || word.is_empty() {
                    continue;
                }
                return Some(Token::Word(word));
            }
            self.rest.next();
            match first {
                '(' => return Some(Token::OpenSubshell),
                ')' => return Some(Token::CloseSubshell),
                '>' => {
                    self.take_while(|letter| ">|&".contains(letter));
                    return Some(Token::Output(self.word(variables)));
                }
                '<' => match self.take_while(|letter| "<-".contains(letter)).as_str() {
                    "" => return Some(Token::Input(self.word(variables))),
                    "<" | "<-" => {
                        let delimiter = self.word(variables);
                        self.delimiters.push(delimiter);
                    }
                    // A here-string.
                    _ => drop(self.word(variables)),
                },
                '\n' => {
                    self.skip_here_documents();
                    return Some(Token::Separator);
                }
                _ => return Some(Token::Separator),
            }
        }
    }

    fn word(&mut self, variables: &Variables) -> String {
        self.skip_blanks();
        let mut word = String::new();
        let mut open_brace: Option<usize> = None;
        let is_in_word = |letter: &char| !is_operator(*letter) && !is_blank(*letter);
        while let Some(letter) = self.rest.next_if(is_in_word) {
            match letter {
                '\\' => word.extend(self.rest.next().filter(|escaped| *escaped != '\n')),
                '\'' => word += &self.take_up_to('\''),
                '"' => self.double_quoted(&mut word, variables),
                '$' | '`' => self.expand(letter, &mut word, variables),
                '~' if word.is_empty() || starts_assignment(&word) => {
                    push_value(&mut word, variables.get("HOME"));
                }
                '*' | '?' | '[' => word.push(UNKNOWN),
                '{' => {
                    open_brace = Some(word.len());
                    word.push(letter);
                }
                // `{a,b}` stands for several words.
                '}' if open_brace.is_some_and(|start| word[start..].contains(',')) => {
                    word.push(UNKNOWN)
                }
                _ => word.push(letter),
            }
        }
        word
    }

    fn double_quoted(&mut self, word: &mut String, variables: &Variables) {
        while let Some(letter) = self.rest.next() {
            match letter {
                '"' => return,
                '\\' => {
                    let escaped = self.rest.next_if(|next| "\"\\$`".contains(*next));
                    word.push(escaped.unwrap_or('\\'));
                }
                '$' | '`' => self.expand(letter, word, variables),
                _ => word.push(letter),
            }
        }
    }

    /// What follows a `$` or a backtick.
    fn expand(&mut self, sign: char, word: &mut String, variables: &Variables) {
        if sign == '`' {
            self.take_up_to('`');
            word.push(UNKNOWN);
        } else if self.rest.next_if_eq(&'(').is_some() {
            self.skip_brackets();
            word.push(UNKNOWN);
        } else if self.rest.next_if_eq(&'{').is_some() {
            // In `${NAME:-default}`, the default is not looked at.
            let inside = self.take_up_to('}');
            let name = inside.split(":-").next().unwrap_or_default();
            push_value(word, variables.get(name));
        } else {
            let name = self.take_while(is_in_name);
            push_value(word, variables.get(&name));
        }
    }

    /// Goes past the `)` that closes the `(` just read.
    fn skip_brackets(&mut self) {
        let mut depth = 1_usize;
        for letter in self.rest.by_ref() {
            match letter {
                '(' => depth += 1,
                ')' if depth == 1 => return,
                ')' => depth -= 1,
                _ => {}
            }
        }
    }

    fn skip_here_documents(&mut self) {
        for delimiter in std::mem::take(&mut self.delimiters) {
            while self.rest.peek().is_some() && self.take_up_to('\n').trim() != delimiter {}
        }
    }

    fn skip_blanks(&mut self) {
        self.take_while(is_blank);
    }

    /// The text before the next `end`, which is passed too.
    fn take_up_to(&mut self, end: char) -> String {
        let text = self.take_while(|letter| letter != end);
        self.rest.next();
        text
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.rest.next_if(|letter| is_wanted(*letter))).collect()
    }
}

fn push_value(word: &mut String, value: Option<&String>) {
    match value {
        Some(value) if word.len() + value.len() <= MAX_PATH => word.push_str(value),
        _ => word.push(UNKNOWN),
    }
}

/// `NAME=`.
fn starts_assignment(word: &str) -> bool {
    word.strip_suffix('=')
        .is_some_and(|name| name.chars().all(is_in_name))
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn is_blank(letter: char) -> bool {
    matches!(letter, ' ' | '\t')
}

fn is_operator(letter: char) -> bool {
    matches!(letter, ';' | '&' | '|' | '\n' | '(' | ')' | '<' | '>')
}
