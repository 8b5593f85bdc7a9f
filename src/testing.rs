//! The command tests' scratch home, for the tests inside the crate.

#[path = "../tests/support/home.rs"]
mod home;

pub use home::Home;

use crate::env::Env;
use crate::time::Time;

/// A start in the home's project, with the clock stopped.
pub fn env(home: &Home) -> Env {
    Env {
        frozen: Some(Time(home.now.timestamp_millis())),
        ..Env::new(home.vars.clone(), &home.path("app")).unwrap()
    }
}
