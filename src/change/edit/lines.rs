//! The part of an edit that replaces text in a file of no particular syntax.

use crate::error::refuse;
use anyhow::{Context, Result};
use memchr::{memchr, memmem, memrchr};
use serde::{Deserialize, Serialize};

/// Once it has run it covers whole lines, so that an undo finds them again after the user has
/// written above them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineEdit {
    pub(in crate::change) offset: usize,
    pub old: String,
    pub new: String,
}

impl LineEdit {
    pub(super) fn inverse(&self) -> LineEdit {
        LineEdit {
            offset: self.offset,
            old: self.new.clone(),
            new: self.old.clone(),
        }
    }

    /// Where `old` is: at its offset, or else wherever it first starts a line.
    pub(super) fn find(&self, bytes: &[u8]) -> Option<usize> {
        let old = self.old.as_bytes();
        if bytes
            .get(self.offset..)
            .is_some_and(|rest| rest.starts_with(old))
        {
            return Some(self.offset);
        }
        memmem::find_iter(bytes, old).find(|&start| start == 0 || bytes[start - 1] == b'\n')
    }

    pub(super) fn apply(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        let Some(start) = self.find(bytes) else {
            return Err(refuse(
                format!("it no longer has `{}`", self.old.trim()),
                "Nothing was written.",
            ));
        };
        let end = start + self.old.len();
        let first = memrchr(b'\n', &bytes[..start]).map_or(0, |newline| newline + 1);
        let last = if self.old.ends_with('\n') {
            end
        } else {
            memchr(b'\n', &bytes[end..]).map_or(bytes.len(), |newline| end + newline + 1)
        };
        let text = |part: &[u8]| String::from_utf8(part.to_vec()).context("the line is not UTF-8");
        let before = text(&bytes[first..start])?;
        let after = text(&bytes[end..last])?;

        self.offset = first;
        self.old = format!("{before}{}{after}", self.old);
        self.new = format!("{before}{}{after}", self.new);
        bytes.splice(first..last, self.new.bytes());
        Ok(())
    }
}
