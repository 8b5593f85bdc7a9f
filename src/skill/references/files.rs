//! The files that a skill's body points at.

use super::paths::{self, PLUGIN_ROOT};
use super::prose::{Piece, Prose, Sentence, last_word};
use super::{Certainty, Found, scripts};

pattern!(
    ROOTED_PATH,
    r"(?:\$\{CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\}|\{baseDir\})/[A-Za-z0-9_./*<{$-]+"
);
pattern!(
    BARE_PATH,
    r"(?i-u)\b(?:see|read|load|consult|refer to) ((?:references?|assets)/[A-Za-z0-9_./-]+\.md)\b"
);
pattern!(
    EXAMPLE,
    r"(?i-u)\b(?:(?:examples?|format|template)\**:|e\.g|for example|such as|like|if (?:it )?(?:exists|present))(?:[ *.,]|\s|$)"
);
pattern!(
    CREATES,
    r"(?i-u)\b(?:creat(?:e|es|ing)|writes?|saves?|generates?)(?:[ *.,]|\s|$)"
);
// Another skill or the project, whose file it may be: "see pdf-tools's references/forms.md".
pattern!(
    OTHER_OWNER,
    r"`[a-z0-9]+(?:[-:][a-z0-9]+)+`|(?-u:\b)(?:[a-z0-9]-[a-z0-9]+(?:'s| skill)|project's|repo's)"
);
// "in the pdf skill", "`pdf` skill's". Group 1 is the word before "skill".
pattern!(
    IN_SKILL,
    r"(?i)\b(?:in|of|from|under|inside|with) (?:the )?[`*/\[]*([a-z0-9:-]+)[`*]*(?:\]\([^)]*\))? skill\b|([a-z0-9:-]+)[`*]* skill['’]s"
);

/// Before "skill", these words mean the one that is being read.
const THIS_SKILL: [&str; 9] = [
    "this", "the", "a", "current", "same", "own", "your", "each", "present",
];

pub fn find(body: &Prose<'_>) -> Found {
    let mut found = Found::default();
    in_links(body, &mut found);
    in_sentences(body, &mut found);
    after_variables(body, &mut found);
    in_shell_blocks(body, &mut found);
    in_code_spans(body, &mut found);
    scripts::find(body, &mut found);
    found
}

/// `[the forms](references/forms.md)`.
fn in_links(body: &Prose<'_>, found: &mut Found) {
    for link in &body.links {
        let Some(path) = paths::linked_file(&link.text) else {
            continue;
        };
        if !path.starts_with("../") && is_in_other_skill(&Sentence::around(&body.text, link.offset))
        {
            continue;
        }
        let is_sure = paths::is_in_known_folder(&path) || !is_sample_link(&body.text, link.offset);
        let file = body.reference(&path, link.offset);
        found.add(file, Certainty::sure_if(is_sure));
    }
}

fn is_sample_link(text: &str, offset: usize) -> bool {
    let (before, link) = text.split_at(offset);
    // `handlers[name](event.data)`.
    let is_code = before.ends_with(|c: char| c.is_ascii_alphanumeric());
    is_code || link.starts_with("![alt") || is_example(&Sentence::around(text, offset))
}

/// "See references/forms.md".
fn in_sentences(body: &Prose<'_>, found: &mut Found) {
    let hits = BARE_PATH.captures_iter(&body.text);
    for path in hits.filter_map(|hit| hit.get(1)) {
        let sentence = Sentence::around(&body.text, path.start());
        if !is_example(&sentence) && !is_in_other_skill(&sentence) {
            let file = body.reference(path.as_str(), path.start());
            found.add(file, Certainty::sure_if(!sentence.has(&OTHER_OWNER)));
        }
    }
}

/// `${CLAUDE_SKILL_DIR}/scripts/fill.py`, outside code blocks.
fn after_variables(body: &Prose<'_>, found: &mut Found) {
    for Piece { offset, text: path } in rooted_paths(&body.text) {
        let sentence = Sentence::around(&body.text, offset);
        // In "generate it with fill.py", the script is not what is made.
        let is_script = paths::is_script(path);
        if is_example(&sentence) || (!is_script && is_output(&sentence)) {
            continue;
        }
        // Data, such as a config, may be made as the skill runs.
        let is_shipped = is_script || paths::extension(path) == Some("md");
        let is_sure = is_shipped && !path.starts_with(PLUGIN_ROOT);
        found.add(body.reference(path, offset), Certainty::sure_if(is_sure));
    }
}

/// The scripts that a block of shell commands runs from a variable's folder.
fn in_shell_blocks(body: &Prose<'_>, found: &mut Found) {
    for block in &body.shell_blocks {
        for Piece { offset, text: path } in rooted_paths(block.text) {
            if paths::is_script(path) {
                let file = body.reference(path, block.offset + offset);
                found.add(file, Certainty::sure_if(!path.starts_with(PLUGIN_ROOT)));
            }
        }
    }
}

/// "Read `references/forms.md`".
fn in_code_spans(body: &Prose<'_>, found: &mut Found) {
    for span in &body.code_spans {
        let path = span.text.trim_start_matches("./");
        let is_file = paths::is_in_known_folder(path)
            && paths::is_literal(path)
            && paths::extension(path).is_some()
            && !path.contains(' ');
        if !is_file {
            continue;
        }
        let sentence = Sentence::around(&body.text, span.offset);
        let is_anothers = sentence.has(&OTHER_OWNER) || is_in_other_skill(&sentence);
        if is_anothers || is_example(&sentence) || is_output(&sentence) {
            continue;
        }
        let is_sure = tells_to_read(sentence.before) && paths::is_in_skill_folder(path);
        let file = body.reference(path, span.offset);
        found.add(file, Certainty::sure_if(is_sure));
    }
}

/// Whether the sentence says that its file is in another skill.
pub(super) fn is_in_other_skill(sentence: &Sentence<'_>) -> bool {
    let hits = IN_SKILL
        .captures_iter(sentence.before)
        .chain(IN_SKILL.captures_iter(sentence.after));
    hits.filter_map(|hit| hit.get(1).or(hit.get(2)))
        .any(|owner| !THIS_SKILL.contains(&owner.as_str().to_lowercase().as_str()))
}

pub(super) fn is_example(sentence: &Sentence<'_>) -> bool {
    EXAMPLE.is_match(sentence.before)
}

/// Whether the sentence tells the reader to make the file.
fn is_output(sentence: &Sentence<'_>) -> bool {
    CREATES.is_match(sentence.before)
}

fn tells_to_read(before: &str) -> bool {
    ["see", "read", "load", "consult", "follow"].contains(&last_word(before).as_str())
        || before.to_lowercase().ends_with("refer to ")
}

/// The paths to files that start with a variable. The skill's own folder is left off.
fn rooted_paths(text: &str) -> Vec<Piece<&str>> {
    let mut found = Vec::new();
    for hit in ROOTED_PATH.find_iter(text) {
        let path = paths::without_skill_root(hit.as_str().trim_end_matches(['.', '*']));
        let relative = path.trim_start_matches(PLUGIN_ROOT);
        if paths::is_literal(relative) && paths::extension(path).is_some() {
            found.push(Piece {
                offset: hit.start(),
                text: path,
            });
        }
    }
    found
}
