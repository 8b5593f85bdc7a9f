//! Brings one agent's folder in line with the shelf.

use super::SyncSelection;
use super::contents::FolderContents;
use super::sharing::{Circumstances, Sharing};
use crate::change::{Content, Step};
use crate::env::{leaf, parent};
use crate::plan::draft::Draft;
use crate::plan::{Question, Rejection, SyncNote};
use crate::shelf::Row;
use crate::shelf::survey::PlannedCopy;
use crate::skill::candidate::Fault;
use crate::source::agents::{Agent, Synced, Target};
use crate::store::decisions::Topic;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// What became of the shelf's skills in one folder.
#[derive(Default)]
struct FolderResult {
    /// The links and copies that belong there.
    wanted: HashSet<PathBuf>,
    added: usize,
    /// How many the agent finds in another folder.
    found: usize,
    obstacles: Vec<SyncNote>,
}

impl Draft<'_> {
    pub(super) fn sync_folder(
        &mut self,
        agent: &Agent,
        selection: SyncSelection<'_>,
        contents: &mut FolderContents,
    ) -> Result<(), Rejection> {
        let mut result = FolderResult::default();
        for row in &self.shelf.rows {
            if selection.only.is_some_and(|key| *key != row.key) || self.has_left(row) {
                continue;
            }
            let path = agent.folder.join(row.candidate.name.as_str());
            let Some(sharing) = self.update_hold(agent, row, &path, selection, contents)? else {
                continue;
            };
            match sharing {
                Sharing::Missing | Sharing::Synced => {
                    if sharing == Sharing::Missing {
                        result.added += 1;
                    }
                    self.place(agent, row, &path)?;
                    contents.add(agent, row.candidate.name.to_string());
                    result.wanted.insert(path);
                }
                Sharing::Through(_) => result.found += 1,
                Sharing::Held | Sharing::Off => {}
                Sharing::Refused(_)
                | Sharing::Uncopyable(_)
                | Sharing::CopyChanged
                | Sharing::NameTaken => {
                    let skill = row.name().to_owned();
                    result.obstacles.push(SyncNote::Obstacle { skill, sharing });
                }
            }
        }
        self.withdraw_unwanted(agent, selection, &result.wanted, contents);
        if selection.only.is_none() {
            self.note_totals(agent, &result);
        }
        for note in result.obstacles {
            self.note_sync(agent, note);
        }
        Ok(())
    }

    /// Holds the skill back or releases it, as selected, and returns how the agent then stands
    /// with it.
    fn update_hold(
        &mut self,
        agent: &Agent,
        row: &Row,
        path: &Path,
        selection: SyncSelection<'_>,
        contents: &FolderContents,
    ) -> Result<Option<Sharing>, Rejection> {
        let key = path.to_string_lossy().into_owned();
        let recorded = self.recorded(Topic::Hold, &key);
        let was_held = recorded.unwrap_or_else(|| self.shelf.survey.holds.contains(&key));
        let is_to_hold = selection.hold.contains(&row.key);
        let is_held = is_to_hold || (was_held && !selection.release.contains(&row.key));
        let circumstances = Circumstances {
            is_held,
            seen_through: contents.seen_through(agent, &row.candidate.name),
        };
        let Some(sharing) = circumstances.sharing(self.shelf, row, agent) else {
            return Ok(None);
        };
        if is_to_hold && let Sharing::Through(folder) = sharing {
            return Err(Rejection::CannotHold {
                name: row.name().to_owned(),
                agent: agent.name.clone(),
                folder,
            });
        }
        if is_held != was_held {
            self.push(Step::Record {
                topic: Topic::Hold,
                key,
                value: is_held.then_some(true.into()),
            });
        }
        Ok(Some(sharing))
    }

    /// Links or copies the skill to `path`, unless it is there as it should be.
    fn place(&mut self, agent: &Agent, row: &Row, path: &Path) -> Result<(), Rejection> {
        if self.is_filled(path) {
            return Ok(());
        }
        let placement = &self.shelf.survey.placements[path];
        let source = row.candidate.entry.clone().ok_or(Rejection::NoFile)?;
        let record = Synced {
            source: source.clone(),
            hash: placement.copy.as_ref().and_then(|copy| copy.hash.clone()),
            former_source: None,
        };
        if let Target::Ours(current) = &placement.target
            && !self.is_vacated(path)
        {
            if *current == record {
                return Ok(());
            }
            self.trash(path);
        }
        let content = match &placement.copy {
            Some(copy) => {
                self.note_copy(agent, row, copy);
                Content::Copy {
                    from: source,
                    files: copy.bundle.paths(),
                }
            }
            None => Content::Link {
                target: placement.link.clone(),
            },
        };
        self.push(Step::Create {
            path: path.to_owned(),
            content,
        });
        self.push(Step::Record {
            topic: Topic::Sync,
            key: path.to_string_lossy().into_owned(),
            value: Some(serde_json::to_value(record)?),
        });
        Ok(())
    }

    fn note_copy(&mut self, agent: &Agent, row: &Row, copy: &PlannedCopy) {
        for omission in copy.bundle.omissions() {
            let skill = row.name().to_owned();
            self.note_sync(agent, SyncNote::Omitted { skill, omission });
        }
        if copy.exposes_skill {
            self.note_sync(agent, SyncNote::CopyInSight(row.name().to_owned()));
            self.ask(Question::CopyAnyway(row.name().to_owned()));
        }
    }

    /// Takes away what skillshelf put into the agent's folder and is no longer wanted there.
    fn withdraw_unwanted(
        &mut self,
        agent: &Agent,
        selection: SyncSelection<'_>,
        wanted: &HashSet<PathBuf>,
        contents: &mut FolderContents,
    ) {
        let shelf = self.shelf;
        let mut spared = 0;
        for (path, placement) in &shelf.survey.placements {
            if parent(path) != agent.folder || wanted.contains(path) {
                continue;
            }
            let name = leaf(path);
            let is_ours = self.is_taken(path, matches!(placement.target, Target::Ours(_)));
            let is_selected = match selection.only {
                Some(key) => shelf.row(key).is_some_and(|row| row.candidate.name == name),
                None => true,
            };
            if !is_ours || !is_selected {
                continue;
            }
            if self.is_source_unseen(&placement.target) {
                spared += 1;
                continue;
            }
            self.trash(path);
            self.push(Step::Record {
                topic: Topic::Sync,
                key: path.to_string_lossy().into_owned(),
                value: None,
            });
            contents.remove(agent, name);
        }
        if spared > 0 {
            self.note_sync(agent, SyncNote::KeepsUnseen(spared));
        }
    }

    /// Whether what it was made from could not be read, and so may still be there.
    fn is_source_unseen(&self, target: &Target) -> bool {
        let Target::Ours(Synced { source, .. }) = target else {
            return false;
        };
        let blind_spots = &self.shelf.setup().blind_spots;
        if blind_spots
            .iter()
            .any(|blind_spot| source.starts_with(&blind_spot.path))
        {
            return true;
        }
        self.shelf.named(&leaf(source)).any(|row| {
            let candidate = &row.candidate;
            candidate.entry.as_ref() == Some(source)
                && candidate.fault.as_ref().is_some_and(Fault::hides_skill)
                && !self.has_left(row)
        })
    }

    fn note_totals(&mut self, agent: &Agent, result: &FolderResult) {
        if result.added > 0 && agent.copies {
            self.note_sync(agent, SyncNote::GetsCopies(result.added));
        } else if result.added > 0 {
            self.note_sync(agent, SyncNote::GetsLinks(result.added));
        }
        if result.found > 0 {
            self.note_sync(agent, SyncNote::FindsByItself(result.found));
        }
    }
}
