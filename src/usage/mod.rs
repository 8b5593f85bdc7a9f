//! What was used: the scan of the transcripts, and the ledger that outlives them.

pub mod coverage;
pub mod history;
pub mod ledger;
pub mod places;
pub mod scan;
mod transcript;

#[cfg(test)]
mod tests;
