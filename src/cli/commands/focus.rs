//! `focus`: gives this project only the skills that it needs.

use crate::app::lookup::lookup;
use crate::cli::args::WriteOptions;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::{ArrangeRequest, Request};
use crate::present::json::arrange::FocusJson;
use crate::shelf::focus::Wanted;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Names, globs, @pack or @group. With none and no flag, it shows the focus
    #[arg(value_name = "SKILL")]
    selectors: Vec<String>,
    /// Select the skills that have been used in this project
    #[arg(long)]
    used: bool,
    /// Take back what focus has set here
    #[arg(long, conflicts_with_all = ["selectors", "used"])]
    clear: bool,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    if args.clear {
        return session.change(args.write, |_| {
            Ok(Request::Arrange(ArrangeRequest::ClearFocus))
        });
    }
    if args.selectors.is_empty() && !args.used {
        return show(session, args.write);
    }
    session.change(args.write, |shelf| {
        let wanted = Wanted {
            selectors: lookup(shelf).lasting_selectors(&args.selectors)?,
            used: args.used,
        };
        Ok(Request::Arrange(ArrangeRequest::Focus(wanted)))
    })
}

fn show(session: &Session, write: WriteOptions) -> Result<Output> {
    let report = session.scan_for(write)?.shelf().focus_report();
    let mut out = Output::default();
    match &report {
        Some(report) => out.lines(report.lines()),
        None => out.line(
            "This project has no focus. `skillshelf focus SKILL…` or `focus --used` sets one.",
        ),
    }
    out.with_json(FocusJson::new(report.as_ref()))
}
