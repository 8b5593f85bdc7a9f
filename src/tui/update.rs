//! From an event to an action, and the actions that only move about.

use super::keys::{self, Action, Motion};
use super::list::Cursor;
use super::overlay::Overlay;
use super::screen::{Event, Page, Screen, TABS, Tab, TerminalRequest};
use crate::app::jobs::Job;
use crate::platform::Signal;
use crossterm::event::{Event as Input, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use tui_input::InputRequest;
use tui_input::backend::crossterm::to_input_request;

impl Screen {
    pub fn update(&mut self, event: Event) -> Option<TerminalRequest> {
        let request = self.handle(event);
        self.ask_for_preview();
        request
    }

    fn handle(&mut self, event: Event) -> Option<TerminalRequest> {
        if self
            .cycling
            .as_ref()
            .and_then(|cycling| cycling.due)
            .is_some_and(|due| due <= Instant::now())
        {
            self.save_cycling();
        }
        match event {
            Event::Tick => None,
            Event::Signal(Signal::Stop) => Some(TerminalRequest::Suspend),
            Event::Signal(_) => Some(TerminalRequest::Quit),
            Event::Report(report) => self.hear(report),
            Event::Input(Input::Key(key)) if key.kind != KeyEventKind::Release => {
                self.press(&keys::name(key), to_input_request(&Input::Key(key)))
            }
            Event::Input(Input::Mouse(mouse)) => self.point(mouse),
            // Pasted text is typed where there is a field, and is never taken for commands.
            Event::Input(Input::Paste(text)) => {
                crate::words::inert(text.trim())
                    .chars()
                    .for_each(|c| self.type_in(InputRequest::InsertChar(c)));
                None
            }
            Event::Input(_) => None,
        }
    }

    fn press(&mut self, key: &str, typed: Option<InputRequest>) -> Option<TerminalRequest> {
        match (key, keys::lookup(&self.contexts(), key)) {
            ("ctrl-c", _) => Some(TerminalRequest::Quit),
            ("ctrl-z", _) => Some(TerminalRequest::Suspend),
            (_, Some(binding)) => self.act(binding.action),
            (_, None) => {
                typed.into_iter().for_each(|request| self.type_in(request));
                None
            }
        }
    }

    fn type_in(&mut self, request: InputRequest) {
        if let Some(Overlay::NewSkill(name, _)) = &mut self.overlay {
            name.handle(request);
        } else if self.filtering
            && self
                .list_mut()
                .query
                .handle(request)
                .is_some_and(|changed| changed.value)
        {
            self.refill(self.tab);
            self.list_mut().cursor.at = 0;
            self.scroll = Cursor::default();
        }
    }

    fn point(&mut self, mouse: MouseEvent) -> Option<TerminalRequest> {
        let spot = Position::new(mouse.column, mouse.row);
        let in_detail = self.overlay.is_none() && self.areas.detail.contains(spot);
        match mouse.kind {
            MouseEventKind::ScrollDown | MouseEventKind::ScrollUp => {
                let motion = if mouse.kind == MouseEventKind::ScrollDown {
                    Motion::Down
                } else {
                    Motion::Up
                };
                if in_detail {
                    self.scroll.scroll(motion);
                } else if self.contexts().contains(&keys::Context::Moving) {
                    return self.act(Action::Move(motion));
                }
            }
            MouseEventKind::Down(MouseButton::Left) if self.overlay.is_none() => {
                if let Some((_, action)) = self
                    .areas
                    .buttons
                    .iter()
                    .find(|(area, _)| area.contains(spot))
                {
                    return self.act(*action);
                }
                if self.areas.rows.contains(spot) {
                    self.touch(Action::Back);
                    let (line, len) = (
                        usize::from(spot.y - self.areas.rows.y),
                        self.list().items.len(),
                    );
                    self.list_mut().cursor.click(line, len);
                    (self.in_detail, self.scroll) = (false, Cursor::default());
                }
            }
            _ => {}
        }
        None
    }

    /// What any action does first. Every key but Space ends a run of Space presses.
    fn touch(&mut self, action: Action) {
        (
            self.key_pressed,
            self.message,
            self.in_editor,
            self.deferred,
        ) = (true, None, None, None);
        if action != Action::Cycle {
            self.save_cycling();
            self.cycling = None;
        }
    }

    pub fn act(&mut self, action: Action) -> Option<TerminalRequest> {
        self.touch(action);
        if let Some(overlay) = self.overlay.take() {
            return self.act_on_overlay(overlay, action);
        }
        let (tab, len, pages) = (self.tab as usize, self.list().items.len(), self.pages());
        let page = pages
            .iter()
            .position(|page| *page == self.shown_page())
            .unwrap_or(0);
        match action {
            Action::Move(motion) if self.in_detail && self.shown_page() == Page::Agents => {
                self.agent.step(motion, self.agents().len())
            }
            Action::Move(motion) if self.in_detail => self.scroll.scroll(motion),
            Action::Move(motion) => {
                self.list_mut().cursor.step(motion, len);
                (self.scroll, self.agent) = Default::default();
            }
            Action::Tab(number) => self.show_tab(number),
            Action::NextTab => self.show_tab(tab + 1),
            Action::PreviousTab => self.show_tab(tab + TABS.len() - 1),
            Action::NextPage => return self.act(Action::Page(pages[(page + 1) % pages.len()])),
            Action::PreviousPage => {
                return self.act(Action::Page(pages[(page + pages.len() - 1) % pages.len()]));
            }
            Action::Page(page) => {
                (self.page, self.scroll) = (page, Cursor::default());
                self.in_detail |= self.areas.detail.is_empty() && len > 0;
            }
            Action::Open => self.in_detail = len > 0,
            Action::Filter => (self.filtering, self.in_detail) = (true, false),
            Action::Accept => self.filtering = false,
            Action::Back => self.go_back(),
            Action::Mark | Action::MarkAll => {
                let at = self.list().cursor.at;
                self.list_mut().toggle(if action == Action::Mark {
                    at..at + 1
                } else {
                    0..len
                });
                self.refill(self.tab);
                if action == Action::Mark {
                    self.list_mut().cursor.step(Motion::Down, len);
                }
            }
            Action::Sort => {
                self.order.sort = self.order.sort.next();
                self.resort();
            }
            Action::Fold => {
                self.order.folded = !self.order.folded;
                self.refill(Tab::Shelf);
            }
            Action::Help => self.overlay = Some(Overlay::Help(Cursor::default())),
            Action::Info => self.overlay = Some(Overlay::Info(Cursor::default())),
            Action::Quit => return Some(TerminalRequest::Quit),
            _ => return self.work(action),
        }
        None
    }

    fn show_tab(&mut self, number: usize) {
        (self.tab, self.in_detail, self.filtering, self.scroll) =
            (TABS[number % TABS.len()], false, false, Cursor::default());
        if self.tab == Tab::Catalog && self.catalog.is_none() {
            self.worker.send(Job::Catalog { fetch: false });
        }
    }

    /// One step at a time, the innermost first.
    fn go_back(&mut self) {
        if self.in_detail {
            self.in_detail = false;
        } else if self.fetching.is_some() && !self.filtering {
            self.worker.cancel.store(true, Relaxed);
        } else if self.filtering || !self.list().query.value().is_empty() {
            self.filtering = false;
            self.list_mut().query.reset();
            self.refill(self.tab);
        } else {
            self.list_mut().marks.clear();
        }
    }
}
