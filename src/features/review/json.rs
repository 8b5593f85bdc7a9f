//! The JSON of `review` and `fit`.

use super::fit::{Fit, LongDescription, Raise};
use super::{Card, Choice, Cleanup, Line};
use crate::features::command::apply::ChangeJson;
use crate::features::command::json::FactJson;
use crate::features::plan::effect::{Effect, Totals};
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use serde::Serialize;

#[derive(Serialize)]
pub struct ReviewJson<'a> {
    cards: Vec<CardJson<'a>>,
    lines: Vec<LineJson>,
    #[serde(flatten)]
    outcome: ReviewOutcome,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum ReviewOutcome {
    /// With `--yes` or `--dry-run`.
    Change(ChangeJson),
    Promised {
        before: Totals,
        after: Totals,
        refusal: Option<String>,
    },
}

#[derive(Serialize)]
struct LineJson {
    title: String,
    ticked: bool,
    skills: Vec<String>,
    text: String,
    tokens: usize,
}

impl<'a> ReviewJson<'a> {
    pub fn new(
        shelf: &SurveyedShelf,
        cards: &'a [Card],
        cleanup: &Cleanup,
        outcome: ReviewOutcome,
    ) -> ReviewJson<'a> {
        ReviewJson {
            cards: cards
                .iter()
                .map(|card| CardJson::new(shelf, card))
                .collect(),
            lines: cleanup
                .lines
                .iter()
                .map(|line| LineJson::new(shelf, line))
                .collect(),
            outcome,
        }
    }
}

impl ReviewOutcome {
    pub fn promised(effect: &Effect) -> ReviewOutcome {
        ReviewOutcome::Promised {
            before: effect.before,
            after: effect.after,
            refusal: None,
        }
    }

    /// A plan that cannot be applied promises nothing.
    pub fn refused(shelf: &SurveyedShelf, error: &anyhow::Error) -> ReviewOutcome {
        let totals = Totals::of(&shelf.listing);
        ReviewOutcome::Promised {
            before: totals,
            after: totals,
            refusal: Some(format!("{error:#}")),
        }
    }
}

impl LineJson {
    fn new(shelf: &SurveyedShelf, line: &Line) -> LineJson {
        let rows = line.items.iter().flat_map(|item| item.card.rows(shelf));
        LineJson {
            title: line.title(),
            ticked: line.is_ticked(),
            skills: rows.map(Row::id).collect(),
            text: line.text(shelf),
            tokens: line.tokens(shelf),
        }
    }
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
            unused: card.rows(shelf).all(Row::is_waste),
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
    raise: Option<Raise>,
    shorten: &'a [LongDescription],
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

        FitJson {
            budget: fit.budget,
            fits: over == 0,
            over,
            lines: lines.collect(),
            raise: fit.raise,
            shorten: &fit.shorten,
            change,
        }
    }
}
