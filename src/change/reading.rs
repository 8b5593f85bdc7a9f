//! Opens the journal and the records for whoever only reads them.

use super::moved_home;
use crate::env::Env;
use crate::store::Db;
use crate::store::schema::DECISIONS;
use anyhow::Result;

/// The user's decisions, as they apply to this home. It creates nothing.
pub fn read_decisions(env: &Env) -> Result<Db> {
    let mut db = open(env)?;
    moved_home::follow_for_reading(env, &mut db)?;
    Ok(db)
}

/// A store that cannot be opened in place, as on a full disk, is read into memory.
fn open(env: &Env) -> Result<Db> {
    if !env.data_dir.join(DECISIONS.file).exists() {
        return Db::in_memory(env, &DECISIONS);
    }
    match Db::open(env, &DECISIONS) {
        Ok(db) => Ok(db),
        Err(error) => {
            let mut db = Db::in_memory(env, &DECISIONS)?;
            db.notices.push(format!("{error:#}"));
            Ok(db)
        }
    }
}
