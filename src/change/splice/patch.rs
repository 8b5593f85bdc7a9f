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
