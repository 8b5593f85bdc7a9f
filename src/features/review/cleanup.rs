//! The whole clean-up as one plan: the cards, gathered into a few lines that can be ticked.

use super::fit::{Fit, Raise};
use super::{Card, CardReason, Choice, is_idle_and_down};
use crate::agent::claude::settings::SettingsLevel;
use crate::agent::outcome::State;
use crate::app::App;
use crate::features::archive::dependents::is_free_to_move;
use crate::features::plan::effect::Effect;
use crate::features::plan::{Batch, Request};
use crate::features::states;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::verdict::Verdict;
use crate::shelf::{Row, Shelf};
use crate::skill::identity::SkillKey;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A plan that fits one screen can be read before it is applied.
const MAX_LINES: usize = 20;

#[derive(Clone, Debug)]
pub struct Cleanup {
    pub batch: Batch,
    /// The ticked lines first, each part with the largest first.
    pub lines: Vec<Line>,
    /// A larger budget, where the lines cannot make the listing fit.
    pub raise: Option<Raise>,
    pub raises_budget: bool,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub subject: LineSubject,
    pub items: Vec<Item>,
}

/// What the cards of a line have in common. It is shown as the line's title.
#[derive(Clone, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum LineSubject {
    /// The unused skills of the pack with this name.
    #[strum(to_string = "{0}")]
    Pack(String),
    /// The unused skills that are in no pack.
    Loose,
    #[strum(to_string = "elsewhere")]
    UsedElsewhere,
    #[strum(to_string = "only typed")]
    OnlyTyped,
    /// Skills that only other agents use.
    #[strum(to_string = "other agents")]
    OtherAgents,
    /// Skills that Claude Code does not use, and another agent may.
    #[strum(to_string = "logs unread")]
    LogsUnread,
    /// Skills that the history cannot judge yet.
    Undecided,
    /// Unused skills that must stay callable, in an agent that could only turn them off.
    #[strum(to_string = "left on")]
    LeftOn,
    /// Unused skills whose state cannot be changed.
    Locked,
    /// Skills that were turned down, and have not been missed.
    #[strum(to_string = "archive")]
    NotMissed,
    #[strum(to_string = "plugins")]
    UnusedPlugins,
    /// Plugins whose skills were copied out.
    Copies,
    /// This many small lines, merged to keep the plan short.
    #[strum(to_string = "{0} more")]
    Others(usize),
}

/// One card, and what the plan does with it.
#[derive(Clone, Debug)]
pub struct Item {
    pub card: Card,
    /// `None` leaves it as it is.
    pub choice: Option<Choice>,
    /// What ticking its line makes of it.
    on_tick: Option<Choice>,
}

impl Cleanup {
    /// Every suggestion is ticked.
    pub fn review(shelf: &Shelf, cards: Vec<Card>) -> Cleanup {
        let items = cards
            .into_iter()
            .map(|card| Item::new(card.suggestion, card));
        Cleanup::of(shelf, Batch::Review, items)
    }

    fn of(shelf: &Shelf, batch: Batch, items: impl Iterator<Item = Item>) -> Cleanup {
        Cleanup {
            batch,
            lines: gather(shelf, items),
            raise: None,
            // A larger budget costs tokens in every session, so it is the user's to tick.
            raises_budget: false,
        }
    }

    /// As `review`, but the unused skills that nothing refers to are archived, turned down or not.
    pub fn archiving(shelf: &SurveyedShelf, mut cards: Vec<Card>) -> Cleanup {
        cards.retain(|card| !matches!(card.reason, CardReason::NotMissed));
        for row in shelf.skills() {
            if is_idle_and_down(shelf, row) {
                let choices = vec![Choice::Archive];
                cards.push(Card::of_row(row, choices, CardReason::NotMissed));
            }
        }
        let items = cards.into_iter().map(|card| {
            let mut item = Item::new(card.suggestion, card);
            let is_subagent = item.card.rows(shelf).any(Row::is_subagent);
            if !is_subagent && !matches!(item.card.reason, CardReason::ThinEvidence) {
                item.archive_if_free(shelf);
            }
            item
        });
        Cleanup::of(shelf, Batch::Review, items)
    }

