//! Files in skillshelf's own folder that only save time. One that is missing, damaged or another
//! build's is made again.

use crate::disk::{self, Stamp};
use crate::env::Env;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::Path;

/// To read fewer bytes again is quicker than to store what was found in them.
const WORTH_STORING: i64 = 1 << 20;

pub fn load<T: DeserializeOwned>(env: &Env, name: &str) -> Option<T> {
    let bytes = disk::read(&env.data_dir.join(name), disk::JSON_LIMIT).ok()?;
    let (build, value): (Stamp, T) = serde_json::from_slice(&bytes).ok()?;
    (Some(build) == this_build()).then_some(value)
}

/// A failure only costs the next command the time to work it out again.
pub fn store(env: &Env, name: &str, value: &impl Serialize) {
    let write = || -> io::Result<()> {
        let file = tempfile::NamedTempFile::new_in(&env.data_dir)?;
        std::fs::write(&file, serde_json::to_vec(&(this_build(), value))?)?;
        file.persist(env.data_dir.join(name))?;
        Ok(())
    };
    write().ok();
}

/// Another build may go by other rules.
fn this_build() -> Option<Stamp> {
    Stamp::of(&std::env::current_exe().ok()?)
}

/// What was worked out from each file, for as long as the file stays as it is.
#[derive(Default, Serialize, Deserialize)]
pub struct ByStamp<T> {
    files: FxHashMap<String, (Stamp, T)>,
    /// The size of the files that were added since it was last stored.
    #[serde(skip)]
    new_bytes: i64,
}

impl<T> ByStamp<T> {
    pub fn get(&self, file: &Path, stamp: Stamp) -> Option<&T> {
        let (known, value) = self.files.get(file.to_str()?)?;
        (*known == stamp).then_some(value)
    }

    pub fn insert(&mut self, file: &Path, stamp: Stamp, value: T) {
        if let Some(file) = file.to_str() {
            self.new_bytes += stamp.size;
            self.files.insert(file.to_owned(), (stamp, value));
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.files.values().map(|(_, value)| value)
    }

    /// Says whether enough is new to be worth storing, and if so forgets the files that are gone.
    pub fn prepare_to_store(&mut self) -> bool {
        if self.new_bytes < WORTH_STORING {
            return false;
        }
        self.new_bytes = 0;
        self.files.retain(|file, _| disk::taken(file.as_ref()));
        true
    }
}
