//! Groups: the user's own lists of skills, from the config.

use super::Selector;
use crate::shelf::{Row, Shelf};
use crate::skill::key::SkillKey;
use rustc_hash::FxHashMap;

/// The names of the groups that each row is in.
pub type Membership = FxHashMap<SkillKey, Vec<String>>;

/// A group, as it stands on one shelf.
pub struct Group<'a> {
    pub name: &'a str,
    /// Its selectors, as the config has them.
    pub members: &'a [String],
    pub rows: Vec<&'a Row>,
    /// The members that fit nothing here. They may on another machine, or in another project.
    pub missing: Vec<&'a str>,
}

impl Shelf {
    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut groups = Vec::new();
        for (name, members) in &self.inputs.config.groups {
            let is_missing = |member: &&str| {
                let selector = Selector::of_member(member, name, &self.inputs.config.groups);
                self.select(&selector).is_empty()
            };
            groups.push(Group {
                name,
                members,
                rows: self.group_rows(name),
                missing: members
                    .iter()
                    .map(String::as_str)
                    .filter(is_missing)
                    .collect(),
            });
        }
        groups
    }

    pub fn group_rows(&self, name: &str) -> Vec<&Row> {
        self.select(&self.selector(&format!("@{name}")))
    }

    /// The names of the groups that hold this row, in whatever way.
    pub fn groups_of(&self, row: &Row) -> &[String] {
        let membership = self.membership().get_or_init(|| self.find_membership());
        membership.get(&row.key).map_or(&[], Vec::as_slice)
    }

    fn find_membership(&self) -> Membership {
        let mut membership = Membership::default();
        for name in self.inputs.config.groups.keys() {
            for row in self.group_rows(name) {
                let groups = membership.entry(row.key.clone()).or_default();
                groups.push(name.clone());
            }
        }
        membership
    }
}
