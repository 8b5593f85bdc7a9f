//! Reads what is new in a log of JSON lines, plain or compressed, and tells whether its format is understood.

use super::lines::{Chunk, ChunkReader, Decompressed, Metered, Position, last_activity, lossy};
use super::parser::{Context, Line, LineKind, Parser};
use super::{Bookmark, Cursor, Flaw, ReadRequest, Reader, Reading};
use crate::disk::{self, Stamp};
use crate::time::Time;
use memchr::{memchr, memmem, memrchr};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

#[derive(Default)]
pub struct JsonLinesReader<P: Parser> {
    buffer: Vec<u8>,
    cache: P::Cache,
}

/// What the cursor holds, as JSON.
#[derive(Default, Serialize, Deserialize)]
#[serde(bound = "")]
struct ReadState<P: Parser> {
    position: Position,
    log: Log<P>,
}

/// What a log's lines have shown so far.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(bound = "")]
struct Log<P: Parser> {
    parser: P,
    last_active: Option<Time>,
    has_known_record: bool,
    has_unknown_line: bool,
}

/// Whether the file still holds all that was read up to `cursor`, which may be an earlier release's.
pub fn still_holds(path: &Path, cursor: &Cursor) -> bool {
    /// The part of `ReadState` that every release has.
    #[derive(Deserialize)]
    struct AnyRelease {
        position: Position,
    }
    let Ok(AnyRelease { position }) = serde_json::from_str(&cursor.0) else {
        return false;
    };
    let is_valid = disk::open(path).and_then(|file| position.is_valid_in(&file));
    matches!(is_valid, Ok(true))
}

impl<P: Parser> Reader for JsonLinesReader<P> {
    fn read(&mut self, request: &ReadRequest<'_>) -> io::Result<Reading> {
        let mut file = disk::open(request.path)?;
        let metadata = file.metadata()?;
        let stamp = Stamp::from(&metadata);
        let is_compressed = request.path.extension().is_some_and(|end| end == "zst");
        let earlier = match request.resume_from {
            Some(bookmark) if !is_compressed => ReadState::resume(&mut file, stamp, bookmark)?,
            _ => None,
        };
        let resumed = earlier.is_some();
        let mut state: ReadState<P> = earlier.unwrap_or_default();
        let mut context = Context {
            request,
            cache: &mut self.cache,
            findings: Vec::new(),
            modified: metadata.modified()?.into(),
            has_damaged_line: false,
        };

        let start = file.seek(SeekFrom::Start(state.position.offset))?;
        let progress = request.progress;
        progress.advance(start);
        let mut on_disk = Metered {
            file: &file,
            progress,
        };
        let text: &mut dyn Read = if is_compressed {
            &mut Decompressed::new(on_disk)?
        } else {
            &mut on_disk
        };
        let chunks = ChunkReader::new(text, start, &mut self.buffer);
        let ending = state.log.read_all(chunks, &mut context)?;
        let end = if is_compressed {
            metadata.len()
        } else {
            ending.offset
        };
        state.position = Position::new(&file, end)?;

        let last_active = ending.log.last_active;
        let parser = ending.log.parser;
        context.findings.extend(parser.conclusions(last_active));
        let mut session = parser.session(request, context.cache);
        session.last_active = last_active;
        let cursor = Cursor(serde_json::to_string(&state)?);
        Ok(Reading {
            bookmark: Bookmark { stamp, cursor },
            resumed,
            session,
            findings: context.findings,
            flaw: ending.flaw,
        })
    }
}

impl<P: Parser> ReadState<P> {
    /// The state at `bookmark`, if the file has only been appended to since.
    fn resume(file: &mut File, stamp: Stamp, bookmark: &Bookmark) -> io::Result<Option<Self>> {
        if stamp.identity != bookmark.stamp.identity || stamp.size <= bookmark.stamp.size {
            return Ok(None);
        }
        let Ok(mut state) = serde_json::from_str::<Self>(&bookmark.cursor.0) else {
            return Ok(None);
        };
        if !state.position.is_valid_in(file)? {
            return Ok(None);
        }
        state.log.parser.resume(file)?;
        Ok(Some(state))
    }
}

