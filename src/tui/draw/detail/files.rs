//! The Files page: what is in a skill's folder, and where that is.

use super::pane::Pane;
use crate::features::sources::package::Package;
use crate::skill::candidate::Candidate;
use crate::skill::key::SkillKey;
use crate::source::bundle::{Bundle, File};
use crate::tui::draw::text::{Lines, clipped, facts, left_and_right, prose, sections, span};
use crate::tui::draw::theme::{DIM, PLAIN};
use crate::words::count;
use ratatui::text::Line;

const MAX_LISTED: usize = 1_000;

/// The page of a skill on the shelf or in the archive, whose files are known from the survey.
pub fn of_own(pane: &Pane<'_>, candidate: &Candidate) -> Lines {
    let files = if candidate.path.is_none() {
        prose("It has no files on this machine.", DIM, pane.width)
    } else if let Some(surveyed) = &pane.screen.loaded.surveyed {
        match surveyed.analysis(&SkillKey::of(candidate)) {
            Some(analysis) => bundle_lines(&analysis.bundle, pane.width),
            None => Lines::new(),
        }
    } else {
        prose("Still reading its files…", DIM, pane.width)
    };
    with_whereabouts(pane, candidate, files)
}

pub fn of_package(pane: &Pane<'_>, package: &Package) -> Lines {
    let files = bundle_lines(&package.analysis.bundle, pane.width);
    with_whereabouts(pane, &package.candidate, files)
}

fn with_whereabouts(pane: &Pane<'_>, candidate: &Candidate, files: Lines) -> Lines {
    sections([files, facts(pane.shelf.whereabouts(candidate), pane.width)])
}

fn bundle_lines(bundle: &Bundle, width: usize) -> Lines {
    let listed = bundle.files.iter().take(MAX_LISTED);
    let listed = listed.map(|file| file_line(file, width)).collect();
    let note = if bundle.files.len() > MAX_LISTED {
        format!("{} in all.", count(bundle.files.len(), "file"))
    } else if let Some(flaw) = &bundle.flaw {
        flaw.to_string()
    } else {
        String::new()
    };
    sections([listed, prose(&note, DIM, width)])
}

fn file_line(file: &File, width: usize) -> Line<'static> {
    let kind = if file.is_script() { "script  " } else { "" };
    let size = indicatif::DecimalBytes(file.size);
    let about = span(format!("{kind}{size}"), DIM);
    let path = clipped(
        [span(&file.path, PLAIN)],
        width.saturating_sub(about.width() + 1),
    );
    left_and_right(path.spans, vec![about], width)
}
