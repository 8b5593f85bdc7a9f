//! What holds for the requests of all features.

mod batches;
#[cfg(unix)]
mod previews;
