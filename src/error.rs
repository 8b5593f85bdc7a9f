//! Errors that say what to do next.

use std::fmt;

/// A request that was turned down for a reason that the user can act on.
#[derive(Debug)]
pub struct HintedError {
    message: String,
    hint: String,
}

impl fmt::Display for HintedError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for HintedError {}

pub fn refuse(message: impl Into<String>, hint: impl Into<String>) -> anyhow::Error {
    HintedError {
        message: message.into(),
        hint: hint.into(),
    }
    .into()
}

pub fn hint(error: &anyhow::Error) -> Option<&str> {
    error
        .downcast_ref::<HintedError>()
        .map(|refusal| refusal.hint.as_str())
}
