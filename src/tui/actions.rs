//! The actions that ask for something to be done. One that cannot act on this row says why, and what can be done instead.

use super::deck::Deck;
use super::items::Item;
use super::keys::Action;
use super::list::Cursor;
use super::overlay::Overlay;
use super::screen::{Cycling, Message, Screen, Tab, TerminalRequest, Tone};
use crate::agent::claude::precedence::Status;
use crate::agent::claude::settings::{SettingsLevel, State};
use crate::app::App;
use crate::app::jobs::{Confirmation, Job};
use crate::change::trash;
use crate::plan::effect::Totals;
use crate::plan::{self, Request, Sharing};
use crate::present::history::purge_question;
use crate::shelf::Row;
use crate::skill::candidate::Scope;
use crate::skill::key::SkillKey;
use crate::words::{capital, count, some_of};
use anyhow::Result;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// How long Space must rest before the state is saved.
const REST: Duration = Duration::from_millis(450);

fn keys<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<SkillKey> {
    rows.into_iter().map(|row| row.key.clone()).collect()
}

impl Screen {
    pub fn work(&mut self, action: Action) -> Option<TerminalRequest> {
        let scope = if self.project_only {
            Scope::Project
        } else {
            Scope::User
        };
        match action {
            Action::Cycle | Action::Toggle => self.change_state(action),
            Action::Where => {
                self.project_only = !self.project_only;
                self.say(
                    Tone::Plain,
                    if self.project_only {
                        "States and new skills are now for this project only."
                    } else {
                        "States and new skills are now for every project. A project's own skill is still set here."
                    },
                );
            }
            Action::Archive | Action::Remove | Action::Restore => self.move_files(action),
            Action::Edit => return self.edit(),
            Action::Keep => {
                let rows = self.target_rows();
                let request = Request::Keep {
                    lift: rows.iter().all(|row| row.kept),
                    keys: keys(rows),
                };
                self.request(request);
            }
            Action::New => self.overlay = Some(Overlay::NewSkill(Default::default(), scope)),
            Action::CopyOut => self.copy_out(),
            Action::Sync => self.send(Job::Make(
                Request::Sync {
                    agents: Vec::new(),
                    scope,
                    hold: Vec::new(),
                    release: Vec::new(),
                    only: None,
                },
                Confirmation::Confirm,
            )),
            Action::Share => self.share()?,
            Action::Fix => self.fix(),
            Action::Undo => self.send(Job::Undo {
                id: None,
                agreed: false,
            }),
            Action::UndoThis => {
                let id = self.list().selected().and_then(|item| {
                    if let Item::Change(at) = item {
                        Some(self.journal[at].id)
                    } else {
                        None
                    }
                });
                self.send(Job::Undo { id, agreed: false });
            }
            Action::Purge if self.trash.is_empty() => self.say(Tone::Plain, "The trash is empty."),
            Action::Purge => {
                let (env, now) = (self.shelf.env(), self.shelf.now());
                let line = |item: &trash::Item| {
                    format!(
                        "{}  {}",
                        env.show(item.origin.as_ref().unwrap_or(&item.path)),
                        item.at.map(|at| at.ago(now)).unwrap_or_default()
                    )
                };
                self.ask(
                    purge_question(self.trash.len()),
                    self.trash.iter().map(line).collect(),
                    None,
                    Job::Purge(self.trash.clone()),
                );
            }
            Action::Install | Action::InstallHere => {
                let catalog = self.catalog.as_ref()?;
                let packages: Vec<_> = self
                    .list()
                    .targets()
                    .into_iter()
                    .filter_map(|item| {
                        if let Item::Package(at) = item {
                            Some(catalog.packages[at].clone())
                        } else {
                            None
                        }
                    })
                    .collect();
                self.send(Job::Install(
                    packages,
                    if action == Action::Install {
                        Scope::User
                    } else {
                        Scope::Project
                    },
                ));
            }
            Action::Fetch | Action::Update if self.fetching.is_none() => {
                self.fetching = Some(String::new());
                self.worker.cancel.store(false, Relaxed);
                self.worker.send(if action == Action::Fetch {
                    Job::Catalog { fetch: true }
                } else {
                    Job::FindUpdates
                });
            }
            Action::Project => match App::projects(&self.shelf.inputs.history) {
                projects if projects.is_empty() => self.say(
                    Tone::Plain,
                    "The history has no project yet. -C DIR starts in any folder.",
                ),
                projects => self.overlay = Some(Overlay::Projects(projects, Cursor::default())),
            },
            // Advice from half a history, or without knowing who points at a skill, could do harm.
            Action::Review | Action::Fit if self.scanning || self.surveyed.is_none() => {
                self.deferred = Some(action);
                self.say(
                    Tone::Plain,
                    "This opens as soon as the history has been read.",
                );
            }
            Action::Review => {
                self.overlay = Some(Overlay::Deck(Box::new(Deck::new(self.surveyed.clone()?))))
            }
            Action::Fit if self.alert.dropped == 0 => self.say(
                Tone::Good,
                format!(
                    "Every description fits: {}.",
                    Totals::of(&self.shelf.listing).sentence()
                ),
            ),
            Action::Fit => self.send(Job::ProposeFit),
            _ => {}
        }
        None
    }

