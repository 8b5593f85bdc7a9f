//! `why`: what keeps a skill from firing, and the command that fixes it.

use super::Checklist;
use super::wording::argument;
use crate::features::command::Session;
use crate::features::command::args::example;
use crate::features::command::output::Output;
use crate::shelf::Shelf;
use anyhow::Result;
use serde::Serialize;

/// Say why a skill does not fire, and print the command that fixes it
#[derive(clap::Args)]
#[command(after_help = example!("why deploy"))]
pub struct Args {
    /// A name, scope/name or path
    skill: String,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let mut app = session.scan()?;
    let shelf = app.surveyed_shelf()?;
    let diagnosis = app.why(&shelf, &args.skill)?;
    let checklist = &diagnosis.checklist;

    let mut out = Output::default();
    out.line(&checklist.subject);
    for answer in &checklist.answers {
        out.line(format!("  {}{}", answer.label(), answer.detail(&shelf)));
    }
    out.line("");
    out.line(diagnosis.verdict());
    let mut fix = None;
    if let Some(repair) = &diagnosis.repair {
        let command = repair.command(&program(session));
        out.line(format!("Fix: {command}"));
        out.lines(repair.explanation(checklist));
        fix = Some(command);
    }
    out.with_json(WhyJson::new(&shelf, checklist, fix))
}

/// The fix has to act on the shelf that was asked about.
fn program(session: &Session) -> String {
    let env = &session.env;
    let mut line = "skillshelf".to_owned();
    if env.demo {
        line += " --demo";
    } else if session.is_redirected {
        line += &format!(" -C {}", argument(&env.cwd.to_string_lossy()));
    }
    for folder in &env.add_dirs {
        line += &format!(" --add-dir {}", argument(&folder.to_string_lossy()));
    }
    line += &session
        .agent()
        .map(|agent| agent.flag())
        .unwrap_or_default();
    if let Some(model) = &env.model {
        line += &format!(" --model {}", argument(model));
    }
    line
}

#[derive(Serialize)]
pub struct WhyJson<'a> {
    skill: &'a str,
    cause: Option<&'static str>,
    fix: Option<String>,
    steps: Vec<StepJson>,
}

#[derive(Serialize)]
struct StepJson {
    step: &'static str,
    ok: Option<bool>,
    detail: String,
}

impl<'a> WhyJson<'a> {
    pub fn new(shelf: &Shelf, checklist: &'a Checklist, fix: Option<String>) -> WhyJson<'a> {
        let steps = checklist.answers.iter().map(|answer| StepJson {
            step: answer.condition.name(),
            ok: answer.holds(),
            detail: answer.detail(shelf),
        });
        WhyJson {
            skill: &checklist.subject,
            cause: checklist.cause().map(|answer| answer.condition.name()),
            fix,
            steps: steps.collect(),
        }
    }
}
