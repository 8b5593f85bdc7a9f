//! `review`: the whole clean-up as one plan, on the screen, printed, or applied.

use crate::cli::args::SettingsFile;
use crate::cli::args::WriteOptions;
use crate::cli::output::Column::{Left, Right};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::review::LineSubject;
use crate::plan::review::{self, Card, Cleanup};
use crate::present::json::review::{ReviewJson, ReviewOutcome};
use crate::present::plan::cleanup::NOTHING_TO_REVIEW;
use crate::shelf::survey::SurveyedShelf;
use crate::words::tokens;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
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

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let write = args.write;
    let applies = write.yes || write.dry_run;
    let is_plain = !args.cards && !args.archive && args.to.is_none();
    if !applies && is_plain && session.is_interactive() {
        return session.open_review_screen();
    }
    if applies {
        session.recover(write)?;
    }
    let mut app = session.scan_for(write)?;
    let shelf = app.surveyed_shelf()?;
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