    pub fn level(&self) -> Option<SettingsLevel> {
        self.project_only.then_some(SettingsLevel::Local)
    }

    /// The targets that `can` accepts. The others are named in the question, or the first is explained if none is left.
    fn partition_targets(
        &mut self,
        can: impl Fn(&Row) -> Result<(), String>,
    ) -> Option<Vec<SkillKey>> {
        let (partition_targets, unable): (Vec<&Row>, Vec<&Row>) = self
            .target_rows()
            .into_iter()
            .partition(|row| can(row).is_ok());
        let (partition_targets, why) = (
            keys(partition_targets),
            unable.first().and_then(|row| can(row).err()),
        );
        let left_out = format!(
            "Left out, because this cannot be done to them: {}.",
            some_of(unable.iter().map(|row| row.name()))
        );
        match (partition_targets.is_empty(), why) {
            (true, Some(why)) => self.say(Tone::Plain, why),
            (false, Some(_)) => self.preface = vec![left_out],
            (_, None) => {}
        }
        Some(partition_targets).filter(|partition_targets| !partition_targets.is_empty())
    }

    fn change_state(&mut self, action: Action) {
        let rows = self.target_rows();
        let of_plugin = |row: &&Row| {
            row.candidate.scope == Scope::Plugin && row.candidate.plugin == rows[0].candidate.plugin
        };
        if let Some(plugin) = rows
            .first()
            .filter(|_| rows.iter().all(of_plugin))
            .and_then(|row| self.shelf.setup().plugin(row.candidate.plugin.as_ref()?))
        {
            let on = !self.shelf.setup().is_on(plugin);
            let request = Request::Plugin {
                id: plugin.id.clone(),
                on,
                to: self.level(),
                keep: Vec::new(),
            };
            let way_out = if on {
                ""
            } else {
                " To keep some, mark them and press c."
            };
            self.preface = vec![format!(
                "A plugin's skills ignore overrides, so only the whole plugin can be switched.{way_out}"
            )];
            return self.send(Job::Make(request, Confirmation::Confirm));
        }
        let shelf = self.shelf.clone();
        let can = |row: &Row| {
            match (row.candidate.scope, row.outcome.status) {
            (Scope::Plugin, _) => {
                Err("A plugin's skills ignore overrides. Space on one of them offers to turn the plugin off."
                    .to_owned())
            }
            (Scope::Synced, _) => Err(format!("{} is synced from claude.ai. Turn it off there.", row.name())),
            (_, Status::Shadowed) => Err(format!(
                "A state belongs to a name, so it would change the {} that runs too. Press a to archive this copy.",
                row.name()
            )),
            (_, Status::Broken) => Err(format!(
                "{} does not load: {}. Press e to edit it, or d to remove it.",
                row.name(),
                row.outcome.reason.as_ref().map(|reason| reason.text(shelf.env())).unwrap_or_default()
            )),
            _ => Ok(()),
        }
        };
        let Some(keys) = self.partition_targets(can) else {
            return;
        };
        let now = self
            .ahead
            .get(&keys[0])
            .copied()
            .or(self.shelf.row(&keys[0]).map(|row| row.outcome.state))
            .unwrap_or(State::On);
        let state = match action {
            Action::Cycle => now.next(),
            _ if now == State::Off => State::On,
            _ => State::Off,
        };
        self.ahead
            .extend(keys.iter().map(|key| (key.clone(), state)));
        let continues = self
            .cycling
            .take()
            .is_some_and(|run| run.keys == keys && (run.continues || run.due.is_none()));
        self.cycling = Some(Cycling {
            keys,
            state,
            due: Some(Instant::now() + REST),
            continues,
        });
        if action == Action::Toggle {
            self.save_cycling();
            self.cycling = None;
        }
    }

    pub fn save_cycling(&mut self) {
        let to = self.level();
        let Some(run) = self.cycling.as_mut().filter(|run| run.due.is_some()) else {
            return;
        };
        run.due = None;
        let (request, continues) = (
            Request::State {
                keys: run.keys.clone(),
                state: run.state,
                to,
            },
            run.continues,
        );
        if continues && self.list().marks.is_empty() {
            self.send(Job::Make(request, Confirmation::Continues))
        } else {
            self.request(request)
        }
    }

    fn move_files(&mut self, action: Action) {
        let keys = if self.tab == Tab::Archive {
            let key = |item: Item| {
                if let Item::Archived(at) = item {
                    Some(SkillKey::of(&self.shelf.inputs.archive[at].candidate))
                } else {
                    None
                }
            };
            Some(
                self.list()
                    .targets()
                    .into_iter()
                    .filter_map(key)
                    .collect::<Vec<_>>(),
            )
            .filter(|keys| !keys.is_empty())
        } else {
            self.partition_targets(|row| {
                movable(
                    row,
                    if action == Action::Archive {
                        "archive"
                    } else {
                        "remove"
                    },
                )
            })
        };
        if action != Action::Remove && self.list().marks.is_empty() {
            self.leaving.extend(keys.iter().flatten().cloned());
            self.refill(self.tab);
        }
        match (keys, action) {
            (None, _) => {}
            (Some(keys), Action::Archive) => self.request(Request::Archive(keys)),
            (Some(keys), Action::Restore) => self.request(Request::Restore(keys)),
            (Some(keys), _) => self.request(Request::Remove(keys)),
        }
    }

