//! Adds a skill or command to the user's or the project's folder.

use super::draft::Draft;
use super::{ArrivalNote, Note, Question, Rejection, Summary};
use crate::agent::claude::discovery::{name_refusal, placed};
use crate::change::{Content, Step};
use crate::env::parent;
use crate::skill::candidate::{Candidate, Kind, Root, SKILL_FILE, Scope};
use crate::skill::document::Document;
use crate::skill::name_field::as_yaml;
use std::path::PathBuf;
use std::sync::Arc;

const TEMPLATE: &str = include_str!("../../assets/new-skill.md");

/// Leaves room for the archive's date within a file name's 255 bytes.
const MAX_NAME_BYTES: usize = 200;

impl Draft<'_> {
    /// Starts a skill from the template.
    pub fn new_skill(&mut self, name: &str, scope: Scope) -> Result<Summary, Rejection> {
        if let Some(refusal) = name_refusal(name, Kind::Skill, scope) {
            let name = name.to_owned();
            return Err(Rejection::NameRefused { name, refusal });
        }
        if !is_plain_file_name(name) {
            return Err(Rejection::NotAFolderName(name.to_owned()));
        }
        let text = TEMPLATE
            .replace("{name}", &as_yaml(name))
            .replace("{title}", name);
        let candidate = Candidate {
            name: name.into(),
            doc: Document::parse(text.as_bytes(), "").ok().map(Arc::new),
            ..Candidate::default()
        };
        let file = SKILL_FILE.to_owned();
        let folder = self.create(scope, candidate, Content::Folder { file, text })?;
        self.to_edit = Some(folder.join(SKILL_FILE));
        Ok(Summary::Create {
            name: name.to_owned(),
            folder: parent(&folder).to_owned(),
        })
    }

    /// Adds `content`, which will load as `candidate`, and returns where.
    pub fn create(
        &mut self,
        scope: Scope,
        candidate: Candidate,
        content: Content,
    ) -> Result<PathBuf, Rejection> {
        self.create_in(self.root_for(scope)?, candidate, content)
    }

    pub fn create_in(
        &mut self,
        root: &Arc<Root>,
        candidate: Candidate,
        content: Content,
    ) -> Result<PathBuf, Rejection> {
        let name = candidate.name.to_string();
        let path = entry_path(root, candidate.kind, &name);
        let was_taken = self.shelf.row_at(&path).is_some();
        if self.is_taken(&path, was_taken) {
            return Err(Rejection::PathTaken(path));
        }
        // A name that loads from a plugin or a source may be reserved in this scope.
        let candidate = placed(candidate, name.clone(), root);
        if let Some(fault) = candidate.fault {
            return Err(Rejection::WouldNotLoad { name, fault });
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
        let mut notes = Vec::new();
        let mut rivals = Vec::new();
        for row in self.shelf.named(name) {
            if row.outcome.status.is_live() && !self.has_left(row) {
                rivals.push(row.id());
            }
        }
        if !rivals.is_empty() {
            notes.push(ArrivalNote::Rivals(rivals));
        }
        if let Some((state, layer)) = self.settings.state(name) {
            let file = layer.path.clone();
            notes.push(ArrivalNote::HasState { state, file });
        }
        let kind = arrival.kind;
        let hidden = self.hidden_by_first_folder(root, kind);
        if !hidden.is_empty() {
            notes.push(ArrivalNote::HidesMainCheckout { kind, hidden });
            self.ask(Question::CreateAnyway);
        }
        for note in notes {
            self.note(Note::Arrival(name.to_string(), note));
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
