//! Locks that keep two skillshelf processes apart.

use crate::platform;
use anyhow::Result;
use std::fs::File;
use std::path::Path;

/// Held until it is dropped, or the process dies. It is a file of its own, because a lock does not survive a rename.
pub struct FileLock(#[expect(dead_code, reason = "held for its lock")] File);

impl FileLock {
    pub fn wait(folder: &Path, name: &str) -> Result<FileLock> {
        let file = open_lock_file(folder, name)?;
        file.lock()?;
        Ok(FileLock(file))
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
