//! `fit`: the gentlest change after which no description is dropped.

use crate::app::lookup::lookup;
use crate::app::requests::{FitOptions, FitPreview};
use crate::cli::args::WriteOptions;
use crate::cli::output::Column::{Left, Right};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::fit::Fit;
use crate::present::json::review::FitJson;
use crate::shelf::lookup::Copies;
use crate::words::thousands;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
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

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let (app, shelf) = session.load_for_change(args.write)?;
    let options = FitOptions {
        budget: args.budget,
        spared: &lookup(&shelf).keys(&args.except, Copies::Winner)?,
        raise: args.raise,
    };
    let FitPreview { fit, preview, over } = app.preview_fit(&shelf, &options)?;

    let mut out = Output::default();
    if !fit.lines.is_empty() {
        show_lines(&fit, &mut out);
    } else if fit.over == 0 {
        let totals = preview.effect.before.sentence();
        let within = match args.budget {
            Some(budget) => format!(" into {} chars", thousands(budget)),
            None => String::new(),
        };
        out.line(format!("Every description fits{within}: {totals}."));
    }

    let mut text = session.text_of(&preview);
    text.question = Some("Apply this?".to_owned());
    text.notes.extend(remarks(&fit, &args));
    let change = session.carry_out_with_text(&app, &preview, text, args.write, &mut out)?;
    out.with_json(FitJson::new(&shelf, &fit, over, change))
}

fn show_lines(fit: &Fit, out: &mut Output) {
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
fn remarks(fit: &Fit, args: &Args) -> Vec<String> {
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
