//! Changes to a skill's files: archive, restore, remove, start a new one, and the mechanical fixes.

use super::draft::Draft;
use crate::agent::claude::discovery::{name_refusal, placed};
use crate::agent::claude::settings::OVERRIDES;
use crate::change::{Content, Dialect, Key, Step, archive};
use crate::check::Fix;
use crate::env::parent;
use crate::error::refuse;
use crate::shelf::Row;
use crate::skill::candidate::{Candidate, Kind, Root, SKILL_FILE, Scope};
use crate::skill::document::Document;
use crate::skill::key::SkillKey;
use crate::store::decisions::Topic;
use crate::words::{count, some_of};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const TEMPLATE: &str = include_str!("../../assets/new-skill.md");

/// The row's folder, file or link, if it is the user's to `verb`.
pub fn own_entry<'a>(row: &'a Row, verb: &str) -> Result<&'a Path> {
    let (candidate, name) = (&row.candidate, row.name());
    let turn_off = format!("Turn it off: skillshelf set off {name}");
    let (why, hint) = match candidate.scope {
        Scope::Plugin => (
            "it belongs to a plugin",
            format!(
                "Turn the plugin off: skillshelf plugin off {}",
                candidate.plugin.as_deref().unwrap_or_default()
            ),
        ),
        Scope::Bundled => ("it ships inside Claude Code", turn_off),
        Scope::Managed => ("an administrator installed it", turn_off),
        Scope::Synced => ("it is synced from claude.ai", "Change it there.".to_owned()),
        _ => return candidate.entry.as_deref().context("it has no file"),
    };
    Err(refuse(format!("cannot {verb} {name}: {why}"), hint))
}

/// The file to open in the editor, and the line on which its body starts.
pub fn editable(row: &Row) -> Result<(&Path, Option<usize>)> {
    let line = row
        .candidate
        .doc
        .as_ref()
        .map(|doc| doc.line_at(doc.front.body_start));
    Ok((
        row.candidate
            .path
            .as_deref()
            .unwrap_or(own_entry(row, "edit")?),
        line,
    ))
}

impl<'a> Draft<'a> {
    pub fn archive(&mut self, keys: &[SkillKey]) -> Result<String> {
        let (rows, date) = (self.rows(keys)?, self.shelf.now().date());
        let mut places = Vec::new();
        for row in &rows {
            let (from, root) = (
                own_entry(row, "archive")?,
                row.candidate.root.as_ref().context("it has no root")?,
            );
            let is_taken = |path: &Path| {
                self.shelf
                    .inputs
                    .archive
                    .iter()
                    .any(|item| item.entry == path)
            };
            let to = archive::destination(root, row.candidate.kind, from, &date, is_taken)
                .context("its name is not UTF-8, so rename it first")?;
            self.warn_of_exposure(row, root);
            places.push(self.show(&to));
            self.take_away(
                row,
                &rows,
                Step::Move {
                    from: from.to_owned(),
                    to,
                },
            );
        }
        let place = if let [one] = places.as_slice() {
            format!(" to {one}")
        } else {
            String::new()
        };
        Ok(format!(
            "archive {}{place}",
            some_of(rows.iter().map(|row| row.name()))
        ))
    }

    pub fn remove(&mut self, keys: &[SkillKey]) -> Result<String> {
        let archived = |key: &SkillKey| {
            self.shelf
                .inputs
                .archive
                .iter()
                .find(|item| SkillKey::of(&item.candidate) == *key)
        };
        let items: Vec<_> = keys.iter().filter_map(archived).collect();
        let rows = self.rows(
            &keys
                .iter()
                .filter(|key| archived(key).is_none())
                .cloned()
                .collect::<Vec<_>>(),
        )?;
        let names = some_of(
            rows.iter()
                .map(|row| row.name())
                .chain(items.iter().map(|item| item.candidate.name.as_str())),
        );
        self.ask(format!("Move {names} to the trash?"));
        for row in &rows {
            self.take_away(
                row,
                &rows,
                Step::Trash {
                    path: own_entry(row, "remove")?.to_owned(),
                },
            );
        }
        self.steps.extend(items.iter().map(|item| Step::Trash {
            path: item.entry.clone(),
        }));
        // A later skill of the same name is not from that source.
        let origins = items
            .iter()
            .filter(|item| !item.put_back)
            .map(|item| &item.origin);
        let folders = rows
            .iter()
            .filter_map(|row| row.candidate.entry.as_ref())
            .chain(origins);
        let installed =
            folders.filter_map(|folder| self.shelf.survey.installs.get(&*folder.to_string_lossy()));
        self.steps.extend(installed.map(|key| Step::Record {
            topic: Topic::Install,
            key: key.clone(),
            value: None,
        }));
        Ok(format!("remove {names} to the trash"))
    }

    fn take_away(&mut self, row: &Row, together: &[&Row], step: Step) {
        self.tell_what_depends_on(row, together);
        if let Some(entry) = &row.candidate.entry {
            self.taken.remove(entry);
        }
        self.steps.push(step);
    }

    pub fn restore(&mut self, keys: &[SkillKey]) -> Result<String> {
        let mut names = Vec::new();
        for key in keys {
            let item = self
                .shelf
                .inputs
                .archive
                .iter()
                .find(|item| SkillKey::of(&item.candidate) == *key)
                .context("it is no longer in the archive")?;
            let (name, root) = (
                &item.candidate.name,
                item.candidate.root.as_ref().context("it has no root")?,
            );
            if item.put_back {
                return Err(refuse(
                    format!(
                        "cannot restore {name}: {} is there already",
                        self.show(&item.origin)
                    ),
                    "Archive or remove that one first. Nothing was changed.",
                ));
            }
            self.note_arrival(root, &item.candidate);
            self.taken.insert(item.origin.clone());
            self.steps.push(Step::Move {
                from: item.entry.clone(),
                to: item.origin.clone(),
            });
            let holder = archive::folder(root, item.candidate.kind);
            self.steps.extend(
                parent(&item.entry)
                    .ancestors()
                    .take_while(|folder| folder.starts_with(&holder))
                    .map(|folder| Step::Prune {
                        path: folder.to_owned(),
                    }),
            );
            names.push(name);
        }
        Ok(format!("restore {}", some_of(names)))
    }

