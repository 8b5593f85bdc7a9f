//! All of the screen's state, and the way in for events. The parts decide, and `Screen` routes:
//! `input` takes keys and clicks to them, and `reports` takes the worker's answers.

mod input;
mod reports;
pub mod state;

use super::Event;
use super::action::{Action, Command, Page, Tab};
use super::agents::AgentShare;
use super::edit::FileToEdit;
use super::keys::{self, Context};
use super::message::{Message, MessageBar};
use super::overlay::Overlay;
use super::overlay::menu::Menu;
use super::tabs::{Selected, Tabs};
use super::worker::Handle;
use super::worker::jobs::{Job, Report};
use crate::app::App;
use crate::features::editing;
use crate::platform::Signal;
use crate::shelf::Row;
use anyhow::Result;
use state::{Areas, DetailPane, Loaded, Pending, PreviewFor};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

/// How often the screen is drawn while it shows progress.
const PROGRESS_TICK: Duration = Duration::from_millis(100);

/// What only the loop can do, because it has the terminal.
pub enum TerminalRequest {
    Edit(Box<FileToEdit>),
    Suspend,
    Quit,
}

pub struct Screen {
    pub loaded: Loaded,
    pub tabs: Tabs,
    pub detail: DetailPane,
    pub overlay: Option<Overlay>,
    pub messages: MessageBar,
    pub pending: Pending,
    pub areas: Areas,
    pub worker: Handle,
    /// An overlay whose change is on its way, and which comes back if that fails.
    submitted_overlay: Option<Overlay>,
    until_next_key: UntilNextKey,
}

/// What the screen means to do later by itself, unless the user acts first.
#[derive(Default)]
struct UntilNextKey {
    /// Sort again when the first scan has brought the uses.
    sort_after_scan: bool,
    /// Take this action when the shelf is complete.
    deferred: Option<Action>,
    /// After the next reload, say what the editor made of this row.
    edited_row: Option<Row>,
}

impl Screen {
    /// Loads the shelf and starts the worker, which sends its reports to `events`.
    pub fn start(app: App, patience: Duration, events: Sender<Event>) -> Screen {
        let (worker, shelf) = Handle::start(app, patience, move |report| {
            // Nobody listens once the screen has closed.
            let _ = events.send(Event::Report(report));
        });
        Screen {
            tabs: Tabs::new(&shelf),
            loaded: Loaded::new(shelf),
            detail: DetailPane::default(),
            overlay: None,
            messages: MessageBar::default(),
            pending: Pending::default(),
            areas: Areas::default(),
            worker,
            submitted_overlay: None,
            until_next_key: UntilNextKey {
                sort_after_scan: true,
                ..UntilNextKey::default()
            },
        }
    }

    /// Takes `action` as soon as the shelf is complete, unless a key comes first.
    pub fn defer(&mut self, action: Action) {
        self.until_next_key.deferred = Some(action);
    }

    pub fn update(&mut self, event: Event) -> Option<TerminalRequest> {
        let save_due = self.tabs.shelf.states.due();
        if save_due.is_some_and(|due| due <= Instant::now()) {
            let save = self.tabs.shelf.states.save();
            self.run(save);
        }
        let request = match event {
            Event::Tick => None,
            Event::Signal(Signal::Stop) => Some(TerminalRequest::Suspend),
            Event::Signal(_) => Some(TerminalRequest::Quit),
            Event::Input(input) => self.handle_input(input),
            Event::Report(report) => self.handle_report(report),
        };
        self.request_preview();
        request
    }

    /// When the screen needs an event even if nothing happens.
    pub fn next_tick(&self) -> Option<Instant> {
        let save_due = self.tabs.shelf.states.due();
        if !self.loaded.scanning && self.pending.is_empty() {
            return save_due;
        }
        let progress_due = Instant::now() + PROGRESS_TICK;
        Some(save_due.map_or(progress_due, |due| due.min(progress_due)))
    }

    pub fn editor_closed(&mut self, edit: FileToEdit, outcome: Result<editing::EditorVisit>) {
        let (made, result) = match outcome {
            Ok(outcome) => (outcome.edit, outcome.result),
            Err(error) => (None, Err(error)),
        };
        match result {
            Ok(()) => self.until_next_key.edited_row = edit.row,
            Err(error) => self.messages.show(Message::error(&error)),
        }
        self.worker
            .send(Job::new(|worker| worker.record_edit(made)));
    }

