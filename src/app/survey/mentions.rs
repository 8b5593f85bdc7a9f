//! Searches all that can reach the model for the names of all skills at once.
//!
//! A mention is a name as a whole word, in any case. Nothing tells a real one from a chance one: a
//! false one costs a few tokens, and a missed one breaks someone's work.

use crate::agent::reach::{OtherProjects, Reach, Reaches, own_paths};
use crate::agent::setup::Setup;
use crate::app::App;
use crate::app::cache::{self, ByStamp};
use crate::disk::{self, BlindSpot, Stamp};
use crate::env::{Env, parent, real};
use crate::shelf::mentions::{Mention, MentioningFile, Mentions, words_of};
use crate::skill::candidate::Candidate;
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use encoding_rs_io::DecodeReaderBytes;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};
use walkdir::{DirEntry, WalkDir};

const CHUNK: u64 = 1 << 20;
/// Each chunk repeats this much of the last, which is more than any name has.
const OVERLAP: usize = 1024;
/// What a package manager or git has put there.
const NOT_THE_USERS: [&str; 4] = [".git", ".venv", "__pycache__", "node_modules"];

/// The words that a file holds, by their index, each with its first line.
type Hits = Vec<(usize, usize)>;

const CACHE_FILE: &str = "mentions.json";

/// What earlier searches found in each file, so that the next reads only those that have changed.
#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    /// In order.
    words: Vec<String>,
    files: ByStamp<Hits>,
}

impl Cache {
    fn load(env: &Env) -> Cache {
        let stored = cache::load(env, CACHE_FILE);
        stored.filter(Cache::is_sound).unwrap_or_default()
    }

    fn is_sound(&self) -> bool {
        let mut found = self.files.values().flatten();
        found.all(|(word, _)| *word < self.words.len())
    }

    /// Starts afresh if a word is new. The old words stay while they are few, so that to go back
    /// to another project does not start afresh again.
    fn cover(&mut self, mut words: BTreeSet<String>) {
        let is_known = |word: &String| self.words.binary_search(word).is_ok();
        if words.iter().all(is_known) {
            return;
        }
        if self.words.len() < 2 * words.len() {
            words.extend(self.words.drain(..));
        }
        self.words = Vec::from_iter(words);
        self.files = ByStamp::default();
    }
}

pub fn search(app: &App) -> Mentions {
    let candidates = || app.setups().flat_map(Setup::skills_and_subagents);
    let words = BTreeSet::from_iter(candidates().flat_map(|it| words_of(it)));
    let mut known = app
        .mention_cache
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    let known = known.get_or_insert_with(|| Cache::load(&app.env));
    known.cover(words);
    let finder = Finder::new(known);

    let mut owners: FxHashMap<PathBuf, &Arc<Candidate>> = FxHashMap::default();
    for candidate in candidates() {
        for path in own_paths(candidate) {
            owners.entry(path).or_insert(candidate);
        }
    }

    let mut mentions = Mentions::default();
    let Reaches { here, elsewhere } = reaches(app);
    for (mut reach, is_elsewhere) in [(here, false), (elsewhere, true)] {
        let found = finder.in_reach(&mut reach, &mut known.files);
        for (file, hits) in found.into_iter().filter(|(_, hits)| !hits.is_empty()) {
            let owner = file.ancestors().find_map(|path| owners.get(path));
            let source = Arc::new(MentioningFile {
                owner: owner.map(|owner| Arc::clone(owner)),
                file,
                is_elsewhere,
            });
            for (word, line) in hits {
                let source = source.clone();
                mentions.add(&known.words[word], Mention { source, line });
            }
        }
        mentions.unread.append(&mut reach.unread);
    }
    if !app.is_dry_run && known.files.prepare_to_store() {
        cache::store(&app.env, CACHE_FILE, known);
    }
    mentions
}

