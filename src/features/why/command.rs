//! `why`: what keeps a skill from firing, and the command that fixes it.

use super::{Answer, Condition, Diagnosis};
use crate::features::command::Session;
use crate::features::command::args::{example, shell_word};
use crate::features::command::output::Output;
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
    let Diagnosis { checklist, repair } = app.diagnose(&shelf, app.checklist(&shelf, &args.skill)?);

    let mut out = Output::default();
    out.line(&checklist.subject);
    for answer in &checklist.answers {
        out.line(format!("  {}{}", answer.label(), answer.detail));
    }
    out.line("");
    out.line(checklist.verdict(&shelf));
    let mut fix = None;
    if let Some(repair) = repair {
        let command = repair.command(&program(session));
        out.line(format!("Fix: {command}"));
        out.lines(repair.explanation);
        fix = Some(command);
    }
    out.with_json(WhyJson {
        skill: &checklist.subject,
        cause: checklist.cause().map(|answer| answer.condition),
        fix,
        steps: &checklist.answers,
    })
}

/// The fix has to act on the shelf that was asked about.
fn program(session: &Session) -> String {
    let env = &session.env;
    let mut line = "skillshelf".to_owned();
    if env.demo {
        line += " --demo";
    } else if session.is_redirected {
        line += &format!(" -C {}", shell_word(&env.cwd.to_string_lossy()));
    }
    for folder in &env.add_dirs {
        line += &format!(" --add-dir {}", shell_word(&folder.to_string_lossy()));
    }
    line += &session
        .agent()
        .map(|agent| agent.flag())
        .unwrap_or_default();
    if let Some(model) = &env.model {
        line += &format!(" --model {}", shell_word(model));
    }
    line
}

#[derive(Serialize)]
struct WhyJson<'a> {
    skill: &'a str,
    cause: Option<Condition>,
    fix: Option<String>,
    steps: &'a [Answer],
}
