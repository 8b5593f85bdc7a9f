//! What names a skill, and so may break without it. `show` and `review` both ask here.

use super::Row;
use super::pack::Pack;
use super::survey::SurveyedShelf;
use crate::agent::claude::referrers::{Label, Referrer};
use crate::skill::key::SkillKey;
use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

/// Something that names a skill.
#[derive(Clone, Debug)]
pub struct Pointer {
    pub source: PointerSource,
    /// Whether something in use would break without the skill.
    pub binding: bool,
    /// Whether it uses the name with its plugin's prefix, to which a copy would not answer.
    pub by_full_name: bool,
    /// The plugin that it is a part of.
    pub plugin: Option<String>,
    /// Its pack, if it is a skill.
    pub pack: Option<Arc<Pack>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PointerSource {
    /// A hook, the status line, a subagent or a memory file.
    Referrer(Label),
    /// The skill of this name.
    Skill(String),
    /// A memory file, or a folder of subagents or rules, that could not be read and may name it.
    Unread(PathBuf),
}

impl SurveyedShelf {
    /// The hooks, subagents and memory files that load wherever this skill does, each with its
    /// words. A project's skill is out of the reach of other projects.
    pub fn referrers(&self, row: &Row) -> impl Iterator<Item = &(Referrer, HashSet<String>)> {
        let elsewhere = match row.candidate.project() {
            Some(_) => &[],
            None => self.survey.referrers_elsewhere.as_slice(),
        };
        self.survey.referrers.iter().chain(elsewhere)
    }

    /// All that names this skill, the surest first: the subagents that preload it, what mentions
    /// it and always loads, the skills in use that mention it, and the other skills that do.
    pub fn pointers(&self, row: &Row) -> Vec<Pointer> {
        let names = names_in_prose(row);
        let mut pointers = Vec::new();
        let mut mentions = Vec::new();
        for (referrer, words) in self.referrers(row) {
            if preloads(referrer, row) {
                pointers.push(self.referrer_pointer(referrer, words, row));
            } else if names.iter().any(|name| words.contains(*name)) {
                mentions.push(self.referrer_pointer(referrer, words, row));
            }
        }
        pointers.append(&mut mentions);
        for blind_spot in &self.survey.unread_referrers {
            pointers.push(Pointer {
                source: PointerSource::Unread(blind_spot.path.clone()),
                binding: true,
                by_full_name: true,
                plugin: None,
                pack: None,
            });
        }

        for other in self.rows_mentioning(&names) {
            if other.outcome.status.is_live() && other.name() != row.name() {
                pointers.push(self.skill_pointer(other, row));
            }
        }
        pointers.sort_by_key(|pointer| !pointer.binding);
        pointers.dedup_by(|a, b| a.source == b.source);
        pointers
    }

    fn rows_mentioning(&self, names: &[&str]) -> impl Iterator<Item = &Row> {
        let keys: BTreeSet<&SkillKey> = names
            .iter()
            .filter_map(|name| self.survey.mentioned.get(*name))
            .flatten()
            .collect();
        keys.into_iter().filter_map(|key| self.row(key))
    }

    /// Nothing records whether a hook or a memory file matters, so each is taken to be in use.
    fn referrer_pointer(
        &self,
        referrer: &Referrer,
        words: &HashSet<String>,
        named: &Row,
    ) -> Pointer {
        let mut plugins = self.setup().plugins.iter();
        let holder = plugins.find(|plugin| referrer.path.starts_with(&plugin.root));
        Pointer {
            source: PointerSource::Referrer(referrer.label.clone()),
            binding: true,
            by_full_name: words.contains(named.name()),
            plugin: holder.map(|plugin| plugin.id.clone()),
            pack: None,
        }
    }

    fn skill_pointer(&self, row: &Row, named: &Row) -> Pointer {
        let may_be_in_use = row.last.is_some() && !row.is_unused_in_claude();
        let analysis = self.analysis(&row.key);
        Pointer {
            source: PointerSource::Skill(row.name().to_owned()),
            binding: row.kept || may_be_in_use,
            by_full_name: analysis
                .is_some_and(|analysis| analysis.references.mentions.contains(named.name())),
            plugin: row.candidate.plugin.clone(),
            pack: row.pack.clone(),
        }
    }
}

/// The words that mean this skill in running text. A plugin skill's short name counts only if it
/// has a hyphen: `code-review` is surely a name, and `review` may be any word.
fn names_in_prose(row: &Row) -> Vec<&str> {
    let mut names = vec![row.name()];
    names.extend(row.outcome.alias.as_deref());
    let short = row.candidate.name.short();
    if row.is_from_plugin() && short.contains('-') {
        names.push(short);
    }
    names
}

/// A subagent's `skills` holds nothing but names, so there any short name counts.
fn preloads(referrer: &Referrer, row: &Row) -> bool {
    let short = row.candidate.name.short();
    referrer
        .preloads
        .iter()
        .any(|name| name == row.name() || name == short)
}
