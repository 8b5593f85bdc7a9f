//! The screen: state, `update` and `draw`, in one blocking loop. It holds no rules.

mod actions;
mod deck;
mod draw;
mod fitting;
mod items;
pub mod keys;
mod list;
mod overlay;
mod reports;
mod screen;
mod terminal;
mod update;

#[cfg(test)]
mod tests;

use crate::app::{App, editor};
use anyhow::Result;
use screen::{Event, Screen, TerminalRequest};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use terminal::Terminal;

/// How long after the start the first frame still waits for the stored counts.
const PATIENCE: Duration = Duration::from_millis(20);

pub fn run(app: App, review: bool) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let mut screen = Screen::start(app, PATIENCE, sender.clone());
    screen.deferred = review.then_some(keys::Action::Review);
    let mut terminal = Terminal::open(sender)?;
    loop {
        terminal.draw(|frame| draw::screen(&mut screen, frame))?;
        let first = match screen.next_tick() {
            Some(due) => events.recv_timeout(due.saturating_duration_since(Instant::now())),
            None => events.recv().map_err(|_| RecvTimeoutError::Disconnected),
        };
        // Whatever has piled up is handled before the next frame.
        for event in [first.unwrap_or(Event::Tick)]
            .into_iter()
            .chain(events.try_iter())
        {
            match screen.update(event) {
                None => {}
                Some(TerminalRequest::Quit) => {
                    drop(terminal);
                    return screen.finish(&events);
                }
                Some(TerminalRequest::Suspend) => terminal.away(crate::platform::stop_self)??,
                Some(TerminalRequest::Edit(file, line)) => {
                    let result = terminal.away(|| editor::open(screen.shelf.env(), &file, line))?;
                    screen.edited(result);
                }
            }
        }
    }
}
