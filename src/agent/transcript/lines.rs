//! Reads a growing file of JSON lines in chunks, and knows where it stopped.

use super::{Flaw, ScanProgress};
use crate::time::Time;
use memchr::memmem::Finder;
use memchr::{memchr, memrchr};
use rustc_hash::FxBuildHasher;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::LazyLock;

/// Small enough to stay in the processor's cache between the read and the search.
const CHUNK: usize = 128 << 10;
const MAX_LINE: usize = 64 << 20;
/// How many bytes are looked at to recognise a file.
const SAMPLE: usize = 1024;

/// The end of a whole line, with enough to tell later whether the file was appended to or rewritten.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Position {
    pub offset: u64,
    /// A hash of the file's first bytes and of those before `offset`.
    /// A build that hashes differently only reads the file again.
    anchor: u64,
}

impl Position {
    pub fn new(mut file: &File, offset: u64) -> io::Result<Position> {
        let length = offset.min(SAMPLE as u64);
        let mut bytes = Vec::with_capacity(2 * SAMPLE);
        for start in [0, offset - length] {
            file.seek(SeekFrom::Start(start))?;
            file.take(length).read_to_end(&mut bytes)?;
        }
        let anchor = FxBuildHasher.hash_one(bytes);
        Ok(Position { offset, anchor })
    }

    pub fn is_valid_in(&self, file: &File) -> io::Result<bool> {
        Ok(Position::new(file, self.offset)?.anchor == self.anchor)
    }
}

/// Some lines, and where in the file they start.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub offset: u64,
    pub bytes: &'a [u8],
}

/// Hands out a file's whole lines, many at a time.
pub struct ChunkReader<'a> {
    file: &'a mut dyn Read,
    buffer: &'a mut Vec<u8>,
    /// The end of the last whole line, in the file.
    offset: u64,
    /// `buffer[..handed_out]` is the last chunk, and `buffer[handed_out..filled]` the start of a line.
    handed_out: usize,
    filled: usize,
    /// The bytes thrown away so far of a line that is over the limit.
    skipped: u64,
    flaw: Option<Flaw>,
}

impl<'a> ChunkReader<'a> {
    /// `file` has been read up to `offset`, which is the start of a line. `buffer` is only room,
    /// which the caller keeps for the next file.
    pub fn new(file: &'a mut dyn Read, offset: u64, buffer: &'a mut Vec<u8>) -> ChunkReader<'a> {
        // The room that one very long line took is given back.
        buffer.truncate(8 * CHUNK);
        buffer.shrink_to(8 * CHUNK);
        ChunkReader {
            file,
            buffer,
            offset,
            handed_out: 0,
            filled: 0,
            skipped: 0,
            flaw: None,
        }
    }

    /// `None` at the end of the file.
    pub fn next_chunk(&mut self) -> io::Result<Option<Chunk<'_>>> {
        self.buffer.copy_within(self.handed_out..self.filled, 0);
        self.filled -= self.handed_out;
        self.handed_out = 0;
        let Some(end) = self.fill_to_line_end()? else {
            return Ok(None);
        };
        let mut start = 0;
        if self.skipped > 0 {
            // The first line is the rest of the one that was too long.
            start = memchr(b'\n', &self.buffer[..end]).map_or(0, |newline| newline + 1);
        }
        let buffer_offset = self.offset + self.skipped;
        self.offset = buffer_offset + end as u64;
        self.skipped = 0;
        self.handed_out = end;
        Ok(Some(Chunk {
            offset: buffer_offset + start as u64,
            bytes: &self.buffer[start..end],
        }))
    }

    /// What follows the file's last line end, once every chunk has been taken.
    pub fn unfinished_line(&self) -> Chunk<'_> {
        let end = if self.skipped > 0 { 0 } else { self.filled };
        Chunk {
            offset: self.offset,
            bytes: &self.buffer[..end],
        }
    }

    pub fn flaw(&self) -> Option<Flaw> {
        self.flaw
    }

    /// Reads until the buffer holds a line end, and returns the index after the last one.
    fn fill_to_line_end(&mut self) -> io::Result<Option<usize>> {
        loop {
            if self.filled > MAX_LINE {
                self.flaw = Some(Flaw::LineTooLong);
                self.skipped += self.filled as u64;
                self.filled = 0;
            }
            let searched = self.filled;
            if self.read_more()? == 0 {
                return Ok(None);
            }
            let new_bytes = &self.buffer[searched..self.filled];
            let is_file_start = self.offset == 0 && self.skipped == 0 && searched == 0;
            if is_file_start && !starts_like_json_lines(new_bytes) {
                self.flaw = Some(Flaw::NotJsonLines);
            }
            if let Some(newline) = memrchr(b'\n', new_bytes) {
                return Ok(Some(searched + newline + 1));
            }
        }
    }

    fn read_more(&mut self) -> io::Result<usize> {
        if self.buffer.len() - self.filled < CHUNK / 2 {
            self.buffer.resize(self.filled + CHUNK, 0);
        }
        let end = self.buffer.len().min(self.filled + CHUNK);
        let count = self.file.read(&mut self.buffer[self.filled..end])?;
        self.filled += count;
        Ok(count)
    }
}

/// The line that starts at `offset`.
pub fn line_at(file: &mut File, offset: u64) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(offset))?;
    let mut line = Vec::new();
    BufReader::new(file.take(MAX_LINE as u64)).read_until(b'\n', &mut line)?;
    Ok(line)
}

/// The bytes as text, without a byte order mark, and with what is not UTF-8 replaced.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_with_bom_removal(bytes).0
}

fn starts_like_json_lines(bytes: &[u8]) -> bool {
    let sample = lossy(&bytes[..bytes.len().min(SAMPLE)]);
    let text = sample.trim_start();
    let has_old_mac_line_ends = text.contains("}\r{");
    (text.is_empty() || text.starts_with('{')) && !has_old_mac_line_ends
}

/// The text of all of a file's frames. ruzstd by itself stops after the first.
pub struct Decompressed<'a> {
    frame: StreamingDecoder<BufReader<Metered<'a>>, FrameDecoder>,
}

impl<'a> Decompressed<'a> {
    pub fn new(file: Metered<'a>) -> io::Result<Decompressed<'a>> {
        let frame = StreamingDecoder::new(BufReader::new(file)).map_err(|_| damaged())?;
        Ok(Decompressed { frame })
    }
}

impl Read for Decompressed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.frame.read(buffer).map_err(|_| damaged())?;
            if count > 0 || self.frame.get_mut().fill_buf()?.is_empty() {
                return Ok(count);
            }
            let fresh = BufReader::with_capacity(0, *self.frame.get_ref().get_ref());
            let rest = std::mem::replace(self.frame.get_mut(), fresh);
            self.frame = StreamingDecoder::new(rest).map_err(|_| damaged())?;
        }
    }
}

fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "it cannot be decompressed")
}

/// A file whose bytes count towards a scan's progress as they are read, until that is cancelled.
#[derive(Clone, Copy)]
pub struct Metered<'a> {
    pub file: &'a File,
    pub progress: &'a ScanProgress,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.progress.is_cancelled() {
            return Err(io::Error::other("the scan was cancelled"));
        }
        let count = self.file.read(buffer)?;
        self.progress.advance(count as u64);
        Ok(count)
    }
}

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
