//! The review deck: where the user is in it, and what they have decided so far.

use super::keys::{self, Action, Context};
use super::list::Cursor;
use super::overlay::Overlay;
use super::screen::{Screen, TerminalRequest, Tone};
use crate::app::jobs::{Confirmation, Job};
use crate::plan::effect::Effect;
use crate::plan::preview::Preview;
use crate::plan::review::{self, Card, Choice};
use crate::plan::{self, Request};
use crate::shelf::survey::SurveyedShelf;

use anyhow::Result;

pub struct Deck {
    pub shelf: SurveyedShelf,
    pub cards: Vec<Card>,
    /// For each card so far, the choice (none for a skip) .
    trail: Vec<Option<Choice>>,
    /// The request whose preview has yet to be asked for.
    pub wanted_preview: Option<Request>,
    pub notes: Vec<String>,
    pub total: Effect,
    pub stage: Stage,
}

pub enum Stage {
    Card,
    /// Asking whether to remove this card's skill.
    Removing,
    /// At the end, or on leaving early.
    Summary(Cursor),
}

impl Deck {
    pub fn new(shelf: SurveyedShelf) -> Deck {
        let total = Effect::between(&shelf.listing, &shelf.listing);
        let mut deck = Deck {
            cards: review::cards(&shelf),
            shelf,
            trail: Vec::new(),
            wanted_preview: None,
            notes: Vec::new(),
            total,
            stage: Stage::Card,
        };
        deck.settle();
        deck
    }

    pub fn contexts(&self) -> Vec<Context> {
        match self.stage {
            Stage::Card => vec![Context::Deck],
            Stage::Removing => vec![Context::Question],
            Stage::Summary(..) if self.cards.is_empty() => vec![Context::Reading],
            Stage::Summary(..) => vec![Context::Summary, Context::Moving],
        }
    }

    pub fn seen(&self) -> usize {
        self.trail.len()
    }

    pub fn card(&self) -> Option<&Card> {
        self.cards.get(self.seen())
    }

    pub fn decisions(&self) -> impl Iterator<Item = (&Card, Choice)> {
        self.cards
            .iter()
            .zip(&self.trail)
            .filter_map(|(card, choice)| Some((card, (*choice)?)))
    }

    fn request(&self) -> Request {
        Request::All {
            title: "review",
            requests: self
                .decisions()
                .map(|(card, choice)| card.request(&self.shelf, choice))
                .collect(),
        }
    }

    fn push(&mut self, choice: Option<Choice>) -> Result<()> {
        if let Some((card, choice)) = self.card().zip(choice) {
            plan::make(&self.shelf, &card.request(&self.shelf, choice))?;
        }
        self.trail.push(choice);
        Ok(())
    }

    /// Asks for a new total, and shows the next card or the end.
    fn settle(&mut self) {
        self.wanted_preview = Some(self.request());
        self.stage = if self.card().is_some() {
            Stage::Card
        } else {
            self.summary()
        };
    }

    fn summary(&self) -> Stage {
        Stage::Summary(Cursor::default())
    }

    pub fn take_preview(&mut self, preview: Result<Box<Preview>>) {
        match preview {
            Ok(preview) => {
                self.total = preview.effect;
                self.notes = preview.plan.notes;
                self.notes
                    .extend(preview.plan.advice.into_iter().map(str::to_owned));
            }
            Err(error) => self.notes = vec![format!("{error:#}")],
        }
    }

    /// Plays the decisions again on a newer shelf. One that no longer works becomes a skip.
    pub fn follow(&mut self, shelf: SurveyedShelf) {
        self.shelf = shelf;
        for choice in std::mem::take(&mut self.trail) {
            drop(self.push(choice).or_else(|_| self.push(None)));
        }
        let stage = std::mem::replace(&mut self.stage, Stage::Card);
        self.settle();
        self.stage = stage;
    }
}

impl Screen {
    pub fn act_on_deck(&mut self, mut deck: Box<Deck>, action: Action) -> Option<TerminalRequest> {
        let mut outside = None;
        let decide = |screen: &mut Screen, deck: &mut Deck, choice: Option<Choice>| {
            deck.push(choice)
                .err()
                .into_iter()
                .for_each(|error| screen.complain(&error));
            deck.settle();
        };
        let (is_undecided, has_card) = (deck.decisions().next().is_none(), deck.card().is_some());
        match (&mut deck.stage, action) {
            (Stage::Removing, Action::Accept) => decide(self, &mut deck, Some(Choice::Remove)),
            (Stage::Removing, _) => deck.stage = Stage::Card,
            (Stage::Summary(scroll), Action::Move(motion)) => scroll.scroll(motion),
            (Stage::Summary(..), Action::Previous) if has_card => deck.stage = Stage::Card,
            (_, Action::Previous) => {
                deck.trail.pop();
                deck.settle();
            }
            (Stage::Summary(..), Action::Accept) if !is_undecided => {
                self.send(Job::Make(deck.request(), Confirmation::Agreed));
                // It stays at hand until the change is made, so that a refusal loses no decision.
                self.sent_deck = Some(deck);
                return None;
            }
            (Stage::Summary(..), _) if is_undecided => return None,
            // A second Esc must not throw away a hundred decisions.
            (Stage::Summary(..), Action::Back) => self.say(
                Tone::Plain,
                "Enter applies your decisions, and n discards them.",
            ),
            (Stage::Summary(..), _) => {
                self.say(
                    Tone::Plain,
                    "The review was discarded, and nothing changed.",
                );
                return None;
            }
            (Stage::Card, Action::Back) if is_undecided => return None,
            (Stage::Card, Action::Back) => deck.stage = deck.summary(),
            (Stage::Card, Action::Accept) => {
                let suggestion = deck.card()?.suggestion;
                decide(self, &mut deck, suggestion);
            }
            (Stage::Card, Action::Choose(pressed)) => {
                let card = deck.card()?;
                match card
                    .choices
                    .iter()
                    .copied()
                    .find(|choice| keys::for_choice(*choice) == keys::for_choice(pressed))
                {
                    Some(Choice::Remove) => deck.stage = Stage::Removing,
                    Some(choice) => decide(self, &mut deck, Some(choice)),
                    None => self.say(
                        Tone::Plain,
                        format!(
                            "This card does not offer {}. {}",
                            pressed.label(),
                            card.reason
                        ),
                    ),
                }
            }
            (Stage::Card, Action::Edit) => {
                outside = deck
                    .card()?
                    .rows(&deck.shelf)
                    .next()
                    .cloned()
                    .and_then(|row| self.edit_row(row))
            }
            (Stage::Card, _) => decide(self, &mut deck, None),
        }
        self.overlay = Some(Overlay::Deck(deck));
        outside
    }
}