fn reaches(app: &App) -> Reaches {
    let others = OtherProjects {
        roots: &app.other_roots,
        starts: &app.starts_elsewhere(),
    };
    let mut reaches = Reaches::default();
    for setup in app.setups() {
        setup.agent.add_reach(setup, &others, &mut reaches);
    }
    reaches
}

/// The files at and below `paths`, each once.
fn files_at(paths: &BTreeSet<PathBuf>, unread: &mut Vec<BlindSpot>) -> Vec<PathBuf> {
    let mut tops = real_paths(paths);
    tops.sort();
    // Paths sort part by part, so those below a folder follow it.
    let mut outermost: Vec<&PathBuf> = tops.iter().collect();
    outermost.dedup_by(|inner, outer| inner.starts_with(outer));
    let walks = outermost
        .into_par_iter()
        .flat_map_iter(|top| walk(top, &tops));
    let found: Vec<_> = walks.collect();
    let mut files = Vec::new();
    for result in found {
        match result {
            Ok(file) => files.push(file),
            Err(blind_spot) => unread.push(blind_spot),
        }
    }
    files.sort();
    files.dedup();
    files
}

/// To resolve a path takes a call for each of its parts, and these lie in a few folders.
fn real_paths(paths: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let folders: FxHashSet<&Path> = paths.iter().map(|path| parent(path)).collect();
    let real_folders: FxHashMap<&Path, PathBuf> = folders
        .into_iter()
        .map(|folder| (folder, real(folder)))
        .collect();
    let resolve = |path: &PathBuf| match path.file_name() {
        Some(name) if !path.is_symlink() => real_folders[parent(path)].join(name),
        _ => real(path),
    };
    paths.par_iter().map(resolve).collect()
}

/// A link to another of the sorted `tops` is not followed, since that has a walk of its own.
fn walk(top: &Path, tops: &[PathBuf]) -> Vec<Result<PathBuf, BlindSpot>> {
    let is_wanted = |entry: &DirEntry| {
        let is_known = entry.path_is_symlink() && tops.binary_search(&real(entry.path())).is_ok();
        entry.depth() == 0 || !(is_known || NOT_THE_USERS.iter().any(|it| entry.file_name() == *it))
    };
    let mut found = Vec::new();
    let entries = WalkDir::new(top).follow_links(true).sort_by_file_name();
    for entry in entries.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if !entry.file_type().is_file() => {}
            Ok(entry) if entry.path_is_symlink() => found.push(Ok(real(entry.path()))),
            Ok(entry) => found.push(Ok(entry.into_path())),
            // A link that dangles or forms a circle hides nothing.
            Err(error) => {
                if let Some(cause) = error.io_error()
                    && cause.kind() == io::ErrorKind::PermissionDenied
                {
                    found.push(Err(BlindSpot::failed(error.path().unwrap_or(top), cause)));
                }
            }
        }
    }
    found
}

struct Finder(AhoCorasick);

impl Finder {
    fn new(cache: &Cache) -> Finder {
        // The quickest automaton takes the longest to build, which pays only for all the files.
        let is_first_search = cache.files.values().next().is_none();
        let kind = is_first_search.then_some(AhoCorasickKind::DFA);
        let automaton = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind(kind)
            .build(&cache.words)
            .expect("a shelf's names are far below the automaton's limits");
        Finder(automaton)
    }

