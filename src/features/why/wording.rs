//! The checklist of `why`, and the command that mends its cause.

use super::{
    Absence, Answer, Calls, Checklist, Condition, Observation, Remedy, RemedyAction, SentRecord,
    Vagueness,
};
use crate::features::check::Rearrangement;
use crate::features::plan::Request;
use crate::features::plan::effect::Effect;
use crate::shelf::Shelf;
use crate::words::{capital, clip, count, some_of};

const QUOTE_COLUMNS: usize = 60;

#[derive(Clone)]
pub struct Diagnosis {
    pub checklist: Checklist,
    pub repair: Option<Repair>,
}

/// What mends the cause.
#[derive(Clone)]
pub struct Repair {
    /// In the order in which they are to be run.
    pub remedies: Vec<Remedy>,
    /// All of them as one change. An edit is none.
    pub change: Option<TriedChange>,
}

#[derive(Clone)]
pub struct TriedChange {
    pub request: Request,
    pub effect: Effect,
}

impl Diagnosis {
    /// The one sentence that sums the checklist up.
    pub fn verdict(&self) -> String {
        let Some(cause) = self.checklist.cause() else {
            let seldom_sent = self.checklist.answers.iter().any(|answer| {
                matches!(answer.observation, Observation::Listing { record, .. } if record.is_seldom())
            });
            let opening = if seldom_sent {
                "Nothing is in its way now, but most of the last sessions lacked its description."
            } else {
                "Nothing is in its way."
            };
            return format!("{opening} Whether the model picks it depends on what you ask.");
        };
        let what = match cause.condition {
            Condition::Found => &format!("{} does not find it here", self.checklist.agent.title()),
            Condition::Loads => "it does not load at the start of a session",
            Condition::Wins => "another skill runs in its place",
            Condition::On => "it is off",
            Condition::ModelMayCall => "the model may not call it",
            Condition::Described => "the model is not sent its description",
            Condition::Accepted => "it is called, but the calls are refused or fail",
            Condition::WellDescribed => "the model is not told what it is for",
        };
        format!("{}.", capital(what))
    }
}

impl Repair {
    /// `program` is `skillshelf`, with the options that make it see the same shelf.
    pub fn command(&self, program: &str) -> String {
        let commands = self.remedies.iter().map(|remedy| remedy.command(program));
        commands.collect::<Vec<_>>().join(" && ")
    }

    /// What running it does, where the command does not say that itself.
    pub fn explanation(&self, checklist: &Checklist) -> Option<String> {
        let last = self.remedies.last()?;
        match (&last.action, &self.change) {
            (RemedyAction::Fit { .. }, Some(change)) => Some(format!(
                "That turns down as many unused skills as it takes: {}. \
                 With --dry-run it lists them, and it can be undone.",
                change.effect.sentence()
            )),
            (RemedyAction::Edit, _) => Some(what_to_edit(checklist.cause()?).to_owned()),
            _ => None,
        }
    }
}

fn what_to_edit(cause: &Answer) -> &'static str {
    match (cause.condition, &cause.observation) {
        (Condition::ModelMayCall, _) => "Take out its disable-model-invocation.",
        (Condition::Loads, _) => "Take out what keeps it from loading.",
        (_, Observation::Damaged(_)) => "Fix its frontmatter.",
        _ => "Say in its description what it does, and when to use it.",
    }
}

impl Remedy {
    fn command(&self, program: &str) -> String {
        let selector = argument(&self.selector);
        let rest = match &self.action {
            RemedyAction::Restore => format!("restore {selector}"),
            RemedyAction::Move { to: None, .. } => format!("move {selector}"),
            RemedyAction::Move { to: Some(to), .. } => {
                format!("move {selector} --to {}", to.as_str())
            }
            RemedyAction::Rename { name, .. } => format!("rename {selector} {}", argument(name)),
            RemedyAction::Fix(_) => format!("check {selector} --fix"),
            RemedyAction::TurnOn(_) => format!("set on {selector}"),
            RemedyAction::TurnPluginOn => format!("plugin on {selector}"),
            RemedyAction::Fit { raise: false, .. } => format!("fit --except {selector} --yes"),
            RemedyAction::Fit { raise: true, .. } => {
                format!("fit --except {selector} --raise --yes")
            }
            RemedyAction::Edit => format!("edit {selector}"),
        };
        format!("{program} {rest}")
    }
}

impl Rearrangement {
    pub fn command(&self) -> String {
        Remedy::from(self.clone()).command("skillshelf")
    }
}

/// One word for a shell. A leading `~/` means the same whether the shell or skillshelf expands it.
pub fn argument(word: &str) -> String {
    match word.strip_prefix("~/") {
        Some(rest) => format!("~/{}", shell_words::quote(rest)),
        None => shell_words::quote(word).into_owned(),
    }
}

