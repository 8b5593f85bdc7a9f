//! Corrects the prediction by the transcripts: the model in use, and entries from sources that
//! cannot be seen, such as an account, a server or another release.

use super::App;
use crate::agent::claude::discovery::SYNCED_PREFIX;
use crate::agent::claude::facts::{FACTS, is_newer};
use crate::agent::claude::listing::line::summarise;
use crate::agent::claude::plugins::INSTALLED_FILE;
use crate::agent::claude::settings::{OVERRIDES, Settings};
use crate::agent::claude::states_mod::not_running;
use crate::agent::claude::{model, recorded_listing};
use crate::agent::outcome::State;
use crate::agent::setup::Observations;
use crate::agent::transcript::{RecordedEntry, SessionMode};
use crate::disk;
use crate::repo::Repo;
use crate::shelf::compare;
use crate::skill::candidate::{Bundled, Candidate, Kind, Scope};
use crate::skill::text::width;
use crate::store::step::Key;
use crate::time::Time;
use crate::usage::history::{Listed, Session};
use indexmap::IndexMap;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// How many sessions are asked, so that one that was started differently does not decide.
const RECENT_SESSIONS: usize = 5;
/// Claude Code still writes to its folder this long after a session's last record.
const CLOSING_MILLIS: i64 = 60_000;

impl App {
    pub(super) fn record(&self) -> Observations {
        let mut record = Observations {
            model: self.recent_model(),
            mod_obstacle: self.mod_obstacle(),
            ..Observations::default()
        };
        let Some((session, listed)) = compare::latest_session(&self.inputs) else {
            return record;
        };
        let listing = &self.inputs.history.listings[listed.listing];
        let known = self.known_names();
        let is_in_files = |name: &str| known.get(name).is_some_and(|&it| it != Scope::Bundled);
        let tail_start = recorded_listing::tail_start(listing, &is_in_files);
        let is_recent = listed.at >= self.inputs.window();
        let mut traces = None;
        let mut previous = None;
        for (position, entry) in listing.entries().enumerate() {
            if let Some(&scope) = known.get(entry.name) {
                if scope == Scope::Synced && is_recent {
                    record.synced.insert(entry.name.to_owned());
                }
                previous = Some(entry.name);
                continue;
            }
            let traces =
                traces.get_or_insert_with(|| DeletionTraces::new(self, session, listed.at));
            let is_in_tail = position >= tail_start;
            if is_recent && !traces.may_be_deleted(entry.name, is_in_tail) {
                record.entries.push(Bundled {
                    follows: previous.map(str::to_owned),
                    ..self.fileless_skill(entry, is_in_tail)
                });
                previous = Some(entry.name);
            } else {
                record.gone.insert(entry.name.to_owned());
            }
        }
        record
    }

    fn mod_obstacle(&self) -> Option<String> {
        if let Some(release) = self.inputs.history.version()
            && is_newer(&FACTS.mods_since, release)
        {
            let needed = &FACTS.mods_since;
            let cause =
                format!("needs Claude Code {needed}, and your latest session ran {release}");
            return Some(not_running(&cause));
        }
        let (session, listed) = compare::latest_session(&self.inputs)?;
        if self.went_untrimmed(session, listed) {
            return Some(not_running("did not run in your latest session here"));
        }
        None
    }

    /// Whether a session that started with the mod in place was sent a description that the mod
    /// had to take away.
    fn went_untrimmed(&self, session: &Session, listed: &Listed) -> bool {
        let setup = &self.inputs.setup;
        let installed = disk::modified(&setup.states_mod.folder.join("hooks"));
        if !setup.states_mod.is_installed || installed > Some(session.started) {
            return false;
        }
        let was_turned_down = |name: &str| {
            let Some((state, layer)) = setup.settings.state(name) else {
                return false;
            };
            let key = Key::within(OVERRIDES, name);
            let written = self.inputs.recent_changes.key_written(&layer.path, &key);
            state != State::On
                && written.or_else(|| disk::modified(&layer.path)) < Some(session.started)
        };
        let listings = &self.inputs.history.listings;

        // Older releases record a listing as it was before the mod had finished with it. So a
        // skill counts only if its line is longer than that leaves it, and a subagent not at all.
        let version = listed.version.as_deref();
        let records_rewrites = version.is_some_and(|it| !is_newer(&FACTS.version, it));
        let mut subagents = session
            .subagents
            .iter()
            .flat_map(|&it| listings[it].entries());
        if records_rewrites
            && !setup.is_prompt_guarded()
            && subagents.any(|entry| entry.described && was_turned_down(entry.name))
        {
            return true;
        }
        let mut described = listings[listed.listing].entries().filter(|it| it.described);
        described.any(|entry| {
            let mut of_plugins = setup
                .candidates
                .iter()
                .filter(|it| it.scope == Scope::Plugin);
            was_turned_down(entry.name)
                && of_plugins
                    .find(|it| it.name == entry.name)
                    .is_some_and(|it| entry.width > emptied_width(it))
        })
    }

