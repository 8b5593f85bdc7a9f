//! The screen's state.

use super::draw::{Areas, BodyCache, Theme};
use super::items::{Item, Order};
use super::keys::{Action, Context};
use super::list::{Cursor, List};
use super::overlay::Overlay;
use crate::agent::claude::settings::State;
use crate::app::App;
use crate::app::catalog::Catalog;
use crate::app::jobs::{Confirmation, Job, Report};
use crate::app::worker::Handle;
use crate::change::{journal, trash};
use crate::check::{Finding, Severity};
use crate::plan::Request;
use crate::plan::effect::Effect;
use crate::platform::Signal;
use crate::shelf::alert::Alert;
use crate::shelf::compare::Comparison;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::skill::key::SkillKey;
use anyhow::Result;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

const PROGRESS_TICK: Duration = Duration::from_millis(100);

pub enum Event {
    Input(crossterm::event::Event),
    Report(Report),
    Signal(Signal),
    Tick,
}

/// What only the loop can do, because it has the terminal.
pub enum TerminalRequest {
    Edit(PathBuf, Option<usize>),
    Suspend,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Shelf,
    Problems,
    Archive,
    Catalog,
    History,
}

pub const TABS: [Tab; 5] = [
    Tab::Shelf,
    Tab::Problems,
    Tab::Archive,
    Tab::Catalog,
    Tab::History,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Overview,
    Body,
    Files,
    Usage,
    Agents,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Good,
    Plain,
    Bad,
}

/// Shown until the next key.
pub struct Message {
    pub tone: Tone,
    pub text: String,
    pub notes: Vec<String>,
}

/// States chosen with Space, to be saved once the key rests.
pub struct Cycling {
    pub keys: Vec<SkillKey>,
    pub state: State,
    /// `None` once it has been sent.
    pub due: Option<Instant>,
    /// Whether an earlier press of this run has been saved.
    pub continues: bool,
}

pub struct Screen {
    pub worker: Handle,
    pub theme: Theme,

    pub shelf: Arc<Shelf>,
    pub alert: Alert,
    pub comparison: Option<Comparison>,
    pub findings: Option<Vec<Finding>>,
    /// The gravest finding of each row that has an error or a warning.
    pub flagged: HashMap<SkillKey, Severity>,
    pub journal: Vec<journal::JournalEntry>,
    pub trash: Vec<trash::Item>,
    pub catalog: Option<Catalog>,

    pub tab: Tab,
    pub lists: [List; 5],
    pub order: Order,
    pub page: Page,
    pub in_detail: bool,
    pub scroll: Cursor,
    pub agent: Cursor,
    pub filtering: bool,
    pub project_only: bool,
    pub overlay: Option<Overlay>,
    /// A review whose change is on its way.
    pub sent_deck: Option<Box<super::deck::Deck>>,
    pub message: Option<Message>,

    pub cycling: Option<Cycling>,
    /// States that are shown ahead of the shelf that will have them.
    pub ahead: HashMap<SkillKey, State>,
    /// Items that are hidden ahead of the shelf that will lack them, so that a quick next key acts on the next row.
    pub leaving: Vec<SkillKey>,
    /// Jobs that have not been answered, and since when.
    pub waiting: usize,
    asked: Instant,
    /// Whether the user has been told when the tokens come back.
    pub advised: bool,
    /// Lines for the question that the next answer may bring.
    pub preface: Vec<String>,
    pub scanning: bool,
    pub surveyed: Option<SurveyedShelf>,
    /// Git's last line, while a fetch runs.
    pub fetching: Option<String>,
    /// An action that waits for the scan and the survey.
    pub deferred: Option<Action>,
    /// The row that was last opened in the editor, as it was before.
    pub in_editor: Option<Row>,
    pub key_pressed: bool,
    /// The number of the preview that is on its way.
    pub awaited_preview: Option<u64>,
    /// The catalog's package that was last previewed, with which shelf, and what installing it would do.
    pub previewed_package: Option<(SkillKey, Arc<Shelf>)>,
    pub package_effect: Option<Effect>,

    pub areas: Areas,
    pub body: BodyCache,
}

