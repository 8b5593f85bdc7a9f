//! `why`: what keeps a skill from firing, and the command that fixes it.

use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::present::json::why::WhyJson;
use crate::present::why::argument;
use anyhow::Result;

#[derive(clap::Args)]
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
    if let Some(mend) = &diagnosis.mend {
        let command = mend.command(&program(session));
        out.line(format!("Fix: {command}"));
        out.lines(mend.explanation(checklist));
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
