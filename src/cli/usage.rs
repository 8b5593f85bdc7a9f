//! `usage`: the uses of every skill that has one, whether or not it is still there.

use super::json;
use super::output::Output;
use super::session::Session;
use crate::agent::claude::facts::FACTS;
use crate::shelf::Row;
use crate::shelf::credit::Tally;
use crate::skill::identity::{Identity, Owner};
use crate::words::count;
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap, HashSet};

pub fn usage(session: &Session) -> Result<Output> {
    let shelf = session.scanned(false)?.shelf();
    let (inputs, now) = (&shelf.inputs, shelf.now());
    let mut known: HashMap<Identity, (String, Option<&Row>)> = inputs
        .elsewhere
        .iter()
        .map(|other| {
            (
                Identity::of(other),
                (format!("project/{}", other.name), None),
            )
        })
        .collect();
    known.extend(
        shelf
            .rows
            .iter()
            .rev()
            .map(|row| (row.identity.clone(), (row.id(), Some(row)))),
    );
    let archived: HashSet<Identity> = inputs
        .archive
        .iter()
        .map(|item| Identity::of(&item.candidate))
        .collect();
    let own = shelf
        .rows
        .iter()
        .filter(|row| row.last.is_some())
        .map(|row| &row.identity);
    let is_built_in =
        |identity: &Identity| identity.owner == Owner::Unknown && FACTS.is_command(&identity.name);
    let identities: BTreeSet<&Identity> = shelf
        .credits
        .tallies
        .keys()
        .filter(|identity| !is_built_in(identity))
        .chain(own)
        .collect();
    let mut all: Vec<(&Identity, std::sync::Arc<Tally>)> = identities
        .into_iter()
        .map(|identity| (identity, shelf.credits.tally(identity)))
        .collect();
    all.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.total()));
    let (mut skills, mut lines) = (Vec::new(), Vec::new());
    for (identity, tally) in &all {
        let (id, row) = known.get(identity).cloned().unzip();
        let Some(last) = row.flatten().map_or(tally.last, |row| row.last) else {
            continue;
        };
        let project = if let Owner::Project(folder) = &identity.owner {
            Some(folder.as_path())
        } else {
            None
        };
        let fate = if id.is_some() {
            ""
        } else if archived.contains(identity) {
            "archived"
        } else {
            "gone"
        };
        let from = project
            .map(|project| shelf.env().show(project))
            .or(id
                .as_ref()
                .and_then(|id| Some(id.split_once('/')?.0.to_owned())))
            .unwrap_or_default();
        let [user, model, preloaded] =
            [tally.user, tally.model, tally.preloaded].map(|uses| uses.to_string());
        lines.push([
            identity.name.clone(),
            from,
            user,
            model,
            preloaded,
            last.ago(now),
            fate.to_owned(),
        ]);
        skills.push(json!({ "name": identity.name, "id": id, "project": json::path(project), "uses": json::uses(tally, Some(last)), "archived": fate == "archived" }));
    }
    let failing: Vec<_> = all.iter().filter(|(_, tally)| tally.failures > 0).collect();
    let since = inputs.history.since();
    let mut out = Output::default();
    out.table(
        [
            "Name",
            "From",
            ">You",
            ">Model",
            ">Preloaded",
            "Last used",
            "",
        ],
        lines,
    );
    out.line("");
    out.line(since.map_or_else(
        || "No session has been recorded yet.".to_owned(),
        |since| {
            format!(
                "{} since {}.",
                count(inputs.history.sessions.len(), "session"),
                since.day(now)
            )
        },
    ));
    shelf
        .gaps()
        .into_iter()
        .for_each(|gaps| out.line(format!("Deleted before skillshelf could read it: {gaps}.")));
    for (identity, tally) in failing.iter().filter(|(_, tally)| tally.failures > 1) {
        out.line(format!(
            "Keeps failing: {}, {}, last {}.",
            identity.name,
            count(tally.failures, "call"),
            tally.last_failure.unwrap_or_default().ago(now)
        ));
    }
    let failure = |(identity, tally): &&(&Identity, std::sync::Arc<Tally>)| json!({ "name": identity.name, "calls": tally.failures, "last": json::time(tally.last_failure) });
    let gaps: Vec<Value> = inputs
        .history
        .coverage
        .gaps()
        .iter()
        .map(|gap| json!({ "from": gap.start.rfc3339(), "to": gap.end.rfc3339() }))
        .collect();
    Ok(out.with(json!({
        "since": json::time(since), "skills": skills, "covered_since": json::time(shelf.covered), "gaps": gaps,
        "sessions": inputs.history.sessions.len(), "failing": failing.iter().map(failure).collect::<Vec<_>>(),
    })))
}
