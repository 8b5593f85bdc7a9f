//! What may need a skill: the files that mention it, and the sessions that reached it with no call.

use super::Row;
use super::survey::SurveyedShelf;
use crate::agent::transcript::Touch;
use crate::disk::BlindSpot;
use crate::skill::candidate::Candidate;
use crate::time::Time;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The result of the one search for all names.
#[derive(Debug, Default)]
pub struct Mentions {
    by_word: FxHashMap<String, Vec<Mention>>,
    /// What could not be searched. It counts as a mention of every skill.
    pub unread: Vec<BlindSpot>,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub source: Arc<MentioningFile>,
    /// The first that has the name.
    pub line: usize,
}

/// A file that mentions something.
#[derive(Debug)]
pub struct MentioningFile {
    pub file: PathBuf,
    /// The skill or subagent whose file it is.
    pub owner: Option<Arc<Candidate>>,
    /// It loads only in another project.
    pub is_elsewhere: bool,
}

/// A reason for which the model must stay able to call a skill.
#[derive(Clone, Debug)]
pub enum Guard {
    Touched(Touch, Time),
    Mentioned(Mention),
    Unread(PathBuf),
}

impl Mentions {
    pub fn add(&mut self, word: &str, mention: Mention) {
        match self.by_word.get_mut(word) {
            Some(mentions) => mentions.push(mention),
            None => drop(self.by_word.insert(word.to_owned(), vec![mention])),
        }
    }

    /// Those in its own files too.
    pub fn of<'a>(&'a self, candidate: &'a Candidate) -> impl Iterator<Item = &'a Mention> {
        let lists = words_of(candidate)
            .into_iter()
            .filter_map(|word| self.by_word.get(&word));
        // A project's skill is out of the reach of other projects.
        let is_local = candidate.project().is_some();
        lists
            .flatten()
            .filter(move |mention| !(is_local && mention.source.is_elsewhere))
    }
}

/// Its name and its alias, in lower case. A plugin's prefix is left out, since the name is a whole
/// word after it too.
pub fn words_of(candidate: &Candidate) -> Vec<String> {
    let mut words = vec![candidate.bare_name().to_ascii_lowercase()];
    if let Some(alias) = candidate.wanted_alias() {
        words.push(candidate.name.without_prefix(&alias).to_ascii_lowercase());
    }
    // A script names a command in a subfolder by its path.
    words.push(words[0].replace(':', "/"));
    words.retain(|word| !word.is_empty());
    words.sort();
    words.dedup();
    words
}

impl SurveyedShelf {
    pub fn guards<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = Guard> {
        let candidate = &*row.candidate;
        let mentions = &*self.survey.mentions;
        let touch = self.inputs.history.touches.get(candidate.name.short());
        // A second copy of a skill speaks of itself too.
        let is_anothers = |mention: &&Mention| {
            let owner = mention.source.owner.as_ref();
            owner.is_none_or(|owner| owner.real != candidate.real && owner.name != candidate.name)
        };
        let touched = touch.map(|&(how, at)| Guard::Touched(how, at));
        let mentioned = mentions
            .of(candidate)
            .filter(is_anothers)
            .cloned()
            .map(Guard::Mentioned);
        let unread = mentions
            .unread
            .iter()
            .map(|it| Guard::Unread(it.path.clone()));
        touched.into_iter().chain(mentioned).chain(unread)
    }
}
