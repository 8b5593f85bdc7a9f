//! `review` and `fit`.

use super::cleanup::Item;
use super::fit::{Fit, LongDescription, Raise};
use super::wording::NOTHING_TO_REVIEW;
use super::{Card, CardReason, Choice, Cleanup, Line, LineSubject};
use crate::features::command::Session;
use crate::features::command::apply::ChangeJson;
use crate::features::command::args::{SettingsFile, WriteOptions, example};
use crate::features::command::json::FactJson;
use crate::features::command::lookup::lookup;
use crate::features::command::output::Column::{Left, Right};
use crate::features::command::output::Output;
use crate::features::plan::effect::Totals;
use crate::features::review;
use crate::shelf::Row;
use crate::shelf::lookup::Copies;
use crate::shelf::survey::SurveyedShelf;
use crate::words::thousands;
use anyhow::Result;
use serde::Serialize;

/// Plan the whole clean-up. With no terminal, print the plan; with --yes, apply it
#[derive(clap::Args)]
#[command(after_help = example!("review", "review --yes"))]
pub struct ReviewArgs {
    /// Print the evidence for each skill and plugin too
    #[arg(long)]
    cards: bool,
    /// Archive the unused skills that nothing refers to, in place of turning them down
    #[arg(long)]
    archive: bool,
    /// The settings file for the states. By default local for a project's skills, else user
    #[arg(long)]
    to: Option<SettingsFile>,
    #[command(flatten)]
    write: WriteOptions,
}

impl ReviewArgs {
    /// Whether nothing is asked for that only the command can do, so that the screen may show the plan.
    pub fn is_plain(&self) -> bool {
        !self.write.yes && !self.write.dry_run && !self.cards && !self.archive && self.to.is_none()
    }
}

pub fn review(session: &Session, args: ReviewArgs) -> Result<Output> {
    let write = args.write;
    let applies = write.yes || write.dry_run;
    if applies {
        session.recover(write)?;
    }
    let mut app = session.scan_for(write)?;
    let shelf = app.shelf_with_mentions()?;
    let cards = review::cards(&shelf);
    let mut cleanup = if args.archive {
        Cleanup::archiving(&shelf, cards.clone())
    } else {
        Cleanup::review(&shelf, cards.clone())
    };
    if let Some(file) = args.to {
        cleanup.save_to(file.into());
    }
    let preview = app.preview(&shelf, &cleanup.request());

    let mut out = Output::default();
    if args.cards {
        for card in &cards {
            show_card(&shelf, card, &mut out);
        }
    }
    show_lines(&shelf, &cleanup, &mut out);
    let is_left_down =
        |item: &Item| item.choice.is_none() && matches!(item.card.reason, CardReason::NotMissed);
    if args.archive && cleanup.items().any(is_left_down) {
        out.line("A skill that something may need is not archived. `skillshelf archive NAME` says what, and asks.");
    }
    let outcome = match preview {
        Ok(preview) if applies => {
            ReviewOutcome::Change(session.carry_out(&preview, write, &mut out)?)
        }
        Ok(preview) => {
            if cleanup.has_ticks() {
                out.lines(cleanup.legend(&shelf));
                out.lines(&preview.plan.notes);
                out.line(cleanup.headline(&preview.effect));
                out.line("Add --yes to apply the ticked lines, as one change.");
            }
            ReviewOutcome::Promised {
                before: preview.effect.before,
                after: preview.effect.after,
                refusal: None,
            }
        }
        Err(error) if applies => return Err(error),
        // The lines are still worth reading where, say, a settings file is read-only.
        Err(error) => {
            out.line(format!("The plan cannot be applied: {error:#}"));
            let totals = Totals::of(&shelf.listing);
            ReviewOutcome::Promised {
                before: totals,
                after: totals,
                refusal: Some(format!("{error:#}")),
            }
        }
    };
    // The JSON has the evidence for every card, which takes a while to word.
    if !session.json {
        return Ok(out);
    }
    let cards = cards.iter().map(|card| CardJson::new(&shelf, card));
    let lines = cleanup.lines.iter().map(|line| LineJson::new(&shelf, line));
    out.with_json(ReviewJson {
        cards: cards.collect(),
        lines: lines.collect(),
        outcome,
    })
}

