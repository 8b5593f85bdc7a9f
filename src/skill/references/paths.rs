//! What the spelling of a path says about it. Nothing here looks at the disk.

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
pub fn linked_file(url: &str) -> Option<String> {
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
    Some(percent_decode(path))
}

pub fn without_skill_root(path: &str) -> &str {
    SKILL_ROOTS
        .iter()
        .find_map(|root| path.strip_prefix(root))
        .unwrap_or(path)
}

/// Whether it starts with a folder in which skills usually keep their files.
pub fn is_in_known_folder(path: &str) -> bool {
    is_in(path, &SKILL_FOLDERS) || is_in(path, &COMMON_FOLDERS)
}

/// Whether it starts with a folder that is unlikely to be the project's.
pub fn is_in_skill_folder(path: &str) -> bool {
    is_in(path, &SKILL_FOLDERS)
}

fn is_in(path: &str, folders: &[&str]) -> bool {
    path.trim_start_matches("./")
        .split_once('/')
        .is_some_and(|(first, _)| folders.contains(&first))
}

/// Relative, and no pattern or placeholder.
pub fn is_literal(path: &str) -> bool {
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

/// Decodes `%20` and its like. Any other `%` stays.
fn percent_decode(path: &str) -> String {
    let mut parts = path.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let digits = part.get(..2).unwrap_or_default();
        if let Ok(byte) = u8::from_str_radix(digits, 16) {
            bytes.push(byte);
            bytes.extend_from_slice(&part.as_bytes()[2..]);
        } else {
            bytes.push(b'%');
            bytes.extend_from_slice(part.as_bytes());
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
