//! Everything that can wake the loop.

use super::worker::jobs::Report;
use crate::platform::Signal;

pub enum Event {
    Input(crossterm::event::Event),
    Report(Report),
    Signal(Signal),
    /// The time that `Screen::next_tick` asked for has come.
    Tick,
}
