//! An inventory as the setup and the listing that a shelf is built from.

use super::search::Search;
use super::{AgentListing, AgentSkill, ConfigOrigin, Inventory, InventoryAgent};
use crate::agent::claude::budget::{Budget, BudgetSource};
use crate::agent::claude::discovery::Reader;
use crate::agent::claude::model::ModelSource;
use crate::agent::claude::subagents::SubagentListing;
use crate::agent::listing::{Listing, ListingEntry};
use crate::agent::outcome::{Outcome, State, Status};
use crate::agent::reach::{OtherProjects, Reaches};
use crate::agent::reason::Reason;
use crate::agent::setup::Setup;
use crate::agent::{Agent, Logs, SwitchKind};
use crate::disk::{JSON_LIMIT, View};
use crate::env::{Env, leaf, parent};
use crate::skill::candidate::{Candidate, Kind, Root, Scope, folder_or_file};
use crate::skill::document::Document;
use crate::skill::tokens::Tokenizer;
use crate::time::Time;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Agent for InventoryAgent {
    fn name(&self) -> &'static str {
        self.name
    }

    fn title(&self) -> &'static str {
        self.title
    }

    fn folder(&self, env: &Env) -> PathBuf {
        (self.folder)(env)
    }

    fn project_folder(&self) -> &'static str {
        self.project_folder
    }

    fn admin_folder(&self, env: &Env) -> PathBuf {
        self.admin_folders.locate(env)
    }

    fn find(&self, earlier: &Setup, reader: &Reader) -> Setup {
        let search = Search::new(earlier.agent, &earlier.env, reader.view());
        Arc::new(self.inventory(search)).setup(earlier, reader.view())
    }

    fn list(&self, setup: &Setup, _: Time) -> Listing {
        inventory_of(setup).listing_of(setup)
    }

    fn entry_text(&self, setup: &Setup, _: &Listing, entry: &ListingEntry) -> Option<String> {
        inventory_of(setup).skills[entry.candidate].text.clone()
    }

    fn assumption(&self, setup: &Setup, _: &Listing) -> String {
        inventory_of(setup).assumption(&setup.env)
    }

    fn add_reach(&self, setup: &Setup, others: &OtherProjects<'_>, reaches: &mut Reaches) {
        let inventory = inventory_of(setup);
        inventory.add_reach_here(setup, &mut reaches.here);
        for env in others.starts {
            inventory.add_reach_elsewhere(env, &mut reaches.elsewhere);
        }
    }

    fn logs(&self, env: &Env) -> Logs {
        (self.logs)(env)
    }

    fn switch(&'static self) -> SwitchKind {
        SwitchKind::Config(self)
    }

    fn call_sign(&self) -> char {
        self.call_sign
    }

    fn honours_user_only(&self) -> bool {
        self.honours_user_only
    }
}

fn inventory_of(setup: &Setup) -> &Inventory {
    setup.inventory.as_ref().expect("`find` made this setup")
}

impl Inventory {
    fn listing_of(&self, setup: &Setup) -> Listing {
        let listing = &self.listing;
        let entry = |&candidate: &usize| {
            let skill = &self.skills[candidate];
            ListingEntry {
                candidate,
                described: !skill.status.is_over_budget(),
                wanted: skill.wanted,
                short: skill.cost,
                protected: false,
            }
        };
        let skills = self.skills.iter().zip(&setup.candidates);
        Listing {
            agent: self.agent,
            budget: listing.applied_budget(),
            outcomes: skills
                .map(|(skill, candidate)| skill.outcome(candidate, self.rules()))
                .collect(),
            full_costs: self.skills.iter().map(|skill| skill.wanted).collect(),
            entries: listing.entries.iter().map(entry).collect(),
            cost: listing.cost,
            wanted: listing.wanted.width,
            subagents: SubagentListing::default(),
            mode: listing.mode,
            preface: listing.preface.clone(),
        }
    }

    /// It has one candidate for each skill, in their order. `start` gives the folder and its repository.
    pub fn setup(self: &Arc<Inventory>, start: &Setup, view: &View) -> Setup {
        let mut setup = Setup::empty(self.agent, start.env.clone());
        setup.repo.clone_from(&start.repo);
        setup.inventory = Some(self.clone());
        setup.distrusts_project = self.distrusts_project;
        setup.roots = self.roots(&setup);
        let skills = self.skills.par_iter();
        setup.candidates = skills
            .map(|skill| Arc::new(self.candidate(skill, &setup, view)))
            .collect();
        setup.blind_spots.clone_from(&self.blind_spots);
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

    fn outcome(&self, candidate: &Candidate, rules: &InventoryAgent) -> Outcome {
        let mut outcome = Outcome::listed(candidate);
        outcome.is_name_shared = self.shared_name.is_some();
        outcome.runs_when_typed_though_off = self.is_off() && rules.runs_when_typed_though_off;
        outcome.is_beyond_model = matches!(self.status, Status::Manual | Status::LeftOut);
        outcome.status = self.status;
        if !self.is_listed() || self.shared_name.is_some() {
            outcome.reason = Some(Reason::OfAgent(Arc::new(self.clone())));
        }
        if let Some(switch) = &self.switch {
            outcome.state = State::Off;
            if let ConfigOrigin::File(file) = &switch.origin {
                outcome.state_file = Some(file.clone());
            }
        }
        outcome
    }
}

impl AgentListing {
    /// The agent has applied its own limits already.
    fn applied_budget(&self) -> Budget {
        let columns = self.budget.unwrap_or(usize::MAX);
        Budget {
            model: self.model.clone().unwrap_or_default(),
            model_source: ModelSource::Default,
            tokenizer: Tokenizer::To4_6,
            window: columns as f64,
            columns,
            unit: self.unit,
            source: BudgetSource::Variable,

            cap: usize::MAX,
        }
    }
}
