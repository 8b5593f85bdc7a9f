//! `review`: the cards of the wasteful skills, on the screen, printed, or taken all at once.

use crate::app::requests::suggestions;
use crate::cli::args::WriteOptions;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::review::{self, Card};
use crate::plan::{Batch, Request};
use crate::present::json::review::{CardJson, ReviewJson};
use crate::shelf::survey::SurveyedShelf;
use crate::words::count;
use anyhow::Result;

pub fn run(session: &Session, write: WriteOptions) -> Result<Output> {
    let takes_suggestions = write.yes || write.dry_run;
    if !takes_suggestions && session.is_interactive() {
        return session.open_review_screen();
    }
    if takes_suggestions {
        session.recover(write)?;
    }
    let mut app = session.scan_for(write)?;
    let shelf = app.surveyed_shelf()?;
    let cards = review::cards(&shelf);
    let requests = suggestions(&shelf, &cards);

    let mut out = Output::default();
    if !takes_suggestions && !session.json {
        for card in &cards {
            show_card(&shelf, card, &mut out);
        }
    }
    let dealt = count(cards.len(), "card");
    out.line(format!("{dealt}, {} with a suggestion.", requests.len()));

    let mut change = None;
    if takes_suggestions {
        let request = Request::All {
            batch: Batch::Review,
            requests,
        };
        let preview = app.preview(&shelf, &request)?;
        change = Some(session.carry_out(&app, &preview, write, &mut out)?);
    }
    let cards = cards
        .iter()
        .map(|card| CardJson::new(&shelf, card))
        .collect();
    out.with_json(ReviewJson { cards, change })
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
