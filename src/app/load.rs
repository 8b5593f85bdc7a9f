//! Reads the skills, the settings and the user's decisions into `Inputs`.

use super::{App, origins};
use crate::agent::claude::plugins::INSTALLED_FILE;
use crate::agent::claude::profile::Profile;
use crate::agent::setup::Setup;
use crate::change::journal::{self, RecentChanges};
use crate::change::{self, Writer, archive};
use crate::config::Config;
use crate::disk::{self, Stamp};
use crate::skill::candidate::{Kind, Scope};
use crate::source::agents::{SyncChoice, Synced};
use crate::source::installs::{InstallLock, InstallRecord};
use crate::store::Db;
use crate::store::decisions::{self, Topic};
use crate::time::Time;
use crate::usage::places::Originals;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

impl App {
    /// Reads again whatever has changed. A config that has become unreadable leaves the last one in force.
    pub fn reload(&mut self) {
        self.reader.forget_changed_files();
        match Config::load(&self.env) {
            Ok(config) => {
                self.inputs.config = Arc::new(config);
                self.load();
            }
            Err(error) => {
                self.load();
                self.warnings.push(format!("{error:#}"));
            }
        }
    }

    pub fn load(&mut self) {
        self.warnings.clear();
        self.inventories_are_stale = true;
        self.load_profile();
        let earlier = self.inputs.setup.clone();
        let reader = self.reader.clone();
        let (setup, decided) =
            rayon::join(|| earlier.find_again(&reader), || self.load_decisions());
        self.warn_of_setup(&setup);

        self.load_archive(&setup);
        self.inputs.changed = last_written(&setup);
        self.inputs.install_dates = Arc::new(install_dates(&setup));
        self.inputs.setup = setup;

        if let Some(records) = &self.records {
            let origins =
                origins::find(&self.inputs.setup, &self.inputs.archive, &records.installs);
            self.inputs.origins = Arc::new(origins);
        }
        self.load_originals();
        if let Err(error) = decided {
            self.warnings.push(format!("{error:#}"));
        }
        // What the history says of other projects and bundled skills depends on the new setup.
        self.set_history(self.inputs.history.clone());
        if !self.agent.is_main() {
            self.load_inventories();
        }
    }

    /// Says whether anything that the shelf takes from `.claude.json` has changed, or cannot be read.
    pub fn reload_profile(&mut self) -> bool {
        let earlier = self.inputs.setup.profile.clone();
        let earlier_warnings = self.warnings.len();
        self.load_profile();
        self.inputs.setup.profile != earlier || self.warnings.len() != earlier_warnings
    }

    /// `.claude.json` can be very large, so it is read only when it has changed.
    pub(super) fn load_profile(&mut self) {
        let file = &self.env.claude_json;
        let stamp = Stamp::of(file);
        if stamp == self.profile_stamp {
            return;
        }
        match Profile::load(file) {
            Ok(profile) => {
                self.inputs.setup.profile = Arc::new(profile);
                self.profile_stamp = stamp;
            }
            Err(error) => {
                let place = self.env.show(file);
                self.warnings.push(format!("cannot read {place}: {error}"));
            }
        }
    }

    fn load_archive(&mut self, setup: &Setup) {
        let mut items = Vec::new();
        let mut blind_spots = Vec::new();
        for root in setup.roots.iter().filter(|root| root.scope.is_own()) {
            items.extend(archive::read(root, &self.reader));
            blind_spots.extend(archive::blind_spots(root));
        }
        self.inputs.archive = items.into();
        self.inputs.is_archive_known = blind_spots.is_empty();
        for blind_spot in blind_spots {
            // A root that cannot be read at all has had its warning.
            let mut known = setup.blind_spots.iter();
            if !known.any(|outer| blind_spot.path.starts_with(&outer.path)) {
                self.warnings.push(blind_spot.text(&self.env));
            }
        }
    }

    fn warn_of_setup(&mut self, setup: &Setup) {
        for blind_spot in &setup.blind_spots {
            self.warnings.push(blind_spot.text(&self.env));
        }
        for layer in &setup.settings.layers {
            if let Some(invalid) = &layer.invalid {
                let place = self.env.show(&layer.path);
                self.warnings.push(format!(
                    "{place}: {}. {}.",
                    invalid.cause,
                    layer.consequence()
                ));
            }
        }
    }

