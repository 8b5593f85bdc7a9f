//! The review deck: where the user is in it, and what they have decided so far.

use super::response::Response;
use crate::app::jobs::{Confirmation, Job};
use crate::plan::effect::Effect;
use crate::plan::review::{self, Card, Choice};
use crate::plan::{self, Request};
use crate::present::preview::Preview;
use crate::shelf::survey::SurveyedShelf;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::cursor::Scroll;
use crate::tui::edit::Edit;
use crate::tui::keys::{self, Context};
use crate::tui::message::Message;
use anyhow::Result;

pub struct Deck {
    pub shelf: SurveyedShelf,
    pub cards: Vec<Card>,
    pub stage: Stage,
    /// The effect of all the decisions, as last previewed.
    pub total: Effect,
    /// The notes and the advice of that preview.
    pub notes: Vec<String>,
    /// One for each card so far. `None` is a skip.
    answers: Vec<Option<Choice>>,
    needs_preview: bool,
}

pub enum Stage {
    Card,
    /// Asking whether to remove this card's skill.
    ConfirmingRemoval,
    /// At the end, or on leaving early.
    Summary(Scroll),
}

impl Deck {
    pub fn new(shelf: SurveyedShelf) -> Deck {
        let mut deck = Deck {
            cards: review::cards(&shelf),
            stage: Stage::Card,
            total: Effect::between(&shelf.listing, &shelf.listing),
            notes: Vec::new(),
            answers: Vec::new(),
            needs_preview: true,
            shelf,
        };
        deck.show_next();
        deck
    }

    pub fn contexts(&self) -> &'static [Context] {
        match self.stage {
            Stage::Card if self.card().is_some_and(|card| card.suggestion.is_some()) => {
                &[Context::Suggestion, Context::Deck, Context::Choosing]
            }
            Stage::Card => &[Context::Deck, Context::Choosing],
            Stage::ConfirmingRemoval => &[Context::Question],
            Stage::Summary(_) if self.cards.is_empty() => &[Context::Reading],
            Stage::Summary(_) => &[Context::Summary, Context::Moving],
        }
    }

    /// How many cards have been decided or skipped.
    pub fn seen(&self) -> usize {
        self.answers.len()
    }

    /// The first card without an answer.
    pub fn card(&self) -> Option<&Card> {
        self.cards.get(self.seen())
    }

    pub fn decisions(&self) -> impl Iterator<Item = (&Card, Choice)> {
        let answered = self.cards.iter().zip(&self.answers);
        answered.filter_map(|(card, answer)| answer.map(|choice| (card, choice)))
    }

    pub fn has_decisions(&self) -> bool {
        self.answers.iter().any(Option::is_some)
    }

    pub fn act(&mut self, action: Action) -> Response {
        match self.stage {
            Stage::Card => self.act_on_card(action),
            Stage::Summary(_) => self.act_on_summary(action),
            Stage::ConfirmingRemoval => {
                self.stage = Stage::Card;
                match action {
                    Action::Accept => self.answer(Some(Choice::Remove)),
                    _ => Response::STAY,
                }
            }
        }
    }

    fn act_on_card(&mut self, action: Action) -> Response {
        let Some(card) = self.card() else {
            return Response::CLOSE;
        };
        match action {
            Action::Accept => self.answer(card.suggestion),
            Action::Expand => self.answer(None),
            Action::TakeRest => self.take_the_rest(),
            Action::Choose(pressed) => {
                match keys::choice_under_key_of(pressed, card.choices.iter().copied()) {
                    Some(Choice::Remove) => self.go_to(Stage::ConfirmingRemoval),
                    Some(choice) => self.answer(Some(choice)),
                    None => {
                        Response::stay_and(Command::say(card.not_offered(&self.shelf, pressed)))
                    }
                }
            }
            Action::Edit => match card.rows(&self.shelf).next() {
                Some(row) => Response::stay_and(Command::edit(Edit::of_row(row))),
                None => Response::STAY,
            },
            Action::Collapse => self.take_back(),
            Action::Back if self.has_decisions() => self.go_to(Stage::Summary(Scroll::default())),
            Action::Back => Response::CLOSE,
            _ => Response::STAY,
        }
    }

    fn act_on_summary(&mut self, action: Action) -> Response {
        match action {
            Action::Move(motion) => {
                if let Stage::Summary(scroll) = &mut self.stage {
                    scroll.step(motion);
                }
                Response::STAY
            }
            // After leaving early, the card to go back to has no answer to take back.
            Action::Collapse if self.card().is_some() => self.go_to(Stage::Card),
            Action::Collapse => self.take_back(),
            _ if !self.has_decisions() => Response::CLOSE,
            Action::Accept => {
                let job = Job::Make(self.request(), Confirmation::Agreed);
                Response::CloseUnlessRefused(Command::submit(job))
            }
            Action::Decline => Response::close_and(Command::say(
                "The review was discarded, and nothing changed.",
            )),
            // A second Esc must not throw away a hundred decisions.
            _ => Response::stay_and(Command::say(
                "Enter applies your decisions, and n discards them.",
            )),
        }
    }

    fn go_to(&mut self, stage: Stage) -> Response {
        self.stage = stage;
        Response::STAY
    }

    /// Answers the current card, unless the choice cannot be carried out.
    fn answer(&mut self, answer: Option<Choice>) -> Response {
        if let (Some(card), Some(choice)) = (self.card(), answer)
            && let Err(error) = check(&self.shelf, card, choice)
        {
            return Response::stay_and(Command::Say(Message::error(&error)));
        }
        self.answers.push(answer);
        self.show_next();
        Response::STAY
    }

    /// Takes the suggestion of every card that is left, and goes to the summary.
    fn take_the_rest(&mut self) -> Response {
        let rest = &self.cards[self.seen()..];
        self.answers.extend(rest.iter().map(|card| card.suggestion));
        self.show_next();
        Response::STAY
    }

    fn take_back(&mut self) -> Response {
        self.answers.pop();
        self.show_next();
        Response::STAY
    }

    fn show_next(&mut self) {
        self.needs_preview = true;
        self.stage = match self.card() {
            Some(_) => Stage::Card,
            None => Stage::Summary(Scroll::default()),
        };
    }

    /// Moves on to a newer shelf. A decision that no longer works becomes a skip.
    pub fn set_shelf(&mut self, shelf: SurveyedShelf) {
        for (card, answer) in self.cards.iter().zip(&mut self.answers) {
            if answer.is_some_and(|choice| check(&shelf, card, choice).is_err()) {
                *answer = None;
            }
        }
        self.shelf = shelf;
        self.needs_preview = true;
    }

    fn request(&self) -> Request {
        review::request(&self.shelf, self.decisions())
    }

    pub fn take_preview_request(&mut self) -> Option<Request> {
        if !self.needs_preview {
            return None;
        }
        self.needs_preview = false;
        Some(self.request())
    }

    pub fn set_preview(&mut self, preview: Result<Box<Preview>>) {
        match preview {
            Ok(preview) => {
                self.total = preview.effect;
                self.notes = preview.plan.notes;
                self.notes
                    .extend(preview.plan.advice.iter().map(ToString::to_string));
            }
            Err(error) => self.notes = vec![format!("{error:#}")],
        }
    }
}

/// Fails if the choice cannot be planned.
fn check(shelf: &SurveyedShelf, card: &Card, choice: Choice) -> Result<()> {
    plan::make(shelf, &card.request(shelf, choice)).map_err(|why| why.into_error(shelf.env()))?;
    Ok(())
}
