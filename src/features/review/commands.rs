//! `review` and `fit`.

use super::fit::Fit;
use super::json::{FitJson, ReviewJson, ReviewOutcome};
use super::wording::NOTHING_TO_REVIEW;
use super::{Card, Cleanup, LineSubject};
use crate::app::inventories::default_agent;
use crate::features::command::Session;
use crate::features::command::args::{SettingsFile, WriteOptions, example};
use crate::features::command::lookup::lookup;
use crate::features::command::output::Column::{Left, Right};
use crate::features::command::output::{Output, warn};
use crate::features::review;
use crate::shelf::lookup::Copies;
use crate::shelf::survey::SurveyedShelf;
use crate::words::{thousands, tokens};
use anyhow::Result;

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
    let outcome = match preview {
        Ok(preview) if applies => {
            ReviewOutcome::Change(session.carry_out(&app, &preview, write, &mut out)?)
        }
        Ok(preview) => {
            if cleanup.has_ticks() {
                out.lines(cleanup.legend());
                out.lines(&preview.plan.notes);
                out.line(cleanup.headline(&preview.effect));
                out.line("Add --yes to apply the ticked lines, as one change.");
            }
            ReviewOutcome::promised(&preview.effect)
        }
        Err(error) if applies => return Err(error),
        // The lines are still worth reading where, say, a settings file is read-only.
        Err(error) => {
            out.line(format!("The plan cannot be applied: {error:#}"));
            ReviewOutcome::refused(&shelf, &error)
        }
    };
    // The JSON has the evidence for every card, which takes a while to word.
    if !session.json {
        return Ok(out);
    }
    out.with_json(ReviewJson::new(&shelf, &cards, &cleanup, outcome))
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
            tokens(line.tokens(shelf)),
        ]
    });
    out.table([Left("Plan"), Left(""), Right("Size")], rows);
    out.line("");
    let locked = cleanup
        .lines
        .iter()
        .filter(|line| line.subject == LineSubject::Locked);
    for line in locked {
        out.lines(line.explanation(shelf));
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
    if session.env.agent.is_none()
        && let Some(agent) = default_agent(&session.env)
    {
        warn(format!(
            "fit is about Claude Code, which is not here. `skillshelf review` cleans up {}.",
            agent.title()
        ));
    }
    let (app, shelf) = session.load_for_change(args.write)?;
    let spared = lookup(&shelf).keys(&args.except, Copies::Winner)?;
    let fit = app.propose_fit(&shelf, args.budget, &spared)?;
    let mut preview = app.preview(&shelf, &fit.request(args.raise))?;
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
    preview.plan.notes.extend(remarks(&fit, &args));
    let change = session.carry_out(&app, &preview, args.write, &mut out)?;
    out.with_json(FitJson::new(&shelf, &fit, over, change))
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

/// What else would help. Once the budget is raised, nothing else is needed.
fn remarks(fit: &Fit, args: &FitArgs) -> Vec<String> {
    if fit.raise.is_none() {
        return fit.remarks();
    }
    if args.raise {
        return Vec::new();
    }
    let mut remarks = fit.remarks();
    remarks.push("Add --raise to set that fraction too.".to_owned());
    remarks
}
