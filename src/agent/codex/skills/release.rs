//! Which Codex is installed, since its defaults have changed between releases.

use crate::agent::codex::CODEX;
use crate::agent::inventory::facts::{CodexRelease, FACTS};
use crate::disk;
use crate::env::{Env, leaf};
use semver::Version;
use serde::Deserialize;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// `sessions/YYYY/MM/DD`.
const DATE_FOLDERS: usize = 3;
/// The first line of a rollout holds Codex's instructions, of about 20 KB.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// How many of a day's rollouts are tried.
const MAX_TRIES: usize = 5;

#[derive(Deserialize)]
struct FirstLine {
    payload: SessionMeta,
}

#[derive(Deserialize)]
struct SessionMeta {
    cli_version: String,
}

/// The version that started the newest session. No change of skillshelf's touches a rollout, so
/// this needs no view.
pub fn installed(env: &Env) -> Option<Version> {
    let sessions = CODEX.folder(env).join("sessions");
    newest_below(&sessions, DATE_FOLDERS)
}

/// The names of the folders and of the files sort by time.
fn newest_below(folder: &Path, levels: usize) -> Option<Version> {
    let newest_first = disk::children(folder).into_iter().rev();
    if levels > 0 {
        let mut versions = newest_first.filter_map(|child| newest_below(&child, levels - 1));
        return versions.next();
    }
    let rollouts = newest_first.filter(|file| leaf(file).ends_with(".jsonl"));
    rollouts.take(MAX_TRIES).find_map(|file| version_in(&file))
}

/// The scan of the logs reports a rollout that cannot be read.
fn version_in(rollout: &Path) -> Option<Version> {
    let file = disk::open(rollout).ok()?.take(MAX_LINE_BYTES);
    let line = BufReader::new(file).lines().next()?.ok()?;
    let first: FirstLine = serde_json::from_str(&line).ok()?;
    Version::parse(&first.payload.cli_version).ok()
}

/// The defaults of `version`, or of the newest release if that is not known.
pub fn defaults(version: Option<&Version>) -> &'static CodexRelease {
    let releases = &FACTS.codex.releases;
    let applies = |release: &&CodexRelease| match (version, Version::parse(&release.since)) {
        // An alpha has the defaults of the release that it leads to.
        (Some(version), Ok(since)) => {
            Version::new(version.major, version.minor, version.patch) >= since
        }
        _ => true,
    };
    releases.iter().rfind(applies).unwrap_or(&releases[0])
}
