//! Edits the groups in the config, an item at a time, so that its comments stay.

use super::{ArrangeNote, ArrangeRejection, ArrangeSummary, StillInGroup};
use crate::disk::configs::Dialect;
use crate::features::plan::Note;
use crate::features::plan::draft::Draft;
use crate::shelf::lookup::{Selector, is_pattern, pack_word};
use crate::shelf::{Row, Shelf};
use crate::skill::identity::SkillKey;
use crate::store::step::{Key, Step};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

/// The config's table of groups.
const GROUPS: &str = "groups";

impl<'a> Draft<'a> {
    pub(super) fn add_to_group(
        &mut self,
        group: &str,
        selectors: &[String],
    ) -> Result<ArrangeSummary, ArrangeRejection> {
        let shelf = self.shelf;
        let group = without_at(group);
        let present = shelf.inputs.config.groups.get(group);
        if present.is_none() && !is_group_name(group) {
            return Err(ArrangeRejection::BadGroupName(group.to_owned()));
        }
        let own_word = format!("@{group}");
        let hides_pack = is_pack_name(shelf, group);
        let present: FxHashSet<&String> = present.into_iter().flatten().collect();
        let mut members: IndexSet<&String> = selectors.iter().collect();
        members.retain(|member| !present.contains(member));
        for &member in &members {
            let means_pack = *member == own_word && hides_pack;
            if !means_pack && shelf.selector(member).opens(group) {
                return Err(ArrangeRejection::GroupLoop {
                    group: group.to_owned(),
                    member: member.clone(),
                });
            }
            self.set_member(group, member, true);
        }
        if present.is_empty() && hides_pack && !members.contains(&own_word) {
            self.note(Note::Arrange(ArrangeNote::GroupHidesPack(group.to_owned())));
        }
        Ok(ArrangeSummary::AddToGroup {
            group: group.to_owned(),
            members: members.into_iter().cloned().collect(),
        })
    }

    /// A selector takes out the member that is spelled the same, or else the names that it stands for.
    pub(super) fn remove_from_group(
        &mut self,
        group: &str,
        selectors: &[String],
    ) -> Result<ArrangeSummary, ArrangeRejection> {
        let shelf = self.shelf;
        let group = without_at(group);
        let members = self.members_of(group)?;
        let in_group = keys_of(&shelf.group_rows(group));
        let mut leaving = IndexSet::new();
        let mut meant = FxHashSet::default();
        for selector in selectors {
            let is_member = members.contains(selector);
            if is_member {
                leaving.insert(selector);
            }
            if is_member && is_pattern(selector) {
                continue;
            }
            let keys = keys_of(&shelf.select(&shelf.selector(selector)));
            if !is_member && keys.is_disjoint(&in_group) {
                return Err(ArrangeRejection::NotInGroup {
                    group: group.to_owned(),
                    selector: selector.clone(),
                    members: members.to_vec(),
                });
            }
            meant.extend(keys);
        }

        let mut still = StillInGroup {
            group: group.to_owned(),
            skills: Vec::new(),
            members: Vec::new(),
        };
        let mut staying_skills = IndexSet::new();
        for member in members {
            let mut rows = shelf.select(&Selector::of_member(
                member,
                group,
                &shelf.inputs.config.groups,
            ));
            rows.retain(|row| meant.contains(&row.key));
            if rows.is_empty() || leaving.contains(member) {
                continue;
            }
            if is_pattern(member) {
                staying_skills.extend(rows.iter().map(|row| row.name().to_owned()));
                still.members.push(member.clone());
            } else {
                leaving.insert(member);
            }
        }
        still.skills.extend(staying_skills);
        if leaving.is_empty() {
            return Err(ArrangeRejection::StillInGroup(still));
        }
        if !still.skills.is_empty() {
            self.note(Note::Arrange(ArrangeNote::StillInGroup(still)));
        }
        for member in &leaving {
            self.set_member(group, member, false);
        }
        // A list goes with its last item.
        if members.iter().all(|member| leaving.contains(member)) {
            self.note_groups_naming(group);
        }
        Ok(ArrangeSummary::RemoveFromGroup {
            group: group.to_owned(),
            members: leaving.into_iter().cloned().collect(),
        })
    }

    pub(super) fn delete_group(&mut self, group: &str) -> Result<ArrangeSummary, ArrangeRejection> {
        let group = without_at(group);
        self.members_of(group)?;
        self.push(Step::Key {
            file: self.shelf.env().config_file.clone(),
            dialect: Dialect::Config,
            key: Key::within(GROUPS, group),
            value: None,
        });
        self.note_groups_naming(group);
        Ok(ArrangeSummary::DeleteGroup(group.to_owned()))
    }

    fn members_of(&self, group: &str) -> Result<&'a [String], ArrangeRejection> {
        let groups = &self.shelf.inputs.config.groups;
        match groups.get(group) {
            Some(members) => Ok(members),
            None => Err(ArrangeRejection::UnknownGroup {
                name: group.to_owned(),
                known: groups.keys().cloned().collect(),
            }),
        }
    }

    pub fn set_member(&mut self, group: &str, member: &str, present: bool) {
        self.push(Step::Item {
            file: self.shelf.env().config_file.clone(),
            dialect: Dialect::Config,
            list: Key::within(GROUPS, group),
            item: member.into(),
            present,
        });
    }

    fn note_groups_naming(&mut self, group: &str) {
        let word = format!("@{group}");
        let mut by = Vec::new();
        for (name, members) in &self.shelf.inputs.config.groups {
            if name != group && members.contains(&word) {
                by.push(name.clone());
            }
        }
        if !by.is_empty() {
            let group = group.to_owned();
            self.note(Note::Arrange(ArrangeNote::GroupIsNamed { group, by }));
        }
    }
}

/// A group may be named as it is in a selector.
fn without_at(group: &str) -> &str {
    group.strip_prefix('@').unwrap_or(group)
}

/// It must be one word in a shell and in the filter, and look like no glob and no flag.
fn is_group_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c))
}

fn is_pack_name(shelf: &Shelf, name: &str) -> bool {
    let word = pack_word(name);
    let mut packs = shelf.rows.iter().filter_map(|row| row.pack.as_ref());
    packs.any(|pack| pack_word(&pack.name) == word)
}

fn keys_of<'a>(rows: &[&'a Row]) -> FxHashSet<&'a SkillKey> {
    rows.iter().map(|row| &row.key).collect()
}
