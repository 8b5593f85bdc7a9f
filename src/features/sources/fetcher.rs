//! Fetches a source, and picks skills from it.

use super::package::Package;
use super::with_hashes;
use crate::agent::claude::discovery::Reader;
use crate::agent::claude::plugins::{Marketplace, Plugin};
use crate::app::App;
use crate::config::Config;
use crate::env::{Env, leaf, parent};
use crate::error::refuse;
use crate::platform::{self, Signal};
use crate::shelf::lookup::{expand, nearest};
use crate::skill::candidate::Candidate;
use crate::source::fetch::{Checkout, FetchControl};
use crate::source::repository::{
    self, Offer, Skipped, folder_name, installers_folder_name, skipped_notes,
};
use crate::source::spec::Source;
use crate::words::{clip, inert, some_of};
use anyhow::{Context, Result, anyhow, ensure};
use indicatif::ProgressBar;
use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::Duration;

/// What fetching needs of the app, so that it can run on a thread of its own.
#[derive(Clone)]
pub struct Fetcher {
    pub env: Arc<Env>,
    pub reader: Arc<Reader>,
    pub(super) config: Arc<Config>,
    pub(super) marketplaces: Arc<[Marketplace]>,
    /// A fetched skill's routes may lead to these.
    pub(super) names_on_shelf: HashSet<String>,
    /// Those that are installed, on or off.
    pub(super) plugins: Vec<Plugin>,
}

/// The skills to install, and those of the source that are left out without the user's asking.
pub struct Picked {
    pub packages: Vec<Package>,
    pub skipped: Vec<Skipped>,
}

impl App {
    pub fn fetcher(&self) -> Fetcher {
        let setup = &self.inputs.setup;
        let names = setup.candidates.iter().map(|skill| skill.name.to_string());
        Fetcher {
            env: self.env.clone(),
            reader: self.reader.clone(),
            config: self.inputs.config.clone(),
            marketplaces: setup.marketplaces.clone(),
            names_on_shelf: names.collect(),
            plugins: setup.plugins.to_vec(),
        }
    }
}

impl Fetcher {
    /// How long one fetch may take.
    pub fn limit(&self) -> Duration {
        Duration::from_secs(self.config.catalog.timeout_seconds)
    }

    /// Fetches a source, and returns the skills with these names, or all.
    pub fn pick(&self, spec: &str, names: &[String], control: &FetchControl<'_>) -> Result<Picked> {
        let source = Source::parse_typed(spec, &self.env)?;
        let checkout = Arc::new(Checkout::fetch(&self.env, &source, control)?);
        let offer = Offer::of(&self.env, &checkout, &self.reader);
        let offered: Vec<&str> = offer
            .skills
            .iter()
            .map(|skill| skill.name.as_str())
            .collect();
        let what = format!("skill in {}", source.label());
        let names = expand(names, &offered, &self.config.groups, &what)?;
        let names = wanted_names(names.iter().chain(&source.skill));
        let mut skipped = offer.skipped(&checkout);
        skipped.extend(repository::overlooked(&checkout, &offer));
        let skills = if names.is_empty() {
            offer.skills
        } else {
            offer.into_all()
        };
        if skills.is_empty() {
            return Err(refuse_empty(&source, &skipped));
        }
        for name in &names {
            if !skills.iter().any(|skill| is_named(skill, name)) {
                return Err(refuse_unknown_name(&source, name, &skills));
            }
        }
        if !names.is_empty() {
            skipped.clear();
        }
        let packages = self.packages(&checkout, skills, |skill| {
            names.is_empty() || names.iter().any(|name| is_named(skill, name))
        });
        Ok(Picked { packages, skipped })
    }

    /// Of all that were picked from one source, those with these names.
    pub fn narrow(&self, picked: &Picked, names: &[String]) -> Picked {
        let names: HashSet<&str> = names.iter().map(String::as_str).collect();
        let all = picked.packages.iter();
        let skills = all.map(|package| Candidate::clone(&package.candidate));
        // They are made anew, to name what each calls among the skills that now stay behind.
        let packages = match picked.packages.first() {
            Some(first) => self.packages(&first.checkout, skills.collect(), |skill| {
                names.contains(skill.name.as_str())
            }),
            None => Vec::new(),
        };
        Picked {
            packages,
            skipped: Vec::new(),
        }
    }

