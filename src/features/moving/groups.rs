//! The groups, focuses and silenced rules that name a skill follow it.

use super::Route;
use crate::config::Groups;
use crate::disk::configs::Dialect;
use crate::features::plan::draft::Draft;
use crate::shelf::Row;
use crate::shelf::focus::Focus;
use crate::shelf::lookup::{Selector, literal};
use crate::shelf::pack::PackKind;
use crate::skill::candidate::Candidate;
use crate::store::decisions::Topic;
use crate::store::step::{Key, Step};
use anyhow::Result;
use serde_json::json;
use std::path::Path;

#[derive(Default)]
pub(super) struct SelectorEdits {
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

impl Draft<'_> {
    pub(super) fn carry_groups(&mut self, row: &Row, route: &Route) {
        for (group, members) in &self.shelf.inputs.config.groups {
            let edits = self.selector_edits(members, Some(group), row, route);
            // In this order the new member takes the old one's place.
            for member in edits.removed {
                self.set_member(group, &member, false);
            }
            for member in edits.added {
                self.set_member(group, &member, true);
            }
        }
    }

    /// What a list of selectors needs to go on selecting the skill. `group` is the list's name.
    fn selector_edits(
        &self,
        members: &[String],
        group: Option<&str>,
        row: &Row,
        route: &Route,
    ) -> SelectorEdits {
        let groups = &self.shelf.inputs.config.groups;
        let no_groups = Groups::new();
        let namesakes = self.others_named(&route.before.name, route);
        // A pack that is only a prefix of the name does not follow.
        let pack = row.pack.as_deref();
        let origin = pack.filter(|pack| pack.kind != PackKind::Prefix);

        let mut edits = SelectorEdits::default();
        let mut drops_out = false;
        let mut stays_in = false;
        for member in members {
            // A group that the list holds is seen to by itself.
            let held = member.strip_prefix('@');
            if held.is_some_and(|held| Some(held) != group && groups.contains_key(held)) {
                continue;
            }
            let selector = Selector::new(member, &no_groups);
            if selector.fits_candidate(&route.after, origin) {
                stays_in = true;
            } else if let Some(successor) = self.successor_of(member, route) {
                stays_in = true;
                edits.added.push(successor);
                if !namesakes
                    .iter()
                    .any(|other| selector.fits_candidate(other, None))
                {
                    edits.removed.push(member.clone());
                }
            } else if selector.fits_candidate(&route.before, pack) {
                drops_out = true;
            }
        }
        if drops_out && !stays_in {
            edits.added.push(literal(&route.after.name));
        }
        edits
    }

    /// What `member` has to say afterwards, if it names the skill by its name, its id or its path.
    fn successor_of(&self, member: &str, route: &Route) -> Option<String> {
        let env = self.shelf.env();
        let id = |skill: &Candidate| format!("{}/{}", skill.scope.as_str(), skill.name);
        if literal(&route.before.name) == member {
            Some(literal(&route.after.name))
        } else if literal(&id(&route.before)) == member {
            Some(literal(&id(&route.after)))
        } else if [&*route.from, route.old_file()].contains(&&*env.locate(member)) {
            Some(env.show(route.new_entry()))
        } else {
            None
        }
    }

    pub(super) fn carry_silenced_rules(&mut self, route: &Route) {
        let silenced = &self.shelf.inputs.config.check.skills;
        let old_name = route.before.name.as_str();
        let new_name = route.after.name.as_str();
        let Some(rules) = silenced.get(old_name) else {
            return;
        };
        if silenced.contains_key(new_name) {
            return;
        }
        let mut edits = vec![(new_name, Some(json!(rules)))];
        if self.others_named(old_name, route).is_empty() {
            edits.push((old_name, None));
        }
        for (name, value) in edits {
            self.push(Step::Key {
                file: self.shelf.env().config_file.clone(),
                dialect: Dialect::Config,
                key: Key::within("check", "skills").child(name),
                value,
            });
        }
    }

    pub(super) fn carry_focuses(&mut self, row: &Row, route: &Route) -> Result<()> {
        for (file, focus) in self.shelf.inputs.focuses.iter() {
            let project = route.before.main_checkout();
            if project.is_some_and(|project| !Path::new(file).starts_with(project)) {
                continue;
            }
            let followed = self.follow(focus, row, route);
            if followed != *focus {
                self.record(Topic::Focus, file, serde_json::to_value(followed)?);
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
