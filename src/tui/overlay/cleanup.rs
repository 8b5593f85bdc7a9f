//! The clean-up plan of `r` and `f`: lines to tick, which open to their skills. `C` steps through those as cards.

use super::{Overlay, Response};
use crate::features::plan::Request;
use crate::features::plan::effect::Effect;
use crate::features::plan::preview::Preview;
use crate::features::review::fit::Fit;
use crate::features::review::{self, Choice, Cleanup, Item};
use crate::shelf::survey::SurveyedShelf;
use crate::tui::action::{Action, Command};
use crate::tui::edit::FileToEdit;
use crate::tui::keys::{self, Context};
use crate::tui::list::Cursor;
use anyhow::Result;
use std::collections::BTreeSet;

pub struct CleanupSheet {
    pub shelf: SurveyedShelf,
    pub cleanup: Cleanup,
    /// What is left to do where nothing can make the listing fit.
    pub remarks: Vec<String>,
    pub cursor: Cursor,
    /// Of what is ticked, or why that cannot be done. `None` while it is being worked out, so that
    /// the figure on screen is never that of other ticks.
    pub effect: Option<Result<Effect, String>>,
    /// Whether the skill under the cursor is shown as a card.
    pub shows_card: bool,
    open_lines: BTreeSet<usize>,
    needs_preview: bool,
}

/// A row of the sheet, by its place in the plan.
#[derive(Clone, Copy, PartialEq)]
pub enum SheetRow {
    Line(usize),
    Item { line: usize, item: usize },
    Raise,
}

impl SheetRow {
    pub fn is_item(self) -> bool {
        matches!(self, SheetRow::Item { .. })
    }
}

impl CleanupSheet {
    /// The sheet of a fit if one is given, and otherwise the review.
    pub fn open(shelf: SurveyedShelf, fit: Option<&Fit>) -> Command {
        let cleanup = match fit {
            Some(fit) => Cleanup::fit(&shelf, fit),
            None => Cleanup::review(&shelf, review::cards(&shelf)),
        };
        Command::Open(Overlay::Cleanup(Box::new(CleanupSheet {
            shelf,
            cleanup,
            remarks: fit.map(|fit| fit.remarks.clone()).unwrap_or_default(),
            cursor: Cursor::default(),
            effect: None,
            shows_card: false,
            open_lines: BTreeSet::new(),
            needs_preview: true,
        })))
    }

