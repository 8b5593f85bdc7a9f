//! Selectors that stand for several skills: a glob, or `@name` for a group or else a pack.

use crate::config::Groups;
use crate::shelf::pack::{Pack, name_prefix};
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::Candidate;
use crate::skill::identity::SkillKey;
use crate::skill::name::SUBAGENT_PREFIX;
use globset::{Glob, GlobMatcher};
use rustc_hash::{FxHashMap, FxHashSet};

/// What some selectors come to, once every group among them has been opened.
#[derive(Default)]
pub struct Selector {
    /// Names, `scope/name` and paths.
    pub(super) names: Vec<String>,
    pub(super) globs: Vec<GlobMatcher>,
    /// In the spelling of `pack_word`.
    packs: FxHashSet<String>,
    groups: FxHashSet<String>,
}

/// Whether `query` is a glob or an `@name`, and not the name of one skill.
pub fn is_pattern(query: &str) -> bool {
    query.starts_with('@') || is_glob(query)
}

/// The selector for the skill of this very name: `\st*r` for `st*r`, which would be a glob.
pub fn literal(name: &str) -> String {
    if is_pattern(name) {
        format!("\\{name}")
    } else {
        name.to_owned()
    }
}

pub(super) fn is_glob(query: &str) -> bool {
    !query.starts_with(['@', '\\']) && query.contains(['*', '?', '[', '{'])
}

/// A pack's name as it is typed after `@`: `claude-code` for Claude Code.
pub fn pack_word(name: &str) -> String {
    name.to_lowercase().replace(' ', "-")
}

impl Selector {
    pub fn new(query: &str, groups: &Groups) -> Selector {
        Selector::any_of([query], groups)
    }

    /// One member of `group` by itself.
    pub fn of_member(member: &str, group: &str, groups: &Groups) -> Selector {
        if member.strip_prefix('@') == Some(group) {
            return Selector::new(member, &Groups::new());
        }
        Selector::new(member, groups)
    }

    pub fn any_of<'a>(queries: impl IntoIterator<Item = &'a str>, groups: &'a Groups) -> Selector {
        let mut selector = Selector::default();
        let mut waiting: Vec<&str> = queries.into_iter().collect();
        while let Some(query) = waiting.pop() {
            let Some(name) = query.strip_prefix('@') else {
                selector.add_name_or_glob(query);
                continue;
            };
            let Some(members) = groups.get(name) else {
                selector.packs.insert(pack_word(name));
                continue;
            };
            // Each group is opened once, so groups that hold each other do not loop.
            if !selector.groups.insert(name.to_owned()) {
                continue;
            }
            for member in members {
                if member == query {
                    // `seo = ["@seo", "notes"]` adds to the pack whose name the group has taken.
                    selector.packs.insert(pack_word(name));
                } else {
                    waiting.push(member);
                }
            }
        }
        selector
    }

    /// What looks like a glob is a name too, since a skill may be called `notes[old]`.
    fn add_name_or_glob(&mut self, query: &str) {
        let escaped = query.strip_prefix('\\').filter(|name| is_pattern(name));
        self.names.push(escaped.unwrap_or(query).to_owned());
        if is_glob(query)
            && let Ok(glob) = Glob::new(query)
        {
            self.globs.push(glob.compile_matcher());
        }
    }

    /// Whether it leads to this group, however indirectly.
    pub fn opens(&self, group: &str) -> bool {
        self.groups.contains(group)
    }

    pub(super) fn has_packs(&self) -> bool {
        !self.packs.is_empty()
    }

    pub(super) fn has_pack(&self, pack: &Pack) -> bool {
        let has = |name: &str| self.packs.contains(&pack_word(name));
        has(&pack.name) || pack.plugin_id().is_some_and(has)
    }

    /// For a skill of which only the name is known. Its pack is taken to be its name's prefix.
    pub fn fits_name(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
            || self.globs.iter().any(|glob| glob.is_match(name))
            || self.packs.contains(&pack_word(name_prefix(name)))
    }

    /// For a skill that is not on the shelf. `origin` is its source or repository, if it has one.
    pub fn fits_candidate(&self, candidate: &Candidate, origin: Option<&Pack>) -> bool {
        let name = candidate.name.as_str();
        let scope = candidate.scope.as_str();
        let fits_pack = match origin {
            Some(pack) => self.has_pack(pack),
            None => self.packs.contains(&pack_word(name_prefix(name))),
        };
        fits_pack
            || self.names.contains(&format!("{scope}/{name}"))
            || self.names.iter().any(|own| own == name)
            || self.globs.iter().any(|glob| glob_fits(glob, scope, name))
    }
}

/// A glob with a slash in it may also be meant for `scope/name`. It fits a subagent only if it says so.
pub(super) fn glob_fits(glob: &GlobMatcher, scope: &str, name: &str) -> bool {
    if name.starts_with(SUBAGENT_PREFIX) && !glob.glob().glob().contains(SUBAGENT_PREFIX) {
        return false;
    }
    let has_slash = glob.glob().glob().contains('/');
    glob.is_match(name) || (has_slash && glob.is_match(format!("{scope}/{name}")))
}

/// The names of the groups that each row is in.
pub type Membership = FxHashMap<SkillKey, Vec<String>>;

/// A group, as it stands on one shelf.
#[derive(serde::Serialize)]
pub struct Group<'a> {
    pub name: &'a str,
    /// Its selectors, as the config has them.
    pub members: &'a [String],
    pub skills: Vec<&'a str>,
    #[serde(skip)]
    pub tokens: usize,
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
            let rows = self.group_rows(name);
            let missing = members.iter().map(String::as_str).filter(is_missing);
            groups.push(Group {
                name,
                members,
                skills: rows.iter().map(|row| row.name()).collect(),
                tokens: rows.iter().map(|row| row.cost.tokens).sum(),
                missing: missing.collect(),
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
