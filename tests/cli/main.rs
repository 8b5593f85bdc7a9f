//! The real binary, run in a scratch home with a cleared environment.

#![cfg(unix)]

#[path = "../support/home.rs"]
mod home;
mod run;

mod agents;
mod arranging;
mod changes;
mod check;
mod config;
mod listing;
mod moving;
mod packs;
mod recipes;
mod releases;
mod second_release;
mod setup;
mod sources;
mod terminal;
mod usage;
mod why;