    /// The same cards, with only the ticks that make the listing fit.
    pub fn fit(shelf: &SurveyedShelf, fit: &Fit) -> Cleanup {
        let needed: FxHashMap<_, Choice> = fit
            .lines
            .iter()
            .map(|line| (&line.card.keys, line.choice))
            .collect();
        let cards = super::cards(shelf).into_iter();
        let items = cards.map(|card| {
            let choice = needed.get(&card.keys).filter(|_| card.plugin.is_none());
            Item::new(choice.copied(), card)
        });
        Cleanup {
            raise: fit.raise,
            ..Cleanup::of(shelf, Batch::Fit, items)
        }
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.lines.iter().flat_map(|line| &line.items)
    }

    /// Sends every state to this level, but for those that are meant for this project alone.
    pub fn save_to(&mut self, level: SettingsLevel) {
        for item in self.lines.iter_mut().flat_map(|line| &mut line.items) {
            item.card.level = item.card.level.max(Some(level));
        }
    }

    /// Whether `cards` give just the advice that this plan was made from.
    pub fn is_made_of(&self, cards: &[Card]) -> bool {
        type Advice<'a> = ((&'a str, &'a [SkillKey]), (Option<Choice>, &'a [Choice]));
        fn advice(card: &Card) -> Advice<'_> {
            ((&card.title, &card.keys), (card.suggestion, &card.choices))
        }
        let own: FxHashMap<_, _> = self.items().map(|item| advice(&item.card)).collect();
        own == cards.iter().map(advice).collect()
    }

    pub fn has_ticks(&self) -> bool {
        self.raises_budget || self.lines.iter().any(Line::is_ticked)
    }

    /// All that is ticked, as one change.
    pub fn request(&self) -> Request {
        let mut requests = Vec::new();
        // Skills that go together are not asked about for naming each other.
        let mut archived = Vec::new();
        // An agent's switch is planned against its config as it is now, so each file gets one request.
        let mut turned_off: BTreeMap<Option<SettingsLevel>, Vec<SkillKey>> = BTreeMap::new();
        for item in self.items() {
            let Some(choice) = item.choice else {
                continue;
            };
            let keys = item.card.keys.iter().cloned();
            match item.card.state(choice) {
                Some((State::Off, to)) => turned_off.entry(to).or_default().extend(keys),
                _ if choice == Choice::Archive => archived.extend(keys),
                _ => requests.push(item.card.request(choice)),
            }
        }
        for (to, keys) in turned_off {
            requests.push(states::request(keys, State::Off, to));
        }
        if !archived.is_empty() {
            requests.push(Request::new(move |draft| draft.archive(&archived)));
        }
        if self.raises_budget
            && let Some(raise) = self.raise
        {
            requests.push(raise.request());
        }
        Request::all(self.batch, requests)
    }
}

impl Line {
    pub fn rows<'a>(&'a self, shelf: &'a Shelf) -> impl Iterator<Item = &'a Row> {
        self.items.iter().flat_map(|item| item.card.rows(shelf))
    }

    pub fn is_ticked(&self) -> bool {
        self.items.iter().any(|item| item.choice.is_some())
    }

    pub fn is_wholly_ticked(&self) -> bool {
        self.items.iter().all(|item| item.choice.is_some())
    }

    pub fn can_be_ticked(&self) -> bool {
        self.items.iter().any(|item| item.on_tick.is_some())
    }

    /// Unticks the line if any of it is ticked, and else ticks it. Ticking it again brings back
    /// exactly the choices that it had.
    pub fn toggle(&mut self) {
        let was_ticked = self.is_ticked();
        for item in &mut self.items {
            if was_ticked {
                item.on_tick = item.choice.take();
            } else {
                item.choice = item.on_tick;
            }
        }
    }

    /// What it takes out of the listings, or would if it were ticked.
    pub fn tokens(&self, shelf: &Shelf) -> usize {
        let is_ticked = self.is_ticked();
        let counted = self
            .items
            .iter()
            .filter(|item| !is_ticked || item.choice.is_some());
        counted.map(|item| item.tokens(shelf)).sum()
    }

    /// Chooses the archive for those of its skills that nothing refers to, and says how many they are.
    pub fn archive_what_is_free(&mut self, shelf: &SurveyedShelf) -> usize {
        let archived = self
            .items
            .iter_mut()
            .map(|item| item.archive_if_free(shelf));
        archived.filter(|is_archived| *is_archived).count()
    }
}

impl Item {
    fn new(choice: Option<Choice>, card: Card) -> Item {
        let gentlest = card.choices.iter().find(|choice| **choice != Choice::Keep);
        let usual = match card.reason {
            CardReason::OnlyTyped => Some(Choice::UserOnly),
            // It cannot be turned down, but the user can end the alert about it.
            CardReason::StaysCallable(_) if card.suggestion.is_none() => Some(Choice::Keep),
            _ => card.suggestion.or(gentlest.copied()),
        };
        Item {
            on_tick: choice.or(usual),
            choice,
            card,
        }
    }

