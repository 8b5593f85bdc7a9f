//! The JSON of `review` and `fit`.

use super::FactJson;
use super::change::ChangeJson;
use crate::plan::fit::Fit;
use crate::plan::review::{Card, Choice};
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use serde::Serialize;

#[derive(Serialize)]
pub struct ReviewJson<'a> {
    pub cards: Vec<CardJson<'a>>,
    /// With `--yes` or `--dry-run`.
    #[serde(flatten)]
    pub change: Option<ChangeJson>,
}

#[derive(Serialize)]
pub struct CardJson<'a> {
    name: &'a str,
    id: Option<String>,
    plugin: Option<&'a str>,
    skills: Vec<String>,
    unused: bool,
    suggestion: Option<Choice>,
    reason: String,
    choices: &'a [Choice],
    evidence: Vec<FactJson>,
}

impl<'a> CardJson<'a> {
    pub fn new(shelf: &SurveyedShelf, card: &'a Card) -> CardJson<'a> {
        CardJson {
            name: &card.title,
            id: skill_id(shelf, card),
            plugin: card.plugin.as_deref(),
            skills: card.rows(shelf).map(Row::id).collect(),
            unused: card.rows(shelf).all(Row::is_unused),
            suggestion: card.suggestion,
            reason: card.why(shelf),
            choices: &card.choices,
            evidence: card.evidence(shelf).into_iter().map(Into::into).collect(),
        }
    }
}

/// A plugin's card has none.
fn skill_id(shelf: &SurveyedShelf, card: &Card) -> Option<String> {
    if card.plugin.is_some() {
        return None;
    }
    card.rows(shelf).next().map(Row::id)
}

#[derive(Serialize)]
pub struct FitJson<'a> {
    budget: usize,
    fits: bool,
    over: usize,
    lines: Vec<FitLineJson<'a>>,
    raise: Option<RaiseJson>,
    shorten: Vec<ShortenJson<'a>>,
    #[serde(flatten)]
    change: ChangeJson,
}

#[derive(Serialize)]
struct FitLineJson<'a> {
    name: &'a str,
    id: Option<String>,
    choice: Choice,
    frees: usize,
}

#[derive(Serialize)]
struct RaiseJson {
    fraction: f64,
    tokens: usize,
}

#[derive(Serialize)]
struct ShortenJson<'a> {
    name: &'a str,
    width: usize,
}

impl<'a> FitJson<'a> {
    /// `over` is what is still over the budget after the change.
    pub fn new(
        shelf: &SurveyedShelf,
        fit: &'a Fit,
        over: usize,
        change: ChangeJson,
    ) -> FitJson<'a> {
        let lines = fit.lines.iter().map(|line| FitLineJson {
            name: &line.card.title,
            id: skill_id(shelf, &line.card),
            choice: line.choice,
            frees: line.frees,
        });
        let raise = fit.raise.map(|raise| RaiseJson {
            fraction: raise.fraction,
            tokens: raise.tokens,
        });
        let shorten = fit.shorten.iter().map(|long| ShortenJson {
            name: &long.name,
            width: long.width,
        });
        FitJson {
            budget: fit.budget,
            fits: over == 0,
            over,
            lines: lines.collect(),
            raise,
            shorten: shorten.collect(),
            change,
        }
    }
}
