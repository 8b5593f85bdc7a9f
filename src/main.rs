//! skillshelf: what each Claude Code skill costs, whether it is used, and the keys to turn it down.
//!
//! docs/ARCHITECTURE.md is the map.

mod agent;
mod app;
mod change;
mod check;
mod cli;
mod config;
mod disk;
mod env;
mod error;
mod plan;
mod platform;
mod present;
mod repo;
mod shelf;
mod skill;
mod source;
mod store;
mod time;
mod tui;
mod usage;
mod words;

#[cfg(test)]
mod testing;

fn main() -> std::process::ExitCode {
    let vars = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    cli::run(vars.collect())
}
