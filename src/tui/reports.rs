//! What the screen does with the worker's answers.

use super::fitting::Fitting;
use super::items::Item;
use super::overlay::Overlay;
use super::screen::{Message, Screen, TABS, Tab, TerminalRequest, Tone};
use crate::app::changes::UndoPreview;
use crate::app::jobs::{Confirmation, Job, Report};
use crate::check::Severity;
use crate::plan::preview::Preview;
use crate::plan::{Plan, Request, TOKENS_LATER, Update};
use crate::shelf::Shelf;
use crate::shelf::alert::Alert;
use crate::shelf::compare::Comparison;
use crate::skill::candidate::Scope;
use crate::skill::key::SkillKey;
use crate::words::{capital, count};
use std::sync::Arc;

impl Screen {
    pub fn hear(&mut self, report: Report) -> Option<TerminalRequest> {
        let is_answer = matches!(
            report,
            Report::Ask(_)
                | Report::AskUndo(_)
                | Report::Applied(_)
                | Report::Undone(_)
                | Report::Fit(..)
                | Report::Said(_)
                | Report::Failed(_)
        );
        let preface = if is_answer {
            self.answered()
        } else {
            Vec::new()
        };
        match report {
            Report::Shelf(shelf) => {
                self.surveyed = None;
                self.take_shelf(shelf);
            }
            Report::Surveyed(surveyed) => {
                self.surveyed = Some(surveyed.clone());
                self.take_shelf(surveyed.shelf.clone());
                if let Some(Overlay::Deck(deck)) = &mut self.overlay {
                    deck.follow(surveyed);
                }
            }
            Report::Findings(findings) => {
                // The gravest come first, so they are entered last.
                self.flagged = findings
                    .iter()
                    .rev()
                    .filter(|finding| finding.level != Severity::Note)
                    .filter_map(|finding| Some((finding.key.clone()?, finding.level)))
                    .collect();
                self.findings = Some(findings);
                self.refill(Tab::Problems);
            }
            Report::Journal(entries, trash) => {
                let is_new = entries.first().map(|entry| entry.id)
                    != self.journal.first().map(|entry| entry.id);
                (self.journal, self.trash) = (entries, trash);
                self.refill(Tab::History);
                if is_new && self.tab != Tab::History {
                    self.lists[Tab::History as usize].cursor.at = 0;
                }
                self.in_editor
                    .as_ref()
                    .map(|row| self.shelf.since_edit(row))
                    .into_iter()
                    .for_each(|text| self.say(Tone::Plain, text));
            }
            Report::Scanned => {
                if std::mem::take(&mut self.scanning) && !self.key_pressed {
                    self.resort();
                }
            }
            Report::Ask(mut preview) => {
                let notes = std::mem::take(&mut preview.plan.notes);
                let plan = &preview.plan;
                let text = plan
                    .question
                    .clone()
                    .filter(|_| self.list().marks.is_empty())
                    .unwrap_or_else(|| format!("{}?", capital(&plan.change.summary)));
                self.ask(
                    text,
                    [preface, notes].concat(),
                    Some(preview.effect.clone()),
                    Job::Apply(preview),
                );
            }
            Report::AskUndo(undo) => {
                let entry = &undo.target;
                let when = format!(
                    "It is older than this run, or than your last edit: it was made {}.",
                    entry.at.ago(self.shelf.now())
                );
                let lines = [when]
                    .into_iter()
                    .chain(
                        entry
                            .steps(self.shelf.env())
                            .into_iter()
                            .map(|step| format!("· {step}")),
                    )
                    .collect();
                self.ask(
                    format!("Undo \"{}\"?", entry.summary),
                    lines,
                    Some(undo.preview.effect.clone()),
                    Job::Undo {
                        id: Some(entry.id),
                        agreed: true,
                    },
                );
            }
            Report::Applied(preview) => return self.applied(*preview),
            Report::Undone(undo) => {
                let UndoPreview {
                    target, preview, ..
                } = *undo;
                let text = format!(
                    "Undone: {} ({}).",
                    target.summary,
                    preview.effect.sentence()
                );
                self.announce(Tone::Good, text, preview.plan);
            }
            Report::Fit(shelf, fit) => {
                self.overlay = Some(Overlay::Fit(Box::new(Fitting::new(shelf, fit))))
            }
            Report::Previewed(number, preview) => self.take_preview(number, preview),
            Report::Said(text) => self.say(Tone::Good, text),
            Report::Warning(text) => match &mut self.message {
                Some(message) => message.notes.push(capital(&text)),
                None => self.say(Tone::Bad, capital(&text)),
            },
            Report::Failed(error) => {
                self.overlay = self
                    .sent_deck
                    .take()
                    .map(Overlay::Deck)
                    .or(self.overlay.take());
                self.fetching = None;
                self.complain(&error);
            }
            // A slow look at the disk must not replace what a fetch has brought since.
            Report::Catalog { fetched: false, .. } if self.catalog.is_some() => {}
            Report::Catalog { catalog, fetched } => {
                self.fetching.take_if(|_| fetched);
                if let Some((first, rest)) = catalog.warnings.split_first() {
                    self.message = Some(Message {
                        tone: Tone::Bad,
                        text: capital(first),
                        notes: rest.to_vec(),
                    });
                }
                self.catalog = Some(catalog);
                self.refill(Tab::Catalog);
            }
            Report::Updates(updates, failures) => self.offer_updates(updates, failures),
            Report::Fetching(line) => self.fetching = self.fetching.take().map(|_| line),
        }
        self.deferred
            .take_if(|_| !self.scanning && self.surveyed.is_some())
            .and_then(|action| self.act(action))
    }

