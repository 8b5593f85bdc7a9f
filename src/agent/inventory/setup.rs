//! An inventory as candidates, outcomes and costs, which is what a shelf is built from.

use super::{AgentSkill, AgentStatus, EntryCost, Inventory, Origin, Unreadable};
use crate::agent::claude::listing::Cost;
use crate::agent::claude::precedence::Outcome;
use crate::agent::claude::reason::Reason;
use crate::agent::claude::settings::State;
use crate::agent::claude::setup::Setup;
use crate::disk::{JSON_LIMIT, View};
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Kind, Root, Scope, folder_or_file};
use crate::skill::document::Document;
use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;

impl Inventory {
    /// It has one candidate for each skill, in their order. `start` gives the folder and its repository.
    pub fn setup(self: &Arc<Inventory>, start: &Setup, view: &View) -> Setup {
        let mut setup = Setup::empty(start.env.clone());
        setup.repo.clone_from(&start.repo);
        setup.inventory = Some(self.clone());
        setup.roots = self.roots(&setup);
        let skills = self.skills.par_iter();
        setup.candidates = skills
            .map(|skill| Arc::new(self.candidate(skill, &setup, view)))
            .collect();
        for unreadable in &self.unreadable {
            if let Unreadable::Folder(blind_spot) = unreadable {
                setup.blind_spots.push(blind_spot.clone());
            }
        }
        setup
    }

    /// The folders with a `skills` that is the user's to change. New skills go to the first of a scope.
    fn roots(&self, setup: &Setup) -> Vec<Arc<Root>> {
        let env = &setup.env;
        let own_folder = self.agent.folder(env);
        let preferred = [
            self.agent.user_skills(env),
            self.agent.project_skills(setup.project()),
        ];
        let mut roots: Vec<Arc<Root>> = Vec::new();
        for folder in preferred.iter().chain(&self.folders) {
            let dir = parent(folder);
            let scope =
                if dir == own_folder || parent(dir) == env.home || parent(dir) == env.real_home {
                    Scope::User
                } else if is_hidden(dir) && env.cwd.starts_with(parent(dir)) {
                    Scope::Project
                } else {
                    continue;
                };
            if folder.ends_with(Kind::Skill.folder()) && roots.iter().all(|root| root.dir != dir) {
                roots.push(root(setup, scope, dir));
            }
        }
        roots
    }

    fn candidate(&self, skill: &AgentSkill, setup: &Setup, view: &View) -> Candidate {
        let mut candidate = Candidate {
            name: skill.name.as_str().into(),
            scope: skill.scope,
            kind: skill.kind,
            plugin: skill.plugin.clone(),
            path: skill.path.clone(),
            real: skill.real.clone(),
            link: skill.link.clone(),
            born: skill.born,
            ..Candidate::default()
        };
        let Some(file) = &skill.path else {
            return candidate;
        };
        let entry = folder_or_file(file);
        candidate.entry = Some(entry.to_owned());
        candidate.doc = skill.document(file, view).map(Arc::new);
        if skill.scope.is_own() {
            candidate.root = Some(root(setup, skill.scope, parent(parent(entry))));
        }
        candidate
    }
}

fn is_hidden(folder: &Path) -> bool {
    leaf(folder).starts_with('.')
}

fn root(setup: &Setup, scope: Scope, dir: &Path) -> Arc<Root> {
    let mut root = Root {
        scope,
        dir: dir.to_owned(),
        only: Some(Kind::Skill),
        ..Root::default()
    };
    if scope == Scope::Project {
        let mut holders = dir
            .ancestors()
            .filter(|folder| is_hidden(folder))
            .map(parent);
        // Codex shows a skills folder that is a link by its target, which may lie anywhere.
        let holder = holders
            .find(|holder| setup.env.cwd.starts_with(holder) && *holder != setup.env.real_home);
        let project = holder.unwrap_or(setup.project());
        root.project = Some(project.to_owned());
        root.main_checkout = Some(match &setup.repo {
            Some(repo) => repo.in_main(project),
            None => project.to_owned(),
        });
    }
    Arc::new(root)
}

impl AgentSkill {
    /// Its file, with the fields as this agent reads them.
    fn document(&self, file: &Path, view: &View) -> Option<Document> {
        let header = self.header.as_ref()?;
        let bytes = view.read(file, JSON_LIMIT).ok()?;
        let mut doc = Document::parse(&bytes, "").ok()?;
        if let Some(description) = &header.description {
            doc.description.clone_from(description);
        }
        doc.has_description = header.description.is_some();
        doc.when_to_use.clear();
        doc.paths.clear();
        doc.hidden_from_model = header.user_only;
        doc.user_invocable = !header.model_only;
        Some(doc)
    }

    pub fn outcome(&self, candidate: &Candidate) -> Outcome {
        let mut outcome = Outcome::listed(candidate);
        outcome.status = self.status.summary();
        if self.status != AgentStatus::Listed || self.shared_name.is_some() {
            outcome.reason = Some(Reason::OfAgent(Arc::new(self.clone())));
        }
        if let AgentStatus::Off(switch) = &self.status {
            outcome.state = State::Off;
            if let Origin::File(file) = &switch.origin {
                outcome.state_file = Some(file.clone());
            }
        }
        outcome
    }
}

impl From<EntryCost> for Cost {
    fn from(cost: EntryCost) -> Cost {
        Cost {
            width: cost.size,
            tokens: cost.tokens,
        }
    }
}
