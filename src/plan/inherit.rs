//! Hands what is known of a skill on to the one that takes its place.

use super::draft::Draft;
use crate::change::Step;
use crate::shelf::Row;
use crate::skill::identity::Identity;
use crate::skill::lineage::{FormerSelf, Predecessor};
use crate::store::decisions::Topic;
use serde_json::{Value, json};

impl Draft<'_> {
    /// From now on the uses that `row` has had so far count for `heir`, which is kept if `row` is.
    pub fn pass_on_history(&mut self, row: &Row, heir: &Identity) {
        self.pass_on_history_as(row, heir, None);
    }

    /// With `former_self`, the heir is the same skill, and gets its age and its record too.
    pub fn pass_on_history_as(
        &mut self,
        row: &Row,
        heir: &Identity,
        former_self: Option<FormerSelf>,
    ) {
        let identity = row.identity.to_string();
        let inherited = self.shelf.inputs.lineage.get(&identity);
        let mut predecessors = inherited.cloned().unwrap_or_default();
        predecessors.push(Predecessor {
            identity,
            until: self.shelf.now(),
            former_self,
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
