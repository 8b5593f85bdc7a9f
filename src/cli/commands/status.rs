//! `status`: the summary and the alert in one line.

use crate::app::App;
use crate::app::ledger::Ledger;
use crate::cli::output::{Output, warn_all};
use crate::cli::session::{Session, warn_of_loading};
use crate::present::json::listing::StatusJson;
use crate::shelf::alert::Alert;
use anyhow::Result;

/// It goes by what the ledger has and reads no transcript, so that a prompt or a hook can run it.
pub fn run(session: &Session) -> Result<Output> {
    let mut app = App::open(session.env.clone())?;
    let mut ledger = Ledger::open(app.env.clone(), true)?;
    app.set_history(ledger.history(&app.transcript_folders())?);
    warn_all(ledger.warnings());
    warn_of_loading(&app);

    let shelf = app.shelf();
    let alert = Alert::of(&shelf);
    let mut out = Output::default();
    out.line(alert.status(&shelf));
    out.with_json(StatusJson::new(&shelf, &alert))
}