    /// A skill that was installed before, as its source has it now. It is looked for at the
    /// recorded path first, and then by name.
    pub fn refetch(
        &self,
        source: &Source,
        recorded_path: Option<&str>,
        name: &str,
        name_in_source: &str,
        checkouts: &mut Checkouts<'_>,
    ) -> Result<Package> {
        let checkout = checkouts.get(source)?;
        let mut skills = Offer::of(&self.env, &checkout, &self.reader).into_all();
        let at_path = recorded_path.and_then(|path| {
            let file = checkout.folder.join(path);
            repository::skill(&checkout, parent(&file), &self.reader)
        });
        let named = |name: &str| skills.iter().find(|skill| skill.name == name);
        let by_name = named(&repository::folder_name(name_in_source)).or(named(name));
        let by_installers_name = skills
            .iter()
            .find(|skill| installers_folder_name(&skill.name) == name);
        if let Some(mut skill) = at_path.or(by_name.or(by_installers_name).cloned()) {
            // It keeps the name that it was installed under.
            skill.name = name.into();
            skills.retain(|other| other.name != name);
            skills.push(skill);
        }
        let package = self
            .packages(&checkout, skills, |skill| skill.name == name)
            .pop()
            .with_context(|| format!("{} no longer has {name}", source.label()))?;
        with_hashes(package)
    }
}

/// The checkouts of one run, so that each source is fetched once, even if that fails.
pub struct Checkouts<'a> {
    env: &'a Env,
    control: &'a FetchControl<'a>,
    by_source: HashMap<String, Result<Arc<Checkout>>>,
}

impl<'a> Checkouts<'a> {
    pub fn new(env: &'a Env, control: &'a FetchControl<'a>) -> Checkouts<'a> {
        Checkouts {
            env,
            control,
            by_source: HashMap::new(),
        }
    }

    fn get(&mut self, source: &Source) -> Result<Arc<Checkout>> {
        let fetch = || Checkout::fetch(self.env, source, self.control).map(Arc::new);
        match self.by_source.entry(source.label()).or_insert_with(fetch) {
            Ok(checkout) => Ok(checkout.clone()),
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }
}

/// The names that the user asked for, as folder names. `*` asks for all, as no name does.
pub fn wanted_names<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    names
        .into_iter()
        .filter(|name| *name != "*")
        .map(|name| folder_name(name))
        .collect()
}

/// Whether a skill goes by `name`, or lies in a folder that does.
pub fn is_named(skill: &Candidate, name: &str) -> bool {
    let is_named_folder = |folder| folder_name(&leaf(folder)) == name;
    skill.name == name || skill.folder().is_some_and(is_named_folder)
}

fn refuse_empty(source: &Source, skipped: &[Skipped]) -> anyhow::Error {
    let mut hint = skipped_notes(skipped);
    if hint.is_empty() {
        hint.push(
            "A skill is a folder with a SKILL.md, and no link may lead out of it.".to_owned(),
        );
    }
    refuse(
        format!("there is no skill in {} to install", source.label()),
        format!("{} Nothing was changed.", hint.join(" ")),
    )
}

fn refuse_unknown_name(source: &Source, name: &str, skills: &[Candidate]) -> anyhow::Error {
    let all_names = skills.iter().map(|skill| skill.name.as_str());
    let mut suggestions = nearest(name, all_names.clone());
    if suggestions.is_empty() {
        suggestions = all_names.collect();
    }
    refuse(
        format!("{} has no skill named {name}", source.label()),
        format!("It has {}.", some_of(suggestions)),
    )
}

/// The exit code of a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

const SPINNER_WIDTH: usize = 76;

/// Runs `fetch` with git's progress on the terminal. Git is in a process group of its own, so
/// Ctrl-C has to be passed on to it.
pub fn fetching<T>(app: &App, fetch: impl FnOnce(&FetchControl<'_>) -> T) -> Result<T> {
    let cancelled = Arc::new(AtomicBool::new(false));
    // The handler outlives the fetch, and finds out by this that it is over.
    let while_fetching = Arc::downgrade(&cancelled);
    platform::on_signal(move |signal| handle_signal(signal, &while_fetching))?;

    let spinner = ProgressBar::new_spinner();
    let show = |line: String| spinner.set_message(clip(&inert(&line), SPINNER_WIDTH).into_owned());
    let result = fetch(&FetchControl {
        limit: app.fetcher().limit(),
        cancelled: &cancelled,
        progress: &show,
    });
    spinner.finish_and_clear();
    ensure!(
        !cancelled.load(Relaxed),
        "it was cancelled, and nothing was changed"
    );
    Ok(result)
}

/// The first Ctrl-C cancels the fetch. A second one, or one after the fetch, ends the program.
fn handle_signal(signal: Signal, cancelled: &Weak<AtomicBool>) {
    if matches!(signal, Signal::Stop) {
        let _ = platform::stop_self();
        return;
    }
    let Some(cancelled) = cancelled.upgrade() else {
        std::process::exit(INTERRUPTED);
    };
    let was_cancelled = cancelled.swap(true, Relaxed);
    if was_cancelled {
        std::process::exit(INTERRUPTED);
    }
}
