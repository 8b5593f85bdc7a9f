//! The command tests' scratch home, for the tests inside the crate.

#[path = "../tests/support/home.rs"]
mod home;

use crate::env::Env;
use crate::time::Time;
pub use home::{Home, OPENCODE_DB};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

/// A start in the home's project, with the clock stopped.
pub fn env(home: &Home) -> Env {
    Env {
        frozen: Some(Time(home.now.timestamp_millis())),
        ..Env::new(home.vars.clone(), &home.path("app")).unwrap()
    }
}

/// Property tests run the same cases every time, and leave no file behind.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(cases)
    }
}