    /// Their store, for reading. It creates nothing.
    pub fn decisions(&self) -> Result<Db> {
        change::read_decisions(&self.env)
    }

    /// As of the last load. If that could not read them, this says why.
    pub fn records(&self) -> Result<Arc<Records>> {
        match &self.records {
            Some(records) => Ok(records.clone()),
            None => Ok(Arc::new(Records::read(&mut self.decisions()?)?)),
        }
    }

    pub(super) fn load_decisions(&mut self) -> Result<()> {
        self.records = None;
        let mut db = self.decisions()?;
        let inputs = &mut self.inputs;
        inputs.keeps = Arc::new(keys(&mut db, Topic::Keep)?);
        inputs.lineage = Arc::new(decisions::all(&mut db, Topic::Formerly)?);
        inputs.left_down = Arc::new(decisions::all(&mut db, Topic::LeftDown)?);
        inputs.reviews = Arc::new(decisions::all(&mut db, Topic::Reviewed)?);
        inputs.focuses = Arc::new(decisions::all(&mut db, Topic::Focus)?);
        let recent = journal::since(&mut db, inputs.window())?;
        inputs.recent_changes = Arc::new(RecentChanges::of(recent));
        self.records = Some(Arc::new(Records::read(&mut db)?));

        for entry in Writer::unfinished(&self.env, &mut db)? {
            self.warnings.push(format!(
                "the change \"{}\" was cut short; the next change rolls it back first",
                entry.summary
            ));
        }
        self.warnings.append(&mut db.notices);
        Ok(())
    }

    /// Which skill each copy that `sync` has made counts for. While the store cannot be read, of
    /// which the load warns, a copy counts for itself.
    pub(super) fn load_originals(&mut self) {
        let mut copies = Vec::new();
        for (copy, record) in self.records().iter().flat_map(|records| &records.synced) {
            if record.hash.is_some() {
                copies.push((copy.into(), record.source.clone()));
            }
        }
        let originals = Originals::new(&self.env.claude_dir, copies.into_iter());
        self.inputs.originals = Arc::new(originals);
    }
}

/// The last time that a skills folder, a settings file or the list of plugins was written.
fn last_written(setup: &Setup) -> Option<Time> {
    let mut paths = vec![setup.plugin_store.folder.join(INSTALLED_FILE)];
    for root in &setup.roots {
        paths.extend(Kind::ALL.map(|kind| root.dir.join(kind.folder())));
    }
    for layer in &setup.settings.layers {
        paths.push(layer.path.clone());
    }
    paths.iter().filter_map(|path| disk::modified(path)).max()
}

/// When the `skills` installer installed each of the user's skills, by name.
fn install_dates(setup: &Setup) -> HashMap<String, Time> {
    // `check` reports a lock that cannot be read. Without its dates a skill only looks newer.
    let Ok(lock) = InstallLock::load(&setup.env, Scope::User, setup.project()) else {
        return HashMap::new();
    };
    lock.entries
        .iter()
        .filter_map(|entry| Some((entry.name(), entry.installed()?)))
        .collect()
}

/// What `install` and `sync` have recorded. A key is a path.
#[derive(Debug)]
pub struct Records {
    pub installs: BTreeMap<String, InstallRecord>,
    pub synced: BTreeMap<String, Synced>,
    pub holds: BTreeSet<String>,
    pub sync_choices: BTreeMap<String, SyncChoice>,
}

impl Records {
    fn read(db: &mut Db) -> Result<Records> {
        Ok(Records {
            installs: decisions::all(db, Topic::Install)?,
            synced: decisions::all(db, Topic::Sync)?,
            holds: keys(db, Topic::Hold)?,
            sync_choices: decisions::all(db, Topic::SyncChoice)?,
        })
    }
}

fn keys(db: &mut Db, topic: Topic) -> Result<BTreeSet<String>> {
    Ok(decisions::all::<bool>(db, topic)?.into_keys().collect())
}
