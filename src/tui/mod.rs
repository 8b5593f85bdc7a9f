//! The screen: state, `update` and `draw`, in one blocking loop. It holds no rules.
//!
//! An event goes to `Screen::update`, which finds its `Action` in the table of keys and hands that
//! to the open overlay or the current tab. These answer with a `Command`, which the screen carries
//! out, mostly by sending a job to the worker. Then `draw` paints the new state. Neither a key
//! handler nor drawing touches the disk.

mod action;
mod agents;
mod draw;
mod edit;
mod keys;
mod list;
mod message;
mod overlay;
mod screen;
mod tabs;
mod terminal;
#[cfg(test)]
mod tests;
mod worker;

use crate::app::App;
use crate::platform::{self, Signal};
use action::Action;
use anyhow::Result;
use draw::Painter;
use screen::{Screen, TerminalRequest};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use terminal::Terminal;
use worker::jobs::Report;

/// How long after the start the first frame still waits for the stored counts.
const PATIENCE: Duration = Duration::from_millis(20);

/// Shows the screen until the user quits. With `review` it opens on the review deck.
pub fn run(app: App, review: bool) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let mut painter = Painter::new(&app.env);
    let mut screen = Screen::start(app, PATIENCE, sender.clone());
    if review {
        screen.defer(Action::Review);
    }
    let mut terminal = Terminal::open(sender)?;
    let shown = show(&mut screen, &mut painter, &mut terminal, &events);
    drop(terminal);
    // However the screen ended, the changes that were asked for are finished.
    screen.finish(&events)?;
    if terminal::is_closed() {
        return Ok(());
    }
    shown
}

fn show(
    screen: &mut Screen,
    painter: &mut Painter,
    terminal: &mut Terminal,
    events: &Receiver<Event>,
) -> Result<()> {
    loop {
        terminal.draw(|frame| screen.areas = painter.draw(screen, frame))?;
        let first = next_event(events, screen.next_tick());
        // Whatever has piled up is handled before the next frame.
        for event in std::iter::once(first).chain(events.try_iter()) {
            match screen.update(event) {
                None => {}
                Some(TerminalRequest::Quit) => return Ok(()),
                Some(TerminalRequest::Suspend) => terminal.lend(platform::stop_job)??,
                Some(TerminalRequest::Edit(edit)) => {
                    if let Some(message) = edit.missing_file() {
                        screen.messages.show(message);
                        continue;
                    }
                    let result = terminal.lend(|| edit.open(screen.loaded.shelf.env()))?;
                    screen.editor_closed(*edit, result);
                }
            }
        }
    }
}

fn next_event(events: &Receiver<Event>, deadline: Option<Instant>) -> Event {
    let Some(deadline) = deadline else {
        return events.recv().unwrap_or(Event::Tick);
    };
    let timeout = deadline.saturating_duration_since(Instant::now());
    events.recv_timeout(timeout).unwrap_or(Event::Tick)
}

pub enum Event {
    Input(crossterm::event::Event),
    Report(Report),
    Signal(Signal),
    /// The time that `Screen::next_tick` asked for has come.
    Tick,
}
