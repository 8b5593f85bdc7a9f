//! Drives the screen as the loop does, with a terminal in memory.

use crate::app::{App, demo};
use crate::env::Env;
use crate::features::check;
use crate::testing::{self, Home};
use crate::time::Time;
use crate::tui::draw::Painter;
use crate::tui::screen::{Screen, TerminalRequest};
use crate::tui::tabs::shelf::ShelfItem;
use crate::tui::{Event, keys};
use crossterm::event::{Event as Input, KeyCode, KeyEvent};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;

/// Only a test that is failing waits this long.
pub const GIVE_UP: Duration = Duration::from_secs(20);
const TICK: Duration = Duration::from_millis(20);

const NAMED_KEYS: [KeyCode; 8] = [
    KeyCode::Char(' '),
    KeyCode::Enter,
    KeyCode::Esc,
    KeyCode::Tab,
    KeyCode::PageDown,
    KeyCode::Down,
    KeyCode::Up,
    KeyCode::Backspace,
];

pub struct Journey {
    pub screen: Screen,
    pub events: Receiver<Event>,
    pub painter: Painter,
    terminal: Terminal<TestBackend>,
    /// Deleted with the journey.
    demo_folder: Option<TempDir>,
}

impl Journey {
    pub fn start(home: &Home) -> Journey {
        let mut journey = Journey::unloaded(testing::env(home), Duration::ZERO);
        journey.loaded();
        journey
    }

    pub fn demo() -> Journey {
        let folder = tempfile::tempdir().unwrap();
        let now = Time::parse("2025-11-14T16:00:00Z");
        let env = demo::build(folder.path(), &Default::default(), now).unwrap();
        let mut journey = Journey::unloaded(env, Duration::ZERO);
        journey.demo_folder = Some(folder);
        journey.loaded();
        journey
    }

    /// The screen at its first frame. It gets no report until the test waits for something.
    pub fn unloaded(env: Env, patience: Duration) -> Journey {
        let (sender, events) = mpsc::channel();
        let app = App::unloaded(env).unwrap();
        Journey {
            painter: Painter::new(&app.env),
            screen: Screen::start(app, patience, sender),
            events,
            terminal: Terminal::new(TestBackend::new(120, 34)).unwrap(),
            demo_folder: None,
        }
    }

    pub fn loaded(&mut self) -> &mut Journey {
        self.until("the start", |journey| {
            let screen = &journey.screen;
            screen.loaded.complete().is_some()
                && screen.tabs.problems.is_loaded()
                && screen.tabs.history.trash.is_some()
        })
    }

    pub fn sized(mut self, width: u16, height: u16) -> Journey {
        self.terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        self
    }

    pub fn handle(&mut self, event: Event) {
        if let Some(TerminalRequest::Edit(edit)) = self.screen.update(event) {
            if let Some(message) = edit.missing_file() {
                self.screen.messages.show(message);
            } else {
                let result = edit.open(self.screen.loaded.shelf.env());
                self.screen.editor_closed(*edit, result);
            }
        }
        self.buffer();
    }

    /// Presses keys, named as in the table, without waiting for anything. A word that names no key is typed.
    pub fn tap(&mut self, names: &str) -> &mut Journey {
        for code in names.split(' ').flat_map(key_codes) {
            self.handle(Event::Input(Input::Key(KeyEvent::from(code))));
        }
        self
    }

    /// Presses keys, and lets each one's work finish.
    pub fn press(&mut self, names: &str) -> &mut Journey {
        for name in names.split(' ') {
            self.tap(name).rest();
        }
        self
    }

    /// Waits until the screen waits for nothing.
    pub fn rest(&mut self) -> &mut Journey {
        self.until("the worker", |journey| {
            journey.screen.next_tick().is_none() && journey.screen.pending.preview.is_none()
        })
    }

    /// Waits until the findings are those of the shelf as it is now.
    pub fn checked(&mut self) -> &mut Journey {
        self.until("the check", |journey| {
            let shelf = journey.screen.loaded.surveyed.as_ref().unwrap();
            let expected = check::arranged(check::shelf(shelf, false));
            journey.screen.tabs.problems.findings().len() == expected.len()
        })
    }

    /// Puts the cursor on a skill, and leaves the filter on.
    pub fn on(&mut self, name: &str) -> &mut Journey {
        self.press(&format!("esc / {name} enter"))
    }

    #[track_caller]
    fn until(&mut self, what: &str, is_done: impl Fn(&mut Journey) -> bool) -> &mut Journey {
        let started = Instant::now();
        while !is_done(self) {
            assert!(
                started.elapsed() < GIVE_UP,
                "waited in vain for {what}:\n{}",
                self.text()
            );
            let event = self.events.recv_timeout(TICK).unwrap_or(Event::Tick);
            self.handle(event);
        }
        self
    }

    /// Waits for `text`, wherever its line may be wrapped.
    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Journey {
        self.until(text, |journey| journey.shows(text))
    }

    #[track_caller]
    pub fn loses(&mut self, text: &str) -> &mut Journey {
        self.until(&format!("no {text}"), |journey| !journey.shows(text))
    }

    pub fn shows(&mut self, text: &str) -> bool {
        let screen = self.text();
        // The pane is searched by itself too, since the list's rows stand between its lines.
        let mut pane = String::new();
        for line in screen.lines() {
            if let Some((_, right)) = line.split_once("││") {
                pane += right;
            }
        }
        unwrapped(&screen).contains(text) || unwrapped(&pane).contains(text)
    }

    pub fn buffer(&mut self) -> Buffer {
        let screen = &mut self.screen;
        let frame = self
            .terminal
            .draw(|frame| screen.areas = self.painter.draw(screen, frame));
        frame.unwrap().buffer.clone()
    }

    pub fn text(&mut self) -> String {
        let buffer = self.buffer();
        let mut text = String::new();
        for cells in buffer.content.chunks(buffer.area.width.into()) {
            let mut line = String::new();
            // A wide character covers the next cell too.
            let mut is_covered = false;
            for cell in cells {
                if !is_covered {
                    line += cell.symbol();
                }
                is_covered = cell.symbol().width() > 1;
            }
            text += line.trim_end();
            text.push('\n');
        }
        text
    }

    pub fn selected(&self) -> &str {
        let Some(ShelfItem::Skill(row)) = self.screen.tabs.shelf.selected() else {
            panic!("no skill is selected")
        };
        row.name()
    }

    /// The user's and the project's skills, as listed.
    pub fn names(&self) -> Vec<&str> {
        let tab = &self.screen.tabs.shelf;
        let mut names = Vec::new();
        for entry in tab.list.shown() {
            if let ShelfItem::Skill(row) = tab.item(entry.index)
                && row.candidate.is_own()
            {
                names.push(row.name());
            }
        }
        names
    }
}

fn key_codes(name: &str) -> Vec<KeyCode> {
    for code in NAMED_KEYS {
        if keys::name(code.into()) == name {
            return vec![code];
        }
    }
    name.chars().map(KeyCode::Char).collect()
}

/// The words of `text` on one line, without the borders.
fn unwrapped(text: &str) -> String {
    let text = text.replace('│', " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
