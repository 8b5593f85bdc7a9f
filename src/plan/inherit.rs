//! Hands what is known of a skill on to the one that takes its place.

use super::draft::Draft;
use crate::change::Step;
use crate::shelf::Row;
use crate::skill::identity::Identity;
use crate::skill::lineage::Predecessor;
use crate::store::decisions::Topic;
use serde_json::{Value, json};

impl Draft<'_> {
    /// From now on the uses that `row` has had so far count for `heir`, which is kept if `row` is.
    pub fn pass_on_history(&mut self, row: &Row, heir: &Identity) {
        let identity = row.identity.to_string();
        let inherited = self.shelf.inputs.lineage.get(&identity);
        let mut predecessors = inherited.cloned().unwrap_or_default();
        predecessors.push(Predecessor {
            identity,
            until: self.shelf.now(),
        });
        self.push(Step::Record {
            topic: Topic::Formerly,
            key: heir.to_string(),
            value: Some(json!(predecessors)),
        });
        if row.kept {
            self.push(Step::Record {
                topic: Topic::Keep,
                key: heir.to_string(),
                value: Some(Value::Bool(true)),
            });
        }
    }
}
