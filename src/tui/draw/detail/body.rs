//! The Body page: the skill's text.

use super::pane::Pane;
use crate::skill::candidate::Candidate;
use crate::skill::document::Document;
use crate::tui::draw::markdown;
use crate::tui::draw::text::{Lines, prose};
use crate::tui::draw::theme::DIM;
use std::sync::Arc;

/// The last body that was rendered, so that scrolling does not render it again.
#[derive(Default)]
pub struct BodyCache {
    document: Option<Arc<Document>>,
    width: usize,
    lines: Lines,
}

impl BodyCache {
    pub(super) fn lines(&mut self, pane: &Pane<'_>, candidate: &Candidate) -> &Lines {
        if !self.holds(candidate, pane.width) {
            self.document = candidate.doc.clone();
            self.width = pane.width;
            self.lines = render(pane, candidate);
        }
        &self.lines
    }

    fn holds(&self, candidate: &Candidate, width: usize) -> bool {
        match (&self.document, &candidate.doc) {
            (Some(cached), Some(wanted)) => Arc::ptr_eq(cached, wanted) && self.width == width,
            _ => false,
        }
    }
}

fn render(pane: &Pane<'_>, candidate: &Candidate) -> Lines {
    if let Some(document) = &candidate.doc {
        let tokenizer = pane.shelf.listing.budget.tokenizer;
        return markdown::render(document, tokenizer, pane.theme, pane.width);
    }
    let damage = candidate.damage();
    let reason = damage.as_deref().unwrap_or("Its text is inside the agent.");
    prose(reason, DIM, pane.width)
}