    /// Every name under which a skill that is here or archived can be listed, whether it is or not.
    fn known_names(&self) -> HashMap<String, Scope> {
        let archived = self.inputs.archive.iter().map(|item| &item.candidate);
        let mut names = HashMap::new();
        // In reverse, so that a file wins over the bundled skill of its name.
        for candidate in archived.chain(&self.inputs.setup.candidates).rev() {
            if candidate.scope == Scope::Bundled && candidate.hidden_from_model() {
                continue;
            }
            let name = &candidate.name;
            let folder = match candidate.project().and_then(Path::file_name) {
                Some(folder) if candidate.scope == Scope::Added => folder.to_str(),
                _ => candidate.nested(),
            };
            if let Some(folder) = folder {
                names.insert(format!("{folder}:{name}"), candidate.scope);
            }
            names.insert(name.to_string(), candidate.scope);
        }
        names
    }

    fn fileless_skill(&self, entry: RecordedEntry<'_>, is_in_tail: bool) -> Bundled {
        let mut full = entry;
        if !entry.described {
            // The budget dropped its description this time. Another session may have had it.
            let listings = self.inputs.history.listings.iter().rev();
            let mut entries = listings.take(RECENT_SESSIONS).flat_map(|it| it.entries());
            let described = entries.find(|other| other.name == entry.name && other.described);
            full = described.unwrap_or(entry);
        }
        let is_shipped = is_in_tail && entry.described && !entry.name.contains(':');
        Bundled {
            name: entry.name.to_owned(),
            width: Some(full.width),
            droppable: !is_shipped,
            learned: true,
            is_name_only: !full.described,
            ..Bundled::default()
        }
    }

    /// The model that most of the latest interactive sessions had: this project's, if it has any.
    fn recent_model(&self) -> Option<String> {
        let history = &self.inputs.history;
        let project = self.inputs.setup.main_checkout();
        let mut sessions: Vec<&Session> = history.sessions.iter().collect();
        sessions.retain(|session| {
            session.in_profile
                && session.mode == Some(SessionMode::Interactive)
                && session.model.is_some()
                && session.last >= self.inputs.window()
        });
        let is_here = |session: &&Session| history.places[session.place].project == project;
        if sessions.iter().any(is_here) {
            sessions.retain(is_here);
        }
        sessions.sort_by_key(|session| Reverse(session.started));

        let mut has_own_model = HashMap::new();
        let telling = sessions.into_iter().filter(|session| {
            let folder = &history.places[session.place].cwd;
            !*has_own_model
                .entry(session.place)
                .or_insert_with(|| model::is_set_by_project(&self.settings_in(folder)))
        });
        let mut votes: IndexMap<&str, usize> = IndexMap::new();
        for session in telling.take(RECENT_SESSIONS) {
            *votes.entry(session.model.as_deref()?).or_default() += 1;
        }
        // Of equals the first wins, which is the newest.
        let (model, _) = votes.into_iter().min_by_key(|&(_, count)| Reverse(count))?;
        Some(model.to_owned())
    }

    /// Those of a session that starts in another folder.
    pub fn settings_in(&self, folder: &Path) -> Settings {
        let env = self.env.in_folder(folder);
        let repo = Repo::around(folder);
        Settings::load(self.reader.view(), &env, repo.as_ref())
    }
}

/// The most that a skill's line takes once its description is empty.
fn emptied_width(skill: &Candidate) -> usize {
    let alias = skill.wanted_alias().map(|alias| format!(" ({alias})"));
    let when_to_use = skill.doc.as_ref().map_or("", |doc| &doc.when_to_use);
    let head = format!("- {}{}: ", skill.name, alias.unwrap_or_default());
    width(&head) + summarise("", when_to_use).width
}

