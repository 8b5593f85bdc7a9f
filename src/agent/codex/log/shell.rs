//! Which files a line of shell reads, runs and writes. Codex has no skill tool, so the model uses a skill this way.

use super::words::{Lexer, MAX_PATH, Token, UNKNOWN, Variables, is_in_name};
use crate::agent::transcript::ActKind;
use crate::env::{leaf, tidy};
use crate::skill::pattern;
use std::path::{Path, PathBuf};

const READERS: [&str; 11] = [
    "cat",
    "sed",
    "head",
    "tail",
    "nl",
    "bat",
    "less",
    "more",
    "get-content",
    "gc",
    "type",
];
const WRITERS: [&str; 4] = ["tee", "set-content", "add-content", "out-file"];
const SHELLS: [&str; 4] = ["sh", "bash", "zsh", "dash"];
/// They run the first argument that is no option. A version may follow the name, as in `python3.12`.
const INTERPRETERS: [&str; 11] = [
    "python", "node", "ruby", "perl", "php", "py", "tsx", "ts-node", "rscript", "source", ".",
];
/// They are followed by a command, or by a script that they run themselves.
const LAUNCHERS: [&str; 22] = [
    "env", "sudo", "time", "timeout", "nohup", "command", "exec", "export", "if", "then", "elif",
    "else", "while", "do", "!", "{", "uv", "poetry", "npx", "bun", "deno", "run",
];
/// A launcher's options whose value is the next word.
const OPTIONS_WITH_VALUE: [&str; 4] = ["--with", "--python", "--project", "-u"];
/// How many shells deep a command is followed.
const MAX_DEPTH: usize = 4;

// `$name = ` or `$env:name = `.
pattern!(POWERSHELL_ASSIGNMENT, r"\$(\w+) *= *");

/// Something that is done to a file, by its absolute path.
#[derive(Debug, PartialEq)]
pub struct Touch {
    pub kind: ActKind,
    pub path: PathBuf,
}

/// Follows commands as a shell would, without running any.
pub struct Shell {
    /// `None` after a `cd` to a folder that is not known.
    cwd: Option<PathBuf>,
    variables: Variables,
    depth: usize,
    pub touches: Vec<Touch>,
}

impl Shell {
    pub fn new(cwd: Option<PathBuf>, home: &Path, codex_home: &Path) -> Shell {
        let known = [
            ("HOME", home),
            ("USERPROFILE", home),
            ("CODEX_HOME", codex_home),
        ];
        let variables = known.map(|(name, path)| (name.to_owned(), path.display().to_string()));
        Shell {
            cwd: cwd.map(|folder| portable(&folder.to_string_lossy()).into()),
            variables: Variables::from_iter(variables),
            depth: 0,
            touches: Vec::new(),
        }
    }

    /// A line for the session's own shell, which on Windows is PowerShell.
    pub fn run_line(&mut self, line: &str) {
        let cwd = self.cwd.as_deref().and_then(Path::to_str);
        if cwd.is_some_and(is_windows_path) {
            self.run_posix_line(&from_powershell(line));
        } else {
            self.run_posix_line(line);
        }
    }

    /// A `cd` in the line does not outlast it.
    fn run_posix_line(&mut self, line: &str) {
        let start = self.cwd.clone();
        let mut lexer = Lexer::new(line);
        let mut words = Vec::new();
        let mut outer_folders = Vec::new();
        while let Some(token) = lexer.next(&self.variables) {
            match token {
                // `cat < file` reads it as `cat file` does.
                Token::Word(word) | Token::Input(word) => words.push(word),
                Token::Output(file) => self.touch(ActKind::Edit, &file),
                Token::Separator => self.run(&std::mem::take(&mut words)),
                Token::OpenSubshell => outer_folders.push(self.cwd.clone()),
                Token::CloseSubshell => {
                    self.run(&std::mem::take(&mut words));
                    if let Some(outer) = outer_folders.pop() {
                        self.cwd = outer;
                    }
                }
            }
        }
        self.run(&words);
        self.cwd = start;
    }

    /// One command, already split into words.
    pub fn run(&mut self, words: &[String]) {
        let Some((program, arguments)) = self.without_launchers(words).split_first() else {
            return;
        };
        if program.contains(['/', '\\']) {
            self.touch(ActKind::Run, program);
        }
        let name = program_name(program);
        match name.as_str() {
            "cd" | "pushd" | "set-location" => {
                self.change_folder(operands(arguments).next().unwrap_or("~"))
            }
            "sed" if arguments.iter().any(|word| edits_in_place(word)) => {
                self.touch_all(ActKind::Edit, arguments);
            }
            "powershell" | "pwsh" | "cmd" => self.run_powershell(arguments),
            name if WRITERS.contains(&name) => self.touch_all(ActKind::Edit, arguments),
            name if READERS.contains(&name) => self.touch_all(ActKind::Read, arguments),
            name if SHELLS.contains(&name) => self.run_shell(arguments),
            name if INTERPRETERS.contains(&name) => self.run_script(arguments),
            _ => {}
        }
    }

    pub fn change_folder(&mut self, folder: &str) {
        self.cwd = match folder {
            "~" => self.variables.get("HOME").map(PathBuf::from),
            _ => self.locate(folder),
        };
    }