    /// Saves what is still unsaved, and fails if a change that the user never saw the end of has failed.
    pub fn finish(mut self, events: &Receiver<Event>) -> Result<()> {
        self.end_run();
        let all_answered = self.pending.is_empty();
        // This waits for the changes that were asked for.
        drop(self.worker);
        if all_answered {
            return Ok(());
        }
        for event in events.try_iter() {
            if let Event::Report(Report::Failed(error)) = event {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Ends a run of Space presses.
    fn end_run(&mut self) {
        let save = self.tabs.shelf.states.end_run();
        self.run(save);
    }

    /// Carries out a command, or passes it on if it needs the terminal.
    fn run(&mut self, command: Option<Command>) -> Option<TerminalRequest> {
        match command? {
            Command::Say(message) => self.messages.show(message),
            Command::Act(action) => return self.act(action),
            Command::Open(overlay) => self.overlay = Some(overlay),
            Command::Submit(job) => {
                self.pending.add();
                self.worker.send(job);
            }
            Command::Start(job) => self.worker.send(job),
            Command::Fetch(_) if self.tabs.catalog.fetch_progress.is_some() => {
                self.messages.show(Message::plain(
                    "One fetch runs at a time. Wait for it, or cancel it with esc.",
                ));
            }
            Command::Fetch(job) => {
                self.tabs.catalog.fetch_progress = Some(String::new());
                self.worker.cancel.store(false, Relaxed);
                self.worker.send(job);
            }
            Command::CancelFetch => self.worker.cancel.store(true, Relaxed),
            Command::Edit(edit) => return Some(TerminalRequest::Edit(edit)),
        }
        None
    }

    /// Asks the worker for the effect that is on screen, if that is out of date.
    fn request_preview(&mut self) {
        let catalog = &mut self.tabs.catalog;
        if let Some(Overlay::Cleanup(sheet)) = &mut self.overlay {
            if let Some(request) = sheet.take_preview_request() {
                // The worker answers only the newest.
                catalog.previewed = None;
                self.pending.preview = Some((self.worker.preview(request), PreviewFor::Sheet));
            }
        } else if self.overlay.is_none()
            && self.tabs.current == Tab::Catalog
            && let Some(request) = catalog.take_preview_request(self.loaded.shelf.claude())
        {
            self.pending.preview = Some((self.worker.preview(request), PreviewFor::Package));
        }
    }

    /// How far the first scan has got, while it runs.
    pub fn scan_percent(&self) -> Option<u64> {
        if !self.loaded.scanning {
            return None;
        }
        let done = self.worker.meter.done.load(Relaxed);
        let total = self.worker.meter.total.load(Relaxed);
        Some((done * 100).checked_div(total).unwrap_or(0).min(100))
    }

    /// The contexts whose keys act now, the most particular first.
    pub fn contexts(&self) -> Vec<Context> {
        if let Some(overlay) = &self.overlay {
            return overlay.contexts().to_vec();
        }
        if self.tabs.is_filtering {
            return vec![Context::Typing];
        }
        let mut contexts = Vec::new();
        if self.detail.has_focus {
            if self.page() == Page::Agents {
                contexts.push(Context::Agents);
            }
            contexts.push(Context::Detail);
        }
        contexts.push(Context::of_tab(self.tabs.current));
        contexts.extend([Context::Tabs, Context::Moving]);
        contexts
    }

    /// Those who have only Claude Code are shown nothing about other agents' shelves.
    pub fn has_other_agents(&self) -> bool {
        !self.loaded.shelf.inputs.inventories.is_empty()
    }

    /// The detail pane's pages for the item under the cursor.
    pub fn pages(&self) -> &'static [Page] {
        use Page::{Agents, Body, Files, Overview, Usage};
        match self.tabs.selected() {
            Some(Selected::Skill(_)) if self.agent_shares().is_empty() => {
                &[Overview, Body, Files, Usage]
            }
            Some(Selected::Skill(_)) => &[Overview, Body, Files, Usage, Agents],
            Some(Selected::Archived(_) | Selected::Package(_)) => &[Overview, Body, Files],
            _ => &[Overview],
        }
    }

    /// The page of the detail pane that is open.
    pub fn page(&self) -> Page {
        if self.pages().contains(&self.detail.wanted_page) {
            return self.detail.wanted_page;
        }
        Page::Overview
    }

    /// The lines of the Agents page, for the skill under the cursor.
    pub fn agent_shares(&self) -> Vec<AgentShare<'_>> {
        match (&self.loaded.surveyed, self.tabs.selected()) {
            (Some(shelf), Some(Selected::Skill(row))) if shelf.agent().is_main() => {
                AgentShare::all(shelf, row)
            }
            _ => Vec::new(),
        }
    }

    fn menu(&self) -> Menu {
        let mut bindings = keys::active(&self.contexts());
        bindings.retain(|binding| !binding.help.is_empty() && self.offers(binding.action));
        Menu::new(bindings)
    }

    fn offers(&self, action: Action) -> bool {
        let tabs = &self.tabs;
        let has_target = !tabs.list().targets().is_empty();
        match action {
            // Nobody opens a menu to move about.
            Action::Move(_)
            | Action::NextTab
            | Action::NextPage
            | Action::PreviousPage
            | Action::Open
            | Action::Expand
            | Action::Collapse
            | Action::Back
            | Action::Menu => false,
            Action::Mark | Action::MarkAll => !tabs.list().is_empty(),
            Action::BringBack | Action::LeaveDown => !self.loaded.shelf.regrets.is_empty(),
            Action::Export | Action::Import | Action::Setup | Action::RemoveSetup => true,
            Action::NextAgent => self.has_other_agents(),
            _ if !tabs.shelf.is_for_this_agent(action) => false,
            Action::Fit => self.loaded.alert.dropped > 0,
            Action::Purge => matches!(&tabs.history.trash, Some(trash) if !trash.items.is_empty()),
            _ if tabs.shows_shelf() => tabs.shelf.can_act(action),
            Action::Fix => {
                let mut targets = tabs.list().targets().into_iter();
                targets.any(|index| {
                    let finding = &tabs.problems.findings()[index];
                    finding.fix.is_some() || finding.rearrangement.is_some()
                })
            }
            Action::Edit
            | Action::Restore
            | Action::Remove
            | Action::Install
            | Action::InstallHere
            | Action::OneSource
            | Action::UndoThis => has_target,
            _ => true,
        }
    }
}
