//! The worker's jobs for export, import and setup.

use super::thread::Worker;
use crate::app::hook;
use crate::app::jobs::{Confirmation, MachineJob, Report};
use crate::plan::{MachineRequest, Request};
use anyhow::{Result, anyhow};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

impl Worker {
    pub(super) fn work_on_machine(&mut self, job: MachineJob) -> Result<()> {
        match job {
            MachineJob::Export(path) => {
                let file = Arc::new(self.app.export()?);
                let request = MachineRequest::Export(self.app.env.locate(path), file);
                self.make(&Request::Machine(request), Confirmation::Plain)
            }
            MachineJob::Import(path) => self.fetch_import(&path),
            MachineJob::Setup => {
                let request = hook::setup_request(&self.app.env)?;
                self.make(&request, Confirmation::Confirm)
            }
            MachineJob::RemoveSetup => {
                let request = Request::Machine(MachineRequest::RemoveSetup);
                self.make(&request, Confirmation::Confirm)
            }
        }
    }

    fn fetch_import(&self, path: &Path) -> Result<()> {
        let order = self.app.order_import(self.app.env.locate(path))?;
        self.fetch(move |fetcher, control| {
            let import = fetcher.fetch_import(order, control);
            if control.cancelled.load(Relaxed) {
                return Report::Failed(anyhow!(
                    "the import was cancelled, and nothing was changed"
                ));
            }
            Report::Fetched(Request::Machine(MachineRequest::Import(Arc::new(import))))
        });
        Ok(())
    }
}
