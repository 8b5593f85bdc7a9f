//! A focus goes on selecting a skill that is renamed, and can still take back what it set for it.

use super::Route;
use crate::change::Step;
use crate::plan::Rejection;
use crate::plan::draft::Draft;
use crate::shelf::Row;
use crate::shelf::focus::Focus;
use crate::store::decisions::Topic;
use std::path::Path;

impl Draft<'_> {
    pub(super) fn carry_focuses(&mut self, row: &Row, route: &Route) -> Result<(), Rejection> {
        for (file, focus) in self.shelf.inputs.focuses.iter() {
            let project = route.before.main_checkout();
            if project.is_some_and(|project| !Path::new(file).starts_with(project)) {
                continue;
            }
            let followed = self.follow(focus, row, route);
            if followed != *focus {
                self.push(Step::Record {
                    topic: Topic::Focus,
                    key: file.clone(),
                    value: Some(serde_json::to_value(followed)?),
                });
            }
        }
        Ok(())
    }

    fn follow(&self, focus: &Focus, row: &Row, route: &Route) -> Focus {
        let old_name = route.before.name.as_str();
        let new_name = route.after.name.to_string();
        let mut followed = focus.clone();

        let edits = self.selector_edits(&focus.wanted.selectors, None, row, route);
        let selectors = &mut followed.wanted.selectors;
        selectors.retain(|selector| !edits.removed.contains(selector));
        selectors.extend(edits.added);

        if route.is_rename() && self.others_named(old_name, route).is_empty() {
            followed.skills.remove(old_name);
            followed.name_only.remove(old_name);
            followed.passed_over.remove(old_name);
        }
        if let Some(earlier_state) = focus.skills.get(old_name) {
            followed.skills.insert(new_name, earlier_state.clone());
        } else if let Some(earlier_state) = focus.name_only.get(old_name) {
            followed.name_only.insert(new_name, earlier_state.clone());
        } else if focus.passed_over.contains(old_name) || route.before.project().is_some() {
            // It is not newer than the focus.
            followed.passed_over.insert(new_name);
        }
        followed
    }
}