fn show_lines(shelf: &SurveyedShelf, cleanup: &Cleanup, out: &mut Output) {
    if cleanup.lines.is_empty() {
        out.line(NOTHING_TO_REVIEW);
        return;
    }
    let rows = cleanup.lines.iter().map(|line| {
        [
            format!("{} {}", line.tick(), line.title()),
            line.text(shelf),
            line.size(shelf),
        ]
    });
    out.table([Left("Plan"), Left(""), Right("Size")], rows);
    out.line("");
    for line in &cleanup.lines {
        if line.subject == LineSubject::Locked {
            out.lines(line.explanation(shelf));
        }
    }
}

fn show_card(shelf: &SurveyedShelf, card: &Card, out: &mut Output) {
    match card.suggestion {
        Some(choice) => out.line(format!("{}: {}", card.title, choice.label())),
        None => out.line(&card.title),
    }
    out.facts(card.evidence(shelf));
    out.facts([("Why", card.why(shelf))]);
    out.line("");
}

/// Make the smallest change after which no description is dropped
#[derive(clap::Args)]
#[command(after_help = example!("fit --dry-run", "fit --except loop --yes"))]
pub struct FitArgs {
    /// Fit into N chars, in place of the model's budget
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
    /// Strike out the line for this skill
    #[arg(long, value_name = "SKILL")]
    except: Vec<String>,
    /// If that is not enough, raise skillListingBudgetFraction too
    #[arg(long)]
    raise: bool,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn fit(session: &Session, args: FitArgs) -> Result<Output> {
    session.warn_without_claude("fit");
    let (app, shelf) = session.load_for_change(args.write)?;
    let spared = lookup(&shelf).keys(&args.except, Copies::Winner)?;
    let (fit, mut preview) = app.propose_fit(&shelf, args.budget, &spared)?;
    if args.raise {
        preview = app.preview(&shelf, &fit.request(true))?;
    }
    // If it is raised, the budget itself is larger afterwards.
    let budget = args.budget.unwrap_or(preview.listing.budget.columns);
    let over = preview.effect.after.wanted.saturating_sub(budget);

    let mut out = Output::default();
    if !fit.lines.is_empty() {
        show_fit_lines(&fit, &mut out);
    } else if fit.over == 0 {
        let totals = preview.effect.before.sentence();
        let within = match args.budget {
            Some(budget) => format!(" into {} chars", thousands(budget)),
            None => String::new(),
        };
        out.line(format!("Every description fits{within}: {totals}."));
    }

    preview.plan.question = Some("Apply this?".to_owned());
    // Once the budget is raised, nothing else is needed.
    let notes = &mut preview.plan.notes;
    if fit.raise.is_none() || !args.raise {
        notes.extend_from_slice(&fit.remarks);
    }
    if fit.raise.is_some() && !args.raise {
        notes.push("Add --raise to set that fraction too.".to_owned());
    }
    let change = session.carry_out(&preview, args.write, &mut out)?;
    let lines = fit.lines.iter().map(|line| FitLineJson {
        name: &line.card.title,
        id: skill_id(&shelf, &line.card),
        choice: line.choice,
        frees: line.frees,
    });
    out.with_json(FitJson {
        budget: fit.budget,
        fits: over == 0,
        over,
        lines: lines.collect(),
        raise: fit.raise,
        shorten: &fit.shorten,
        change,
    })
}

fn show_fit_lines(fit: &Fit, out: &mut Output) {
    let rows = fit.lines.iter().map(|line| {
        [
            line.card.title.clone(),
            line.choice.label().to_owned(),
            thousands(line.frees),
        ]
    });
    out.table([Left("Skill"), Left("Becomes"), Right("Chars freed")], rows);
}

#[derive(Serialize)]
struct ReviewJson<'a> {
    cards: Vec<CardJson<'a>>,
    lines: Vec<LineJson>,
    #[serde(flatten)]
    outcome: ReviewOutcome,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ReviewOutcome {
    /// With `--yes` or `--dry-run`.
    Change(ChangeJson),
    /// A plan that cannot be applied promises nothing.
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

impl LineJson {
    fn new(shelf: &SurveyedShelf, line: &Line) -> LineJson {
        LineJson {
            title: line.title(),
            ticked: line.is_ticked(),
            skills: line.rows(shelf).map(Row::id).collect(),
            text: line.text(shelf),
            tokens: line.tokens(shelf),
        }
    }
}

#[derive(Serialize)]
struct CardJson<'a> {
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
    fn new(shelf: &SurveyedShelf, card: &'a Card) -> CardJson<'a> {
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
struct FitJson<'a> {
    budget: usize,
    fits: bool,
    /// What is still over the budget after the change.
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
