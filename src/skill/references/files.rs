//! The files that a skill's body points at.

use super::References;
use super::prose::{Prose, last_word, sentence};
use super::routes::linked_skill;

/// How a path from the top of the skill's plugin starts.
pub const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}/";
const SKILL_ROOTS: [&str; 2] = ["${CLAUDE_SKILL_DIR}/", "{baseDir}/"];
/// A project may well have folders of the later names, so a path in one of those may not be the skill's.
const FOLDERS: [&str; 7] = [
    "references",
    "reference",
    "assets",
    "scripts",
    "examples",
    "templates",
    "resources",
];
const ONLY_IN_SKILLS: usize = 3;

pattern!(
    ROOTED,
    r"(?:\$\{CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\}|\{baseDir\})/[A-Za-z0-9_./*<{$-]+"
);
pattern!(
    EXAMPLE,
    r"(?i-u)\b(?:(?:examples?|format|template)\**:|e\.g|for example|such as|like|if (?:it )?(?:exists|present))(?:[ *.,]|\s|$)"
);
pattern!(
    MAKES,
    r"(?i-u)\b(?:creat(?:e|es|ing)|writes?|saves?|generates?)(?:[ *.,]|\s|$)"
);
pattern!(
    BARE,
    r"(?i-u)\b(?:see|read|load|consult|refer to) ((?:references?|assets)/[A-Za-z0-9_./-]+\.md)\b"
);
pattern!(
    OTHER_OWNER,
    r"`[a-z0-9]+(?:[-:][a-z0-9]+)+`|(?-u:\b)(?:[a-z0-9]-[a-z0-9]+(?:'s| skill)|project's|repo's)"
);

pub fn collect(prose: &Prose<'_>, found: &mut References) {
    let mut add = |path: &str, at: usize, is_sure: bool| {
        if is_sure {
            &mut found.files
        } else {
            &mut found.possible_files
        }
        .push(prose.reference(path, at));
    };
    let is_example = |at: usize| EXAMPLE.is_match(sentence(&prose.text, at).0);
    let is_aside = |at: usize| is_example(at) || MAKES.is_match(sentence(&prose.text, at).0);
    for (path, at) in prose
        .links
        .iter()
        .filter_map(|(at, url)| Some((linked(url)?, *at)))
    {
        // `handlers[name](event.data)` is code.
        let is_sample = is_example(at)
            || prose.text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
            || prose.text[at..].starts_with("![alt");
        add(
            &path,
            at,
            !is_sample || bundle_folder(path.trim_start_matches("./")).is_some(),
        );
    }
    for path in BARE
        .captures_iter(&prose.text)
        .filter_map(|hit| hit.get(1))
        .filter(|path| !is_example(path.start()))
    {
        let (before, after) = sentence(&prose.text, path.start());
        add(
            path.as_str(),
            path.start(),
            !OTHER_OWNER.is_match(before) && !OTHER_OWNER.is_match(after),
        );
    }
    for (at, path) in rooted(&prose.text).filter(|(at, path)| {
        !if is_script(path) {
            is_example(*at)
        } else {
            is_aside(*at)
        }
    }) {
        // Data, such as a config, may be made as the skill runs.
        add(
            path,
            at,
            !path.starts_with(PLUGIN_ROOT) && (is_script(path) || ending(path) == Some("md")),
        );
    }
    for (start, block) in &prose.shell_blocks {
        for (at, path) in rooted(block).filter(|(_, path)| is_script(path)) {
            add(path, start + at, !path.starts_with(PLUGIN_ROOT));
        }
    }
    for (at, code) in &prose.spans {
        let path = code.trim_start_matches("./");
        let Some(folder) = bundle_folder(path).filter(|_| is_plain(path) && ending(path).is_some())
        else {
            continue;
        };
        let (before, after) = sentence(&prose.text, *at);
        let is_anothers = OTHER_OWNER.is_match(before) || OTHER_OWNER.is_match(after);
        if !path.contains(' ') && !is_anothers && !is_aside(*at) {
            let is_sent = ["see", "read", "load", "consult", "follow"]
                .contains(&&*last_word(before))
                || before.to_lowercase().ends_with("refer to ");
            add(path, *at, is_sent && folder < ONLY_IN_SKILLS);
        }
    }
}

/// The file that a link leads to. `[text](url)` and `[text](path/to/it.md)` are examples.
fn linked(url: &str) -> Option<String> {
    let path = from_skill(url.split(['#', '?']).next()?);
    let relative = path.strip_prefix(PLUGIN_ROOT).unwrap_or(path);
    let host = relative.split('/').next().and_then(ending);
    let is_site = relative.starts_with("www.")
        || host.is_some_and(|ending| ["com", "org", "net", "io", "dev", "ai"].contains(&ending));
    let is_file = ending(relative).is_some()
        || (relative == path
            && (path.ends_with('/') || bundle_folder(path.trim_start_matches("./")).is_some()));
    (is_file && is_plain(relative) && !is_site && linked_skill(path).is_none())
        .then(|| unescape(path))
}

/// The paths to files that start with a variable, each with its offset.
fn rooted(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let paths = ROOTED.find_iter(text).map(|hit| {
        (
            hit.start(),
            from_skill(hit.as_str().trim_end_matches(['.', '*'])),
        )
    });
    paths.filter(|(_, path)| {
        is_plain(path.trim_start_matches(PLUGIN_ROOT)) && ending(path).is_some()
    })
}

fn from_skill(path: &str) -> &str {
    SKILL_ROOTS
        .iter()
        .find_map(|root| path.strip_prefix(root))
        .unwrap_or(path)
}

fn bundle_folder(path: &str) -> Option<usize> {
    let (first, _) = path.split_once('/')?;
    FOLDERS.iter().position(|folder| *folder == first)
}

/// Relative, and no pattern or placeholder.
fn is_plain(path: &str) -> bool {
    path.contains(char::is_alphanumeric)
        && !path.starts_with(['/', '~'])
        && !path.contains([':', '{', '<', '[', '$', '*', '@', '…', '|'])
        && !["path/to/", "filename", "...", "-name/"]
            .iter()
            .any(|mark| path.contains(mark))
}

fn ending(path: &str) -> Option<&str> {
    let (_, ending) = path.rsplit_once('.')?;
    Some(ending).filter(|ending| {
        (1..=8).contains(&ending.len()) && ending.bytes().all(|b| b.is_ascii_alphanumeric())
    })
}

fn is_script(path: &str) -> bool {
    ending(path)
        .is_some_and(|ending| ["sh", "py", "js", "mjs", "cjs", "ts", "rb", "ps1"].contains(&ending))
}

/// Decodes `%20` and its like.
fn unescape(path: &str) -> String {
    let mut parts = path.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(byte) => bytes.extend([byte].into_iter().chain(part[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
