//! What was used: the scan of the transcripts, and the ledger that outlives them.
//!
//! `scan` has each agent's reader read the files that changed, `ledger` stores what they yield, and `history`
//! loads it all for the shelf.

pub mod coverage;
pub mod history;
pub mod ledger;
pub mod places;
pub mod scan;
#[cfg(test)]
mod tests;
