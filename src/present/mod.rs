//! Every sentence that the user reads, and the structs of the JSON contract.
//!
//! The rules below this layer return values. Here they are worded once, for the commands and the
//! screen alike.

pub mod history;
mod sources;
