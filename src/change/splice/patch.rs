//! What the journal keeps of an edit's bytes, so that it can be reversed exactly.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

const MISFIT: &str = "the journal does not fit the file";

/// At a byte offset, `old` gave way to `new`. Neither holds more than the changed key and the
/// punctuation around it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    #[serde(rename = "at")]
    pub(super) offset: usize,
    pub(super) old: String,
    pub(super) new: String,
}

impl Patch {
    pub fn inverse(&self) -> Patch {
        Patch {
            offset: self.offset,
            old: self.new.clone(),
            new: self.old.clone(),
        }
    }

    /// The patches that make `new` of `old`. They hold only the lines that differ.
    pub fn between(old: &str, new: &str) -> Vec<Patch> {
        let old: Vec<&str> = old.split_inclusive('\n').collect();
        let new: Vec<&str> = new.split_inclusive('\n').collect();
        let mut patches = Vec::new();
        let mut offset = 0;
        for op in similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new) {
            let old = old[op.old_range()].concat();
            let new = new[op.new_range()].concat();
            let end = offset + new.len();
            if old != new {
                patches.push(Patch { offset, old, new });
            }
            offset = end;
        }
        patches
    }

    /// Applies each patch to the result of those before it.
    ///
    /// The text is held in two parts, split where the last patch ended. So a patch costs only its
    /// distance from the last, and thousands in a row take one pass, forwards or backwards.
    pub fn apply_all(patches: &[Patch], text: &str) -> Result<String> {
        let mut head = Vec::new();
        let mut tail: VecDeque<u8> = text.bytes().collect();
        for patch in patches {
            while head.len() > patch.offset
                && let Some(byte) = head.pop()
            {
                tail.push_front(byte);
            }
            let distance = patch.offset - head.len();
            ensure!(distance + patch.old.len() <= tail.len(), MISFIT);
            head.extend(tail.drain(..distance));
            ensure!(tail.drain(..patch.old.len()).eq(patch.old.bytes()), MISFIT);
            head.extend(patch.new.bytes());
        }
        head.extend(tail);
        Ok(String::from_utf8(head)?)
    }
}
