//! Which actions the menu offers: those that can act on this tab and this row.

use super::Screen;
use crate::tui::action::Action;
use crate::tui::keys;
use crate::tui::overlay::menu::Menu;

impl Screen {
    pub(super) fn menu(&self) -> Menu {
        let mut bindings = keys::described(&self.contexts());
        bindings.retain(|binding| self.offers(binding.action));
        Menu::new(bindings)
    }

    fn offers(&self, action: Action) -> bool {
        let tabs = &self.tabs;
        let has_target = !tabs.list().targets().is_empty();
        match action {
            // Nobody opens a menu to move about.
            Action::Move(_)
            | Action::NextTab
            | Action::NextPage
            | Action::PreviousPage
            | Action::Open
            | Action::Expand
            | Action::Collapse
            | Action::Back
            | Action::Menu => false,
            Action::Mark | Action::MarkAll => !tabs.list().is_empty(),
            Action::BringBack | Action::LeaveDown => !self.loaded.shelf.regrets.is_empty(),
            Action::Machine(_) => true,
            Action::NextAgent => self.has_other_agents(),
            _ if !tabs.shelf.is_for_this_agent(action) => false,
            Action::Fit => self.loaded.alert.dropped > 0,
            Action::Purge => tabs
                .history
                .trash()
                .is_some_and(|trash| !trash.items.is_empty()),
            _ if tabs.shows_shelf() => tabs.shelf.can_act(action),
            Action::Fix => {
                let mut targets = tabs.list().targets().into_iter();
                targets.any(|index| {
                    let finding = &tabs.problems.findings()[index];
                    finding.fix.is_some() || finding.rearrangement.is_some()
                })
            }
            Action::Edit
            | Action::Restore
            | Action::Remove
            | Action::Install
            | Action::InstallHere
            | Action::OneSource
            | Action::UndoThis => has_target,
            _ => true,
        }
    }
}
