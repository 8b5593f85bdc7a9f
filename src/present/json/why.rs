//! The JSON of `why`.

use crate::check::why::Checklist;
use crate::shelf::Shelf;
use serde::Serialize;

#[derive(Serialize)]
pub struct WhyJson<'a> {
    skill: &'a str,
    cause: Option<&'static str>,
    fix: Option<String>,
    steps: Vec<StepJson>,
}

#[derive(Serialize)]
struct StepJson {
    step: &'static str,
    ok: Option<bool>,
    detail: String,
}

impl<'a> WhyJson<'a> {
    pub fn new(shelf: &Shelf, checklist: &'a Checklist, fix: Option<String>) -> WhyJson<'a> {
        let steps = checklist.answers.iter().map(|answer| StepJson {
            step: answer.condition.name(),
            ok: answer.holds(),
            detail: answer.detail(shelf),
        });
        WhyJson {
            skill: &checklist.subject,
            cause: checklist.cause().map(|answer| answer.condition.name()),
            fix,
            steps: steps.collect(),
        }
    }
}