    /// What cannot be read is added to the `unread` of `reach`.
    fn in_reach(&self, reach: &mut Reach, known: &mut ByStamp<Hits>) -> Vec<(PathBuf, Hits)> {
        let mut found = Vec::new();
        for (file, text) in reach.texts.drain(..) {
            let mut hits = FxHashMap::default();
            self.add_hits(text.as_bytes(), 1, &mut hits);
            found.push((file, Vec::from_iter(hits)));
        }
        let files = files_at(&reach.paths, &mut reach.unread);
        let search = |file: &PathBuf| {
            let stamp = Stamp::from(&file.metadata()?);
            match known.get(file, stamp) {
                Some(hits) => Ok((stamp, hits.clone())),
                None => Ok((stamp, self.in_file(file, stamp.size)?)),
            }
        };
        let results: Vec<io::Result<_>> = files.par_iter().map(search).collect();
        for (file, result) in files.into_iter().zip(results) {
            match result {
                Ok((stamp, hits)) => {
                    if known.get(&file, stamp).is_none() {
                        known.insert(&file, stamp, hits.clone());
                    }
                    found.push((file, hits));
                }
                Err(error) if disk::is_absent(&error) => {}
                Err(error) => reach.unread.push(BlindSpot::failed(&file, &error)),
            }
        }
        found
    }

    fn in_file(&self, path: &Path, size: i64) -> io::Result<Hits> {
        let mut text = DecodeReaderBytes::new(disk::open(path)?);
        let is_markdown = path.extension().is_some_and(|ending| ending == "md");
        let mut hits = FxHashMap::default();
        let mut chunk = Vec::with_capacity(size.min(CHUNK as i64) as usize + OVERLAP);
        let mut line = 1;
        while text.by_ref().take(CHUNK).read_to_end(&mut chunk)? > 0 {
            // A picture or a compiled program is no text.
            if !is_markdown && chunk.contains(&0) {
                break;
            }
            self.add_hits(&chunk, line, &mut hits);
            let done = chunk.len().saturating_sub(OVERLAP);
            line += memchr::memchr_iter(b'\n', &chunk[..done]).count();
            chunk.drain(..done);
        }
        Ok(Vec::from_iter(hits))
    }

    /// `line` is the number of the first line of `text`.
    fn add_hits(&self, text: &[u8], mut line: usize, hits: &mut FxHashMap<usize, usize>) {
        let mut counted = 0;
        for hit in self.0.find_overlapping_iter(text) {
            let word = hit.pattern().as_usize();
            if is_whole_word(&text[..hit.start()], &text[hit.end()..]) && !hits.contains_key(&word)
            {
                line += memchr::memchr_iter(b'\n', &text[counted..hit.end()]).count();
                counted = hit.end();
                hits.insert(word, line);
            }
        }
    }
}

/// `lint` is a whole word in `--lint` and `_lint_`, and not in `lint-all`. In a quoted string,
/// `\nlint` starts a line with it.
pub fn is_whole_word(before: &[u8], after: &[u8]) -> bool {
    let is_no_joiner = |byte: &&u8| !matches!(byte, b'-' | b'_');
    let next = after.iter().find(is_no_joiner);
    let previous = before.iter().rfind(is_no_joiner);
    let goes_on = next.is_some_and(u8::is_ascii_alphanumeric);
    let continues = previous.is_some_and(u8::is_ascii_alphanumeric);
    let follows_escape = matches!(before, [.., b'\\', b'n' | b'r' | b't']);
    !goes_on && (!continues || follows_escape)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line_of_lint(text: &str) -> Option<usize> {
        let mut hits = FxHashMap::default();
        let mut cache = Cache::default();
        cache.cover(["lint".to_owned()].into());
        Finder::new(&cache).add_hits(text.as_bytes(), 1, &mut hits);
        hits.get(&0).copied()
    }

    #[test]
    fn a_name_counts_as_a_whole_word_however_it_is_set_off() {
        for text in [
            "lint",
            "/lint.",
            "kit:lint",
            "Lint",
            "_lint_",
            "${X:-lint}",
            "\"a\\nlint\"",
            "先にlintを",
            "../lint/x.py",
        ] {
            assert_eq!(line_of_lint(text), Some(1), "{text}");
        }
        for text in ["eslint", "lints", "lint-all", "pre_lint"] {
            assert_eq!(line_of_lint(text), None, "{text}");
        }
        assert_eq!(line_of_lint("eslint\n\nlint\nlint"), Some(3));
    }
}