/// What tells a skill that was deleted from one that never had a file. Any doubt counts as deleted:
/// the next session settles it.
struct DeletionTraces<'a> {
    app: &'a App,
    sent: Time,
    ran_here: bool,
    /// Since then, only the user can have written to Claude Code's own folder.
    sessions_ended: Time,
    seen_with_file: HashSet<&'a str>,
    seen_without_file: HashSet<&'a str>,
}

impl<'a> DeletionTraces<'a> {
    fn new(app: &'a App, session: &Session, sent: Time) -> DeletionTraces<'a> {
        let history = &app.inputs.history;
        let last = history.sessions.iter().map(|session| session.last).max();
        let mut traces = DeletionTraces {
            app,
            sent,
            ran_here: history.places[session.place].cwd == app.env.cwd,
            sessions_ended: Time(last.unwrap_or(sent).0 + CLOSING_MILLIS),
            seen_with_file: HashSet::new(),
            seen_without_file: HashSet::new(),
        };
        for identity in history.sightings.keys() {
            let owner = identity.split('/').next().unwrap_or_default();
            let name = identity.rsplit('/').next().unwrap_or_default();
            if owner == Scope::Recorded.as_str() {
                traces.seen_without_file.insert(name);
            } else if owner != Scope::Bundled.as_str() {
                traces.seen_with_file.insert(name);
            }
        }
        traces
    }

    /// `is_in_tail`: it stood among the bundled skills or after them, where no file is listed.
    fn may_be_deleted(&self, name: &str, is_in_tail: bool) -> bool {
        if self.seen_with_file.contains(name) {
            return true;
        }
        let prefix = name.split_once(':').map(|(prefix, _)| prefix);
        if is_in_tail || prefix == Some(SYNCED_PREFIX) {
            return false;
        }
        if prefix.is_some_and(|prefix| self.plugin_changed(prefix, name)) {
            return true;
        }
        // It was judged while the folders were as the session had found them. To archive another
        // skill since then does not take it away.
        if self.seen_without_file.contains(name) {
            return false;
        }
        !self.ran_here || self.root_changed(name, prefix)
    }

    fn plugin_changed(&self, prefix: &str, name: &str) -> bool {
        let setup = &self.app.inputs.setup;
        let registry = setup.plugin_store.folder.join(INSTALLED_FILE);
        if disk::modified(&registry) > Some(self.sent) {
            return true;
        }
        let short_name = &name[prefix.len() + 1..];
        let mut plugins = setup.plugins.iter();
        plugins.any(|plugin| plugin.name == prefix && self.lost_from(&plugin.root, short_name))
    }

    fn root_changed(&self, name: &str, prefix: Option<&str>) -> bool {
        self.app.inputs.setup.roots.iter().any(|root| {
            if root.project.is_none() && !root.dir.exists() {
                return false;
            }
            // A folder among the skills can be a plugin, and so give its name to others.
            let as_plugin = root.dir.join("skills").join(prefix.unwrap_or(name));
            self.lost_from(&root.dir, name) || (as_plugin.exists() && self.was_written(&as_plugin))
        })
    }

    /// Whether a skill, a command or a workflow of this name may have left `folder`.
    fn lost_from(&self, folder: &Path, name: &str) -> bool {
        let as_path: PathBuf = name.split(':').collect();
        let skills = folder.join(Kind::Skill.folder());
        // Even if Claude Code itself was the last to write there, it is too likely.
        if !name.contains(':') && !skills.exists() && disk::modified(folder) > Some(self.sent) {
            return true;
        }
        self.was_written(&skills.join(name))
            || self.was_written(&folder.join(Kind::Command.folder()).join(as_path))
            || self.was_written(&folder.join(Kind::Workflow.folder()))
    }

    /// To delete something writes to the nearest folder above it that is left.
    fn was_written(&self, path: &Path) -> bool {
        for place in path.ancestors() {
            let Some(written) = disk::modified(place) else {
                continue;
            };
            if place == self.app.env.claude_dir {
                return written > self.sessions_ended;
            }
            return written > self.sent;
        }
        false
    }
}
