//! The review deck: which skills get a card, what each card offers, and the one choice that it suggests.

use super::{Request, default_level};
use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::settings::{OVERRIDES, PLUGINS, SettingsLevel, State};
use crate::present::facts::Fact;
use crate::shelf::Row;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::verdict::{MIN_SESSIONS, Verdict};
use crate::skill::candidate::Scope;
use crate::skill::identity::Identity;
use crate::skill::key::SkillKey;
use crate::words::{count, some_of, tokens};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Keep,
    NameOnly,
    #[serde(rename = "user-invocable-only")]
    UserOnly,
    Off,
    OffHere,
    Archive,
    Remove,
    PluginOff,
    /// Copy a plugin's used skills to the user's shelf, and turn the plugin off.
    CopyUsed,
}

impl Choice {
    pub fn label(self) -> &'static str {
        [
            "keep",
            "name-only",
            "user-only",
            "off",
            "off here",
            "archive",
            "remove",
            "plugin off",
            "copy used, plugin off",
        ][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Card {
    pub title: String,
    /// One row, or all of a plugin's.
    pub keys: Vec<SkillKey>,
    pub plugin: Option<String>,
    pub choices: Vec<Choice>,
    pub suggestion: Option<Choice>,
    /// Why that is suggested, or why nothing is.
    pub reason: String,
    /// Where a state goes, if not by the usual rule.
    to: Option<SettingsLevel>,
    rank: (u8, std::cmp::Reverse<usize>),
}

/// What can be done to a skill without breaking something that works.
pub struct AllowedChanges {
    /// A label for the first thing in use that names it.
    pub needed_by: Option<String>,
    /// Why its state must stay as it is.
    pub fixed: Option<String>,
    pub to: Option<SettingsLevel>,
}

impl AllowedChanges {
    pub fn of(shelf: &SurveyedShelf, row: &Row) -> AllowedChanges {
        let in_use = shelf.namesakes(row).find(|other| {
            other.kept
                || (other.outcome.status.is_live() && other.last.is_some() && !other.is_unused())
        });
        let policy = shelf
            .setup()
            .settings
            .managed(&[OVERRIDES, row.name()])
            .map(|_| "managed settings decide its state".to_owned());
        let used_elsewhere = || {
            shelf.inputs.elsewhere.iter().any(|other| {
                other.name == row.name() && shelf.credits.tally(&Identity::of(other)).total() > 0
            })
        };
        AllowedChanges {
            needed_by: shelf
                .pointers(row)
                .into_iter()
                .find(|pointer| pointer.binding)
                .map(|pointer| pointer.label(shelf.env())),
            fixed: in_use
                .map(|other| format!("{} is in use and would share its state", other.id()))
                .or(policy),
            // A state in the user's settings would reach that other project's copy too.
            to: (default_level(shelf, row) == SettingsLevel::User && used_elsewhere())
                .then_some(SettingsLevel::Local),
        }
    }
}

/// The most wasteful first.
pub fn cards(shelf: &SurveyedShelf) -> Vec<Card> {
    let history = &shelf.inputs.history;
    let main_checkout = shelf.setup().main_checkout();
    let sessions_here = history
        .sessions
        .iter()
        .filter(|session| {
            session.last >= shelf.inputs.window()
                && history.places[session.place].project == main_checkout
        })
        .count();
    let skills = shelf
        .rows
        .iter()
        .filter(|row| row.is_undecided() && row.candidate.plugin.is_none())
        .filter_map(|row| skill_card(shelf, row, sessions_here));
    let mut cards: Vec<Card> = skills
        .chain(
            shelf
                .setup()
                .plugins
                .iter()
                .filter_map(|plugin| plugin_card(shelf, plugin)),
        )
        .collect();
    cards.sort_by(|a, b| a.rank.cmp(&b.rank).then_with(|| a.title.cmp(&b.title)));
    cards
}

fn skill_card(shelf: &SurveyedShelf, row: &Row, sessions_here: usize) -> Option<Card> {
    let (candidate, uses) = (&row.candidate, &row.uses);
    // A use that only Claude Code's counter knows says nothing of who ran it, or where.
    let well_known = row
        .evidence
        .lack(shelf.covered, shelf.inputs.window())
        .is_none()
        && row.last == uses.last
        && !row.offer.mostly_undescribed();
    let only_typed = well_known && uses.user == uses.total() && candidate.user_invocable();
    let only_elsewhere = well_known
        && candidate.scope == Scope::User
        && sessions_here >= MIN_SESSIONS
        && !uses
            .projects
            .keys()
            .any(|project| project.starts_with(shelf.setup().main_checkout()));
    if row.is_in_use() && !only_typed && !only_elsewhere {
        return None;
    }
    let allowed = AllowedChanges::of(shelf, row);
    let (free, can_hide) = (
        allowed.fixed.is_none(),
        allowed.fixed.is_none() && allowed.needed_by.is_none(),
    );
    let tied = super::affects::tie(shelf, row);
    let can_move = candidate.scope.is_own()
        && tied.is_none()
        && allowed.needed_by.is_none()
        && !row.is_in_use();
    let offers = [
        (Choice::Keep, true),
        (Choice::NameOnly, free),
        (Choice::UserOnly, can_hide && candidate.user_invocable()),
        (
            Choice::OffHere,
            can_hide && row.is_in_use() && only_elsewhere,
        ),
        (Choice::Off, can_hide && !row.is_in_use()),
        (Choice::Archive, can_move),
        (Choice::Remove, can_move),
    ];
    let (suggestion, reason) = match (row.verdict, &allowed.fixed, &allowed.needed_by) {
        (Verdict::Used, ..) if !can_hide => return None,
        (Verdict::Used, ..) if only_elsewhere => {
            (Some(Choice::OffHere), "It is used only in other projects.".to_owned())
        }
        (Verdict::Used, ..) => {
            (Some(Choice::UserOnly), format!("You only ever type it, and /{} would still work.", row.name()))
        }
        (Verdict::Unused, Some(_), None) if can_move && !row.offer.mostly_undescribed() => {
            (Some(Choice::Archive), "Another copy does the work.".to_owned())
        }
        (Verdict::Unused, Some(why), _) => (None, format!("No suggestion: {why}.")),
        (Verdict::Unused, None, Some(who)) => {
            (Some(Choice::NameOnly), format!("It is named by {who}, so it must stay callable."))
        }
        (Verdict::Unused, ..) if row.offer.mostly_undescribed() => (
            Some(Choice::NameOnly),
            "It never had its chance: it was mostly offered without its description. Keep it to give it one."
                .to_owned(),
        ),
        (Verdict::Unused, ..) if !candidate.scope.is_own() => {
            (Some(Choice::NameOnly), "It cannot be archived, and by name it stays callable.".to_owned())
        }
        (Verdict::Unused, ..) => match tied {
            Some(why) => (Some(Choice::Off), format!("Off leaves its files alone, and {why}.")),
            None => (Some(Choice::Archive), "Nothing in use points at it, and restoring it is one key.".to_owned()),
        },
        _ => (None, "No suggestion: the evidence is too thin.".to_owned()),
    };
    Some(Card {
        title: row.name().to_owned(),
        keys: vec![row.key.clone()],
        plugin: None,
        choices: offers
            .into_iter()
            .filter_map(|(choice, offered)| offered.then_some(choice))
            .collect(),
        rank: (
            if row.is_unused() {
                0
            } else {
                1 + u8::from(suggestion.is_none())
            },
            std::cmp::Reverse(row.full.tokens),
        ),
        suggestion,
        reason,
        to: allowed.to,
    })
}

fn plugin_card(shelf: &SurveyedShelf, plugin: &Plugin) -> Option<Card> {
    let rows: Vec<&Row> = shelf
        .plugin_rows(&plugin.id)
        .filter(|row| row.outcome.status.is_live())
        .collect();
    let (used, idle): (Vec<&Row>, Vec<&Row>) =
        rows.iter().partition(|row| row.is_in_use() || row.kept);
    let is_partly_used = !used.is_empty();
    if !idle.iter().any(|row| {
        if is_partly_used {
            row.is_waste()
        } else {
            row.is_undecided()
        }
    }) || shelf
        .setup()
        .settings
        .managed(&[PLUGINS, &plugin.id])
        .is_some()
    {
        return None;
    }
    let needed_by = idle.iter().find_map(|row| {
        shelf
            .pointers(row)
            .into_iter()
            .find(|pointer| pointer.binding)
    });
    let obstacle = used
        .iter()
        .find_map(|row| super::detach::detach_obstacle(shelf, row, &used));
    let all_unused = idle.iter().all(|row| row.is_unused());
    let (suggestion, reason) = match (&needed_by, plugin.extras()) {
        (Some(pointer), _) => (
            None,
            format!(
                "No suggestion: one of its skills is named by {}.",
                pointer.label(shelf.env())
            ),
        ),
        (None, extras) if !extras.is_empty() => (
            None,
            format!("No suggestion: with it would go {}.", some_of(extras)),
        ),
        _ if is_partly_used => (
            None,
            obstacle.as_ref().map_or_else(
                || {
                    "Its used skills can be copied out, but copies no longer update with it."
                        .to_owned()
                },
                |why| format!("No suggestion: {why}."),
            ),
        ),
        _ if !all_unused => (None, "No suggestion: the evidence is too thin.".to_owned()),
        _ if idle.iter().any(|row| row.offer.mostly_undescribed()) => (
            None,
            "It never had its chance: its skills were mostly offered without their descriptions."
                .to_owned(),
        ),
        _ => (
            Some(Choice::PluginOff),
            "None of its skills is used, and it brings nothing else.".to_owned(),
        ),
    };
    let way_out = if is_partly_used {
        obstacle.is_none().then_some(Choice::CopyUsed)
    } else {
        Some(Choice::PluginOff)
    };
    Some(Card {
        title: plugin.id.clone(),
        keys: rows.iter().map(|row| row.key.clone()).collect(),
        plugin: Some(plugin.id.clone()),
        choices: [Choice::Keep]
            .into_iter()
            .chain(way_out.filter(|_| needed_by.is_none()))
            .collect(),
        rank: (
            if all_unused { 0 } else { 2 },
            std::cmp::Reverse(
                idle.iter()
                    .filter(|row| row.is_undecided())
                    .map(|row| row.full.tokens)
                    .sum(),
            ),
        ),
        suggestion,
        reason,
        to: None,
    })
}

impl Card {
    pub fn rows<'a>(&'a self, shelf: &'a SurveyedShelf) -> impl Iterator<Item = &'a Row> {
        self.keys.iter().filter_map(|key| shelf.row(key))
    }

    pub fn request(&self, shelf: &SurveyedShelf, choice: Choice) -> Request {
        let keys = self.keys.clone();
        let state = |state: State, to: Option<SettingsLevel>| Request::State {
            keys: keys.clone(),
            state,
            to,
        };
        match choice {
            Choice::Keep => Request::Keep { keys, lift: false },
            Choice::NameOnly => state(State::NameOnly, self.to),
            Choice::UserOnly => state(State::UserInvocableOnly, self.to),
            Choice::Off => state(State::Off, self.to),
            Choice::OffHere => state(State::Off, Some(SettingsLevel::Local)),
            Choice::Archive => Request::Archive(keys),
            Choice::Remove => Request::Remove(keys),
            Choice::PluginOff | Choice::CopyUsed => {
                let keep = self
                    .rows(shelf)
                    .filter(|row| row.is_in_use() || row.kept)
                    .map(|row| row.key.clone())
                    .collect();
                Request::Plugin {
                    id: self.plugin.clone().unwrap_or_default(),
                    on: false,
                    to: None,
                    keep,
                }
            }
        }
    }

    pub fn evidence(&self, shelf: &SurveyedShelf) -> Vec<Fact> {
        let rows: Vec<&Row> = self.rows(shelf).collect();
        let (now, full) = rows
            .iter()
            .filter(|row| row.outcome.status.in_listing())
            .fold((0, 0), |(now, full), row| {
                (now + row.cost.tokens, full + row.full.tokens)
            });
        let wants = if full > now {
            format!(" ({} with its description)", tokens(full))
        } else {
            String::new()
        };
        let mut facts = vec![(
            "Costs",
            format!("{} tokens in every session{wants}", tokens(now)),
        )];
        let names = |in_use: bool| {
            Some(some_of(
                rows.iter()
                    .filter(|row| row.is_in_use() == in_use)
                    .map(|row| row.name()),
            ))
            .filter(|names| !names.is_empty())
        };
        if let Some(plugin) = self.plugin.as_ref().and_then(|id| shelf.setup().plugin(id)) {
            facts.push(("Skills", count(rows.len(), "skill")));
            facts.extend(
                names(true)
                    .map(|names| ("In use", names))
                    .into_iter()
                    .chain(names(false).map(|names| ("Idle", names))),
            );
            facts.extend(
                rows.iter()
                    .filter(|row| !row.is_in_use())
                    .max_by_key(|row| row.last)
                    .map(|row| ("", shelf.verdict_in_words(row))),
            );
            facts.extend(plugin.extras().into_iter().map(|extra| ("Also has", extra)));
        } else if let Some(row) = rows.first() {
            facts.extend([
                ("Use", shelf.verdict_in_words(row)),
                ("Last used", shelf.last_used(row)),
                ("Offered", shelf.offered(row)),
            ]);
        }
        let named_by: indexmap::IndexSet<String> = rows
            .iter()
            .flat_map(|row| shelf.pointers(row))
            .map(|pointer| pointer.label(shelf.env()))
            .collect();
        facts.push((
            "Named by",
            if named_by.is_empty() {
                "nothing".to_owned()
            } else {
                some_of(named_by)
            },
        ));
        facts
    }
}
