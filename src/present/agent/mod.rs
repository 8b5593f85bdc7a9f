//! Another agent's shelf in words, for the commands and the screen alike.

mod facts;
mod listing;
mod reason;
mod row;
