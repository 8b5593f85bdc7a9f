//! When a session was last active, found without parsing its lines.

use super::lines::Chunk;
use crate::time::Time;
use memchr::memmem::Finder;
use memchr::{memchr, memrchr};
use std::sync::LazyLock;

const KEY: &[u8] = b"\"timestamp\":";
static KEY_FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(KEY));

/// The last timestamp in `chunk`. The file's own time would do, but a copy changes it.
pub fn last_activity(chunk: Chunk<'_>, modified: Time) -> Option<Time> {
    let time = last_timestamp(chunk.bytes)?;
    // A tool's result can hold any date, but no record is much later than the file's last write.
    if time > modified.plus_days(1) {
        return None;
    }
    Some(time)
}

/// The value of the last `timestamp` key in `bytes`.
pub fn last_timestamp(bytes: &[u8]) -> Option<Time> {
    let after_key = &bytes[last_key(bytes)? + KEY.len()..];
    let after_quote = after_key.trim_ascii_start().strip_prefix(b"\"")?;
    let value = &after_quote[..memchr(b'"', after_quote)?];
    Time::parse(str::from_utf8(value).ok()?)
}

/// The lines are taken from the last, and each is searched forwards, since only that is vectorised.
fn last_key(mut bytes: &[u8]) -> Option<usize> {
    while !bytes.is_empty() {
        let start = memrchr(b'\n', bytes).unwrap_or(0);
        if let Some(offset) = KEY_FINDER.find_iter(&bytes[start..]).last() {
            return Some(start + offset);
        }
        bytes = &bytes[..start];
    }
    None
}
