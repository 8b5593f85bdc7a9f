//! The review's rule: what gets a card, what the card offers, and what is ticked.
//!
//! Someone who applies the plan unread loses only the model's habit of finding, by its description,
//! what it has not picked in a month. So nothing that is ticked moves a file or turns anything off,
//! and the rule need not know what depends on a skill.
//!
//! An agent that has only on and off is the exception. There the plan ticks off where it would tick
//! user-only, and nothing where it would tick name-only.

use crate::agent::AgentId;
use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::settings::{OVERRIDES, PLUGINS, SettingsLevel};
use crate::agent::listing::Cost;
use crate::agent::outcome::State;
use crate::features::plan::request::Request;
use crate::features::plan::settings::default_level;
use crate::features::states;
use crate::shelf::callers::StateLock;
use crate::shelf::mentions::Guard;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::verdict::MIN_SESSIONS;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Scope;
use crate::skill::identity::{Identity, SkillKey};
use crate::store::step::Key;
use serde::Serialize;
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Keep,
    NameOnly,
    #[serde(rename = "user-invocable-only")]
    UserOnly,
    #[serde(rename = "user-invocable-only-here")]
    UserOnlyHere,
    Off,
    OffHere,
    Archive,
    Remove,
    PluginOff,
    /// Turn a plugin back on, in place of the copies of its skills.
    PluginBack,
}

/// One decision, about a skill, a subagent or a whole plugin.
#[derive(Clone, Debug)]
pub struct Card {
    pub title: String,
    /// One row, or all of a plugin's.
    pub keys: Vec<SkillKey>,
    pub plugin: Option<String>,
    /// From the gentlest to the harshest.
    pub choices: Vec<Choice>,
    /// What is ticked as the plan opens.
    pub suggestion: Option<Choice>,
    pub reason: CardReason,
    /// Where a state goes, if not to the default level.
    pub level: Option<SettingsLevel>,
}

/// Why a card suggests what it does, or nothing.
#[derive(Clone, Debug)]
pub enum CardReason {
    Unused,
    /// It is unused, and must stay in the model's sight.
    StaysCallable(Callable),
    UsedOnlyElsewhere,
    /// This agent does not use it, and another does.
    UsedOnlyByOthers,
    /// The user types it, and the model never calls it.
    OnlyTyped,
    StateLocked(StateLock),
    ThinEvidence,
    /// It has been turned down for the whole window, and nobody has asked for it.
    NotMissed,
    PluginUnused,
    /// The plugin is off, and some of its skills live on as copies.
    Copied,
}

/// Why a row goes no lower than name-only.
#[derive(Clone, Debug)]
pub enum Callable {
    Subagent,
    Guarded(Guard),
    Bundled,
    CannotBeTyped,
    /// It was mostly offered without its description, so the model could hardly pick it.
    NeverDescribed,
}

/// The most wasteful first.
pub fn cards(shelf: &SurveyedShelf) -> Vec<Card> {
    let sessions_here = recent_sessions_here(shelf);
    let mut cards = Vec::new();
    for row in &shelf.rows {
        if row.is_undecided() {
            cards.extend(state_card(shelf, row, sessions_here));
        } else if is_not_missed(shelf, row) {
            let choices = vec![Choice::Archive, Choice::Keep, Choice::Remove];
            cards.push(Card::of_row(row, choices, CardReason::NotMissed));
        }
    }
    for plugin in shelf.setup().plugins.iter() {
        cards.extend(plugin_card(shelf, plugin));
    }
    cards.sort_by_cached_key(|card| {
        let tokens: usize = card.rows(shelf).map(Row::wanted_tokens).sum();
        (
            card.suggestion.is_none(),
            Reverse(tokens),
            card.title.clone(),
        )
    });
    cards
}

/// How far a row can be turned down with nothing lost. A focus goes by this too.
pub fn lowest_safe_state(shelf: &SurveyedShelf, row: &Row) -> State {
    match must_stay_callable(shelf, row) {
        Some(_) => State::NameOnly,
        None => State::UserInvocableOnly,
    }
}

fn must_stay_callable(shelf: &SurveyedShelf, row: &Row) -> Option<Callable> {
    if row.is_subagent() {
        return Some(Callable::Subagent);
    }
    // A state belongs to a name, so it must be safe for every copy.
    for copy in [row].into_iter().chain(shelf.namesakes(row)) {
        if let Some(guard) = shelf.guards(copy).next() {
            return Some(Callable::Guarded(guard));
        }
    }
    if row.candidate.scope == Scope::Bundled {
        return Some(Callable::Bundled);
    }
    if !row.candidate.user_invocable() || row.outcome.typed_runs.is_some() {
        return Some(Callable::CannotBeTyped);
    }
    None
}

