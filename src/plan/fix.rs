//! The mechanical fixes that `check` offers.

use super::Summary;
use super::draft::Draft;
use crate::change::Step;
use crate::check::Fix;
use crate::skill::candidate::SKILL_FILE;

impl Draft<'_> {
    pub fn fix(&mut self, fixes: &[Fix]) -> Summary {
        let steps: Vec<Step> = fixes.iter().map(step_for).collect();
        for step in &steps {
            self.push(step.clone());
        }
        Summary::Fix(steps)
    }
}

fn step_for(fix: &Fix) -> Step {
    match fix {
        Fix::TrashLink(path) => Step::Trash { path: path.clone() },
        Fix::Rename(file) => Step::Move {
            from: file.clone(),
            to: file.with_file_name(SKILL_FILE),
        },
    }
}
