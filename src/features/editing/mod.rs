//! Opens a skill in the user's editor and journals the result, or makes a new one.

pub mod commands;

use super::plan::Summary;
use super::plan::draft::Draft;
use crate::agent::claude::discovery::{name_refusal, placed};
use crate::app::App;
use crate::change::{Change, Edit, Writer};
use crate::env::{Env, leaf, parent};
use crate::error::refuse;
use crate::features::plan::{PLAIN_NAME_HINT, refusals};
use crate::skill::candidate::{Candidate, Kind, Root, SKILL_FILE, Scope};
use crate::skill::document::Document;
use crate::skill::name_field::as_yaml;
use crate::store::step::{Content, Step};
use crate::words::some_of;
use crate::{disk, platform};
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const HINT: &str = "VISUAL or EDITOR names the editor, such as \"code --wait\".";

/// How a visit to the editor ended. One that fails may have saved the file first.
pub struct EditorVisit {
    /// `None` if the file is as it was.
    pub edit: Option<Edit>,
    pub result: Result<()>,
}

impl App {
    /// Puts an edit into the journal, so that it can be undone. Returns the change's id.
    pub fn record_edit(&self, writer: &mut Writer<'_>, edit: Edit) -> Result<i64> {
        let mut skills = self.inputs.setup.candidates.iter();
        let name = match skills.find(|skill| skill.path.as_ref() == Some(&edit.file)) {
            Some(skill) => skill.name.to_string(),
            None => self.env.show(&edit.file),
        };
        let change = Change {
            summary: format!("edit {name}"),
            project: self.inputs.setup.main_checkout(),
            ..Change::default()
        };
        Ok(writer.record(&change, edit)?.id)
    }
}

/// Waits until the editor has closed.
pub fn open(env: &Env, file: &Path, line: Option<usize>) -> Result<EditorVisit> {
    let before = read_if_there(env, file)?;
    let result = run_editor(env, file, line);
    let after = read_if_there(env, file)?;
    let mut edit = None;
    if after != before {
        edit = Some(Edit::by_hand(
            file.to_owned(),
            before.as_deref(),
            after.as_deref(),
        ));
    }
    Ok(EditorVisit { edit, result })
}

fn read_if_there(env: &Env, file: &Path) -> Result<Option<Vec<u8>>> {
    match disk::read(file, disk::JSON_LIMIT) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if disk::is_absent(&error) => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", env.show(file))),
    }
}

fn run_editor(env: &Env, file: &Path, line: Option<usize>) -> Result<()> {
    let setting = editor_setting(env)?;
    let words = platform::split_command(setting).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        let message = format!("cannot make a command of the editor setting {setting}");
        return Err(refuse(message, HINT));
    };
    let status = env
        .command(&executable(env, program))
        .args(arguments)
        .args(file_arguments(program, file, line))
        .status()
        .map_err(|error| refuse(format!("cannot start the editor {program}: {error}"), HINT))?;
    ensure!(status.success(), "the editor {program} ended with {status}");
    Ok(())
}

/// `PATHEXT` is set on Windows, where `code` stands for `code.cmd`.
fn executable(env: &Env, program: &str) -> String {
    if let Some(extensions) = env.var("PATHEXT")
        && let Some(path) = env.var("PATH")
        && let Some(file) = platform::find_with_extension(program, path, extensions)
    {
        return file.to_string_lossy().into_owned();
    }
    program.to_owned()
}

fn editor_setting(env: &Env) -> Result<&str> {
    if let Some(setting) = env.var("VISUAL").or(env.var("EDITOR")) {
        return Ok(setting);
    }
    // With no terminal the default editor would wait for ever.
    if !std::io::stdin().is_terminal() {
        return Err(refuse("no editor is set, and there is no terminal", HINT));
    }
    Ok(platform::DEFAULT_EDITOR)
}

/// The line is passed only to editors whose way of taking it is known.
fn file_arguments(program: &str, file: &Path, line: Option<usize>) -> Vec<OsString> {
    let Some(line) = line else {
        return vec![file.into()];
    };
    let file_and_line = format!("{}:{line}", file.display());
    let name = leaf(program.as_ref()).to_lowercase();
    match name.trim_end_matches(".exe").trim_end_matches(".cmd") {
        "vi" | "vim" | "nvim" | "gvim" | "nano" | "pico" | "emacs" | "emacsclient" | "micro"
        | "kak" | "joe" | "mg" | "gedit" | "editor" => {
            vec![format!("+{line}").into(), file.into()]
        }
        "code" | "code-insiders" | "codium" | "cursor" | "windsurf" => {
            vec!["--goto".into(), file_and_line.into()]
        }
        "hx" | "helix" | "subl" | "zed" => vec![file_and_line.into()],
        _ => vec![file.into()],
    }
}

const TEMPLATE: &str = include_str!("../../../assets/new-skill.md");

