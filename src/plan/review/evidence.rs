//! What a card shows so that the user can judge its suggestion.

use super::Card;
use crate::agent::claude::plugins::Plugin;
use crate::shelf::Row;
use crate::shelf::pointers::Pointer;
use crate::shelf::survey::SurveyedShelf;

pub struct CardEvidence<'a> {
    /// What its entries in the listing cost now.
    pub tokens: usize,
    /// What they would cost with their descriptions.
    pub full_tokens: usize,
    /// `None` if the skill has left the shelf since the card was dealt.
    pub subject: Option<Subject<'a>>,
    pub named_by: Vec<Pointer>,
}

pub enum Subject<'a> {
    Skill(&'a Row),
    Plugin {
        plugin: &'a Plugin,
        in_use: Vec<&'a Row>,
        idle: Vec<&'a Row>,
    },
}

impl<'a> CardEvidence<'a> {
    pub fn of(shelf: &'a SurveyedShelf, card: &'a Card) -> CardEvidence<'a> {
        let rows: Vec<&Row> = card.rows(shelf).collect();
        let plugin = card.plugin.as_ref().and_then(|id| shelf.setup().plugin(id));
        let subject = match plugin {
            Some(plugin) => {
                let (in_use, idle) = rows.iter().partition(|row| row.is_in_use());
                Some(Subject::Plugin {
                    plugin,
                    in_use,
                    idle,
                })
            }
            None => rows.first().map(|row| Subject::Skill(row)),
        };
        let listed = rows.iter().filter(|row| row.outcome.status.in_listing());
        CardEvidence {
            tokens: listed.clone().map(|row| row.cost.tokens).sum(),
            full_tokens: listed.map(|row| row.full.tokens).sum(),
            subject,
            named_by: rows
                .iter()
                .flat_map(|row| pointers_from_outside(shelf, row))
                .collect(),
        }
    }
}

/// A pack that only names itself is not named by anything: what counts from within is a skill in
/// use, unless a whole plugin is in question.
fn pointers_from_outside(shelf: &SurveyedShelf, row: &Row) -> Vec<Pointer> {
    if row.candidate.plugin.is_some() {
        return super::plugin::outside_pointers(shelf, row);
    }
    let mut pointers = shelf.pointers(row);
    pointers
        .retain(|pointer| pointer.binding || pointer.pack.is_none() || pointer.pack != row.pack);
    pointers
}
