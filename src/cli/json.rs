//! The JSON forms of the things that several commands print. docs/json.md lists the fields; they are a contract.

use crate::change::archive::Archived;
use crate::check::Finding;
use crate::shelf::credit::Tally;
use crate::shelf::{Row, Shelf};
use crate::skill::identity::Identity;
use crate::time::Time;
use serde_json::{Value, json};
use std::path::Path;

pub fn path(path: Option<&Path>) -> Value {
    json!(path.map(Path::to_string_lossy))
}

pub fn time(time: Option<Time>) -> Value {
    json!(time.map(Time::rfc3339))
}

pub fn uses(tally: &Tally, last: Option<Time>) -> Value {
    json!({ "user": tally.user, "model": tally.model, "preloaded": tally.preloaded, "total": tally.total(), "last": time(last) })
}

pub fn skill(shelf: &Shelf, row: &Row) -> Value {
    let (candidate, outcome) = (&row.candidate, &row.outcome);
    json!({
        "id": row.id(), "name": row.name(), "scope": candidate.scope, "kind": candidate.kind,
        "project": path(candidate.project()), "path": path(candidate.path.as_deref()),
        "description": candidate.doc.as_ref().map(|doc| &doc.description),
        "state": outcome.state, "status": outcome.status, "reason": outcome.reason.as_ref().map(|reason| reason.text(shelf.env())), "unused": row.is_unused(),
        "listing_width": row.cost.width, "listing_tokens": row.cost.tokens, "body_tokens": shelf.body_tokens(candidate),
        "uses": uses(&row.uses, row.last),
        "verdict": row.verdict.label(), "kept": row.kept, "alias": outcome.alias, "plugin": candidate.plugin,
        "link": path(candidate.link.as_deref()), "state_file": path(outcome.state_file.as_deref()),
        "offered": { "sessions": row.offer.sessions, "described": row.offer.described, "first": time(row.offer.first) },
    })
}

pub fn archived(shelf: &Shelf, item: &Archived) -> Value {
    let (candidate, tally) = (
        &item.candidate,
        shelf.credits.tally(&Identity::of(&item.candidate)),
    );
    json!({
        "id": format!("{}/{}", candidate.scope.as_str(), candidate.name), "name": candidate.name, "scope": candidate.scope, "kind": candidate.kind,
        "project": path(candidate.project()), "path": path(candidate.path.as_deref()),
        "description": candidate.doc.as_ref().map(|doc| &doc.description),
        "state": shelf.setup().settings.state(&candidate.name).map_or("on", |(state, _)| state.as_str()),
        "status": "off", "reason": item.reason(), "unused": false,
        "listing_width": 0, "listing_tokens": 0, "body_tokens": shelf.body_tokens(candidate), "uses": uses(&tally, tally.last),
        "archived": item.date, "origin": path(Some(&item.origin)), "put_back": item.put_back,
    })
}

pub fn finding(finding: &Finding) -> Value {
    json!({
        "rule": finding.rule.name(), "level": finding.level, "skill": finding.skill, "path": path(finding.path.as_deref()), "line": finding.line,
        "message": finding.message, "hint": finding.hint, "snippet": finding.snippet, "diff": finding.diff, "fixable": finding.fix.is_some(),
    })
}
