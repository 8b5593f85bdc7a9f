//! Finds the lines in a skill's own files that name it, and that its move will make wrong.

use crate::app::survey::mentions::is_whole_word;
use crate::disk;
use crate::plan::moving::Route;
use crate::source::bundle::Bundle;
use std::path::PathBuf;

/// A larger file is data, and is not searched.
const TEXT_LIMIT: u64 = 256 << 10;

/// The first such line of each file, which is given at its new place.
pub fn stale_lines(route: &Route) -> Vec<(PathBuf, usize)> {
    let mut files = vec![route.old_file().to_owned()];
    if route.from != route.old_file() {
        let paths = Bundle::read(&route.from).paths().into_iter();
        files = paths.map(|path| route.from.join(path)).collect();
    }
    let mut found = Vec::new();
    for file in files {
        let Ok(Some(text)) = disk::text(&file, TEXT_LIMIT) else {
            continue;
        };
        if let Some(index) = text.lines().position(|line| is_stale(line, route)) {
            found.push((route.moved(&file), index + 1));
        }
    }
    found
}

fn is_stale(line: &str, route: &Route) -> bool {
    let name = route.before.name.as_str();
    if !line.contains(name) {
        return false;
    }
    if route.is_rename() {
        // The rename itself rewrites the `name` field.
        let bytes = line.as_bytes();
        let is_mention = |(start, _)| is_whole_word(&bytes[..start], &bytes[start + name.len()..]);
        return !line.starts_with("name:") && line.match_indices(name).any(is_mention);
    }
    line.contains(&format!(".claude/{}/{name}/", route.before.kind.folder()))
}
