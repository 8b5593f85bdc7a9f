//! Applies a change whole or not at all, and rolls back one that was cut short.

use super::edit::Edit;
use super::journal::{self, JournalEntry, Progress};
use super::op::{self, Mark, Op};
use super::rehearsal::rehearse;
use super::{Change, Content, files, trash};
use crate::disk::{self, View};
use crate::env::{Env, real};
use crate::error::refuse;
use crate::store::decisions::{self, Topic};
use crate::store::schema::DECISIONS;
use crate::store::{Db, FileLock};
use anyhow::{Context, Result, bail};
use std::fs;
use std::path::{Path, PathBuf};

const LOCK: &str = "change.lock";
/// How often an edit is planned again because another program wrote the file meanwhile.
const ATTEMPTS: usize = 50;

/// Holds the one lock that covers applying, undoing and recovering.
pub struct Writer<'a> {
    pub(super) env: &'a Env,
    pub(super) db: Db,
    /// What recovery did.
    pub notices: Vec<String>,
    _lock: FileLock,
}

impl<'a> Writer<'a> {
    /// Waits for the lock, and rolls back whatever an earlier process left unfinished.
    pub fn open(env: &'a Env) -> Result<Writer<'a>> {
        let opened = FileLock::wait(&env.data_dir, LOCK)
            .and_then(|lock| Ok((lock, Db::open(env, &DECISIONS)?)));
        let (lock, mut db) = opened.map_err(|error| {
            refuse(
                format!(
                    "cannot keep a journal in {}: {error:#}",
                    env.show(&env.data_dir)
                ),
                "Nothing is changed unless it can be undone. SKILLSHELF_HOME names another folder.",
            )
        })?;
        let pending = journal::pending(&mut db)?;
        let mut writer = Writer {
            env,
            notices: std::mem::take(&mut db.notices),
            db,
            _lock: lock,
        };
        for mut entry in pending {
            let left = writer.roll_back(&mut entry).with_context(|| {
                format!(
                    "cannot roll back the unfinished change \"{}\"",
                    entry.summary
                )
            })?;
            writer.notices.push(format!(
                "the change \"{}\" was cut short, and has been rolled back{left}",
                entry.summary
            ));
        }
        Ok(writer)
    }

    /// The changes that were cut short, unless one is being made right now.
    pub fn unfinished(env: &Env, db: &mut Db) -> Result<Vec<JournalEntry>> {
        let pending = journal::pending(db)?;
        Ok(
            if pending.is_empty() || FileLock::is_held(&env.data_dir, LOCK) {
                Vec::new()
            } else {
                journal::pending(db)?
            },
        )
    }

    /// Refuses what `apply` would refuse, and writes nothing. Returns the disk as it would be.
    pub fn rehearse(env: &Env, db: &mut Db, change: &Change) -> Result<View> {
        let (ops, staged) = op::compile(env, &change.steps);
        Ok(rehearse(env, db, ops, &staged)?.view)
    }

    /// Applies a change. If it `continues` the newest entry, the two become one.
    pub fn apply(&mut self, change: &Change, continues: Option<i64>) -> Result<JournalEntry> {
        let (ops, staged) = op::compile(self.env, &change.steps);
        let ops = rehearse(self.env, &mut self.db, ops, &staged)?.ops;
        let env = self.env;
        let in_project = |path: &Path| {
            change.project != env.real_home
                && (path.starts_with(&change.project)
                    || path.ancestors().any(|folder| {
                        folder.ends_with(".claude")
                            && env.cwd.starts_with(crate::env::parent(folder))
                    }))
        };
        let is_profile = |path: &Path| {
            path.starts_with(&env.claude_dir) || (path.starts_with(&env.home) && !in_project(path))
        };
        let touched: Vec<bool> = ops
            .iter()
            .flat_map(Op::paths)
            .filter(|path| !path.starts_with(trash::folder(env)))
            .map(is_profile)
            .collect();
        let profile =
            (touched.is_empty() || touched.contains(&true)).then(|| env.claude_dir.clone());
        let entry = self.entry(
            change.summary.clone(),
            ops,
            profile,
            touched.contains(&false).then(|| change.project.clone()),
        );
        let earlier = match continues {
            Some(id) => journal::entries(&mut self.db)?
                .into_iter()
                .next()
                .filter(|newest| newest.id == id && newest.stands()),
            None => None,
        };
        self.perform(entry, &staged, earlier)
    }

    pub fn purge(&mut self, items: &[trash::Item]) -> Result<()> {
        trash::purge(items)
    }

    pub(super) fn entry(
        &self,
        summary: String,
        ops: Vec<Op>,
        profile: Option<PathBuf>,
        project: Option<PathBuf>,
    ) -> JournalEntry {
        JournalEntry {
            id: 0,
            at: self.env.now(),
            profile,
            project,
            summary,
            progress: Progress::Pending,
            undoes: None,
            undone_by: None,
            ops,
            begun: 0,
        }
    }

    pub(super) fn perform(
        &mut self,
        mut entry: JournalEntry,
        staged: &[(PathBuf, &Content)],
        earlier: Option<JournalEntry>,
    ) -> Result<JournalEntry> {
        journal::save(&mut self.db, &mut entry, None)
            .context("cannot write the journal, so nothing was changed")?;
        let done = self.run(&mut entry, staged).and_then(|()| {
            let mut done = JournalEntry {
                progress: Progress::Done,
                ..entry.clone()
            };
            if let Some(earlier) = earlier.clone() {
                done.ops.splice(..0, earlier.ops);
                (done.profile, done.project) = (
                    done.profile.or(earlier.profile),
                    done.project.or(earlier.project),
                );
            }
            journal::save(&mut self.db, &mut done, earlier.map(|earlier| earlier.id))?;
            Ok(done)
        });
        done.map_err(|error| match self.roll_back(&mut entry) {
            Ok(left) => refuse(
                format!("{error:#}"),
                format!("The change was rolled back{left}."),
            ),
            Err(_) => refuse(
                format!("{error:#}"),
                "The change is unfinished. The next one rolls it back first.",
            ),
        })
    }

    fn run(&mut self, entry: &mut JournalEntry, staged: &[(PathBuf, &Content)]) -> Result<()> {
        for (slot, content) in staged {
            fs::create_dir_all(crate::env::parent(slot))?;
            files::stage(content, slot).context("cannot prepare the new files")?;
        }
        for at in 0..entry.ops.len() {
            match entry.ops[at].clone() {
                Op::Edit(edit) => {
                    let place = self.env.show(&edit.file);
                    let note = |db: &mut Db, edit: &Edit| {
                        (entry.ops[at], entry.begun) = (Op::Edit(edit.clone()), at + 1);
                        journal::save(db, entry, None)
                    };
                    self.edit(&edit, false, note)
                        .with_context(|| format!("cannot change {place}"))?;
                }
                op => {
                    journal::advance(&mut self.db, entry, at + 1)?;
                    self.execute(&op)?;
                    if let Op::Move { to, arrived, .. } = &mut entry.ops[at] {
                        *arrived = Mark::of(to);
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads, plans, has the plan noted, and writes only if the file is still what was read.
    /// False if it is `lenient`, and passed over a key that someone else has set.
    fn edit(
        &mut self,
        planned: &Edit,
        lenient: bool,
        mut note: impl FnMut(&mut Db, &Edit) -> Result<()>,
    ) -> Result<bool> {
        let key = planned.file.to_string_lossy();
        for _ in 0..ATTEMPTS {
            let (current, mut edit) = (
                files::read_for_edit(self.env, &planned.file)?,
                planned.clone(),
            );
            let whole = !lenient || edit.keep_untouched(current.as_deref())?;
            let new = edit.run(current.as_deref(), op::is_ours(&mut self.db, &edit.file)?)?;
            note(&mut self.db, &edit)?;
            if new == current || files::swap(&edit.file, current.as_deref(), new.as_deref())? {
                if edit.creates_file() || new.is_none() {
                    decisions::set(
                        &mut self.db,
                        Topic::Created,
                        &key,
                        new.map(|_| true.into()).as_ref(),
                    )?;
                }
                return Ok(whole);
            }
        }
        bail!("another program keeps writing it")
    }

    /// False if it left a part of an edit alone.
    fn execute(&mut self, op: &Op) -> Result<bool> {
        let env = self.env;
        files::checkpoint()?;
        match op {
            Op::Edit(edit) => return self.edit(edit, true, |_, _| Ok(())),
            Op::Move { from, to, .. } => {
                if to.starts_with(trash::folder(env)) {
                    trash::open(env, to, from)?;
                }
                files::relocate(from, to).with_context(|| {
                    format!("cannot move {} to {}", env.show(from), env.show(to))
                })?;
                self.tidy(from);
            }
            Op::MakeFolder(path) => fs::create_dir_all(path)
                .with_context(|| format!("cannot create {}", env.show(path)))?,
            Op::DropFolder(path) => drop(fs::remove_dir(path)),
            Op::Record {
                topic, key, after, ..
            } => decisions::set(&mut self.db, *topic, key, after.as_ref())?,
        }
        Ok(true)
    }

    fn tidy(&self, path: &Path) {
        if path.starts_with(trash::folder(self.env)) {
            trash::close(path);
        }
    }

    /// Reverses the ops that may have run, as far as the disk shows that they did. Returns a clause on what it left alone.
    fn roll_back(&mut self, entry: &mut JournalEntry) -> Result<String> {
        let mut left = Vec::new();
        for (at, op) in entry.ops.clone().iter().enumerate().rev() {
            if at < entry.begun {
                if !self.reverse(op)? {
                    left.extend(op.paths().last().map(|path| self.env.show(path)));
                }
                // Noted, so that a rollback that is itself cut short does not reverse anything twice.
                drop(journal::advance(&mut self.db, entry, at));
            }
            if let Op::Move {
                from, to, staged, ..
            } = op
            {
                // Content that reached its place may have been edited there, so it stays in the trash.
                if *staged && !trash::is_open(from) {
                    files::discard(from)?;
                }
                self.tidy(from);
                self.tidy(to);
            }
        }
        entry.progress = Progress::Failed;
        journal::save(&mut self.db, entry, None)?;
        Ok(if left.is_empty() {
            String::new()
        } else {
            format!(
                ", except for {}, changed since",
                crate::words::some_of(left)
            )
        })
    }

    /// False if something has changed since, and was left alone.
    fn reverse(&mut self, op: &Op) -> Result<bool> {
        match op {
            Op::Edit(edit) => {
                files::discard(&files::beside(&real(&edit.file)))?;
                match self.execute(&op.inverse()) {
                    Err(error) if crate::error::hint(&error).is_some() => Ok(false),
                    reversed => reversed
                        .with_context(|| format!("cannot change {}", self.env.show(&edit.file))),
                }
            }
            Op::Move { from, to, .. } => {
                let ends = (disk::taken(from), disk::taken(to));
                [from, to]
                    .into_iter()
                    .filter(|_| ends != (false, false))
                    .try_for_each(|end| files::discard(&files::beside(end)))?;
                match ends {
                    (true, false) => Ok(true),
                    (false, true) => self.execute(&op.inverse()),
                    // A move between file systems was cut short after its copy.
                    (true, true) if files::same_tree(from, to) => {
                        files::drop_copy(to, &files::beside(to)).map(|()| true)
                    }
                    _ => Ok(false),
                }
            }
            _ => self.execute(&op.inverse()),
        }
    }
}
