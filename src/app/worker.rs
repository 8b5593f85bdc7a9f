//! Does the screen's waiting: one thread owns the `App` and makes the changes, in the order asked.
//! Scanning, checking and fetching each have another, so that none of them holds up a key.

use super::App;
use super::jobs::{Confirmation, Job, Report};
use super::ledger::Ledger;
use super::watch::{Stale, Watcher};
use crate::agent::claude::nested;
use crate::change::journal::{self};
use crate::change::{Writer, trash};
use crate::check::{self};
use crate::plan::Request;
use crate::plan::preview::Preview;
use crate::platform;
use crate::shelf::Shelf;
use crate::shelf::survey::Survey;
use crate::shelf::survey::SurveyedShelf;
use crate::source::fetch::FetchControl;
use crate::time::Time;
use crate::usage::scan::{Folder, ScanProgress};
use anyhow::{Context, Result};
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Events come in bursts, and one read serves a burst.
const SETTLE: Duration = Duration::from_millis(120);
/// Some file systems give no events at all. The shorter poll is for when the system refused a watch.
const POLL: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(30)];

type Tell = Arc<dyn Fn(Report) + Send + Sync>;
type ScanOrder = (Vec<Folder>, Vec<(String, Time)>);

pub struct Handle {
    jobs: Sender<Job>,
    pub meter: Arc<ScanProgress>,
    /// Set to stop the fetch that is running.
    pub cancel: Arc<AtomicBool>,
    newest_preview: Arc<AtomicU64>,
    thread: Option<JoinHandle<()>>,
}