impl Screen {
    pub fn start(app: App, patience: Duration, events: Sender<Event>) -> Screen {
        let theme = Theme::new(app.env.var("NO_COLOR").is_none());
        let (worker, shelf) = Handle::start(app, patience, move |report| {
            drop(events.send(Event::Report(report)))
        });
        let mut screen = Screen {
            worker,
            theme,
            alert: Alert::of(&shelf),
            comparison: None,
            shelf,
            findings: None,
            flagged: HashMap::new(),
            journal: Vec::new(),
            trash: Vec::new(),
            catalog: None,
            tab: Tab::Shelf,
            lists: Default::default(),
            order: Order::default(),
            page: Page::Overview,
            in_detail: false,
            scroll: Cursor::default(),
            agent: Cursor::default(),
            filtering: false,
            project_only: false,
            overlay: None,
            sent_deck: None,
            message: None,
            cycling: None,
            ahead: HashMap::new(),
            leaving: Vec::new(),
            waiting: 0,
            asked: Instant::now(),
            advised: false,
            preface: Vec::new(),
            scanning: true,
            surveyed: None,
            fetching: None,
            deferred: None,
            in_editor: None,
            key_pressed: false,
            awaited_preview: None,
            previewed_package: None,
            package_effect: None,
            areas: Areas::default(),
            body: BodyCache::default(),
        };
        screen.refill(Tab::Shelf);
        screen
    }

    /// Saves what is still unsaved, and fails if a change that the user never saw the end of has failed.
    pub fn finish(mut self, events: &Receiver<Event>) -> Result<()> {
        self.save_cycling();
        let waiting = self.waiting;
        drop(self);
        let failure = events.try_iter().find_map(|event| {
            if let Event::Report(Report::Failed(error)) = event {
                Some(error)
            } else {
                None
            }
        });
        failure.filter(|_| waiting > 0).map_or(Ok(()), Err)
    }

    /// When the screen needs an event even if nothing happens.
    pub fn next_tick(&self) -> Option<Instant> {
        let progress = (self.scanning || self.waiting > 0).then(|| Instant::now() + PROGRESS_TICK);
        self.cycling
            .as_ref()
            .and_then(|cycling| cycling.due)
            .into_iter()
            .chain(progress)
            .min()
    }

    /// Whether a change has taken long enough to say so.
    pub fn is_busy(&self) -> bool {
        self.waiting > 0 && self.asked.elapsed() > 3 * PROGRESS_TICK
    }

    pub fn list(&self) -> &List {
        &self.lists[self.tab as usize]
    }

    pub fn list_mut(&mut self) -> &mut List {
        &mut self.lists[self.tab as usize]
    }

    pub fn selected_row(&self) -> Option<&Row> {
        if let Item::Skill(at) = self.list().selected()? {
            self.shelf.rows.get(at)
        } else {
            None
        }
    }

    /// The detail pane's pages for the item under the cursor.
    pub fn pages(&self) -> &'static [Page] {
        const ALL: [Page; 5] = [
            Page::Overview,
            Page::Body,
            Page::Files,
            Page::Usage,
            Page::Agents,
        ];
        match self.list().selected() {
            Some(Item::Skill(_)) if !self.agents().is_empty() => &ALL,
            Some(Item::Skill(_)) => &ALL[..4],
            Some(Item::Archived(_) | Item::Package(_)) => &ALL[..3],
            _ => &ALL[..1],
        }
    }

    pub fn shown_page(&self) -> Page {
        if self.pages().contains(&self.page) {
            self.page
        } else {
            Page::Overview
        }
    }

    /// The contexts whose keys act now, the most particular first.
    pub fn contexts(&self) -> Vec<Context> {
        let tab = [
            Context::Shelf,
            Context::Problems,
            Context::Archive,
            Context::Catalog,
            Context::History,
        ][self.tab as usize];
        match &self.overlay {
            Some(overlay) => overlay.contexts(),
            None if self.filtering => vec![Context::Typing],
            None => {
                let agents = (self.in_detail && self.shown_page() == Page::Agents)
                    .then_some(Context::Agents);
                [
                    agents,
                    self.in_detail.then_some(Context::Detail),
                    Some(tab),
                    Some(Context::Tabs),
                    Some(Context::Moving),
                ]
                .into_iter()
                .flatten()
                .collect()
            }
        }
    }

    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.message = Some(Message {
            tone,
            text: text.into(),
            notes: Vec::new(),
        });
    }

    pub fn complain(&mut self, error: &anyhow::Error) {
        let notes = crate::error::hint(error)
            .map(str::to_owned)
            .into_iter()
            .collect();
        self.message = Some(Message {
            tone: Tone::Bad,
            text: crate::words::capital(&format!("{error:#}")),
            notes,
        });
    }

    /// Sends a job that will be answered.
    pub fn send(&mut self, job: Job) {
        if self.waiting == 0 {
            self.asked = Instant::now();
        }
        self.waiting += 1;
        self.worker.send(job);
    }

    /// An action on marked rows shows its effect first.
    pub fn request(&mut self, request: Request) {
        let confirmation = if self.list().marks.is_empty() {
            Confirmation::Plain
        } else {
            Confirmation::Confirm
        };
        self.send(Job::Make(request, confirmation));
    }
}