    /// Counts a job as done, and returns the lines that were waiting for its question.
    fn answered(&mut self) -> Vec<String> {
        self.waiting = self.waiting.saturating_sub(1);
        if self.waiting == 0 && self.cycling.as_ref().is_none_or(|run| run.due.is_none()) {
            self.ahead.clear();
        }
        if self.waiting == 0 && !self.leaving.is_empty() {
            // What was refused, or is being asked about, comes back under the cursor.
            let left = std::mem::take(&mut self.leaving);
            [Tab::Shelf, Tab::Archive]
                .into_iter()
                .for_each(|tab| self.refill(tab));
            left.iter()
                .for_each(|key| self.list_mut().select(key.as_str()));
        }
        std::mem::take(&mut self.preface)
    }

    fn take_shelf(&mut self, shelf: Arc<Shelf>) {
        let has_moved = shelf.env().cwd != self.shelf.env().cwd;
        (self.alert, self.comparison) = (Alert::of(&shelf), Comparison::of(&shelf));
        self.shelf = shelf.clone();
        TABS.into_iter()
            .filter(|tab| matches!(tab, Tab::Shelf | Tab::Archive))
            .for_each(|tab| self.refill(tab));
        if has_moved {
            self.resort();
        }
        self.in_detail &= !self.list().items.is_empty();
    }

    /// Sends off the request whose effect is on screen, if that has changed.
    pub fn ask_for_preview(&mut self) {
        let request = match &mut self.overlay {
            Some(Overlay::Deck(deck)) => deck.wanted_preview.take(),
            Some(Overlay::Fit(fitting)) => fitting.wanted_preview.take(),
            _ => self.package_to_preview(),
        };
        if let Some(request) = request {
            self.awaited_preview = Some(self.worker.preview(request));
        }
    }

    fn package_to_preview(&mut self) -> Option<Request> {
        let Item::Package(at) = self.list().selected()? else {
            return None;
        };
        let package = self.catalog.as_ref()?.packages.get(at)?;
        let key = SkillKey::of(&package.candidate);
        if let Some((known, shelf)) = &self.previewed_package
            && *known == key
            && Arc::ptr_eq(shelf, &self.shelf)
        {
            return None;
        }
        self.previewed_package = Some((key, self.shelf.clone()));
        self.package_effect = None;
        self.awaited_preview = None;
        if package.is_installed(&self.shelf) {
            return None;
        }
        Some(Request::Install {
            packages: vec![package.clone()],
            scope: Scope::User,
            lock: None,
        })
    }

    fn take_preview(&mut self, number: u64, preview: anyhow::Result<Box<Preview>>) {
        if self.awaited_preview != Some(number) {
            return;
        }
        self.awaited_preview = None;
        match (&mut self.overlay, preview) {
            (Some(Overlay::Deck(deck)), preview) => deck.take_preview(preview),
            (Some(Overlay::Fit(fitting)), Ok(preview)) => fitting.effect = preview.effect,
            (_, Ok(preview)) if self.tab == Tab::Catalog => {
                self.package_effect = Some(preview.effect)
            }
            _ => {}
        }
    }

    /// Says what a change or an undo did, with its notes and advice.
    fn announce(&mut self, tone: Tone, text: String, plan: Plan) {
        let mut notes = plan.notes;
        for advice in plan.advice {
            // What to run is told each time, and what is only good to know once.
            if advice == TOKENS_LATER && std::mem::replace(&mut self.advised, true) {
                continue;
            }
            notes.push(advice.to_owned());
        }
        self.message = Some(Message { tone, text, notes });
    }

    fn applied(&mut self, mut preview: Preview) -> Option<TerminalRequest> {
        self.sent_deck = None;
        let draft = preview.plan.draft.take();
        if preview.plan.change.steps.is_empty() {
            preview.plan.advice.clear();
            self.announce(Tone::Plain, "Nothing to change.".to_owned(), preview.plan);
        } else {
            let text = format!("{}. u undoes it.", preview.outcome(self.shelf.env()));
            self.announce(Tone::Good, text, preview.plan);
        }
        let row = self
            .shelf
            .rows
            .iter()
            .find(|row| draft.is_some() && row.candidate.path == draft)?
            .clone();
        self.lists[Tab::Shelf as usize].select(row.key.as_str());
        self.edit_row(row)
    }

    fn offer_updates(&mut self, updates: Vec<Update>, failures: Vec<String>) {
        self.fetching = None;
        let behind = || updates.iter().filter(|update| update.behind);
        if behind().next().is_none() {
            let text = format!(
                "Nothing is behind, of {} with a known source.",
                count(updates.len(), "skill")
            );
            self.message = Some(Message {
                tone: if failures.is_empty() {
                    Tone::Good
                } else {
                    Tone::Bad
                },
                text,
                notes: failures,
            });
            return;
        }
        let diffs = behind().flat_map(|update| {
            [format!("{}: {}", update.name, update.state())]
                .into_iter()
                .chain(update.diff.lines().map(str::to_owned))
        });
        self.preface = failures.into_iter().chain(diffs).collect();
        self.send(Job::Make(
            Request::Update {
                updates,
                force: false,
            },
            Confirmation::Confirm,
        ));
    }
}
