//! A skill in plain words, for `show` and the detail pane alike.

use crate::agent::inventory::AgentSkill;
use crate::agent::listing::Unit;
use crate::agent::outcome::{Outcome, State, Status};
use crate::agent::reason::Reason;
use crate::agent::transcript::Touch;
use crate::env::Env;
use crate::shelf::mentions::Guard;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::verdict::Fact;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Candidate;
use crate::words::{some_of, thousands, tokens};
use indexmap::IndexSet;
use std::path::PathBuf;

impl SurveyedShelf {
    /// All that is known of the skill, with its usage in full.
    pub fn all_facts(&self, row: &Row) -> Vec<Fact> {
        let mut facts = self.status_and_cost(row);
        facts.extend(self.connections(row, Some(self)));
        facts.extend(self.usage(row));
        facts
    }
}

impl Shelf {
    /// The skill at a glance, with its usage in one line. Without `surveyed`, what only the survey
    /// knows is left out.
    pub fn overview(&self, row: &Row, surveyed: Option<&SurveyedShelf>) -> Vec<Fact> {
        let mut facts = self.status_and_cost(row);
        facts.push(("Use", self.usage_in_brief(row)));
        facts.extend(self.connections(row, surveyed));
        facts
    }

    fn status_and_cost(&self, row: &Row) -> Vec<Fact> {
        let outcome = &row.outcome;
        let mut facts = vec![("Status", status_and_reason(outcome, self.env()))];
        // Where the state is the reason for the status, it has just been said.
        if let Some(file) = &outcome.state_file
            && !matches!(
                outcome.reason,
                Some(Reason::Overridden { .. } | Reason::OfAgent(_))
            )
        {
            let file = self.env().show(file);
            facts.push(("State", format!("{} in {file}", outcome.state.as_str())));
            if self.is_state_ignored(row) {
                facts.extend(self.ignored_states().map(|why| ("Ignored", why)));
            }
        }
        facts.push(("Always", listing_cost(row, self.listing.budget.unit)));
        if let Some(body) = self.body_tokens(&row.candidate) {
            facts.push(("When run", format!("{} tokens", tokens(body))));
        }
        facts
    }

    /// Who calls and names the skill, what it may do, and where it is.
    fn connections(&self, row: &Row, surveyed: Option<&SurveyedShelf>) -> Vec<Fact> {
        let mut facts = vec![("Called by", self.callers_in_words(row))];
        if let Some(alias) = &row.outcome.alias {
            facts.push(("Alias", alias.clone()));
        }
        if let Some(surveyed) = surveyed {
            facts.extend(self.guard_facts(surveyed.guards(row)));
        }
        let copies: Vec<String> = self
            .namesakes(row)
            .map(|other| format!("{} ({})", other.id(), other.outcome.status.as_str()))
            .collect();
        if !copies.is_empty() {
            facts.push(("Copies", copies.join(", ")));
        }
        if let Some(plugin) = &row.candidate.plugin {
            facts.push(("Plugin", plugin.clone()));
        }
        if let Some(pack) = &row.pack
            && pack.origin(self.env()).is_some()
        {
            facts.push(("Pack", pack.name.clone()));
        }
        let groups = self.groups_of(row);
        if !groups.is_empty() {
            facts.push(("Groups", groups.join(", ")));
        }
        if let Some(skill) = self.agent_skill(row) {
            facts.push(("Also in", self.other_agents(row)));
            facts.extend(self.whereabouts(&row.candidate));
            facts.extend(self.other_paths(skill));
            return facts;
        }
        let analysis = surveyed.and_then(|surveyed| surveyed.analysis(&row.key));
        facts.extend(self.powers(&row.candidate, analysis));
        facts.extend(self.whereabouts(&row.candidate));
        facts
    }

    /// `Claude Code (listed), opencode (off)`.
    fn other_agents(&self, row: &Row) -> String {
        let mut agents = Vec::new();
        if let Some(claude) = self.inputs.claude_row(&row.candidate) {
            agents.push(format!("Claude Code ({})", claude.outcome.status.as_str()));
        }
        for (agent, skill) in self.finders(row) {
            agents.push(format!("{} ({})", agent.title(), skill.status.as_str()));
        }
        if agents.is_empty() {
            return "no other agent".to_owned();
        }
        agents.join(", ")
    }

    fn other_paths(&self, skill: &AgentSkill) -> Vec<Fact> {
        let remark = match self.inventory() {
            Some(inventory) if !inventory.rules().sends_first_path => {
                " (any of these paths may be the one that is sent)"
            }
            _ => "",
        };
        let fact = |path: &PathBuf| ("Also at", self.env().show(path) + remark);
        skill.also_at.iter().map(fact).collect()
    }