    pub fn start(&mut self, name: &str, scope: Scope) -> Result<String> {
        let is_path =
            name.starts_with(['.', '-']) || name.contains(['/', '\\']) || name.len() > 200;
        if let Some(why) = name_refusal(name, Kind::Skill, scope)
            .map(|refusal| refusal.to_string())
            .or(is_path.then(|| "it is no plain folder name".to_owned()))
        {
            return Err(refuse(
                format!("cannot create {name}: {why}"),
                "Use lower-case letters, digits and hyphens.",
            ));
        }
        let is_plain = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '-')
            && !name.contains("---");
        let stated = if is_plain {
            name.to_owned()
        } else {
            serde_json::Value::from(name)
                .to_string()
                .replace("---", "-\\u002d-")
        };
        let text = TEMPLATE.replace("{name}", &stated).replace("{title}", name);
        let doc = Document::parse(text.as_bytes(), "").ok().map(Arc::new);
        let path = self.create(
            scope,
            Candidate {
                name: name.into(),
                doc,
                ..Candidate::default()
            },
            Content::Folder {
                file: SKILL_FILE.to_owned(),
                text,
            },
        )?;
        self.to_edit = Some(path.join(SKILL_FILE));
        Ok(format!("create {name} in {}", self.show(parent(&path))))
    }

    pub fn root_for(&self, scope: Scope) -> Result<&'a Arc<Root>> {
        self.shelf.setup().root_for(scope).ok_or_else(|| {
            refuse(
                "there is no project here",
                "Start in a project's folder, or use --to user.",
            )
        })
    }

    /// Adds a new skill or command to the user's or the project's folder, and returns where.
    pub fn create(&mut self, scope: Scope, new: Candidate, content: Content) -> Result<PathBuf> {
        let (root, name) = (self.root_for(scope)?, new.name.to_string());
        let path = root
            .dir
            .join(new.kind.folder())
            .join(if new.kind == Kind::Skill {
                name.clone()
            } else {
                format!("{}.md", name.replace(':', "/"))
            });
        if !self.taken.insert(path.clone()) {
            return Err(refuse(
                format!("{} is there already", self.show(&path)),
                "Nothing was changed. Archive or remove that one first, or update it if it was installed.",
            ));
        }
        let new = placed(
            Candidate {
                entry: Some(path.clone()),
                path: None,
                real: None,
                plugin: None,
                ..new
            },
            name.clone(),
            root,
        );
        if let Some(fault) = &new.fault {
            return Err(refuse(
                format!("Claude Code would not load {name}: {}", fault.reason()),
                "Nothing was changed.",
            ));
        }
        self.note_arrival(root, &new);
        self.steps.push(Step::Create {
            path: path.clone(),
            content,
        });
        Ok(path)
    }

    /// Says what follows from the arrival of a skill in `root`.
    fn note_arrival(&mut self, root: &Root, new: &Candidate) {
        let rivals: Vec<String> = self
            .shelf
            .named(&new.name)
            .filter(|row| row.outcome.status.is_live())
            .map(Row::id)
            .collect();
        self.notes.extend((!rivals.is_empty()).then(|| {
            format!(
                "{} has the same name, and only one of them can run.",
                some_of(rivals)
            )
        }));
        if let Some((state, layer)) = self.setup.settings.state(&new.name) {
            self.notes.insert(format!(
                "{} is set to {} in {}.",
                new.name,
                state.as_str(),
                self.show(&layer.path)
            ));
        }
        if !self
            .shelf
            .survey
            .folders
            .contains(&root.dir.join(new.kind.folder()))
        {
            let repo = self
                .setup
                .repo
                .clone()
                .filter(|repo| repo.is_worktree() && root.project.as_ref() == Some(&repo.root));
            let is_borrowed = |other: &Candidate| {
                other.kind == new.kind
                    && repo
                        .as_ref()
                        .is_some_and(|repo| other.project() == Some(&repo.main))
            };
            let hidden: Vec<&str> = self
                .shelf
                .rows
                .iter()
                .filter(|row| is_borrowed(&row.candidate))
                .map(Row::name)
                .collect();
            if !hidden.is_empty() {
                self.note(format!(
                    "A first {} folder in this worktree hides the main checkout's: {}.",
                    new.kind.folder(),
                    some_of(hidden)
                ));
                self.ask("Create it all the same?".to_owned());
            }
        }
    }

    pub fn fix(&mut self, fixes: &[Fix]) -> Result<String> {
        for fix in fixes {
            match fix.clone() {
                Fix::DropOverride { file, name } => self.steps.push(Step::Key {
                    file,
                    dialect: Dialect::Settings,
                    key: Key::within(OVERRIDES, &name),
                    value: None,
                }),
                Fix::TrashLink(path) => self.steps.push(Step::Trash { path }),
                Fix::Rename(from) => {
                    self.steps.push(Step::Move {
                        to: from.with_file_name(SKILL_FILE),
                        from,
                    });
                }
            }
        }
        Ok(match self.steps.last().filter(|_| fixes.len() == 1) {
            Some(step) => format!("fix: {}", step.describe(self.shelf.env())),
            None => format!("fix {}", count(fixes.len(), "problem")),
        })
    }
}
