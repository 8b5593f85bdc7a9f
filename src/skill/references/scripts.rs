//! The scripts that a body runs by a path from the skill's folder: `python scripts/fill.py`.

use super::paths;
use super::prose::{Prose, Sentence};
use super::{Certainty, Found, files};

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

pub fn find(body: &Prose<'_>, found: &mut Found) {
    let certainty = Certainty::sure_if(!WORKS_ELSEWHERE.is_match(&body.text));
    for (offset, path) in runs(&body.text) {
        let sentence = Sentence::around(&body.text, offset);
        if is_the_skills(path, &sentence, body) && !leaves_folder(sentence.before) {
            found.add(body.reference(path, offset), certainty);
        }
    }
    for block in body.shell_blocks.iter().chain(&body.plain_blocks) {
        // The sentence that leads up to a block says what it is.
        let lead_end = body.text[..block.offset].trim_end_matches(['\n', '\r', ' ', '.']);
        let lead = Sentence::around(lead_end, lead_end.len());
        for (offset, path) in runs(block.text) {
            if is_the_skills(path, &lead, body) && !leaves_folder(&block.text[..offset]) {
                found.add(body.reference(path, block.offset + offset), certainty);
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
        if paths::is_literal(path) && paths::is_script(path) {
            runs.push((script.start(), path.trim_start_matches("./")));
        }
    }
    runs
}

fn is_the_skills(path: &str, sentence: &Sentence<'_>, body: &Prose<'_>) -> bool {
    let is_anothers = sentence.has(&PROJECTS_OWN) || files::is_in_other_skill(sentence);
    !is_anothers && !files::is_example(sentence) && !is_made_by_reader(path, body)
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
