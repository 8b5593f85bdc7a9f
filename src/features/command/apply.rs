//! Shows a previewed change, asks its question, and applies it.

use super::Session;
use super::args::WriteOptions;
use super::output::Output;
use crate::app::App;
use crate::error::{hint, refuse};
use crate::features::plan::Request;
use crate::features::plan::effect::{Effect, Totals};
use crate::features::plan::preview::Preview;
use crate::features::plan::steps::{self, STEPS_SHOWN, StepLine, abridged};
use crate::shelf::Shelf;
use crate::store::step::Step;
use crate::words::{capital, inert};
use anyhow::{Result, anyhow, bail};
use serde::Serialize;
use std::fmt;
use std::io::{self, IsTerminal, Write};

/// Another process made a change after this command had read the disk. A link that it planned could
/// lead to a skill that has moved since, so the command starts again.
#[derive(Debug)]
pub struct Overtaken;

impl fmt::Display for Overtaken {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("another change was made meanwhile, so this one is planned again")
    }
}

impl Session {
    /// The whole of a command that makes one request and adds nothing to its result.
    pub fn change(
        &self,
        write: WriteOptions,
        make_request: impl FnOnce(&App, &Shelf) -> Result<Request>,
    ) -> Result<Output> {
        let (app, shelf) = self.load_for_change(write)?;
        let preview = app.preview(&shelf, &make_request(&app, &shelf)?)?;
        let mut out = Output::default();
        let change = self.carry_out(&preview, write, &mut out)?;
        out.with_json(change)
    }

    /// `out` holds what the user should read before the question.
    pub fn carry_out(
        &self,
        preview: &Preview,
        write: WriteOptions,
        out: &mut Output,
    ) -> Result<ChangeJson> {
        let Preview { plan, effect, .. } = preview;
        let summary = &plan.change.summary;
        let steps = &plan.change.steps;
        let visible_steps = steps::visible(steps, &self.env);
        let mut advice: Vec<String> = plan.advice.iter().map(ToString::to_string).collect();
        let mut id = None;
        if steps.is_empty() {
            advice.clear();
            out.line("Nothing to change.");
            out.lines(&plan.notes);
        } else if write.dry_run {
            show_preview(summary, &visible_steps, &plan.notes, effect, out);
        } else if let Some(question) = &plan.question
            && !write.yes
        {
            show_preview(summary, &visible_steps, &plan.notes, effect, out);
            confirm(question, out)?;
            id = Some(self.apply(preview, out)?);
        } else if plan.notes.len() > STEPS_SHOWN {
            // So many notes would scroll the result away.
            out.lines(&plan.notes);
            id = Some(self.apply(preview, out)?);
        } else {
            id = Some(self.apply(preview, out)?);
            out.lines(&plan.notes);
        }
        out.lines(&advice);

        Ok(ChangeJson {
            id,
            summary: capital(summary),
            dry_run: write.dry_run,
            changed: id.is_some(),
            steps: steps.iter().map(|step| step.describe(&self.env)).collect(),
            before: effect.before,
            after: effect.after,
            won_back: effect.won_back.clone(),
            pushed_out: effect.pushed_out.clone(),
            notes: [plan.notes.clone(), advice].concat(),
        })
    }

    /// A refusal may rest on a disk that was read in the middle of another change.
    pub fn unless_overtaken(&self, error: anyhow::Error) -> anyhow::Error {
        if hint(&error).is_some()
            && let Some(seen) = self.planned_after.take()
            && let Ok(newest) = self.writer().and_then(|mut writer| writer.newest_id())
            && newest != seen
        {
            return anyhow!(Overtaken);
        }
        error
    }

    fn apply(&self, preview: &Preview, out: &mut Output) -> Result<i64> {
        let mut writer = self.writer()?;
        // Keys and items are merged into a file as it is then. All else rests on what was read.
        let is_merged = |step: &Step| matches!(step, Step::Key { .. } | Step::Item { .. });
        if let Some(newest) = self.planned_after.take()
            && newest != writer.newest_id()?
            && !preview.plan.change.steps.iter().all(is_merged)
        {
            bail!(Overtaken);
        }
        let id = writer.apply(&preview.plan.change, None)?.id;
        let way_back = if self.env.demo {
            "The demo forgets it now"
        } else {
            "`skillshelf undo` takes it back"
        };
        out.line(format!("{}. {way_back}.", preview.outcome(&self.env)));
        Ok(id)
    }
}

/// What a change would do, and the cost before and after.
pub fn show_preview(
    summary: &str,
    steps: &[StepLine],
    notes: &[String],
    effect: &Effect,
    out: &mut Output,
) {
    out.line(format!("Would {summary}:"));
    for step in abridged(steps) {
        out.line(format!("  {step}"));
    }
    out.lines(notes);
    let after = effect.after.sentence();
    out.line(format!("Before: {}", effect.before.sentence()));
    out.line(format!("After:  {after} ({})", effect.sentence()));
}

/// Shows `out`, and fails unless the user says yes.
pub fn confirm(question: &str, out: &mut Output) -> Result<()> {
    out.flush();
    let question = inert(question);
    if !io::stdin().is_terminal() {
        return Err(refuse(
            format!("there is no terminal to ask: {question}"),
            "Add --yes to agree. Nothing was changed.",
        ));
    }
    write!(io::stderr(), "{question} [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    if !matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
        bail!("nothing was changed");
    }
    Ok(())
}

#[derive(Serialize)]
pub struct ChangeJson {
    /// `None` if nothing was written.
    pub id: Option<i64>,
    pub summary: String,
    pub dry_run: bool,
    pub changed: bool,
    pub steps: Vec<String>,
    pub before: Totals,
    pub after: Totals,
    pub won_back: Vec<String>,
    pub pushed_out: Vec<String>,
    pub notes: Vec<String>,
}
