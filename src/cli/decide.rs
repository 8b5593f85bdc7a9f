//! `review` and `fit` without the screen.

use super::args::WriteOptions;
use super::output::Output;
use super::session::Session;
use crate::app::lookup::lookup;
use crate::plan::Request;
use crate::plan::review::{self, Card};
use crate::shelf::survey::SurveyedShelf;

use crate::shelf::lookup::Copies;
use crate::words::{count, thousands};
use anyhow::Result;
use serde_json::{Value, json};

fn id(shelf: &SurveyedShelf, card: &Card) -> Value {
    json!(
        card.rows(shelf)
            .next()
            .filter(|_| card.plugin.is_none())
            .map(|row| row.id())
    )
}

pub fn review(session: &Session, write_options: WriteOptions) -> Result<Output> {
    let (app, shelf) = if write_options.yes {
        session.for_change(write_options, &[])?
    } else {
        session.surveyed(write_options.dry_run)?
    };

    let cards = review::cards(&shelf);
    let mut out = Output::default();
    let mut listed = Vec::new();
    for card in &cards {
        let evidence = card.evidence(&shelf);
        listed.push(json!({
            "name": card.title, "id": id(&shelf, card), "plugin": card.plugin, "skills": card.rows(&shelf).map(|row| row.id()).collect::<Vec<_>>(),
            "unused": card.rows(&shelf).all(|row| row.is_unused()), "suggestion": card.suggestion, "reason": card.reason, "choices": card.choices,
            "evidence": evidence.iter().map(|(label, text)| json!({ "label": label, "text": text })).collect::<Vec<_>>(),
        }));
        if !write_options.yes && !write_options.dry_run {
            out.line(format!(
                "{}{}",
                card.title,
                card.suggestion
                    .map(|choice| format!(": {}", choice.label()))
                    .unwrap_or_default()
            ));
            out.facts(evidence.into_iter().chain([("Why", card.reason.clone())]));
            out.line("");
        }
    }
    let requests: Vec<Request> = cards
        .iter()
        .filter_map(|card| Some(card.request(&shelf, card.suggestion?)))
        .collect();
    out.line(format!(
        "{}, {} with a suggestion.",
        count(cards.len(), "card"),
        requests.len()
    ));
    let out = out.with(json!({ "cards": listed }));
    if !write_options.yes && !write_options.dry_run {
        return Ok(out);
    }
    session.carry_out(
        &app,
        &app.preview(
            &shelf,
            &Request::All {
                title: "review",
                requests,
            },
        )?,
        write_options,
        out,
    )
}

pub fn fit(
    session: &Session,
    budget: Option<usize>,
    except: &[String],
    raise: bool,
    write_options: WriteOptions,
) -> Result<Output> {
    let (app, shelf) = session.for_change(write_options, &[])?;

    let fit = app.propose_fit(
        &shelf,
        budget,
        &lookup(&shelf).keys(except, Copies::Winner)?,
    )?;
    let mut plan = app.preview(&shelf, &fit.request(&shelf, |_| true, raise))?;
    plan.plan.question = Some("Apply this?".to_owned());
    plan.plan.notes.extend(
        fit.remarks()
            .into_iter()
            .filter(|_| !raise || fit.raise.is_none()),
    );
    plan.plan.notes.extend(
        (fit.raise.is_some() && !raise).then(|| "Add --raise to set that fraction too.".to_owned()),
    );
    let mut out = Output::default();
    if !fit.lines.is_empty() {
        out.table(
            ["Skill", "Becomes", ">Chars freed"],
            fit.lines.iter().map(|line| {
                [
                    line.card.title.clone(),
                    line.choice.label().to_owned(),
                    thousands(line.frees),
                ]
            }),
        );
    } else if fit.over == 0 {
        let within = budget
            .map(|budget| format!(" into {} chars", thousands(budget)))
            .unwrap_or_default();
        out.line(format!(
            "Every description fits{within}: {}.",
            plan.effect.before.sentence()
        ));
    }
    let lines: Vec<Value> = fit.lines.iter().map(|line| json!({ "name": line.card.title, "id": id(&shelf, &line.card), "choice": line.choice, "frees": line.frees })).collect();
    // With --raise, the budget itself is larger afterwards.
    let over = plan
        .effect
        .after
        .wanted
        .saturating_sub(budget.unwrap_or(plan.effect.after.budget));
    let out = out.with(json!({
        "budget": fit.budget, "fits": over == 0, "over": over, "lines": lines,
        "raise": fit.raise.map(|raise| json!({ "fraction": raise.fraction, "tokens": raise.tokens })),
        "shorten": fit.shorten.iter().map(|(name, width)| json!({ "name": name, "width": width })).collect::<Vec<_>>(),
    }));
    session.carry_out(&app, &plan, write_options, out)
}