    pub fn contexts(&self) -> &'static [Context] {
        match self.selected() {
            None => &[Context::Reading],
            Some(_) if self.shows_card => &[Context::Card, Context::Choosing],
            Some(SheetRow::Item { .. }) => &[
                Context::PlanSkill,
                Context::Plan,
                Context::Choosing,
                Context::Moving,
            ],
            Some(_) => &[Context::Plan, Context::PlanLine, Context::Moving],
        }
    }

    pub fn entries(&self) -> Vec<SheetRow> {
        let mut entries = Vec::new();
        for (index, line) in self.cleanup.lines.iter().enumerate() {
            entries.push(SheetRow::Line(index));
            if self.open_lines.contains(&index) {
                entries
                    .extend((0..line.items.len()).map(|item| SheetRow::Item { line: index, item }));
            }
        }
        if self.cleanup.raise.is_some() {
            entries.push(SheetRow::Raise);
        }
        entries
    }

    pub fn selected(&self) -> Option<SheetRow> {
        self.entries().get(self.cursor.index).copied()
    }

    pub fn is_open(&self, line: usize) -> bool {
        self.open_lines.contains(&line)
    }

    pub fn act(&mut self, action: Action) -> Response {
        let Some(entry) = self.selected() else {
            return Response::Close;
        };
        match (action, entry) {
            (Action::Back, _) if self.shows_card => self.leave_cards(),
            (Action::Accept | Action::Expand, _) if self.shows_card => self.next_card(),
            (Action::Collapse, _) if self.shows_card => self.previous_card(),
            (Action::Cards, _) => self.show_cards(),
            (Action::Choose(Choice::Archive), SheetRow::Line(line)) => {
                return self.archive_line(line);
            }
            (Action::Back, _) => return Response::Close,
            (Action::Accept, _) => return self.apply(),
            (Action::Move(motion), _) => self.cursor.step(motion, self.entries().len()),
            (Action::Tick, _) => return self.tick(entry),
            (Action::Expand, SheetRow::Line(line)) => {
                self.open_lines.insert(line);
            }
            (Action::Collapse, SheetRow::Line(line) | SheetRow::Item { line, .. }) => {
                self.close_line(line)
            }
            (Action::Choose(pressed), SheetRow::Item { line, item }) => {
                return self.choose(line, item, pressed);
            }
            (Action::Edit, SheetRow::Item { line, item }) => {
                if let Some(row) = self.item(line, item).card.rows(&self.shelf).next() {
                    return Response::StayAnd(FileToEdit::of_row(row));
                }
            }
            _ => {}
        }
        Response::Stay
    }

    pub fn item(&self, line: usize, item: usize) -> &Item {
        &self.cleanup.lines[line].items[item]
    }

    fn apply(&self) -> Response {
        if !self.cleanup.has_ticks() {
            return Response::StayAnd(Command::say(
                "Nothing is ticked. Space ticks a line, and esc leaves.",
            ));
        }
        let plan = self.cleanup.clone();
        Response::CloseUnlessRefused(Command::submit(move |worker| worker.apply_plan(&plan)))
    }

    fn tick(&mut self, entry: SheetRow) -> Response {
        match entry {
            SheetRow::Line(index) => {
                let line = &mut self.cleanup.lines[index];
                if !line.can_be_ticked() {
                    let why = line.items[0].card.why(&self.shelf);
                    return Response::StayAnd(Command::say(why));
                }
                line.toggle();
            }
            SheetRow::Item { line, item } => self.cleanup.lines[line].items[item].choose_next(),
            SheetRow::Raise => self.cleanup.raises_budget = !self.cleanup.raises_budget,
        }
        self.forget_effect();
        Response::Stay
    }

    fn choose(&mut self, line: usize, item: usize, pressed: Choice) -> Response {
        let item = &mut self.cleanup.lines[line].items[item];
        let Some(choice) = keys::choice_under_key_of(pressed, item.card.choices.iter().copied())
        else {
            return Response::StayAnd(Command::say(item.card.not_offered(&self.shelf, pressed)));
        };
        item.choose(Some(choice));
        self.forget_effect();
        if self.shows_card {
            self.next_card();
        }
        Response::Stay
    }

    fn archive_line(&mut self, index: usize) -> Response {
        let line = &mut self.cleanup.lines[index];
        let archived = line.archive_what_is_free(&self.shelf);
        let left = line.items.len() - archived;
        self.forget_effect();
        if left == 0 {
            return Response::Stay;
        }
        Response::StayAnd(Command::say(format!(
            "{left} cannot be archived from here: they are in use, are not your own files, or something refers to them."
        )))
    }

    /// Starts at the skill under the cursor, or at the first of its line.
    fn show_cards(&mut self) {
        let first = match self.selected() {
            Some(SheetRow::Line(line)) => SheetRow::Item { line, item: 0 },
            Some(item @ SheetRow::Item { .. }) => item,
            Some(SheetRow::Raise) | None => return,
        };
        self.shows_card = true;
        self.open_lines = (0..self.cleanup.lines.len()).collect();
        self.go_to(first);
    }

    /// After the last card comes the plan, to be applied.
    fn next_card(&mut self) {
        let entries = self.entries();
        let later = &entries[self.cursor.index + 1..];
        match later.iter().find(|it| it.is_item()) {
            Some(next) => self.go_to(*next),
            None => self.leave_cards(),
        }
    }

    fn previous_card(&mut self) {
        let entries = self.entries();
        if let Some(previous) = entries[..self.cursor.index].iter().rfind(|it| it.is_item()) {
            self.go_to(*previous);
        }
    }

    fn leave_cards(&mut self) {
        let selected = self.selected();
        self.shows_card = false;
        self.open_lines.clear();
        if let Some(SheetRow::Item { line, .. }) = selected {
            self.go_to(SheetRow::Line(line));
        }
    }

    fn go_to(&mut self, entry: SheetRow) {
        let position = self.entries().iter().position(|other| *other == entry);
        self.cursor.index = position.unwrap_or(0);
    }

    fn close_line(&mut self, line: usize) {
        self.open_lines.remove(&line);
        self.go_to(SheetRow::Line(line));
    }

    fn forget_effect(&mut self) {
        self.effect = None;
        self.needs_preview = true;
    }

    pub fn set_shelf(&mut self, shelf: SurveyedShelf) {
        self.shelf = shelf;
        self.needs_preview = true;
    }

    pub fn take_preview_request(&mut self) -> Option<Request> {
        if !self.needs_preview {
            return None;
        }
        self.needs_preview = false;
        Some(self.cleanup.request())
    }

    pub fn set_preview(&mut self, preview: Result<Box<Preview>>) {
        self.effect = Some(match preview {
            Ok(preview) => Ok(preview.effect),
            Err(error) => Err(format!("{error:#}")),
        });
    }
}