impl Answer {
    /// `✓ loads`, padded so that the details line up.
    pub fn label(&self) -> String {
        let mark = match self.holds() {
            Some(true) => '✓',
            Some(false) => '✗',
            None => '·',
        };
        format!("{mark} {:<16}", self.condition.name())
    }

    pub fn detail(&self, shelf: &Shelf) -> String {
        let env = shelf.env();
        match &self.observation {
            Observation::Absent(absence) => absent(absence, shelf),
            Observation::Found {
                place: Some(place), ..
            } => format!("in {}", env.show(place)),
            Observation::Found { scope, .. } => {
                format!("a {} skill, with no file here", scope.as_str())
            }
            Observation::Holds => holding(self.condition, shelf),
            Observation::WinsOver(ids) => format!("it runs in place of {}", some_of(ids)),
            Observation::Hindered(reason) => reason.text(env),
            Observation::Barred(obstacle) => obstacle.text(env),
            Observation::Listing {
                obstacle,
                cut_at,
                record,
            } => {
                let now = match (obstacle, cut_at) {
                    (Some(reason), _) => reason.text(env),
                    (None, Some(cap)) => {
                        format!("it is listed, but its description is cut at {cap} characters")
                    }
                    (None, None) => holding(Condition::Described, shelf),
                };
                now + &sent(*record)
            }
            Observation::Calls(calls) => calls_in_words(*calls, shelf),
            Observation::Damaged(finding) => finding.message.clone(),
            Observation::Vague(vagueness) => vague(vagueness),
            Observation::NoText => {
                format!("its text is {}'s, and is not judged", shelf.agent().title())
            }
            Observation::NotReached => "not reached".to_owned(),
        }
    }
}

fn holding(condition: Condition, shelf: &Shelf) -> String {
    let agent = shelf.agent().title();
    let text = match condition {
        Condition::Found => &format!("{agent} finds it"),
        Condition::Loads => &format!("{agent} can load it"),
        Condition::Wins => "no other skill takes its place",
        Condition::On => "nothing turns it off",
        Condition::ModelMayCall => "nothing keeps the model from calling it",
        Condition::Described => "it is listed in full",
        Condition::Accepted => "no call has been refused lately",
        Condition::WellDescribed => "nothing is evidently wrong with its description",
    };
    text.to_owned()
}

fn absent(absence: &Absence, shelf: &Shelf) -> String {
    let env = shelf.env();
    match absence {
        Absence::NotSynced => format!(
            "Claude Code has it, and `skillshelf sync {}` shares it",
            shelf.agent().name()
        ),
        Absence::Misplaced(finding) => {
            let file = finding.path.as_deref().map(|file| env.show(file));
            format!("{}: {}", file.unwrap_or_default(), finding.message)
        }
        Absence::Archived(entry) => format!("it is archived, in {}", env.show(entry)),
        Absence::InTrash => "it was removed, and is in the trash".to_owned(),
        Absence::InProject(project) => {
            format!("it belongs to {}, and loads only there", env.show(project))
        }
        Absence::Unknown { nearest, unread } => {
            let mut text = "no skill here has that name".to_owned();
            if !unread.is_empty() {
                let places = some_of(unread.iter().map(|place| env.show(place)));
                text += &format!(", unless it is in {places}, which cannot be read");
            }
            if !nearest.is_empty() {
                text += &format!("; did you mean {}?", nearest.join(" or "));
            }
            text
        }
    }
}

fn sent(record: SentRecord) -> String {
    match (record.described, record.sessions) {
        (_, 0) => String::new(),
        (0, 1) => "; its description was not sent in the one recorded session".to_owned(),
        (_, 1) => "; its description was sent in the one recorded session".to_owned(),
        (described, sessions) => {
            format!("; its description was sent in {described} of the last {sessions} sessions")
        }
    }
}

fn calls_in_words(calls: Calls, shelf: &Shelf) -> String {
    let now = shelf.now();
    match (calls.last_failure, calls.last_use) {
        (Some(last), _) => format!(
            "{} refused or failed, the last {}, and it has not run since",
            count(calls.failed, "call"),
            last.ago(now)
        ),
        (None, Some(last)) => format!("it last ran {}", last.ago(now)),
        (None, None) => holding(Condition::Accepted, shelf),
    }
}

fn vague(vagueness: &Vagueness) -> String {
    match vagueness {
        Vagueness::Missing(stand_in) => format!(
            "it has no description, only the first line \"{}\"",
            clip(stand_in, QUOTE_COLUMNS)
        ),
        Vagueness::Placeholder => "its description is still a template's".to_owned(),
        Vagueness::SaysNothing(text) => {
            format!("\"{}\" would fit any skill", clip(text, QUOTE_COLUMNS))
        }
        Vagueness::RepeatsName => "its description only repeats its name".to_owned(),
    }
}
