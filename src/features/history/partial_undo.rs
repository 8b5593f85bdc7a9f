//! Takes back a part of a change, such as one pack of a review. That is a change of its own.

use crate::agent::claude::settings::{OVERRIDES, PLUGINS, denied_subagent};
use crate::agent::outcome::State;
use crate::change::journal::JournalEntry;
use crate::change::{Edit, Op};
use crate::disk::configs::Dialect;
use crate::error::refuse;
use crate::features::plan::draft::Draft;
use crate::features::plan::{Request, Summary};
use crate::shelf::Shelf;
use crate::skill::identity::SkillKey;
use crate::skill::name::SUBAGENT_PREFIX;
use crate::store::step::Step;
use crate::words::some_of;
use anyhow::Result;

/// What a change did to one skill, subagent or plugin, and is still so.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub pack: Option<String>,
    /// The rows that it is about.
    pub keys: Vec<SkillKey>,
    way_back: WayBack,
}

#[derive(Clone, Debug)]
enum WayBack {
    Step(Step),
    Restore,
    /// Through the switch of an agent other than Claude Code.
    TurnOn,
}

/// By pack, and then by name.
pub fn parts(shelf: &Shelf, change: &JournalEntry) -> Vec<Part> {
    let mut parts = Vec::new();
    if !change.stands() || change.is_undo() {
        return parts;
    }
    for op in &change.ops {
        match op {
            Op::Edit(edit) if !shelf.agent().has_gentle_states() => {
                parts.extend(switch_parts(shelf, edit))
            }
            Op::Edit(edit) => parts.extend(settings_parts(shelf, edit)),
            Op::Move { to, .. } => {
                let archived = shelf.inputs.archive.iter().find(|item| item.entry == *to);
                parts.extend(archived.map(|item| Part {
                    name: item.candidate.name.to_string(),
                    pack: None,
                    keys: vec![SkillKey::of(&item.candidate)],
                    way_back: WayBack::Restore,
                }));
            }
            _ => {}
        }
    }
    parts.sort_by(|a, b| {
        (a.pack.is_none(), &a.pack, &a.name).cmp(&(b.pack.is_none(), &b.pack, &b.name))
    });
    parts
}

/// For the parts that `selectors` name. Each must name one.
pub fn request(
    shelf: &Shelf,
    change: &JournalEntry,
    selectors: &[String],
) -> anyhow::Result<Request> {
    let mut left = parts(shelf, change);
    let all = left.clone();
    let mut chosen = Vec::new();
    for selector in selectors {
        let keys = shelf.select_keys(&shelf.selector(selector));
        let fits =
            |part: &Part| part.name == *selector || part.keys.iter().any(|key| keys.contains(key));
        if !all.iter().any(fits) {
            return Err(refuse(
                format!(
                    "change {} did nothing to {selector} that still holds here",
                    change.id
                ),
                "Nothing was changed.",
            ));
        }
        chosen.extend(left.extract_if(.., |part| fits(part)));
    }
    Ok(of_parts(change.id, chosen))
}

pub fn of_parts(change: i64, parts: Vec<Part>) -> Request {
    Request::new(move |draft| draft.take_back(change, &parts))
}

/// The skills that the edit names, by name or by path, and that its file still turns off.
fn switch_parts(shelf: &Shelf, edit: &Edit) -> Vec<Part> {
    let mut words = Vec::new();
    for key in edit.keys.iter().filter(|key| key.after.is_some()) {
        words.push(key.key.name.trim_end_matches(" *"));
    }
    for item in edit.items.iter().filter(|item| item.is_present) {
        let item = &item.item;
        words.extend(
            item.as_str()
                .or(item["name"].as_str())
                .or(item["path"].as_str()),
        );
    }
    let mut parts = Vec::new();
    for row in &shelf.rows {
        let is_named = |word: &&str| {
            *word == row.name() || row.candidate.real.as_deref() == Some(word.as_ref())
        };
        if row.outcome.state_file.as_ref() == Some(&edit.file) && words.iter().any(is_named) {
            parts.push(Part {
                name: row.name().to_owned(),
                pack: row.pack.as_ref().map(|pack| pack.name.clone()),
                keys: vec![row.key.clone()],
                way_back: WayBack::TurnOn,
            });
        }
    }
    parts
}

fn settings_parts(shelf: &Shelf, edit: &Edit) -> Vec<Part> {
    let mut layers = shelf.setup().settings.layers.iter();
    let Some(layer) = layers.find(|layer| layer.path == edit.file) else {
        return Vec::new();
    };
    let mut steps = Vec::new();
    for key in &edit.keys {
        let is_switch = key.key.maps == [OVERRIDES] || key.key.maps == [PLUGINS];
        if is_switch && key.before != key.after && layer.get(&key.key.path()) == key.after.as_ref()
        {
            let step = Step::setting(&edit.file, key.key.clone(), key.before.clone());
            steps.push((key.key.name.clone(), step));
        }
    }
    for item in &edit.items {
        let rule = item.item.as_str().unwrap_or_default();
        if let Some(name) = denied_subagent(rule)
            && layer.has_item(&item.list.path(), rule) == item.is_present
        {
            let step = Step::Item {
                file: edit.file.clone(),
                dialect: Dialect::Settings,
                list: item.list.clone(),
                item: item.item.clone(),
                present: item.was_present,
            };
            steps.push((format!("{SUBAGENT_PREFIX}{name}"), step));
        }
    }

    let part = |(name, step): (String, Step)| {
        let rows: Vec<_> = match shelf.setup().plugin(&name) {
            Some(plugin) => shelf.plugin_rows(&plugin.id).collect(),
            None => shelf.named(&name).collect(),
        };
        let pack = rows.first().and_then(|row| row.pack.as_ref());
        Part {
            pack: pack.map(|pack| pack.name.to_string()),
            keys: rows.iter().map(|row| row.key.clone()).collect(),
            way_back: WayBack::Step(step),
            name,
        }
    };
    steps.into_iter().map(part).collect()
}

impl Draft<'_> {
    pub fn take_back(&mut self, change: i64, parts: &[Part]) -> Result<Summary> {
        let mut archived = Vec::new();
        let mut turned_off = Vec::new();
        let mut names = Vec::new();
        for part in parts {
            match &part.way_back {
                WayBack::Step(step) => self.push(step.clone()),
                WayBack::Restore => archived.extend_from_slice(&part.keys),
                WayBack::TurnOn => turned_off.extend_from_slice(&part.keys),
            }
            names.push(part.name.clone());
        }
        if !turned_off.is_empty() {
            self.set_state(&turned_off, State::On, None)?;
        }
        if !archived.is_empty() {
            self.restore(&archived, &[])?;
        }
        names.dedup();
        let object = format!("change {change} for {}", some_of(names));
        Ok(Summary::new("take back", "took back", object))
    }
}