    /// Why a skill must stay callable.
    pub fn guard_facts(&self, guards: impl Iterator<Item = Guard>) -> Vec<Fact> {
        let mut facts = Vec::new();
        let mut labels = IndexSet::new();
        for guard in guards {
            if let Guard::Touched(..) = guard {
                facts.push(("Reached", format!("with no call: {}", guard.clause(self))));
            } else {
                labels.insert(guard.label(self));
            }
        }
        if !labels.is_empty() {
            facts.push(("Named by", some_of(labels)));
        }
        facts
    }

    pub fn whereabouts(&self, candidate: &Candidate) -> Vec<Fact> {
        let mut facts = Vec::new();
        if let Some(path) = &candidate.path {
            facts.push(("Path", self.env().show(path)));
        }
        if let Some(target) = &candidate.link {
            facts.push(("Link to", self.env().show(target)));
        }
        facts
    }

    /// What an edit has made of the row that was `before`.
    pub fn since_edit(&self, before: &Row) -> String {
        let Some(row) = self.row(&before.key) else {
            return format!("{} is gone", before.name());
        };
        let mut text = format!(
            "{} costs {} tokens a session",
            row.name(),
            tokens(row.cost.tokens)
        );
        if row.cost != before.cost {
            text += &format!(" (was {})", tokens(before.cost.tokens));
        }
        if let Some(body) = self.body_tokens(&row.candidate) {
            text += &format!(", {} when run", tokens(body));
        }
        if let Some(damage) = row.candidate.damage() {
            text += &format!("; {damage}");
        }
        text
    }

    fn callers_in_words(&self, row: &Row) -> String {
        let sign = if row.is_subagent() {
            '@'
        } else {
            self.agent().call_sign()
        };
        let name = row.called_name();

        let callers = self.callers(row);
        let mut text = match (&callers.user, &callers.model) {
            (Ok(()), Ok(())) => format!("you ({sign}{name}) and the model"),
            (Ok(()), Err(model)) => format!("you ({sign}{name}); not the model: {model}"),
            (Err(user), Ok(())) => format!("the model; not you: {user}"),
            (Err(user), Err(model)) if user == model => format!("nobody: {user}"),
            (Err(user), Err(model)) => format!("nobody: {user}, and {model}"),
        };
        if row.outcome.status == Status::Dormant {
            text += ", once it loads";
        }
        text
    }
}

impl Guard {
    /// `the skill deploy`, `~/app/CLAUDE.md`.
    pub fn label(&self, shelf: &Shelf) -> String {
        let env = shelf.env();
        match self {
            Guard::Touched(Touch::Opened, _) => "a session that opened its files".to_owned(),
            Guard::Touched(Touch::Handed, _) => "a hook's output".to_owned(),
            Guard::Unread(path) => format!("perhaps {}, which cannot be read", env.show(path)),
            Guard::Mentioned(mention) => match &mention.source.owner {
                Some(owner) => format!("the {} {}", owner.kind.as_str(), owner.called_name()),
                None => env.show(&mention.source.file),
            },
        }
    }

    /// `it is named by the skill deploy`.
    pub fn clause(&self, shelf: &Shelf) -> String {
        let ago = |at: &crate::time::Time| at.ago(shelf.now());
        match self {
            Guard::Touched(Touch::Opened, at) => {
                format!("a session read or ran its files {}", ago(at))
            }
            Guard::Touched(Touch::Handed, at) => {
                format!("a hook handed it to a session {}", ago(at))
            }
            Guard::Mentioned(_) | Guard::Unread(_) => {
                format!("it is named by {}", self.label(shelf))
            }
        }
    }

    /// As `label`, with the file and the line.
    pub fn place(&self, shelf: &Shelf) -> String {
        let Guard::Mentioned(mention) = self else {
            return self.label(shelf);
        };
        let place = format!(
            "{}:{}",
            shelf.env().show(&mention.source.file),
            mention.line
        );
        match mention.source.owner {
            Some(_) => format!("{} ({place})", self.label(shelf)),
            None => place,
        }
    }
}

pub(super) fn status_and_reason(outcome: &Outcome, env: &Env) -> String {
    let status = outcome.status.as_str();
    match &outcome.reason {
        None => Status::Listed.as_str().to_owned(),
        // These states have the names of their statuses, and "off: set to off" would stutter.
        Some(
            reason @ Reason::Overridden {
                state: State::Off | State::NameOnly,
                ..
            },
        ) => reason.text(env),
        Some(reason) => format!("{status}: {}", reason.text(env)),
    }
}

fn listing_cost(row: &Row, unit: Unit) -> String {
    let now = tokens(row.cost.tokens);
    let full = tokens(row.full.tokens);
    match row.outcome.status {
        Status::Listed if unit == Unit::Tokens => format!("{now} tokens"),
        Status::LeftOut => format!("nothing; {full} tokens if there were room"),
        Status::Cut => format!("{now} tokens; {full} with its whole description"),
        Status::Race => format!("{full} tokens, if it is the one that loads"),
        Status::Listed => format!("{now} tokens, {} chars", thousands(row.cost.width)),
        Status::NameOnly | Status::Dropped => format!("{now} tokens; {full} with its description"),
        _ => "nothing".to_owned(),
    }
}
