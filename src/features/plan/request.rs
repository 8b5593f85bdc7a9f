//! What the user has asked for: a feature's rule with its arguments, to be planned on any shelf.

use super::draft::Draft;
use super::{Batch, Summary};
use crate::words::count;
use anyhow::Result;
use std::sync::Arc;

type Rule = dyn Fn(&mut Draft<'_>) -> Result<Summary> + Send + Sync;

/// It can be planned more than once, and on another thread.
#[derive(Clone)]
pub struct Request {
    /// Each sees the results of those before it.
    rules: Vec<Arc<Rule>>,
    /// Set if it gathers several decisions. If not, it has one rule.
    batch: Option<Batch>,
    /// Whether it is planned on Claude Code's shelf, whichever is shown.
    pub(super) is_about_claude: bool,
}

impl Request {
    /// For the shelf that is shown.
    pub fn new(
        rule: impl Fn(&mut Draft<'_>) -> Result<Summary> + Send + Sync + 'static,
    ) -> Request {
        Request {
            rules: vec![Arc::new(rule)],
            batch: None,
            is_about_claude: false,
        }
    }

    pub fn about_claude(self) -> Request {
        Request {
            is_about_claude: true,
            ..self
        }
    }

    /// Several requests as one change.
    pub fn all(batch: Batch, requests: Vec<Request>) -> Request {
        Request {
            rules: requests.into_iter().flat_map(|it| it.rules).collect(),
            batch: Some(batch),
            is_about_claude: false,
        }
    }

    pub(super) fn add_to(&self, draft: &mut Draft<'_>) -> Result<Summary> {
        let mut summaries = Vec::new();
        for rule in &self.rules {
            summaries.push(rule(draft)?);
        }
        let label = match self.batch {
            None => return Ok(summaries.remove(0)),
            Some(Batch::Fit) => "fit:",
            Some(Batch::Review) => {
                draft.note_review();
                "review:"
            }
        };
        Ok(match summaries.as_slice() {
            [only] => Summary::new(label, label, &only.order),
            _ => Summary::new(label, label, count(summaries.len(), "decision")),
        })
    }
}
