//! Every sentence that the user reads, and the structs of the JSON contract.
//!
//! The rules below this layer return values. Here they are worded once, for the commands and the
//! screen alike.

mod agent;
mod alert;
mod callers;
pub mod columns;
mod comparison;
pub mod facts;
mod fault;
mod filter;
pub mod findings;
pub mod focus;
pub mod history;
pub mod json;
mod pack;
pub mod plan;
mod plugin_fault;
mod powers;
pub mod preview;
mod reason;
pub mod regrets;
pub mod row;
pub mod scan;
mod setup;
pub mod sources;
pub mod steps;
mod verdict;
pub mod why;
