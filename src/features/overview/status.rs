//! `status`: the summary and the alert in one line.

use super::alert::{Alert, Arrivals, StartingCost};
use super::status_line;
use super::usage::AskedForJson;
use crate::agent::AgentId;
use crate::agent::claude::{hooks, memory};
use crate::agent::listing::Unit;
use crate::app::App;
use crate::app::ledger::Ledger;
use crate::env::Env;
use crate::features::command::args::example;
use crate::features::command::json::TimeJson;
use crate::features::command::output::Output;
use crate::features::command::{Session, warn_of_loading};
use crate::features::plan::effect::Totals;
use anyhow::Result;
use serde::Serialize;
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
    session.require_claude_for("--statusline", args.statusline)?;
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
        return Ok(only(line));
    }
    match status(env, &args) {
        // Claude Code shows nothing of a status line that fails.
        Err(error) if is_only_the_line => Ok(only(format!("skillshelf: {error:#}"))),
        result => result,
    }
}

/// It goes by what the ledger has and reads no transcript, so that a prompt or a hook can run it.
fn status(env: Env, args: &Args) -> Result<Output> {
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
        status_line::remember(&app, line.clone());
    }
    out.failed = args.check && alert.is_raised();

    // A status line has one line, and must be quick.
    let mut session_start = shelf.session_start();
    if !args.statusline && shelf.agent().is_main() {
        session_start.memory = memory::tokens(shelf.setup(), shelf.listing.budget.tokenizer);
    }
    // A prompt that runs it has one line too.
    if !args.statusline && io::stdout().is_terminal() {
        out.line(session_start.sentence());
    }
    out.with_json(StatusJson {
        totals: Totals::of(&shelf.listing),
        alert: alert.is_raised(),
        asked_for: shelf.regrets.iter().map(AskedForJson::new).collect(),
        unused: alert.unused,
        unused_subagents: alert.unused_subagents,
        unused_tokens: alert.unused_tokens,
        session_start,
        new: Arrivals::of(&shelf),
        quiet_until: alert.quiet_until.map(TimeJson),
        line,
        message: alert.message(&shelf),
        in_agent: (!shelf.agent().is_main()).then(|| AgentStatusJson {
            agent: shelf.agent(),
            unit: shelf.listing.budget.unit,
            refused: alert.refused,
        }),
    })
}

fn only(line: String) -> Output {
    let mut out = Output::default();
    out.line(line);
    out
}

/// A status line runs after every message. More threads would save it a few milliseconds of
/// waiting, and spend more than that of every core on starting and spinning.
fn use_one_thread() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
    // It fails only if the threads have been started already.
    pool.use_current_thread().build_global().ok();
}

#[derive(Serialize)]
struct StatusJson {
    #[serde(flatten)]
    totals: Totals,
    alert: bool,
    asked_for: Vec<AskedForJson>,
    unused: usize,
    unused_subagents: usize,
    unused_tokens: usize,
    session_start: StartingCost,
    new: Option<Arrivals>,
    quiet_until: Option<TimeJson>,
    line: String,
    message: String,
    #[serde(flatten)]
    in_agent: Option<AgentStatusJson>,
}

/// What `--agent` adds.
#[derive(Serialize)]
struct AgentStatusJson {
    agent: AgentId,
    unit: Unit,
    refused: usize,
}