/// Leaves room for the archive's date within a file name's 255 bytes.
const MAX_NAME_BYTES: usize = 200;

impl Draft<'_> {
    /// Starts a skill from the template.
    pub fn new_skill(&mut self, name: &str, scope: Scope) -> Result<Summary> {
        if let Some(refusal) = name_refusal(name, Kind::Skill, scope) {
            let message = format!("cannot create {name}: {refusal}");
            return Err(refuse(message, PLAIN_NAME_HINT));
        }
        if !is_plain_file_name(name) {
            let message = format!("cannot create {name}: it is no plain folder name");
            return Err(refuse(message, PLAIN_NAME_HINT));
        }
        let text = TEMPLATE
            .replace("{name}", &as_yaml(name))
            .replace("{title}", name);
        let candidate = Candidate {
            name: name.into(),
            doc: Document::parse(text.as_bytes(), "").ok().map(Arc::new),
            ..Candidate::default()
        };
        let root = self.root_for(scope)?;
        let file = SKILL_FILE.to_owned();
        let folder = self.create_in(root, candidate, Content::Folder { file, text })?;
        self.plan.to_edit = Some(folder.join(SKILL_FILE));
        let object = format!("{name} in {}", self.show(parent(&folder)));
        Ok(Summary::new("create", "created", object))
    }

    /// Adds `content`, which will load as `candidate`, and returns where.
    pub fn create_in(
        &mut self,
        root: &Arc<Root>,
        candidate: Candidate,
        content: Content,
    ) -> Result<PathBuf> {
        let name = candidate.name.to_string();
        let path = entry_path(root, candidate.kind, &name);
        let was_taken = self.shelf.row_at(&path).is_some();
        if self.is_taken(&path, was_taken) {
            return Err(refuse(
                format!("{} is there already", self.show(&path)),
                "Nothing was changed. Archive or remove that one first, or update it if it was installed.",
            ));
        }
        // A name that loads from a plugin or a source may be reserved in this scope.
        let candidate = placed(candidate, name.clone(), root);
        if let Some(fault) = candidate.fault {
            return Err(refusals::would_not_load(&name, &fault));
        }
        self.note_arrival(root, &candidate);
        self.push(Step::Create {
            path: path.clone(),
            content,
        });
        Ok(path)
    }

    /// Notes what follows from the arrival of a skill in `root`.
    pub fn note_arrival(&mut self, root: &Root, arrival: &Candidate) {
        let name = &arrival.name;

        let mut rivals = Vec::new();
        for row in self.shelf.named(name) {
            if row.outcome.status.is_live() && !self.has_left(row) {
                rivals.push(row.id());
            }
        }
        if !rivals.is_empty() {
            let rivals = some_of(rivals);
            self.note(format!(
                "{rivals} has the same name, and only one of them can run."
            ));
        }
        if let Some((state, layer)) = self.settings.state(name) {
            let file = self.show(&layer.path);
            self.note(format!("{name} is set to {} in {file}.", state.as_str()));
        }
        let kind = arrival.kind;
        let hidden = self.hidden_by_first_folder(root, kind);
        if !hidden.is_empty() {
            self.note(format!(
                "A first {} folder in this worktree hides the main checkout's: {}.",
                kind.folder(),
                some_of(hidden)
            ));
            self.ask("Create it all the same?");
        }
    }

    /// A worktree borrows the main checkout's skills or commands only while it has no folder of
    /// that kind. These are the names that it loses if `root` gets one.
    pub(super) fn hidden_by_first_folder(&self, root: &Root, kind: Kind) -> Vec<String> {
        let Some(repo) = &self.shelf.setup().repo else {
            return Vec::new();
        };
        let is_worktree_root = repo.is_worktree() && root.project.as_ref() == Some(&repo.root);
        let has_folder = self
            .shelf
            .survey
            .folders
            .contains(&root.dir.join(kind.folder()));
        if !is_worktree_root || has_folder {
            return Vec::new();
        }
        let rows = self.shelf.skills().iter();
        rows.filter(|row| row.candidate.kind == kind && row.candidate.project() == Some(&repo.main))
            .map(|row| row.name().to_owned())
            .collect()
    }
}

/// A skill is a folder. The command `git:commit` is the file `git/commit.md`.
pub fn entry_path(root: &Root, kind: Kind, name: &str) -> PathBuf {
    let folder = root.dir.join(kind.folder());
    match kind {
        Kind::Skill => folder.join(name),
        Kind::Workflow => folder.join(format!("{name}.js")),
        Kind::Command | Kind::Subagent => folder.join(format!("{}.md", name.replace(':', "/"))),
    }
}

/// Whether `name` is fit for a new file or folder: not hidden, not a path, and not taken for an option.
pub(super) fn is_plain_file_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with(['.', '-'])
        && !name.contains(['/', '\\'])
        && name.len() <= MAX_NAME_BYTES
}
