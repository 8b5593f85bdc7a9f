//! The files that a skill's body points at.

use super::Found;
use super::prose::{Piece, Prose, Sentence, last_word};
use percent_encoding::percent_decode_str;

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
    find_scripts(body, &mut found);
    found
}

/// `[the forms](references/forms.md)`.
fn in_links(body: &Prose<'_>, found: &mut Found) {
    for link in &body.links {
        let Some(path) = linked_file(&link.text) else {
            continue;
        };
        if !path.starts_with("../") && is_in_other_skill(&Sentence::around(&body.text, link.offset))
        {
            continue;
        }
        let is_sure = is_in_known_folder(&path) || !is_sample_link(&body.text, link.offset);
        let file = body.reference(&path, link.offset);
        found.add(file, is_sure);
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
            found.add(file, !sentence.has(&OTHER_OWNER));
        }
    }
}

/// `${CLAUDE_SKILL_DIR}/scripts/fill.py`, outside code blocks.
fn after_variables(body: &Prose<'_>, found: &mut Found) {
    for Piece { offset, text: path } in rooted_paths(&body.text) {
        let sentence = Sentence::around(&body.text, offset);
        // In "generate it with fill.py", the script is not what is made.
        let is_script = is_script(path);
        if is_example(&sentence) || (!is_script && is_output(&sentence)) {
            continue;
        }
        // Data, such as a config, may be made as the skill runs.
        let is_shipped = is_script || extension(path) == Some("md");
        let is_sure = is_shipped && !path.starts_with(PLUGIN_ROOT);
        found.add(body.reference(path, offset), is_sure);
    }
}

/// The scripts that a block of shell commands runs from a variable's folder.
fn in_shell_blocks(body: &Prose<'_>, found: &mut Found) {
    for block in &body.shell_blocks {
        for Piece { offset, text: path } in rooted_paths(block.text) {
            if is_script(path) {
                let file = body.reference(path, block.offset + offset);
                found.add(file, !path.starts_with(PLUGIN_ROOT));
            }
        }
    }
}

/// "Read `references/forms.md`".
fn in_code_spans(body: &Prose<'_>, found: &mut Found) {
    for span in &body.code_spans {
        let path = span.text.trim_start_matches("./");
        let is_file = is_in_known_folder(path)
            && is_literal(path)
            && extension(path).is_some()
            && !path.contains(' ');
        if !is_file {
            continue;
        }
        let sentence = Sentence::around(&body.text, span.offset);
        let is_anothers = sentence.has(&OTHER_OWNER) || is_in_other_skill(&sentence);
        if is_anothers || is_example(&sentence) || is_output(&sentence) {
            continue;
        }
        let is_sure = tells_to_read(sentence.before) && is_in(path, &SKILL_FOLDERS);
        let file = body.reference(path, span.offset);
        found.add(file, is_sure);
    }
}

/// Whether the sentence says that its file is in another skill.
fn is_in_other_skill(sentence: &Sentence<'_>) -> bool {
    let hits = IN_SKILL
        .captures_iter(sentence.before)
        .chain(IN_SKILL.captures_iter(sentence.after));
    hits.filter_map(|hit| hit.get(1).or(hit.get(2)))
        .any(|owner| !THIS_SKILL.contains(&owner.as_str().to_lowercase().as_str()))
}

fn is_example(sentence: &Sentence<'_>) -> bool {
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
        let path = without_skill_root(hit.as_str().trim_end_matches(['.', '*']));
        let relative = path.trim_start_matches(PLUGIN_ROOT);
        if is_literal(relative) && extension(path).is_some() {
            found.push(Piece {
                offset: hit.start(),
                text: path,
            });
        }
    }
    found
}

/// How a path from the top of the skill's plugin starts.
pub const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}/";
const SKILL_ROOTS: [&str; 2] = ["${CLAUDE_SKILL_DIR}/", "{baseDir}/"];