struct Ending<P: Parser> {
    /// The end of the last whole line.
    offset: u64,
    /// With the line that follows it, if there is one.
    log: Log<P>,
    flaw: Option<Flaw>,
}

impl<P: Parser> Log<P> {
    fn read_all(
        &mut self,
        mut chunks: ChunkReader<'_>,
        context: &mut Context<'_, P>,
    ) -> io::Result<Ending<P>> {
        while let Some(chunk) = chunks.next_chunk()? {
            self.read(chunk, context);
        }
        let mut flaw = chunks.flaw();
        if flaw.is_none() && context.has_damaged_line {
            flaw = Some(Flaw::DamagedLine);
        }

        // A last line with no line end may be whole. It is read now, and again when its end comes,
        // so it must leave no trace in the cursor. Nor is it damaged: it may be half written.
        let unfinished = chunks.unfinished_line();
        let mut log = self.clone();
        log.read(unfinished, context);
        let is_foreign = log.has_unknown_line || chunks.flaw().is_some();
        if is_foreign && !log.has_known_record {
            flaw = Some(Flaw::NotUnderstood);
        }
        Ok(Ending {
            offset: unfinished.offset,
            log,
            flaw,
        })
    }

    fn read(&mut self, chunk: Chunk<'_>, context: &mut Context<'_, P>) {
        self.feed_matching_lines(chunk, context);
        self.has_known_record |= self.parser.has_met_known_record();
        self.look_for_known_record(chunk);
        let activity = last_activity(chunk, context.modified);
        self.last_active = self.last_active.max(activity);
    }

    fn look_for_known_record(&mut self, chunk: Chunk<'_>) {
        let mut rest = chunk.bytes;
        while !rest.is_empty() && !self.has_known_record {
            let length = memchr(b'\n', rest).map_or(rest.len(), |newline| newline + 1);
            let (line, after) = rest.split_at(length);
            rest = after;
            match P::classify(&lossy(line)) {
                Ok(LineKind::Known) => self.has_known_record = true,
                Ok(LineKind::Header) => {}
                // It is blank, or was cut short.
                Err(error) if error.is_eof() => {}
                Ok(LineKind::Unknown) | Err(_) => self.has_unknown_line = true,
            }
        }
    }

    /// Gives the parser each line that holds a marker or an awaited text, in order.
    fn feed_matching_lines(&mut self, chunk: Chunk<'_>, context: &mut Context<'_, P>) {
        let bytes = chunk.bytes;
        let next_marker = |from| P::find_marker(bytes, from).unwrap_or((bytes.len(), ""));
        let mut from = 0;
        let (mut marker_start, mut marker) = next_marker(0);
        loop {
            if marker_start < from {
                (marker_start, marker) = next_marker(from);
            }
            // What is awaited changes with every line that is fed, so it is searched for only up to the marker.
            let mut hit = marker_start;
            for awaited in self.parser.awaited() {
                if let Some(distance) = memmem::find(&bytes[from..hit], awaited.as_bytes()) {
                    hit = from + distance;
                }
            }
            if hit == bytes.len() {
                return;
            }
            let before = &bytes[from..hit];
            let start = memrchr(b'\n', before).map_or(from, |newline| from + newline + 1);
            let after = &bytes[hit..];
            let end = memchr(b'\n', after).map_or(bytes.len(), |newline| hit + newline + 1);
            let line = Line {
                bytes: &bytes[start..end],
                offset: chunk.offset + start as u64,
                marker: if marker_start < end { marker } else { "" },
            };
            if self.parser.feed(line, context).is_err() {
                note_unreadable(line, context);
            }
            from = end;
        }
    }
}

/// A whole record of a new shape may be a use, and so may a damaged one that speaks of a skill.
fn note_unreadable<P: Parser>(line: Line<'_>, context: &mut Context<'_, P>) {
    let is_json = serde_json::from_str::<IgnoredAny>(&line.text()).is_ok();
    context.has_damaged_line |= !is_json;
    if is_json || (line.is_finished() && line.text().to_lowercase().contains("skill")) {
        context.add_unreadable(line);
    }
}