impl Handle {
    /// Loads `app`, and returns the first shelf too: with the stored counts, if those are ready `patience` from now.
    pub fn start(
        mut app: App,
        patience: Duration,
        tell: impl Fn(Report) + Send + Sync + 'static,
    ) -> (Handle, Arc<Shelf>) {
        let began = Instant::now();
        let (tell, meter, cancel): (Tell, Arc<ScanProgress>, Arc<AtomicBool>) = (
            Arc::new(tell),
            Arc::new(ScanProgress {
                spare_cores: 1,
                ..ScanProgress::default()
            }),
            Arc::default(),
        );
        let ((jobs, inbox), (scans, scan_inbox), (checks, check_inbox)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let (env, folders, scan_jobs, scan_meter, scan_tell) = (
            app.env.clone(),
            app.transcript_folders(),
            jobs.clone(),
            meter.clone(),
            tell.clone(),
        );
        thread::spawn(move || {
            let scanned = Ledger::open(env, true).and_then(|ledger| {
                keep_scanning(
                    ledger,
                    &folders,
                    &scan_inbox,
                    &scan_jobs,
                    &scan_meter,
                    &scan_tell,
                )
            });
            scanned
                .err()
                .into_iter()
                .for_each(|error| scan_tell(Report::Failed(error.context("cannot count uses"))));
            drop(scan_jobs.send(Job::Scanned));
        });
        app.load();
        match inbox.recv_timeout(patience.saturating_sub(began.elapsed())) {
            Ok(Job::History(history)) => app.set_history(history),
            Ok(other) => drop(jobs.send(other)),
            Err(_) => {}
        }
        let shelf = Arc::new(app.shelf());
        // Not sooner, or the load would queue behind the scan's walk.
        drop(scans.send((app.transcript_folders(), Vec::new())));
        let check_tell = tell.clone();
        thread::spawn(move || {
            // On a machine with few cores, a key would otherwise queue behind the background's work.
            rayon::spawn_broadcast(|_| platform::give_way());
            platform::give_way();
            while let Some(shelf) = newest::<SurveyedShelf>(&check_inbox) {
                check_tell(Report::Findings(check::folded(check::shelf(&shelf, false))));
            }
        });
        let stale = jobs.clone();
        let watcher = move || Watcher::new(move |what| drop(stale.send(Job::Stale(what))));
        let (own_jobs, own_cancel) = (jobs.clone(), cancel.clone());
        let newest_preview = Arc::new(AtomicU64::new(0));
        let own_preview = newest_preview.clone();
        let thread = thread::spawn(move || {
            let (fresh, said) = (HashSet::new(), HashSet::new());
            Worker {
                app,
                shelf: None,
                watcher: watcher(),
                jobs: own_jobs,
                scans,
                checks,
                cancel: own_cancel,
                newest_preview: own_preview,
                tell,
                fresh,
                last: None,
                said,
            }
            .run(&inbox);
        });
        (
            Handle {
                jobs,
                meter,
                cancel,
                newest_preview,
                thread: Some(thread),
            },
            shelf,
        )
    }

    /// Asks for a preview in place of any that is still waiting. The answer has the number returned.
    pub fn preview(&self, request: Request) -> u64 {
        let number = self.newest_preview.fetch_add(1, Relaxed) + 1;
        self.send(Job::Preview(number, request));
        number
    }

    pub fn send(&self, job: Job) {
        drop(self.jobs.send(job));
    }
}

/// Waits for the changes that were asked for, and for nothing else.
impl Drop for Handle {
    fn drop(&mut self) {
        self.meter.cancelled.store(true, Relaxed);
        self.cancel.store(true, Relaxed);
        self.send(Job::Quit);
        drop(self.thread.take().map(JoinHandle::join));
    }
}

/// Waits for a message, and skips to the last one that has come.
fn newest<T>(inbox: &Receiver<T>) -> Option<T> {
    let first = inbox.recv().ok()?;
    Some(inbox.try_iter().last().unwrap_or(first))
}

fn keep_scanning(
    mut ledger: Ledger,
    folders: &[Folder],
    orders: &Receiver<ScanOrder>,
    jobs: &Sender<Job>,
    meter: &ScanProgress,
    tell: &Tell,
) -> Result<()> {
    drop(jobs.send(Job::History(ledger.history(folders)?)));
    platform::give_way();
    while let Some((folders, unsighted)) = newest(orders) {
        ledger.sight(&unsighted);
        if let Some(history) = ledger.refresh(&folders, meter, !unsighted.is_empty())? {
            drop(jobs.send(Job::History(history)));
        }
        drop(jobs.send(Job::Scanned));
        ledger
            .warnings()
            .into_iter()
            .for_each(|warning| tell(Report::Warning(warning)));
    }
    Ok(())
}

struct Worker {
    app: App,
    shelf: Option<SurveyedShelf>,
    watcher: Watcher,
    jobs: Sender<Job>,
    scans: Sender<ScanOrder>,
    checks: Sender<SurveyedShelf>,
    cancel: Arc<AtomicBool>,
    newest_preview: Arc<AtomicU64>,
    tell: Tell,
    /// The changes made in this run and since the last edit, which `u` undoes without asking.
    fresh: HashSet<i64>,
    /// The change that the last job made, if it made one.
    last: Option<i64>,
    /// Warnings that the user has had.
    said: HashSet<String>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Job>) {
        let started = self.recover().and_then(|()| self.arrive());
        started
            .err()
            .into_iter()
            .for_each(|error| (self.tell)(Report::Failed(error)));
        let (mut stale, mut due) = (Vec::new(), Instant::now() + self.poll());
        loop {
            let result = match inbox.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(Job::Quit) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(Job::Stale(what)) => {
                    stale.extend((!stale.contains(&what)).then_some(what));
                    due = due.min(Instant::now() + SETTLE);
                    Ok(())
                }
                Ok(job) => self.work(job),
                Err(RecvTimeoutError::Timeout) => {
                    let result = if stale == [Stale::Usage] {
                        // The event may have been the creation of a transcript folder.
                        self.follow();
                        Ok(())
                    } else {
                        self.reload()
                    };
                    drop(
                        self.scans
                            .send((self.app.transcript_folders(), self.app.unsighted())),
                    );
                    (stale, due) = (Vec::new(), Instant::now() + self.poll());
                    result
                }
            };
            result
                .err()
                .into_iter()
                .for_each(|error| (self.tell)(Report::Failed(error)));
        }
    }

    fn poll(&self) -> Duration {
        POLL[usize::from(self.watcher.complete)]
    }

    fn work(&mut self, job: Job) -> Result<()> {
        match job {
            Job::Make(request, confirmation) => return self.make(&request, confirmation),
            Job::Install(packages, scope) => {
                return self.make(
                    &self.app.install_request(packages, scope)?,
                    Confirmation::Plain,
                );
            }
            Job::Apply(preview) => return self.apply(preview, None),
            Job::Preview(number, request) => {
                if number == self.newest_preview.load(Relaxed) {
                    let preview = self
                        .shelf()
                        .and_then(|shelf| self.app.preview(shelf, &request));
                    (self.tell)(Report::Previewed(number, preview.map(Box::new)));
                }
            }
            Job::ProposeFit => {
                let shelf = self.shelf()?;
                let fit = self.app.propose_fit(shelf, None, &[])?;
                (self.tell)(Report::Fit(shelf.clone(), fit));
            }
            Job::Undo { id, agreed } => return self.undo(id, agreed),
            Job::Purge(items) => {
                Writer::open(&self.app.env)?.purge(&items)?;
                (self.tell)(Report::Said(format!(
                    "Deleted {} for good",
                    crate::words::count(items.len(), "item")
                )));
                return self.reload();
            }
            Job::Edited => {
                self.fresh.clear();
                return self.reload();
            }
            Job::Switch(project) => {
                self.app = self.app.elsewhere(project)?;
                self.shelf = None;
                return self.arrive();
            }
            Job::Catalog { fetch } => self.fetch(move |fetcher, watch| Report::Catalog {
                catalog: fetcher.catalog(fetch.then_some(watch)),
                fetched: fetch,
            }),
            Job::FindUpdates => {
                let installed = self.app.installed(&self.shelf()?.survey, &[])?;
                self.fetch(move |fetcher, watch| {
                    let (updates, failures) = fetcher.updates(installed, watch);
                    Report::Updates(updates, failures)
                });
            }
            Job::History(history) => {
                let known = self.app.other_roots.len();
                self.app.set_history(history);
                // A project that is new to the history may have hooks that need a skill.
                if self.app.other_roots.len() != known {
                    return self.reload();
                }
                self.publish(self.shelf()?.survey.clone());
            }
            Job::Nested(cwd, found) if cwd == self.app.env.cwd && !found.is_empty() => {
                self.app.set_nested(found);
                return self.reload();
            }
            Job::Scanned => (self.tell)(Report::Scanned),
            Job::Nested(..) | Job::Stale(_) | Job::Quit => {}
        }
        Ok(())
    }

    /// Rolls back what an earlier process left unfinished.
    fn recover(&mut self) -> Result<()> {
        if !Writer::unfinished(&self.app.env, &mut self.app.decisions()?)?.is_empty() {
            Writer::open(&self.app.env)?
                .notices
                .into_iter()
                .for_each(|notice| (self.tell)(Report::Warning(notice)));
        }
        Ok(())
    }

    /// Starts on a project.
    fn arrive(&mut self) -> Result<()> {
        let (cwd, jobs) = (self.app.env.cwd.clone(), self.jobs.clone());
        thread::spawn(move || drop(jobs.send(Job::Nested(cwd.clone(), nested::search(&cwd)))));
        self.reload()
    }

    fn shelf(&self) -> Result<&SurveyedShelf> {
        self.shelf.as_ref().context("the shelf could not be read")
    }

    fn publish(&mut self, survey: Arc<Survey>) {
        let shelf = SurveyedShelf {
            shelf: Arc::new(self.app.shelf()),
            survey,
        };
        (self.tell)(Report::Surveyed(shelf.clone()));
        drop(self.checks.send(shelf.clone()));
        self.shelf = Some(shelf);
    }

    fn reload(&mut self) -> Result<()> {
        self.app.reload();
        // The list need not wait for the survey.
        match self.shelf.take() {
            Some(earlier) => (self.tell)(Report::Surveyed(SurveyedShelf {
                shelf: Arc::new(self.app.shelf()),
                survey: earlier.survey,
            })),
            None => (self.tell)(Report::Shelf(Arc::new(self.app.shelf()))),
        }
        let survey = self.app.survey()?;
        self.publish(survey);
        (self.tell)(Report::Journal(
            journal::entries(&mut self.app.decisions()?)?,
            trash::items(&self.app.env),
        ));
        self.said
            .retain(|warning| self.app.warnings.contains(warning));
        for warning in self
            .app
            .warnings
            .iter()
            .filter(|warning| self.said.insert((*warning).clone()))
        {
            (self.tell)(Report::Warning(warning.clone()));
        }
        self.follow();
        Ok(())
    }

    fn follow(&mut self) {
        if self.watcher.follow(&self.app) {
            drop(self.jobs.send(Job::Stale(Stale::Files)));
        }
    }

    fn make(&mut self, request: &Request, confirmation: Confirmation) -> Result<()> {
        let last = self.last.take();
        let continues = if confirmation == Confirmation::Continues {
            last
        } else {
            None
        };
        let preview = Box::new(self.app.preview(self.shelf()?, request)?);
        if preview.plan.change.steps.is_empty() {
            self.last = continues;
            (self.tell)(Report::Applied(preview));
            return Ok(());
        }
        let must_ask = match confirmation {
            Confirmation::Confirm => true,
            Confirmation::Plain => preview.plan.question.is_some(),
            Confirmation::Agreed | Confirmation::Continues => false,
        };
        if must_ask {
            (self.tell)(Report::Ask(preview));
            return Ok(());
        }
        self.apply(preview, continues)
    }

    fn apply(&mut self, mut preview: Box<Preview>, continues: Option<i64>) -> Result<()> {
        let mut writer = Writer::open(&self.app.env)?;
        let id = self.app.apply(&mut writer, &preview, continues)?;
        preview.plan.notes.append(&mut writer.notices);
        drop(writer);
        self.fresh.insert(id);
        self.last = Some(id);
        let reloaded = self.reload();
        (self.tell)(Report::Applied(preview));
        reloaded
    }

    fn undo(&mut self, id: Option<i64>, agreed: bool) -> Result<()> {
        let undo = Box::new(self.app.preview_undo(self.shelf()?, id)?);
        if !agreed && !self.fresh.contains(&undo.target.id) {
            (self.tell)(Report::AskUndo(undo));
            return Ok(());
        }
        self.app.undo(&mut Writer::open(&self.app.env)?, &undo)?;
        self.last = None;
        let reloaded = self.reload();
        (self.tell)(Report::Undone(undo));
        reloaded
    }

    fn fetch(
        &self,
        work: impl FnOnce(&super::catalog::Fetcher, &FetchControl<'_>) -> Report + Send + 'static,
    ) {
        let (fetcher, tell, cancelled) =
            (self.app.fetcher(), self.tell.clone(), self.cancel.clone());
        thread::spawn(move || {
            tell(work(
                &fetcher,
                &FetchControl {
                    limit: fetcher.limit(),
                    cancelled: &cancelled,
                    progress: &|line| tell(Report::Fetching(line)),
                },
            ))
        });
    }
}
