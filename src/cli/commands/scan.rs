//! `scan`: brings the ledger up to date, and no more. The hook of `setup` runs it.

use crate::app::hook;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::present::json::machine::ScanJson;
use crate::words::count;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Print nothing, and leave a long scan to finish in the background
    #[arg(long)]
    hook: bool,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let mut out = Output::default();
    // The demo's folder is gone before a scan in the background could end.
    if args.hook && !session.env.demo {
        hook::scan_in_background(&session.env)?;
        return out.with_json(ScanJson { sessions: None });
    }
    let sessions = session.scan()?.inputs.history.sessions.len();
    out.line(format!("The ledger has {}.", count(sessions, "session")));
    out.with_json(ScanJson {
        sessions: Some(sessions),
    })
}
