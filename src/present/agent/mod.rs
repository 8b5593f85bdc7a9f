//! Another agent's shelf in words, for the commands and the screen alike.

mod listing;
mod reason;
