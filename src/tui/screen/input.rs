//! From a key or a click to an action, and from the action to the part of the screen that it is for.

use super::{Screen, TerminalRequest, UntilNextKey};
use crate::agent::AgentId;
use crate::features::machines::setup;
use crate::features::plan::effect::Totals;
use crate::features::states::toggles;
use crate::shelf::regrets;
use crate::tui::action::{self, Action, Command, Motion, Page, Tab};
use crate::tui::keys::{self, Context};
use crate::tui::list::Scroll;
use crate::tui::message::Message;
use crate::tui::overlay::cleanup::CleanupSheet;
use crate::tui::overlay::menu::ProjectPicker;
use crate::tui::overlay::{Overlay, Prompt, Response};
use crate::tui::tabs::shelf::{ONLY_CLAUDE, ShelfTab};
use crate::tui::worker::Worker;
use crate::tui::worker::jobs::Job;
use crate::words::{inert, some_of};
use anyhow::Result;
use crossterm::event::{
    Event as Input, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;
use std::path::{Path, PathBuf};
use tui_input::InputRequest;
use tui_input::backend::crossterm::to_input_request;

impl Screen {
    pub(super) fn handle_input(&mut self, input: Input) -> Option<TerminalRequest> {
        match input {
            Input::Key(key) if key.kind != KeyEventKind::Release => self.handle_key(key),
            Input::Mouse(mouse) => self.handle_mouse(mouse),
            // Pasted text is typed where there is a field, and is never taken for commands.
            Input::Paste(text) => {
                for c in inert(text.trim()).chars() {
                    self.type_in(InputRequest::InsertChar(c));
                }
                None
            }
            _ => None,
        }
    }

    fn handle_key(&mut self, key: KeyEvent) -> Option<TerminalRequest> {
        let name = keys::name(key);
        match name.as_str() {
            "ctrl-c" => return Some(TerminalRequest::Quit),
            "ctrl-z" => return Some(TerminalRequest::Suspend),
            _ => {}
        }
        if let Some(binding) = keys::lookup(&self.contexts(), &name) {
            return self.act(binding.action);
        }
        if let Some(request) = to_input_request(&Input::Key(key)) {
            self.type_in(request);
        }
        None
    }

    fn type_in(&mut self, request: InputRequest) {
        if let Some(overlay) = &mut self.overlay {
            overlay.type_in(request);
        } else if self.tabs.is_filtering && self.tabs.edit_filter(request) {
            self.detail.rewind();
        }
    }

    fn handle_mouse(&mut self, mouse: MouseEvent) -> Option<TerminalRequest> {
        let position = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollDown => self.handle_wheel(Motion::Down, position),
            MouseEventKind::ScrollUp => self.handle_wheel(Motion::Up, position),
            MouseEventKind::Down(MouseButton::Left) if self.overlay.is_none() => {
                self.handle_click(position)
            }
            _ => None,
        }
    }

    /// Over the detail pane the wheel scrolls that, whichever part has the keys.
    fn handle_wheel(&mut self, motion: Motion, position: Position) -> Option<TerminalRequest> {
        if self.overlay.is_none() && self.areas.detail.contains(position) {
            self.detail.scroll.step(motion);
        } else if self.contexts().contains(&Context::Moving) {
            return self.act(Action::Move(motion));
        }
        None
    }

    fn handle_click(&mut self, position: Position) -> Option<TerminalRequest> {
        let mut buttons = self.areas.buttons.iter();
        if let Some(&(_, action)) = buttons.find(|(area, _)| area.contains(position)) {
            return self.act(action);
        }
        if self.areas.rows.contains(position) {
            self.begin_action();
            self.end_run();
            let line = position.y - self.areas.rows.y;
            let list = self.tabs.list_mut();
            list.cursor.click(line.into(), list.len());
            self.detail.leave();
        }
        None
    }

    fn begin_action(&mut self) {
        self.messages.message = None;
        self.until_next_key = UntilNextKey::default();
    }

    pub(super) fn act(&mut self, action: Action) -> Option<TerminalRequest> {
        self.begin_action();
        if action != Action::Cycle {
            self.end_run();
        }
        let command = if self.overlay.is_some() {
            self.act_on_overlay(action)
        } else if action == Action::Quit {
            return Some(TerminalRequest::Quit);
        } else {
            self.act_on_tabs(action)
        };
        self.run(command)
    }

    fn act_on_overlay(&mut self, action: Action) -> Option<Command> {
        let overlay = self.overlay.as_mut()?;
        // The marks are kept until a yes, so that a no loses nothing.
        if matches!(overlay, Overlay::Question(_)) && action == Action::Accept {
            self.tabs.list_mut().marks.clear();
        }
        match overlay.act(action) {
            Response::Stay => None,
            Response::StayAnd(command) => Some(command),
            Response::Close => {
                self.overlay = None;
                None
            }
            Response::CloseAnd(command) => {
                self.overlay = None;
                Some(command)
            }
            Response::CloseUnlessRefused(command) => {
                self.submitted_overlay = self.overlay.take();
                Some(command)
            }
        }
    }

    /// Takes the actions that move about or open an overlay, and leaves the rest to the current tab.
    fn act_on_tabs(&mut self, action: Action) -> Option<Command> {
        let tab = self.tabs.current;
        match action {
            Action::Move(motion) => self.move_cursor(motion),
            Action::ShowTab(tab) => return self.show_tab(tab),
            Action::NextTab => return self.show_tab(action::next(&Tab::ALL, tab)),
            Action::PreviousTab => return self.show_tab(action::previous(&Tab::ALL, tab)),
            Action::ShowPage(page) => self.show_page(page),
            Action::NextPage => self.show_page(action::next(self.pages(), self.page())),
            Action::PreviousPage => self.show_page(action::previous(self.pages(), self.page())),
            Action::Open => self.open(ShelfTab::toggle_pack),
            Action::Expand => self.open(ShelfTab::open_pack),
            Action::Collapse => self.collapse(),
            Action::Back => return self.go_back(),
            Action::Filter => {
                self.tabs.is_filtering = true;
                self.detail.has_focus = false;
            }
            Action::Accept => self.tabs.is_filtering = false,
            Action::Mark => self.tabs.toggle_mark(),
            Action::MarkAll => self.tabs.toggle_all_marks(),

            Action::Help => self.overlay = Some(Overlay::Help(Scroll::default())),
            Action::Info => self.overlay = Some(Overlay::Info(Scroll::default())),
            Action::Menu => self.overlay = Some(Overlay::Menu(self.menu())),
            Action::Project => return Some(ProjectPicker::open(&self.loaded.shelf)),
            Action::NextAgent => return self.show_next_agent(),
            Action::Review | Action::Fit => return self.open_advice(action),

            Action::Why if self.loaded.complete().is_none() => {
                return Some(self.await_history(action));
            }
            Action::Undo => return Some(Command::submit(|worker| worker.undo(None, false))),
            Action::BringBack => return Some(self.answer_regrets(false)),
            Action::LeaveDown => return Some(self.answer_regrets(true)),
            Action::Export => {
                return Some(ask_for_file("Export to", Command::Submit, Worker::export));
            }
            Action::Import => {
                return Some(ask_for_file("Import from", Command::Fetch, Worker::import));
            }
            Action::Setup => return Some(Command::submit(Worker::set_up)),
            Action::RemoveSetup => return Some(Command::confirm(setup::removal_request())),
            Action::Share => {
                return Some(self.agent_shares().get(self.detail.agent.index)?.toggle());
            }
            _ => return self.tabs.act(action, &self.loaded.shelf),
        }
        None
    }

    fn answer_regrets(&self, dismiss: bool) -> Command {
        let regrets = &self.loaded.shelf.regrets;
        if !regrets.is_empty() {
            return Command::make(toggles::answer(regrets.clone(), dismiss));
        }
        if self.loaded.scanning {
            return Command::say("The history is still being read.");
        }
        Command::say(regrets::NONE)
    }

    fn move_cursor(&mut self, motion: Motion) {
        if !self.detail.has_focus {
            self.tabs.list_mut().step(motion);
            self.tabs.shelf.settle_order();
            self.detail.rewind();
        } else if self.page() == Page::Agents {
            let agents = self.agent_shares().len();
            self.detail.agent.step(motion, agents);
        } else {
            self.detail.scroll.step(motion);
        }
    }

    fn show_tab(&mut self, tab: Tab) -> Option<Command> {
        self.detail.leave();
        self.tabs.show(tab)
    }

    fn show_next_agent(&mut self) -> Option<Command> {
        if self.loaded.surveyed.is_none() {
            return Some(self.await_history(Action::NextAgent));
        }
        if !self.has_other_agents() {
            return Some(Command::say(format!(
                "{} are not installed here.",
                some_of(AgentId::others().map(|agent| agent.title()))
            )));
        }
        self.detail.leave();
        Some(Command::Start(Job::NextAgent))
    }

    fn show_page(&mut self, page: Page) {
        self.detail.wanted_page = page;
        self.detail.scroll = Scroll::default();
        // In a narrow terminal the pane is seen only while it has the keys.
        if self.areas.detail.is_empty() && !self.tabs.list().is_empty() {
            self.detail.has_focus = true;
        }
    }

    /// Enters the detail pane, unless `act_on_pack` finds a pack to act on.
    fn open(&mut self, act_on_pack: fn(&mut ShelfTab) -> bool) {
        if self.detail.has_focus {
            return;
        }
        if self.tabs.shows_shelf() && act_on_pack(&mut self.tabs.shelf) {
            return;
        }
        if self.tabs.current == Tab::History && self.tabs.history.toggle_parts() {
            return;
        }
        self.detail.has_focus = !self.tabs.list().is_empty();
    }

    fn collapse(&mut self) {
        if self.detail.has_focus {
            self.detail.has_focus = false;
        } else if self.tabs.shows_shelf() && self.tabs.shelf.close_pack() {
            self.detail.rewind();
        } else if self.tabs.current == Tab::History {
            self.tabs.history.close_parts();
        }
    }

    /// One step at a time, the innermost first.
    fn go_back(&mut self) -> Option<Command> {
        if self.detail.has_focus {
            self.detail.has_focus = false;
        } else if self.tabs.catalog.fetch_progress.is_some() && !self.tabs.is_filtering {
            return Some(Command::CancelFetch);
        } else if self.tabs.is_filtering || self.tabs.list().is_filtered() {
            self.tabs.clear_filter();
        } else if self.tabs.list().has_marks() {
            self.tabs.list_mut().marks.clear();
        } else if self.tabs.current == Tab::Catalog && self.tabs.catalog.source.is_some() {
            self.tabs.catalog.narrow_to(None);
        } else {
            self.collapse();
        }
        None
    }

    fn await_history(&mut self, action: Action) -> Command {
        self.defer(action);
        Command::say("This opens as soon as the history has been read.")
    }

    /// Opens the review or the fit proposal, which both wait for the complete shelf.
    fn open_advice(&mut self, action: Action) -> Option<Command> {
        if !self.tabs.shelf.is_for_this_agent(action) {
            return Some(Command::say(ONLY_CLAUDE));
        }
        let Some(shelf) = self.loaded.complete() else {
            return Some(self.await_history(action));
        };
        if action == Action::Review {
            return Some(CleanupSheet::open(shelf.clone(), None));
        }
        if self.loaded.alert.dropped > 0 {
            return Some(Command::submit(Worker::propose_fit));
        }
        let totals = Totals::of(&shelf.listing).cost();
        let message = Message::good(format!("Every description fits: {totals}."));
        Some(Command::Say(message))
    }
}

/// Asks for the file of an export, and has the worker do `work` with the path as it was typed.
fn ask_for_file(
    label: &str,
    start: fn(Job) -> Command,
    work: fn(&mut Worker, &Path) -> Result<()>,
) -> Command {
    let prompt = Prompt::new(label, move |file| {
        let file = PathBuf::from(file);
        start(Job::new(move |worker| work(worker, &file)))
    });
    Command::prompt(prompt.starting_with("~/skillshelf.toml"))
}
