//! The wording of what `plan/` returns, one file a subject.

mod effect;
mod fit;
mod obstacles;
mod rejection;
mod remarks;
mod review;
mod summary;
mod targets;
