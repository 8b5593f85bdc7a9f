//! Reads a file that was compressed with Zstandard.

use super::ReadProgress;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

/// The text of all of a file's frames. ruzstd by itself stops after the first.
pub struct Decompressed<'a> {
    frame: StreamingDecoder<BufReader<&'a File>, FrameDecoder>,
}

impl<'a> Decompressed<'a> {
    pub fn new(file: &'a File) -> io::Result<Decompressed<'a>> {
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

/// Lets a read be cancelled, but counts none of its bytes: the total is that of the files on disk.
pub struct Uncounted<'a>(pub &'a dyn ReadProgress);

impl ReadProgress for Uncounted<'_> {
    fn advance(&self, _bytes: u64) {}

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