/// Folders that skills have and projects seldom do.
const SKILL_FOLDERS: [&str; 3] = ["references", "reference", "assets"];
/// Folders that both have, so that a path in one may not be the skill's.
const COMMON_FOLDERS: [&str; 4] = ["scripts", "examples", "templates", "resources"];

const SCRIPT_EXTENSIONS: [&str; 8] = ["sh", "py", "js", "mjs", "cjs", "ts", "rb", "ps1"];
const TOP_LEVEL_DOMAINS: [&str; 6] = ["com", "org", "net", "io", "dev", "ai"];
const PLACEHOLDERS: [&str; 4] = ["path/to/", "filename", "...", "-name/"];

/// The `x` of `../x/SKILL.md` or `../../skills/x/SKILL.md`.
pub fn linked_skill(path: &str) -> Option<&str> {
    let folder = path.strip_prefix("../")?.strip_suffix("/SKILL.md")?;
    let name = folder.rsplit('/').next()?;
    let is_real = name.starts_with(char::is_alphanumeric) && !name.ends_with("-name");
    is_real.then_some(name)
}

/// The `../x` of `../x/references/forms.md`, a file in another skill.
pub fn other_skills_folder(path: &str) -> Option<&str> {
    let (name, inner) = path.strip_prefix("../")?.split_once('/')?;
    let is_shared =
        ["shared", "common"].contains(&name) || !name.starts_with(char::is_alphanumeric);
    if is_shared || !is_in_known_folder(inner) {
        return None;
    }
    Some(&path[..path.len() - inner.len() - 1])
}

/// The file that a link leads to. `[text](url)` and `[text](path/to/it.md)` are examples.
fn linked_file(url: &str) -> Option<String> {
    let path = without_skill_root(url.split(['#', '?']).next()?);
    let relative = path.strip_prefix(PLUGIN_ROOT).unwrap_or(path);
    if !is_literal(relative) || is_website(relative) || linked_skill(path).is_some() {
        return None;
    }
    let is_folder =
        !path.starts_with(PLUGIN_ROOT) && (path.ends_with('/') || is_in_known_folder(path));
    if extension(relative).is_none() && !is_folder {
        return None;
    }
    Some(percent_decode_str(path).decode_utf8_lossy().into_owned())
}

fn without_skill_root(path: &str) -> &str {
    SKILL_ROOTS
        .iter()
        .find_map(|root| path.strip_prefix(root))
        .unwrap_or(path)
}

/// Whether it starts with a folder in which skills usually keep their files.
fn is_in_known_folder(path: &str) -> bool {
    is_in(path, &SKILL_FOLDERS) || is_in(path, &COMMON_FOLDERS)
}

fn is_in(path: &str, folders: &[&str]) -> bool {
    path.trim_start_matches("./")
        .split_once('/')
        .is_some_and(|(first, _)| folders.contains(&first))
}

/// Relative, and no pattern or placeholder.
fn is_literal(path: &str) -> bool {
    path.contains(char::is_alphanumeric)
        && !path.starts_with(['/', '~'])
        && !path.contains([':', '{', '<', '[', '$', '*', '@', '…', '|'])
        && !PLACEHOLDERS.iter().any(|mark| path.contains(mark))
}

/// `example.com/docs`, written without its `https://`.
fn is_website(path: &str) -> bool {
    let host = path.split('/').next().unwrap_or_default();
    host.starts_with("www.") || extension(host).is_some_and(|end| TOP_LEVEL_DOMAINS.contains(&end))
}

pub fn extension(path: &str) -> Option<&str> {
    let (_, end) = path.rsplit_once('.')?;
    let is_extension =
        (1..=8).contains(&end.len()) && end.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_extension.then_some(end)
}

pub fn is_script(path: &str) -> bool {
    extension(path).is_some_and(|end| SCRIPT_EXTENSIONS.contains(&end))
}

