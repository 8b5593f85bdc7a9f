//! skillshelf: what each Claude Code skill costs, whether it is used, and the keys to turn it down.
//!
//! docs/dev/ARCHITECTURE.md is the map.

mod agent;
mod app;
mod change;
mod cli;
mod config;
mod disk;
mod env;
mod error;
mod features;
mod platform;
mod repo;
mod shelf;
mod skill;
mod source;
mod store;
#[cfg(test)]
mod testing;
mod time;
mod tui;
mod usage;
mod words;

fn main() -> std::process::ExitCode {
    platform::raise_open_file_limit();
    let mut vars = env::Vars::new();
    for (name, value) in std::env::vars_os() {
        if let Ok(name) = name.into_string()
            && let Ok(value) = value.into_string()
        {
            vars.insert(platform::variable_name(name), value);
        }
    }
    cli::run(vars)
}
