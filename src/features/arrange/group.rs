//! Edits the groups in the config, an item at a time, so that its comments stay.

use crate::disk::configs::Dialect;
use crate::error::refuse;
use crate::features::plan::draft::Draft;
use crate::features::plan::{Summary, UNCHANGED};
use crate::shelf::lookup::{Selector, is_pattern, nearest, pack_word};
use crate::shelf::{Row, Shelf};
use crate::skill::identity::SkillKey;
use crate::store::step::{Key, Step};
use crate::words::{capital, some_of};
use anyhow::Result;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

/// The config's table of groups.
const GROUPS: &str = "groups";

impl<'a> Draft<'a> {
    pub fn add_to_group(&mut self, group: &str, selectors: &[String]) -> Result<Summary> {
        let shelf = self.shelf;
        let group = without_at(group);
        let present = shelf.inputs.config.groups.get(group);
        if present.is_none() && !is_group_name(group) {
            return Err(refuse(
                format!("a group cannot be named \"{group}\""),
                "Start with a letter or a digit, and use only those, hyphens, dots and underscores.",
            ));
        }
        let own_word = format!("@{group}");
        let hides_pack = is_pack_name(shelf, group);
        let present: FxHashSet<&String> = present.into_iter().flatten().collect();
        let mut members: IndexSet<&String> = selectors.iter().collect();
        members.retain(|member| !present.contains(member));
        for &member in &members {
            let means_pack = *member == own_word && hides_pack;
            if !means_pack && shelf.selector(member).opens(group) {
                let message = format!("with {member} in it, the group {group} would hold itself");
                return Err(refuse(message, UNCHANGED));
            }
            self.set_member(group, member, true);
        }
        if present.is_empty() && hides_pack && !members.contains(&own_word) {
            self.note(format!(
                "From now on @{group} means this group, and not the pack of that name."
            ));
        }
        let object = format!("{} to the group {group}", some_of(members));
        Ok(Summary::new("add", "added", object))
    }

    /// A selector takes out the member that is spelled the same, or else the names that it stands for.
    pub fn remove_from_group(&mut self, group: &str, selectors: &[String]) -> Result<Summary> {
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
                let hint = match members {
                    [] => "It is empty.".to_owned(),
                    _ => nearest_or_all(selector, members, "It holds"),
                };
                let message = format!("{selector} is not in the group {group}");
                return Err(refuse(message, hint));
            }
            meant.extend(keys);
        }

        // The skills that were to leave, and the patterns that still stand for them.
        let mut patterns = Vec::new();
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
                patterns.push(member.as_str());
            } else {
                leaving.insert(member);
            }
        }
        let still = format!(
            "the group {group} holds {} through {}",
            some_of(&staying_skills),
            some_of(&patterns)
        );
        if leaving.is_empty() {
            let words = shell_words::join([group].into_iter().chain(patterns));
            let hint = format!("`skillshelf group remove {words}` takes all of that out.");
            return Err(refuse(still, hint));
        }
        if !staying_skills.is_empty() {
            self.note(format!("{}.", capital(&still)));
        }
        for member in &leaving {
            self.set_member(group, member, false);
        }
        // A list goes with its last item.
        if members.iter().all(|member| leaving.contains(member)) {
            self.note_groups_naming(group);
        }
        let object = format!("{} out of the group {group}", some_of(leaving));
        Ok(Summary::new("take", "took", object))
    }

    pub fn delete_group(&mut self, group: &str) -> Result<Summary> {
        let group = without_at(group);
        self.members_of(group)?;
        self.push(Step::Key {
            file: self.shelf.env().config_file.clone(),
            dialect: Dialect::Config,
            key: Key::within(GROUPS, group),
            value: None,
        });
        self.note_groups_naming(group);
        let object = format!("the group {group}");
        Ok(Summary::new("delete", "deleted", object))
    }

    fn members_of(&self, group: &str) -> Result<&'a [String]> {
        let groups = &self.shelf.inputs.config.groups;
        if let Some(members) = groups.get(group) {
            return Ok(members);
        }
        let known: Vec<String> = groups.keys().cloned().collect();
        let hint = match known[..] {
            [] => "There is no group yet.".to_owned(),
            _ => nearest_or_all(group, &known, "The groups are"),
        };
        Err(refuse(format!("no group is named {group}"), hint))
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
            self.note(format!("@{group} is still named in {}.", some_of(by)));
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

fn nearest_or_all(query: &str, known: &[String], opening: &str) -> String {
    let near = nearest(query, known.iter().map(String::as_str));
    if near.is_empty() {
        format!("{opening} {}.", some_of(known))
    } else {
        format!("Did you mean {}?", near.join(" or "))
    }
}
