//! Why a skill cannot be copied, or would not load in another agent.

use crate::source::agents::AgentRefusal;
use crate::source::bundle::BundleFlaw;
use crate::source::git::{self, GitError};
use std::fmt;

impl fmt::Display for BundleFlaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BundleFlaw::TooLarge => write!(out, "it is over the limit of 200 MB or 10,000 files"),
            BundleFlaw::NameNotUtf8 => write!(out, "a file's name is not UTF-8"),
            BundleFlaw::LinkLeadsOut(path) => {
                write!(out, "{path} is a link that leads out of the skill's folder")
            }
            BundleFlaw::NotAFile(path) => write!(out, "{path} is not a regular file"),
            BundleFlaw::Unreadable(cause) => write!(out, "{cause}"),
        }
    }
}

impl fmt::Display for AgentRefusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            AgentRefusal::NoName => write!(out, "it has no name field"),
            AgentRefusal::LongName { limit } => write!(out, "its name is over {limit} characters"),
            AgentRefusal::LongDescription { limit } => {
                write!(out, "its description is over {limit} characters")
            }
        }
    }
}

impl fmt::Display for GitError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = git::TIME_LIMIT.as_secs();
        match self {
            GitError::CannotRun => write!(out, "git cannot be run"),
            GitError::TimedOut => write!(out, "git gave no answer within {limit} seconds"),
            GitError::Failed => write!(out, "git cannot read the repository"),
        }
    }
}

impl std::error::Error for GitError {}
