//! `status`: the summary and the alert in one line.

use super::listing_json::StatusJson;
use super::status_line;
use crate::agent::claude::{hooks, memory};
use crate::app::App;
use crate::app::ledger::Ledger;
use crate::env::Env;
use crate::features::command::args::example;
use crate::features::command::output::Output;
use crate::features::command::{Session, warn_of_loading};
use crate::shelf::alert::Alert;
use anyhow::Result;
use std::io::{self, IsTerminal};

/// Print the summary and the alert in one line, without a scan
#[derive(clap::Args)]
#[command(after_help = example!("status", "status --check"))]
pub struct Args {
    /// Take the session's model and folder from the JSON that Claude Code gives a status line
    #[arg(long)]
    statusline: bool,
    /// Exit with 1 while the alert is up
    #[arg(long)]
    check: bool,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    if let Some(agent) = session.agent()
        && args.statusline
    {
        return Err(crate::features::command::claude_only("--statusline", agent));
    }
    let mut env = session.env.clone();
    if args.statusline {
        use_one_thread();
    }
    // The demo reads nothing real, so a session's folder does not apply.
    if args.statusline && !env.demo && !io::stdin().is_terminal() {
        hooks::apply_status_input(io::stdin().lock(), &mut env);
    }
    let is_only_the_line = args.statusline && !args.check && !session.json;
    if is_only_the_line && let Some(line) = status_line::recall(&env) {
        let mut out = Output::default();
        out.line(line);
        return Ok(out);
    }
    match status(env, &args) {
        // Claude Code shows nothing of a status line that fails.
        Err(error) if is_only_the_line => {
            let mut out = Output::default();
            out.line(format!("skillshelf: {error:#}"));
            Ok(out)
        }
        result => result,
    }
}

/// It goes by what the ledger has and reads no transcript, so that a prompt or a hook can run it.
fn status(env: Env, args: &Args) -> Result<Output> {
    let fails_on_alert = args.check;
    let mut app = App::open(env)?;

    let mut ledger = Ledger::open(app.env.clone(), true)?;
    app.set_history(ledger.history(&app.transcript_folders())?);
    app.warnings.splice(0..0, ledger.warnings());
    warn_of_loading(&app);
    // Closing the ledger changes its files.
    drop(ledger);

    let shelf = app.shelf();
    let alert = Alert::of(&shelf);
    let mut out = Output::default();
    let line = alert.status(&shelf);
    out.line(&line);
    if args.statusline && app.warnings.is_empty() {
        status_line::remember(&app, line);
    }
    out.failed = fails_on_alert && alert.is_raised();

    // A status line has one line, and must be quick.
    let mut session_start = shelf.session_start(None);
    if !args.statusline && shelf.agent().is_main() {
        session_start.memory = memory::tokens(shelf.setup(), shelf.listing.budget.tokenizer);
    }
    // A prompt that runs it has one line too.
    if !args.statusline && io::stdout().is_terminal() {
        out.line(session_start.sentence());
    }
    out.with_json(StatusJson::new(&shelf, &alert, session_start))
}

/// A status line runs after every message. More threads would save it a few milliseconds of
/// waiting, and spend more than that of every core on starting and spinning.
fn use_one_thread() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
    // It fails only if the threads have been started already.
    pool.use_current_thread().build_global().ok();
}