fn state_card(shelf: &SurveyedShelf, row: &Row, sessions_here: usize) -> Option<Card> {
    let lock = shelf.state_lock(row);
    let is_used_by_agent = row.is_in_use() && !row.is_used_only_by_others();
    if row.is_in_use() && (lock.is_some() || row.is_subagent()) {
        return None;
    }
    let callable = must_stay_callable(shelf, row);
    let can_hide = lock.is_none() && callable.is_none();

    let reason = if is_used_by_agent {
        narrow_use(shelf, row, sessions_here).filter(|_| can_hide)?
    } else if !row.is_unused_in_agent() {
        if row.is_in_use() {
            return None;
        }
        CardReason::ThinEvidence
    } else if let Some(lock) = lock.clone() {
        CardReason::StateLocked(lock)
    } else if let Some(callable) = callable.clone() {
        CardReason::StaysCallable(callable)
    } else if row.offer.mostly_undescribed() {
        CardReason::StaysCallable(Callable::NeverDescribed)
    } else if row.is_in_use() {
        CardReason::UsedOnlyByOthers
    } else {
        CardReason::Unused
    };

    let is_guarded = matches!(callable, Some(Callable::Guarded(_)));
    let mut choices = vec![Choice::Keep];
    if lock.is_none() {
        choices.push(Choice::NameOnly);
    }
    if lock.is_none() && !is_guarded && !row.is_subagent() && row.candidate.user_invocable() {
        choices.push(Choice::UserOnly);
    }
    if matches!(reason, CardReason::UsedOnlyElsewhere) {
        choices.extend([Choice::UserOnlyHere, Choice::OffHere]);
    }
    let agent = shelf.agent();
    let has_gentle_state = agent.has_gentle_states();
    if !has_gentle_state && matches!(reason, CardReason::UsedOnlyByOthers) {
        choices.push(Choice::Off);
    }
    if !row.is_in_use() && !is_guarded {
        if lock.is_none() {
            choices.push(Choice::Off);
        }
        if row.candidate.is_own() {
            choices.extend([Choice::Archive, Choice::Remove]);
        }
    }
    choices.retain(|choice| choice.is_possible_in(agent));
    if is_used_by_agent && choices == [Choice::Keep] {
        return None;
    }
    let mut card = Card::of_row(row, choices, reason);
    card.level = level_sparing_other_projects(shelf, row);
    if !has_gentle_state {
        card.suggestion = match card.suggestion {
            Some(Choice::UserOnly) => Some(Choice::Off),
            _ => None,
        };
    }
    Some(card)
}

impl Choice {
    fn is_possible_in(self, agent: AgentId) -> bool {
        match self {
            Choice::NameOnly => agent.has_state(State::NameOnly),
            Choice::UserOnly | Choice::UserOnlyHere => agent.has_gentle_states(),
            Choice::OffHere => agent.has_project_switch(),
            _ => true,
        }
    }
}

/// A skill in use gets a card only if the model, in this project, is known not to need it.
fn narrow_use(shelf: &Shelf, row: &Row, sessions_here: usize) -> Option<CardReason> {
    let uses = &row.uses;
    let lack = row.evidence.lack(shelf.covered, shelf.inputs.window());
    // A use that only Claude Code's counter knows says nothing of who ran it, or where.
    let has_unrecorded_use = row.last != uses.last;
    if lack.is_some() || has_unrecorded_use || row.offer.mostly_undescribed() {
        return None;
    }

    let here = shelf.setup().main_checkout();
    let is_used_here = uses
        .projects
        .keys()
        .any(|project| project.starts_with(&here));
    let loads_everywhere = matches!(row.candidate.scope, Scope::User | Scope::Plugin);
    if loads_everywhere && sessions_here >= MIN_SESSIONS && !is_used_here {
        return Some(CardReason::UsedOnlyElsewhere);
    }
    if uses.user == uses.total() {
        return Some(CardReason::OnlyTyped);
    }
    None
}

fn recent_sessions_here(shelf: &Shelf) -> usize {
    let history = &shelf.inputs.history;
    let since = shelf.inputs.window();
    let project = shelf.setup().main_checkout();
    history
        .sessions
        .iter()
        .filter(|session| session.last >= since && history.places[session.place].project == project)
        .count()
}

/// The local level, if a state in the user's settings would reach a copy that another project uses.
fn level_sparing_other_projects(shelf: &Shelf, row: &Row) -> Option<SettingsLevel> {
    if !shelf.agent().has_gentle_states() {
        let can_switch_here =
            shelf.agent().has_project_switch() && !shelf.setup().distrusts_project;
        return (can_switch_here && row.candidate.scope == Scope::Project)
            .then_some(SettingsLevel::Local);
    }
    if default_level(shelf, row) != SettingsLevel::User {
        return None;
    }
    for other in shelf.elsewhere_named(row.name()) {
        if shelf.credits.tally(&Identity::of(other)).total() > 0 {
            return Some(SettingsLevel::Local);
        }
    }
    None
}