    fn edit(&mut self) -> Option<TerminalRequest> {
        let Item::Finding(at) = self.list().selected()? else {
            return self
                .target_under_cursor()
                .and_then(|row| self.edit_row(row));
        };
        let finding = self.findings.as_ref()?.get(at)?.clone();
        let row = finding
            .key
            .as_ref()
            .and_then(|key| self.shelf.row(key))
            .filter(|row| row.candidate.path == finding.path)
            .cloned();
        match (
            finding.path.filter(|path| path.is_file()),
            row.as_ref().map(|row| movable(row, "edit")),
        ) {
            (_, Some(Err(why))) => self.say(Tone::Plain, why),
            (None, _) => {
                self.message = Some(Message {
                    tone: Tone::Plain,
                    text: "There is no file to open.".to_owned(),
                    notes: vec![finding.hint],
                })
            }
            (Some(path), _) => {
                self.in_editor = row;
                return Some(TerminalRequest::Edit(path, finding.line));
            }
        }
        None
    }

    fn target_under_cursor(&self) -> Option<Row> {
        self.selected_row()
            .or_else(|| self.target_rows().first().copied())
            .cloned()
    }

    pub fn edit_row(&mut self, row: Row) -> Option<TerminalRequest> {
        if let Err(why) = movable(&row, "edit") {
            self.say(Tone::Plain, why);
            return None;
        }
        let outside = plan::editable(&row)
            .ok()
            .map(|(file, line)| TerminalRequest::Edit(file.to_owned(), line));
        self.in_editor = Some(row);
        outside
    }

    pub fn edited(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.in_editor = None;
            self.complain(&error);
        }
        self.worker.send(Job::Edited);
    }

    fn copy_out(&mut self) {
        let is_plugins = |row: &Row| {
            if row.candidate.scope == Scope::Plugin {
                Ok(())
            } else {
                Err("Only a plugin's skill can be copied out.".to_owned())
            }
        };
        let Some(keep) = self.partition_targets(is_plugins) else {
            return;
        };
        let id = self
            .shelf
            .row(&keep[0])
            .and_then(|row| row.candidate.plugin.clone())
            .unwrap_or_default();
        self.send(Job::Make(
            Request::Plugin {
                id,
                on: false,
                to: self.level(),
                keep,
            },
            Confirmation::Confirm,
        ));
    }

    fn share(&mut self) -> Option<()> {
        let (row, (agent, sharing)) = (
            self.selected_row()?,
            self.agents().into_iter().nth(self.agent.at)?,
        );
        let (hold, release) = match sharing {
            Sharing::Synced => (keys([row]), Vec::new()),
            Sharing::Missing | Sharing::Held => (Vec::new(), keys([row])),
            other => {
                self.say(
                    Tone::Plain,
                    format!(
                        "Nothing to switch for {}: {}.",
                        agent.name,
                        other.tell(self.surveyed.as_ref()?)
                    ),
                );
                return None;
            }
        };
        let request = Request::Sync {
            agents: vec![agent.name.clone()],
            scope: agent.scope,
            hold,
            release,
            only: Some(row.key.clone()),
        };
        self.send(Job::Make(request, Confirmation::Plain));
        Some(())
    }

    fn fix(&mut self) {
        let finding = |item: Item| {
            if let Item::Finding(at) = item {
                self.findings.as_ref()?.get(at)
            } else {
                None
            }
        };
        let findings: Vec<_> = self
            .list()
            .targets()
            .into_iter()
            .filter_map(finding)
            .collect();
        match findings
            .iter()
            .filter_map(|finding| finding.fix.clone())
            .collect::<Vec<_>>()
        {
            fixes if !fixes.is_empty() => self.request(Request::Fix(fixes)),
            _ => self.say(
                Tone::Plain,
                format!(
                    "There is no sure fix for {}. Enter opens the file.",
                    if findings.len() > 1 {
                        count(findings.len(), "finding")
                    } else {
                        "this".to_owned()
                    }
                ),
            ),
        }
    }
}

/// `plan`'s refusal, with a key in place of its command.
fn movable(row: &Row, verb: &str) -> Result<(), String> {
    let instead = match row.candidate.scope {
        Scope::Plugin => "Space turns the plugin off, and c copies this skill out of it.",
        Scope::Synced => "Change it there.",
        _ => "Press o to turn it off.",
    };
    plan::own_entry(row, verb)
        .map(drop)
        .map_err(|error| format!("{}. {instead}", capital(&error.to_string())))
}
