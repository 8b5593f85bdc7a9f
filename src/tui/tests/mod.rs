//! Journeys: keys go to the real screen and worker, and the test looks at the screen and the disk.

#![cfg(unix)]

mod deciding;
mod following;
mod manual;
mod other_tabs;
mod panic;
mod pictures;
mod shelf;

use super::screen::{Event, Screen, TerminalRequest};
use super::{draw, keys};
use crate::app::{App, demo, editor};
use crate::check;
use crate::env::Env;
use crate::testing::{self, Home};
use crate::time::Time;
use crossterm::event::{Event as Input, KeyCode, KeyEvent};
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use unicode_width::UnicodeWidthStr;

/// Only a test that is failing waits this long.
const GIVE_UP: Duration = Duration::from_secs(20);

struct Journey {
    screen: Screen,
    events: Receiver<Event>,
    terminal: ratatui::Terminal<TestBackend>,
    _demo: Option<tempfile::TempDir>,
}

impl Journey {
    fn start(home: &Home) -> Journey {
        Journey::with(testing::env(home), None)
    }

    fn demo() -> Journey {
        let folder = tempfile::tempdir().unwrap();
        Journey::with(
            demo::build(
                folder.path(),
                &Default::default(),
                Time::parse("2025-11-14T16:00:00Z"),
            )
            .unwrap(),
            Some(folder),
        )
    }

    fn with(env: Env, demo: Option<tempfile::TempDir>) -> Journey {
        let (sender, events) = mpsc::channel();
        Journey::of(
            Screen::start(App::unloaded(env).unwrap(), Duration::ZERO, sender),
            events,
            demo,
        )
    }

    fn of(screen: Screen, events: Receiver<Event>, demo: Option<tempfile::TempDir>) -> Journey {
        let mut journey = Journey {
            screen,
            events,
            terminal: ratatui::Terminal::new(TestBackend::new(120, 34)).unwrap(),
            _demo: demo,
        };
        journey.until("the start", |journey| {
            !journey.screen.scanning && journey.screen.findings.is_some()
        });
        journey
    }

    fn sized(mut self, width: u16, height: u16) -> Journey {
        self.terminal = ratatui::Terminal::new(TestBackend::new(width, height)).unwrap();
        self
    }

    fn handle(&mut self, event: Event) {
        if let Some(TerminalRequest::Edit(file, line)) = self.screen.update(event) {
            let result = editor::open(self.screen.shelf.env(), &file, line);
            self.screen.edited(result);
        }
        self.buffer();
    }

    /// Presses keys, named as in the table, without waiting for anything.
    fn tap(&mut self, names: &str) -> &mut Journey {
        const NAMED: [KeyCode; 8] = [
            KeyCode::Char(' '),
            KeyCode::Enter,
            KeyCode::Esc,
            KeyCode::Tab,
            KeyCode::PageDown,
            KeyCode::Down,
            KeyCode::Up,
            KeyCode::Backspace,
        ];
        for name in names.split(' ') {
            let named = NAMED
                .into_iter()
                .find(|code| keys::name((*code).into()) == name);
            for code in named.map_or_else(
                || name.chars().map(KeyCode::Char).collect(),
                |code| vec![code],
            ) {
                self.handle(Event::Input(Input::Key(KeyEvent::from(code))));
            }
        }
        self
    }

    /// Presses keys, and lets each one's work finish. A word that names no key is typed.
    fn press(&mut self, names: &str) -> &mut Journey {
        for name in names.split(' ') {
            self.tap(name).rest();
        }
        self
    }

    fn rest(&mut self) -> &mut Journey {
        self.until("the worker", |journey| {
            journey.screen.waiting == 0
                && journey.screen.awaited_preview.is_none()
                && journey.screen.next_tick().is_none()
        })
    }

    /// Waits until the findings are those of the shelf as it is now.
    fn checked(&mut self) -> &mut Journey {
        self.until("the check", |journey| {
            journey.screen.findings.as_ref().map(Vec::len)
                == Some(
                    check::folded(check::shelf(
                        journey.screen.surveyed.as_ref().unwrap(),
                        false,
                    ))
                    .len(),
                )
        })
    }

    /// Puts the cursor on a skill, and leaves the filter on.
    fn on(&mut self, name: &str) -> &mut Journey {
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
            let event = self
                .events
                .recv_timeout(Duration::from_millis(20))
                .unwrap_or(Event::Tick);
            self.handle(event);
        }
        self
    }

    /// Waits for `text`, wherever its line may be wrapped.
    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Journey {
        self.until(text, |journey| journey.shows(text))
    }

    #[track_caller]
    fn loses(&mut self, text: &str) -> &mut Journey {
        self.until(&format!("no {text}"), |journey| !journey.shows(text))
    }

    fn shows(&mut self, text: &str) -> bool {
        let screen = self.text();
        let detail: String = screen
            .lines()
            .filter_map(|line| line.split_once("││"))
            .map(|(_, pane)| pane)
            .collect();
        [screen, detail].iter().any(|part| {
            part.replace('│', " ")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .contains(text)
        })
    }

    fn buffer(&mut self) -> Buffer {
        self.terminal
            .draw(|frame| draw::screen(&mut self.screen, frame))
            .unwrap()
            .buffer
            .clone()
    }

    fn text(&mut self) -> String {
        let buffer = self.buffer();
        let line = |cells: &[ratatui::buffer::Cell]| {
            let mut text = String::new();
            for (column, cell) in cells.iter().enumerate() {
                // A wide character covers the next cell too.
                text += if column > 0 && cells[column - 1].symbol().width() > 1 {
                    ""
                } else {
                    cell.symbol()
                };
            }
            format!("{}\n", text.trim_end())
        };
        buffer
            .content
            .chunks(buffer.area.width.into())
            .map(line)
            .collect()
    }

    fn selected(&self) -> &str {
        self.screen.selected_row().unwrap().name()
    }

    /// The user's and the project's skills, as listed.
    fn names(&self) -> Vec<&str> {
        let rows = self.screen.list().items.iter().filter_map(|(key, _)| {
            self.screen
                .shelf
                .rows
                .iter()
                .find(|row| row.key.as_str() == &**key)
        });
        rows.filter(|row| row.candidate.scope.is_own())
            .map(|row| row.name())
            .collect()
    }
}

/// A home whose editor appends its first argument to the description.
fn with_editor(words: &str) -> Home {
    let home = Home::new();
    home.write("editor", "for file; do :; done\nsed \"s/^description: .*/& $1/\" \"$file\" > \"$file.new\" && mv \"$file.new\" \"$file\"\n");
    let editor = format!("sh {} '{words}'", home.at("editor"));
    home.var("VISUAL", &editor).var("EDITOR", "false")
}
