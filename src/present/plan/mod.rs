//! The wording of what `plan/` returns, one file a subject.

mod agents;
mod arrange;
pub mod cleanup;
mod effect;
mod fit;
mod left_out;
mod machine;
mod moving;
mod obstacles;
mod rejection;
mod remarks;
mod review;
mod summary;
mod targets;
