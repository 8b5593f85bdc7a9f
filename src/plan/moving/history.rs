//! What skillshelf itself knows of a skill follows it: its uses, its age and the user's decisions.

use super::{MoveNote, Route};
use crate::change::Step;
use crate::plan::draft::Draft;
use crate::shelf::Row;
use crate::skill::identity::Identity;
use crate::skill::lineage::FormerSelf;
use crate::store::decisions::Topic;

impl Draft<'_> {
    pub(super) fn carry_history(&mut self, row: &Row, route: &Route) {
        let heir = Identity::of(&route.after);
        if heir == row.identity {
            return;
        }
        let inputs = &self.shelf.inputs;
        let old_key = row.identity.to_string();
        self.pass_on_history_as(row, &heir, Some(former_self(row)));
        if let Some(call) = inputs.left_down.get(&old_key) {
            self.push(Step::Record {
                topic: Topic::LeftDown,
                key: heir.to_string(),
                value: Some(call.0.into()),
            });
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
            self.note_move(route, MoveNote::RankStartsOver);
        }
    }

    pub(super) fn forget(&mut self, topic: Topic, key: &str) {
        self.push(Step::Record {
            topic,
            key: key.to_owned(),
            value: None,
        });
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
