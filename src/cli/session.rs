//! What every command goes through: loading with a progress bar, and making a change with its question.

use super::args::WriteOptions;
use super::output::{Output, tell};
use crate::app::App;
use crate::app::ledger::Ledger;
use crate::change::Writer;
use crate::env::Env;
use crate::error::refuse;
use crate::plan::Request;
use crate::plan::effect::Effect;
use crate::plan::preview::Preview;
use crate::shelf::Shelf;
use crate::shelf::survey::SurveyedShelf;
use crate::usage::scan::ScanProgress;
use crate::words::{capital, inert};
use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use std::io::{IsTerminal, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::Duration;

/// A scan that takes longer gets a progress bar.
const A_MOMENT: Duration = Duration::from_millis(300);

pub struct Session {
    pub env: Env,
    pub json: bool,
}

impl Session {
    /// The app after a scan. A dry run leaves even the ledger as it was.
    pub fn scanned(&self, dry_run: bool) -> Result<App> {
        let (mut app, scanned) = App::open_fully(self.env.clone(), |folders| {
            let (mut ledger, meter) = (
                Ledger::open(self.env.clone().into(), !dry_run)?,
                &ScanProgress::default(),
            );
            std::thread::scope(|threads| {
                let (_running, ended) = mpsc::channel::<()>();
                threads.spawn(move || show_progress(meter, &ended));
                ledger
                    .refresh(folders, meter, true)
                    .map(|history| (history, ledger))
            })
        })?;
        let (history, mut ledger) = scanned?;
        app.set_history(history.unwrap_or_default());
        ledger.sight(&app.unsighted());
        ledger
            .warnings()
            .iter()
            .for_each(|warning| tell("warning", warning));
        warn(&app);
        Ok(app)
    }

    pub fn surveyed(&self, dry_run: bool) -> Result<(App, SurveyedShelf)> {
        let mut app = self.scanned(dry_run)?;
        let shelf = app.surveyed_shelf()?;
        Ok((app, shelf))
    }

    /// The app ready to plan a change, after any unfinished one has been rolled back.
    pub fn for_change(
        &self,
        write_options: WriteOptions,
        agents: &[String],
    ) -> Result<(App, SurveyedShelf)> {
        if !write_options.dry_run {
            self.writer()?;
        }
        let mut app = self.scanned(write_options.dry_run)?;
        app.agents = agents.to_vec();
        let shelf = app.surveyed_shelf()?;
        Ok((app, shelf))
    }

    pub fn writer(&self) -> Result<Writer<'_>> {
        let writer = Writer::open(&self.env)?;
        writer
            .notices()
            .iter()
            .for_each(|notice| tell("warning", notice));
        Ok(writer)
    }

    pub fn change(
        &self,
        write_options: WriteOptions,
        request: impl FnOnce(&Shelf) -> Result<Request>,
    ) -> Result<Output> {
        let (app, shelf) = self.for_change(write_options, &[])?;
        self.carry_out(
            &app,
            &app.preview(&shelf, &request(&shelf)?)?,
            write_options,
            Output::default(),
        )
    }

    /// `out` holds what the user should read before the question.
    pub fn carry_out(
        &self,
        app: &App,
        previewed: &Preview,
        write_options: WriteOptions,
        mut out: Output,
    ) -> Result<Output> {
        let Preview { plan, effect, .. } = previewed;
        let change = &plan.change;
        let steps: Vec<String> = change
            .steps
            .iter()
            .map(|step| step.describe(&self.env))
            .collect();

        let asks = plan
            .question
            .as_ref()
            .filter(|_| !write_options.yes && !write_options.dry_run && !steps.is_empty());
        let mut id = None;
        if steps.is_empty() {
            out.line("Nothing to change.");
        } else if write_options.dry_run || asks.is_some() {
            preview(&mut out, &change.summary, &steps, effect);
        }
        if let Some(question) = asks {
            plan.notes.iter().for_each(|note| out.line(note));
            ask(question, &mut out)?;
        }
        if !steps.is_empty() && !write_options.dry_run {
            id = Some(app.apply(&mut self.writer()?, previewed, None)?);
            let way_back = if self.env.demo {
                "The demo forgets it now"
            } else {
                "`skillshelf undo` takes it back"
            };
            out.line(format!("{}. {way_back}.", previewed.outcome(&self.env)));
        }
        let advice = plan.advice.iter().copied().filter(|_| !steps.is_empty());
        plan.notes
            .iter()
            .filter(|_| asks.is_none())
            .map(String::as_str)
            .chain(advice.clone())
            .for_each(|note| out.line(note));
        Ok(out.with(json!({
            "id": id, "summary": capital(&change.summary), "dry_run": write_options.dry_run, "changed": id.is_some(), "steps": steps,
            "before": effect.before, "after": effect.after, "won_back": effect.won_back, "pushed_out": effect.pushed_out,
            "notes": plan.notes.iter().map(String::as_str).chain(advice).collect::<Vec<_>>(),
        })))
    }
}

/// What a change would do, and the cost before and after.
pub fn preview(out: &mut Output, summary: &str, steps: &[String], effect: &Effect) {
    out.line(format!("Would {summary}:"));
    steps.iter().for_each(|step| out.line(format!("  {step}")));
    out.line(format!("Before: {}", effect.before.sentence()));
    out.line(format!(
        "After:  {} ({})",
        effect.after.sentence(),
        effect.sentence()
    ));
}

/// Says what was skipped or ignored in loading.
pub fn warn(app: &App) {
    let (env, setup) = (&app.env, &app.inputs.setup);
    let damaged = setup.candidates.iter().filter_map(|candidate| {
        Some(format!(
            "{}: {}",
            env.show(candidate.path.as_ref()?),
            candidate.damage()?
        ))
    });
    app.warnings
        .iter()
        .cloned()
        .chain(damaged)
        .for_each(|warning| tell("warning", &inert(&warning)));
}

/// Shows `out`, and goes on only if the user says yes.
pub fn ask(question: &str, out: &mut Output) -> Result<()> {
    out.flush();
    if !std::io::stdin().is_terminal() {
        return Err(refuse(
            format!("there is no terminal to ask: {}", inert(question)),
            "Add --yes to agree. Nothing was changed.",
        ));
    }
    write!(std::io::stderr(), "{} [y/N] ", inert(question))?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    if !matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
        bail!("nothing was changed");
    }
    Ok(())
}

/// The bar draws nothing unless stderr is a terminal.
fn show_progress(meter: &ScanProgress, ended: &mpsc::Receiver<()>) {
    let is_running =
        |wait: Duration| ended.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
    if is_running(A_MOMENT) {
        let style =
            ProgressStyle::with_template("Reading transcripts {wide_bar} {bytes}/{total_bytes}")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::no_length().with_style(style);
        while is_running(A_MOMENT / 6) {
            bar.set_length(meter.total.load(Relaxed));
            bar.set_position(meter.done.load(Relaxed));
        }
        bar.finish_and_clear();
    }
}
