//! The clean-up: `review` and `fit`. What a plan may tick is decided in `ticks`.

mod cleanup;
pub mod commands;
pub mod copies;
pub mod fit;
mod ticks;
pub mod wording;

pub use cleanup::{Cleanup, Item, Line, LineSubject};
pub use ticks::{Callable, Card, CardReason, Choice, cards, is_idle_and_down, lowest_safe_state};