    pub fn tokens(&self, shelf: &Shelf) -> usize {
        let choice = self.choice.or(self.on_tick);
        choice.map_or(0, |choice| self.card.saving(shelf, choice))
    }

    fn archive_if_free(&mut self, shelf: &SurveyedShelf) -> bool {
        let is_free = self.card.choices.contains(&Choice::Archive)
            && self.card.rows(shelf).all(|row| is_free_to_move(shelf, row));
        if is_free {
            self.choose(Some(Choice::Archive));
        }
        is_free
    }

    /// Those that Space steps through. Removing takes its own key.
    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        self.card
            .choices
            .iter()
            .copied()
            .filter(|choice| *choice != Choice::Remove)
    }

    pub fn choose(&mut self, choice: Option<Choice>) {
        self.choice = choice;
        self.on_tick = choice.or(self.on_tick);
    }

    /// Goes to the next choice. After the last, the card is left as it is.
    pub fn choose_next(&mut self) {
        let next = match self.choice {
            None => self.choices().next(),
            Some(current) => self
                .choices()
                .skip_while(|choice| *choice != current)
                .nth(1),
        };
        self.choose(next);
    }
}

fn gather(shelf: &Shelf, items: impl Iterator<Item = Item>) -> Vec<Line> {
    let mut by_subject: IndexMap<LineSubject, Vec<Item>> = IndexMap::new();
    for item in items {
        by_subject
            .entry(subject_of(shelf, &item.card))
            .or_default()
            .push(item);
    }
    let lines = by_subject
        .into_iter()
        .map(|(subject, items)| Line { subject, items });
    let (mut ticked, mut unticked): (Vec<Line>, Vec<Line>) = lines.partition(Line::is_ticked);

    // Ticked and unticked lines are never merged. Each part gets half, and what the other leaves.
    let room_for_unticked = MAX_LINES.saturating_sub(ticked.len()).max(MAX_LINES / 2);
    shorten(shelf, &mut unticked, room_for_unticked);
    shorten(shelf, &mut ticked, MAX_LINES - unticked.len());
    ticked.append(&mut unticked);
    ticked
}

fn subject_of(shelf: &Shelf, card: &Card) -> LineSubject {
    let row = card.rows(shelf).next();
    match card.reason {
        CardReason::PluginUnused => LineSubject::UnusedPlugins,
        CardReason::Copied => LineSubject::Copies,
        CardReason::NotMissed => LineSubject::NotMissed,
        CardReason::ThinEvidence => LineSubject::Undecided,
        CardReason::StateLocked(_) => LineSubject::Locked,
        CardReason::StaysCallable(_) if card.suggestion.is_none() => LineSubject::LeftOn,
        CardReason::UsedOnlyElsewhere => LineSubject::UsedElsewhere,
        CardReason::OnlyTyped => LineSubject::OnlyTyped,
        _ if row.is_some_and(Row::is_used_only_by_others) => LineSubject::OtherAgents,
        _ if row.is_some_and(|row| row.verdict == Verdict::LogsUnread) => LineSubject::LogsUnread,
        _ => match row.and_then(|row| row.pack.as_ref()) {
            Some(pack) => LineSubject::Pack(pack.name.to_string()),
            None => LineSubject::Loose,
        },
    }
}

/// Puts the largest lines first, and merges the smallest until at most `room` are left.
fn shorten(shelf: &Shelf, lines: &mut Vec<Line>, room: usize) {
    lines.sort_by_cached_key(|line| Reverse(line.tokens(shelf)));
    if lines.len() <= room {
        return;
    }
    let smallest = lines.split_off(room - 1);
    lines.push(Line {
        subject: LineSubject::Others(smallest.len()),
        items: smallest.into_iter().flat_map(|line| line.items).collect(),
    });
}

impl App {
    /// What the review would do if it were applied as it opens, which is all that may be promised.
    pub fn outlook(&self, shelf: &SurveyedShelf) -> Option<Effect> {
        let cleanup = Cleanup::review(shelf, super::cards(shelf));
        if !cleanup.has_ticks() {
            return None;
        }
        // The review itself says why it is refused.
        let preview = self.preview(shelf, &cleanup.request()).ok()?;
        Some(preview.effect)
    }
}
