//! The whole clean-up as one plan: the cards, gathered into a few lines that can be ticked.

use super::{Card, CardReason, Choice};
use crate::plan::fit::{Fit, Raise};
use crate::plan::{Batch, Request};
use crate::shelf::Shelf;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::verdict::Verdict;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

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

/// What the cards of a line have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LineSubject {
    /// One plugin, by its id.
    Plugin(String),
    /// The unused skills of the pack with this name.
    Pack(String),
    /// The unused skills that are in no pack.
    Loose,
    UsedElsewhere,
    OnlyTyped,
    /// Skills that only other agents use.
    OtherAgents,
    /// Skills that Claude Code does not use, and another agent may.
    LogsUnread,
    /// Skills for which nothing is suggested, mostly because they are too new to judge.
    Undecided,
    /// This many small lines, merged to keep the plan short.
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
        Cleanup {
            batch: Batch::Review,
            lines: gather(shelf, items),
            raise: None,
            raises_budget: false,
        }
    }

    /// The same cards, with only the ticks that make the listing fit.
    pub fn fit(shelf: &SurveyedShelf, fit: &Fit) -> Cleanup {
        let needed: FxHashMap<_, Choice> = fit
            .lines
            .iter()
            .map(|line| (&line.card.keys, line.choice))
            .collect();
        let cards = super::cards(shelf).into_iter();
        let items = cards.map(|card| Item::new(needed.get(&card.keys).copied(), card));
        Cleanup {
            batch: Batch::Fit,
            lines: gather(shelf, items),
            raise: fit.raise,
            // A larger budget costs tokens in every session, so it is the user's to tick.
            raises_budget: false,
        }
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.lines.iter().flat_map(|line| &line.items)
    }

    pub fn has_ticks(&self) -> bool {
        self.raises_budget || self.lines.iter().any(Line::is_ticked)
    }

    /// All that is ticked, as one change.
    pub fn request(&self, shelf: &Shelf) -> Request {
        let mut requests = Vec::new();
        for item in self.items() {
            if let Some(choice) = item.choice {
                requests.push(item.card.request(shelf, choice));
            }
        }
        if self.raises_budget
            && let Some(raise) = self.raise
        {
            requests.push(Request::Fraction(raise.fraction));
        }
        Request::All {
            batch: self.batch,
            requests,
        }
    }
}

impl Line {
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

    /// The size of the descriptions that go, or that would go if the line were ticked.
    pub fn tokens(&self) -> usize {
        if !self.is_ticked() {
            return self.items.iter().map(|item| item.card.tokens).sum();
        }
        let going = self
            .items
            .iter()
            .filter(|item| !matches!(item.choice, None | Some(Choice::Keep)));
        going.map(|item| item.card.tokens).sum()
    }
}

impl Item {
    fn new(choice: Option<Choice>, card: Card) -> Item {
        let gentlest = card
            .choices
            .iter()
            .copied()
            .find(|choice| *choice != Choice::Keep);
        Item {
            on_tick: choice.or(card.suggestion).or(gentlest),
            choice,
            card,
        }
    }

    /// What the plan can do with it. Removing asks first, so only a card offers that.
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
    shorten(&mut unticked, room_for_unticked);
    shorten(&mut ticked, MAX_LINES - unticked.len());
    ticked.append(&mut unticked);
    ticked
}

fn subject_of(shelf: &Shelf, card: &Card) -> LineSubject {
    if let Some(id) = &card.plugin {
        return LineSubject::Plugin(id.clone());
    }
    if card.suggestion.is_none() {
        return LineSubject::Undecided;
    }
    match card.rows(shelf).next() {
        Some(row) if row.is_used_only_by_others() => return LineSubject::OtherAgents,
        Some(row) if row.verdict == Verdict::LogsUnread => return LineSubject::LogsUnread,
        _ => {}
    }
    match card.reason {
        CardReason::UsedOnlyElsewhere => LineSubject::UsedElsewhere,
        CardReason::OnlyTyped => LineSubject::OnlyTyped,
        _ => match card.rows(shelf).find_map(|row| row.pack.as_ref()) {
            Some(pack) => LineSubject::Pack(pack.name.to_string()),
            None => LineSubject::Loose,
        },
    }
}

/// Puts the largest lines first, and merges the smallest until at most `room` are left.
fn shorten(lines: &mut Vec<Line>, room: usize) {
    lines.sort_by_cached_key(|line| Reverse(line.tokens()));
    if lines.len() <= room {
        return;
    }
    let smallest = lines.split_off(room - 1);
    lines.push(Line {
        subject: LineSubject::Others(smallest.len()),
        items: smallest.into_iter().flat_map(|line| line.items).collect(),
    });
}