    pub fn touch(&mut self, kind: ActKind, file: &str) {
        if let Some(path) = self.locate(file) {
            self.touches.push(Touch { kind, path });
        }
    }

    /// Skips what comes before the program, as in `A=1 timeout 5 uv run`, and notes the variables.
    fn without_launchers<'a>(&mut self, mut words: &'a [String]) -> &'a [String] {
        while let Some((word, rest)) = words.split_first() {
            let is_setting =
                word.starts_with('-') || word.trim_end_matches('s').parse::<f32>().is_ok();
            if let Some((name, value)) = word.split_once('=')
                && name.chars().all(is_in_name)
            {
                self.variables.insert(name.to_owned(), value.to_owned());
            } else if OPTIONS_WITH_VALUE.contains(&word.as_str()) {
                words = rest.get(1..).unwrap_or_default();
                continue;
            } else if !is_setting && !LAUNCHERS.contains(&program_name(word).as_str()) {
                break;
            } else if word.contains("scripts/") {
                // A skill's script may have a launcher's name.
                break;
            }
            words = rest;
        }
        words
    }

    fn run_shell(&mut self, arguments: &[String]) {
        let mut options = arguments.iter().take_while(|word| word.starts_with('-'));
        let takes_line = options.any(|option| !option.starts_with("--") && option.contains('c'));
        if !takes_line {
            self.run_script(arguments);
        } else if let Some(line) = operands(arguments).next() {
            self.run_inner_line(line);
        }
    }

    /// What follows `-Command` is a line, and what follows `-File` a script.
    fn run_powershell(&mut self, arguments: &[String]) {
        for (index, argument) in arguments.iter().enumerate() {
            let rest = &arguments[index + 1..];
            match argument.to_lowercase().as_str() {
                "-command" | "-c" | "/c" => {
                    return self.run_inner_line(&from_powershell(&rest.join(" ")));
                }
                "-file" => return self.run_script(rest),
                _ => {}
            }
        }
        self.run_script(arguments);
    }

    fn run_inner_line(&mut self, line: &str) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            self.run_posix_line(line);
            self.depth -= 1;
        }
    }

    fn run_script(&mut self, arguments: &[String]) {
        // These only check the script's syntax, or run code that is given in its place.
        let runs_no_file = |word: &String| matches!(word.as_str(), "-n" | "--check" | "-c" | "-m");
        let mut options = arguments.iter().take_while(|word| word.starts_with('-'));
        if !options.any(runs_no_file)
            && let Some(script) = operands(arguments).next()
        {
            self.touch(ActKind::Run, script);
        }
    }

    fn touch_all(&mut self, kind: ActKind, arguments: &[String]) {
        for file in operands(arguments) {
            self.touch(kind, file);
        }
    }

    fn locate(&self, word: &str) -> Option<PathBuf> {
        if word.contains(UNKNOWN) {
            return None;
        }
        let mut path = PathBuf::from(word);
        if !path.has_root() && !is_windows_path(word) {
            path = self.cwd.as_ref()?.join(path);
        }
        if path.as_os_str().len() > MAX_PATH {
            return None;
        }
        Some(tidy(Path::new(&portable(&path.to_string_lossy()))))
    }
}

/// `C:\…`, `C:/…` or `\\server\…`.
pub fn is_windows_path(path: &str) -> bool {
    matches!(
        path.as_bytes(),
        [_, b':', b'/' | b'\\', ..] | [b'\\', b'\\', ..]
    )
}

/// A Windows path with `/`, which every system can take apart.
fn portable(path: &str) -> String {
    if is_windows_path(path) {
        path.trim_start_matches(r"\\?\").replace('\\', "/")
    } else {
        path.to_owned()
    }
}

/// The line as a POSIX shell would have it, as far as paths and variables go. In PowerShell a
/// backslash escapes nothing.
fn from_powershell(line: &str) -> String {
    let line = line.replace('\\', "/").replace("\r\n", "\n");
    let line = line.replace("$env:", "$").replace("$Env:", "$");
    POWERSHELL_ASSIGNMENT.replace_all(&line, "$1=").into_owned()
}

/// `python` for `/usr/bin/python3.12` or `C:\bin\Python.exe`.
fn program_name(program: &str) -> String {
    if program == "." {
        return program.to_owned();
    }
    let is_in_version = |letter: char| letter.is_ascii_digit() || letter == '.';
    let name = leaf(Path::new(&portable(program))).to_lowercase();
    name.trim_end_matches(".exe")
        .trim_end_matches(is_in_version)
        .to_owned()
}

fn operands(arguments: &[String]) -> impl Iterator<Item = &str> {
    let words = arguments.iter().map(String::as_str);
    words.filter(|word| !word.starts_with('-'))
}

/// `-i`, `-i.bak`, `-Ei` or `--in-place`.
fn edits_in_place(argument: &str) -> bool {
    let Some(letters) = argument.strip_prefix('-') else {
        return false;
    };
    let letters = letters.trim_start_matches(['n', 'E', 'r', 's', 'z']);
    letters.starts_with('i') || letters.starts_with("-in-place")
}