/// Whether it is the user's own, is turned down, and has had no use all through the window.
pub fn is_idle_and_down(shelf: &Shelf, row: &Row) -> bool {
    let window = shelf.inputs.window();
    row.candidate.is_own()
        && row.outcome.state != State::On
        && !row.kept
        && !row.is_in_use()
        && row.unread_agent.is_none()
        && row.evidence.lack(shelf.covered, window).is_none()
        && row.uses.last_failure < Some(window)
}

fn is_not_missed(shelf: &SurveyedShelf, row: &Row) -> bool {
    let Some(file) = &row.outcome.state_file else {
        return false;
    };
    // The journal dates skillshelf's own changes, and the sessions' listings those made by hand.
    let key = Key::within(OVERRIDES, row.name());
    let changes = &shelf.inputs.recent_changes;
    let is_recent = changes.key_written(file, &key).is_some()
        || (!shelf.agent().has_gentle_states() && changes.has_edited(file))
        || row.offer.recently_described > 0;
    !is_recent && is_idle_and_down(shelf, row) && shelf.guards(row).next().is_none()
}

fn plugin_card(shelf: &SurveyedShelf, plugin: &Plugin) -> Option<Card> {
    let setup = shelf.setup();
    let rows: Vec<&Row> = shelf.plugin_rows(&plugin.id).collect();
    if rows.is_empty()
        || plugin.fault.is_some()
        || setup.settings.managed(&[PLUGINS, &plugin.id]).is_some()
    {
        return None;
    }

    let mut copies = shelf.survey.plugin_copies.iter();
    let is_idle = |row: &&Row| !row.kept && (row.is_unused() || !row.outcome.status.is_live());
    let (choice, reason) = if copies.any(|copy| copy.plugin == plugin.id && !copy.is_edited) {
        (Choice::PluginBack, CardReason::Copied)
    } else if rows.iter().any(|row| row.is_unused())
        && rows.iter().all(is_idle)
        && !shelf.is_server_in_use(plugin)
        && setup.dependents(&plugin.id).is_empty()
    {
        (Choice::PluginOff, CardReason::PluginUnused)
    } else {
        return None;
    };
    Some(Card {
        title: plugin.id.clone(),
        keys: rows.iter().map(|row| row.key.clone()).collect(),
        plugin: Some(plugin.id.clone()),
        choices: vec![choice],
        suggestion: None,
        reason,
        level: None,
    })
}

impl Card {
    pub fn of_row(row: &Row, choices: Vec<Choice>, reason: CardReason) -> Card {
        let suggestion = match reason {
            CardReason::Unused | CardReason::UsedOnlyByOthers => Some(Choice::UserOnly),
            CardReason::StaysCallable(_) => Some(Choice::NameOnly),
            CardReason::UsedOnlyElsewhere => Some(Choice::UserOnlyHere),
            _ => None,
        };
        Card {
            title: row.name().to_owned(),
            keys: vec![row.key.clone()],
            plugin: None,
            choices,
            suggestion,
            reason,
            level: None,
        }
    }

    pub fn rows<'a>(&'a self, shelf: &'a Shelf) -> impl Iterator<Item = &'a Row> {
        self.keys.iter().filter_map(|key| shelf.row(key))
    }

    /// The tokens that are sent for it now, and would not be after this choice.
    pub fn saving(&self, shelf: &Shelf, choice: Choice) -> usize {
        let saved = |row: &Row| match choice {
            Choice::Keep | Choice::PluginBack => 0,
            Choice::NameOnly => {
                let line = format!("- {}", row.called_name());
                let left = Cost::of(&line, shelf.listing.budget.tokenizer);
                row.cost.tokens.saturating_sub(left.tokens)
            }
            _ => row.cost.tokens,
        };
        self.rows(shelf).map(saved).sum()
    }

    /// The state that a choice sets, if it sets one, and where.
    pub fn state(&self, choice: Choice) -> Option<(State, Option<SettingsLevel>)> {
        let here = Some(SettingsLevel::Local);
        match choice {
            Choice::NameOnly => Some((State::NameOnly, self.level)),
            Choice::UserOnly => Some((State::UserInvocableOnly, self.level)),
            Choice::UserOnlyHere => Some((State::UserInvocableOnly, here)),
            Choice::Off => Some((State::Off, self.level)),
            Choice::OffHere => Some((State::Off, here)),
            _ => None,
        }
    }

    pub fn request(&self, choice: Choice) -> Request {
        let keys = self.keys.clone();
        if let Some((state, to)) = self.state(choice) {
            return states::request(keys, state, to);
        }
        let id = self.plugin.clone().unwrap_or_default();
        match choice {
            Choice::Archive => Request::new(move |draft| draft.archive(&keys)),
            Choice::Remove => Request::new(move |draft| draft.remove(&keys)),
            Choice::PluginOff => states::plugin_request(id, false, None),
            Choice::PluginBack => Request::new(move |draft| draft.take_plugin_back(&id)),
            _ => states::keep_request(keys, false),
        }
    }
}
