//! Locks that keep two skillshelf processes apart.

use crate::platform;
use anyhow::{Result, bail};
use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

/// Long enough for several other processes to have their turn.
const BRIEF_WAIT: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(2);

/// Held until it is dropped, or the process dies. It is a file of its own, because a lock does not survive a rename.
pub struct FileLock(#[expect(dead_code, reason = "held for its lock")] File);

impl FileLock {
    pub fn wait(folder: &Path, name: &str) -> Result<FileLock> {
        let file = open_lock_file(folder, name)?;
        file.lock()?;
        Ok(FileLock(file))
    }

    /// For a lock that is held only for moments, unless its holder is stopped or stuck.
    pub fn wait_briefly(folder: &Path, name: &str) -> Result<FileLock> {
        let file = open_lock_file(folder, name)?;
        let began = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(FileLock(file)),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) if began.elapsed() > BRIEF_WAIT => {
                    bail!("another skillshelf has locked {name}, and is busy or stopped")
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(RETRY_AFTER),
            }
        }
    }

    pub fn is_held(folder: &Path, name: &str) -> bool {
        open_lock_file(folder, name).is_ok_and(|file| file.try_lock().is_err())
    }
}

fn open_lock_file(folder: &Path, name: &str) -> Result<File> {
    platform::private_folder(folder)?;
    let file = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(folder.join(name))?;
    Ok(file)
}
