//! What is on record of a skill follows it: its uses, its keep, and where it came from.

use super::{Route, Ties};
use crate::env::parent;
use crate::error::refuse;
use crate::features::plan::PLAIN_NAME_HINT;
use crate::features::plan::draft::Draft;
use crate::shelf::Row;
use crate::skill::identity::{FormerSelf, Identity};
use crate::source::installs::LockTransfer;
use crate::source::repository::folder_name;
use crate::store::decisions::Topic;
use crate::store::step::Step;
use anyhow::Result;

impl Draft<'_> {
    pub(super) fn carry_history(&mut self, row: &Row, route: &Route) {
        let heir = Identity::of(&route.after);
        if heir == row.identity {
            return;
        }
        let inputs = &self.shelf.inputs;
        let old_key = row.identity.to_string();
        self.pass_on_history(row, &heir, Some(former_self(row)));
        if let Some(call) = inputs.left_down.get(&old_key) {
            self.record(Topic::LeftDown, heir.to_string(), call.0);
            self.forget(Topic::LeftDown, &old_key);
        }
        // The next skill of the old name starts afresh.
        if row.kept {
            self.forget(Topic::Keep, &old_key);
        }
        if inputs.lineage.contains_key(&old_key) {
            self.forget(Topic::Formerly, &old_key);
        }

        let is_over_budget = self.shelf.listing.dropped().next().is_some();
        let is_counted = inputs.setup.profile.counters.contains_key(row.name());
        if route.is_rename() && row.wants_description() && is_over_budget && is_counted {
            self.note(
                "Claude Code counts uses by name, and the listing is over budget, \
                 so its description may be dropped until it is used again.",
            );
        }
    }

    pub(super) fn carry_source(&mut self, route: &Route, ties: &Ties) -> Result<()> {
        let new_key = route.new_entry().to_string_lossy();
        let mut record = ties.install.clone();
        if record.is_some() {
            self.forget(Topic::Install, route.from.to_string_lossy());
        }
        if route.before.kind != route.after.kind && record.take().is_some() {
            self.note(format!(
                "As a skill, {} is no longer updated from the plugin that it came from.",
                route.before.name
            ));
        }
        // A record that a deleted skill has left at the new place is not this one's.
        if record.is_some() || self.shelf.survey.installs.contains(&*new_key) {
            self.push(Step::Record {
                topic: Topic::Install,
                key: new_key.into_owned(),
                value: record,
            });
        }
        match &ties.lock {
            Some(lock) => self.carry_lock_entry(route, lock),
            None => Ok(()),
        }
    }

    fn carry_lock_entry(&mut self, route: &Route, lock: &LockTransfer) -> Result<()> {
        let name = route.after.name.to_string();
        if lock.entry.has_credentials() {
            self.object(&route.before.name, self.credentials_note(&lock.from.file));
            return Ok(());
        }
        if lock.to.entry(&name).is_some() {
            let lock = self.show(&lock.to.file);
            return Err(refuse(
                format!("{lock} has an entry for another {name} already"),
                "Nothing was changed. Give it another name, or remove that entry.",
            ));
        }
        let folder = folder_name(&name);
        if route.is_rename() && folder != name {
            let message =
                format!("its lock entry would look for {name} in a folder named {folder}");
            return Err(refuse(message, PLAIN_NAME_HINT));
        }

        let new_name = route.is_rename().then_some(name.as_str());
        for step in lock.steps(self.shelf.env(), new_name, route.outdated_name_field()) {
            self.push(step);
        }
        if lock.to.file != lock.from.file {
            let lock = self.show(&lock.to.file);
            self.note(format!("Its lock entry moves to {lock}."));
        }
        if route.before.link.is_some()
            && let Some(folder) = route.before.real.as_deref().map(parent)
            && parent(folder).ends_with(".agents/skills")
        {
            self.note(format!(
                "The link still leads to {}, which keeps its name and place. \
                 `skillshelf update` keeps it current.",
                self.show(folder)
            ));
        }
        Ok(())
    }
}

fn former_self(row: &Row) -> FormerSelf {
    // What ran or was listed under the name of a copy that lost was the other copy.
    let mut names = Vec::new();
    if row.outcome.typed_runs.is_none() {
        names.push(row.name().to_owned());
        names.extend(row.outcome.alias.clone());
    }
    FormerSelf {
        names,
        project: row.candidate.main_checkout().map(Into::into),
        since: row.evidence.since,
        last: row.last,
    }
}