// Group 1 is the script after an interpreter, and group 2 one that is run by its path.
pattern!(
    RUN,
    r#"(?m)(?:^|[ \t`(;&|])(?:(?:python[0-9.]*|bash|sh|zsh|node|ruby|pwsh|tsx|ts-node|source|bun(?: run)?|deno run|uv run)(?: +-[-A-Za-z=]+)* +["']?((?:\./)?(?:scripts|assets|references?)/[^\s`"';)|&]+))|(?:^[ \t]*(?:\$ )?|(?i-u:run|execute):? `)(\./scripts/[^\s`"';)|&]+)"#
);
// After these, a relative path starts in some other folder.
pattern!(
    WORKS_ELSEWHERE,
    r"(?i-u)\b(?:git clone|clone of|(?:repo|repository|project)(?:'s)? root|root of (?:the|your) (?:repo|project))"
);
pattern!(CHANGES_FOLDER, r"(?m)(?:^|[ \t`(;&])cd +(\S+)");
pattern!(
    PROJECTS_OWN,
    r"(?i-u)\b(?:(?:your|the|this|their|user's) (?:project|repo|repository|codebase)|if (?:there is|it has|one exists))\b"
);

fn find_scripts(body: &Prose<'_>, found: &mut Found) {
    let is_sure = !WORKS_ELSEWHERE.is_match(&body.text);
    for (offset, path) in runs(&body.text) {
        let sentence = Sentence::around(&body.text, offset);
        if is_the_skills(path, &sentence, body) && !leaves_folder(sentence.before) {
            found.add(body.reference(path, offset), is_sure);
        }
    }
    for block in body.shell_blocks.iter().chain(&body.plain_blocks) {
        // The sentence that leads up to a block says what it is.
        let lead_end = body.text[..block.offset].trim_end_matches(['\n', '\r', ' ', '.']);
        let lead = Sentence::around(lead_end, lead_end.len());
        for (offset, path) in runs(block.text) {
            if is_the_skills(path, &lead, body) && !leaves_folder(&block.text[..offset]) {
                found.add(body.reference(path, block.offset + offset), is_sure);
            }
        }
    }
}

/// Each script that `text` runs, and where its path starts.
fn runs(text: &str) -> Vec<(usize, &str)> {
    let mut runs = Vec::new();
    for hit in RUN.captures_iter(text) {
        let Some(script) = hit.get(1).or(hit.get(2)) else {
            continue;
        };
        let path = script.as_str().trim_end_matches(['.', ',', ':']);
        if is_literal(path) && is_script(path) {
            runs.push((script.start(), path.trim_start_matches("./")));
        }
    }
    runs
}

fn is_the_skills(path: &str, sentence: &Sentence<'_>, body: &Prose<'_>) -> bool {
    let is_anothers = sentence.has(&PROJECTS_OWN) || is_in_other_skill(sentence);
    !is_anothers && !is_example(sentence) && !is_made_by_reader(path, body)
}

/// `cd app`, as against `cd ${CLAUDE_SKILL_DIR}`.
fn leaves_folder(commands: &str) -> bool {
    let mut changes = CHANGES_FOLDER.captures_iter(commands);
    changes
        .any(|change| !change[1].to_lowercase().contains("skill") && !change[1].contains("baseDir"))
}

/// "Create `scripts/x.py`", `cat > scripts/x.py`, or a listing that is headed `# scripts/x.py`.
fn is_made_by_reader(path: &str, body: &Prose<'_>) -> bool {
    const LEADS: [&str; 9] = [
        "create", "write", "add", "as", "to", "file", ">", "#", "tee",
    ];
    body.source.match_indices(path).any(|(offset, _)| {
        let before = body.source[..offset].trim_end_matches([' ', '`', '*', ':', '.', '/']);
        let word = before.rsplit([' ', '\n']).next().unwrap_or(before);
        let is_comment = body.source[..offset].ends_with("// ");
        is_comment || LEADS.contains(&word.to_lowercase().as_str())
    })
}
