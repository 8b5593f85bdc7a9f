//! The Archive tab: the skills that were put away, the latest first.

use crate::change::archive::Archived;
use crate::features::plan::Request;
use crate::shelf::Shelf;
use crate::skill::identity::SkillKey;
use crate::tui::action::{Action, Command};
use crate::tui::list::{List, ListEntry};
use std::cmp::Reverse;
use std::sync::Arc;

#[derive(Default)]
pub struct ArchiveTab {
    pub list: List,
    pub items: Arc<[Archived]>,
}

impl ArchiveTab {
    pub fn set_shelf(&mut self, shelf: &Shelf) {
        self.items = shelf.inputs.archive.clone();
        self.refill();
    }

    pub(super) fn refill(&mut self) {
        let filter = self.list.filter();
        let mut entries = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            entries.push(ListEntry {
                key: SkillKey::of(&item.candidate).as_str().into(),
                index,
                rank: filter.rank_candidate(&item.candidate),
            });
        }
        entries.sort_by_key(|entry| Reverse(&self.items[entry.index].date));
        self.list.fill(entries);
    }

    pub fn selected(&self) -> Option<&Archived> {
        self.items.get(self.list.selected()?)
    }

    pub fn act(&mut self, action: Action) -> Option<Command> {
        let targets = self.list.targets().into_iter();
        let keys: Vec<SkillKey> = targets
            .map(|index| SkillKey::of(&self.items[index].candidate))
            .collect();
        let first = keys.first()?;
        let request = match action {
            Action::Restore => {
                if !self.list.has_marks() {
                    self.list.hide_leaving(first.as_str());
                }
                Request::new(move |draft| draft.restore(&keys, &[]))
            }
            Action::Remove => Request::new(move |draft| draft.remove(&keys)),
            _ => return None,
        };
        Some(self.list.make(request))
    }
}
