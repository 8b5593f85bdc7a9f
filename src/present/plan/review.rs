//! A review card: its choices, its reason and its evidence.

use crate::agent::transcript::PluginPart;
use crate::plan::Tie;
use crate::plan::review::Protection;
use crate::plan::review::{Card, CardEvidence, CardReason, Choice, StateLock, Subject};
use crate::present::facts::Fact;
use crate::present::verdict::unread_clause;
use crate::shelf::extras::ExtrasUse;
use crate::shelf::survey::SurveyedShelf;
use crate::shelf::{Row, Shelf};
use crate::words::capital;
use crate::words::{count, some_of, tokens};
use indexmap::IndexSet;

impl Choice {
    pub fn label(self) -> &'static str {
        match self {
            Choice::Keep => "keep",
            Choice::NameOnly => "name-only",
            Choice::UserOnly => "user-only",
            Choice::UserOnlyHere => "user-only here",
            Choice::Off => "off",
            Choice::OffHere => "off here",
            Choice::Archive => "archive",
            Choice::Remove => "remove",
            Choice::PluginOff => "plugin off",
            Choice::CopyUsed => "copy used, plugin off",
        }
    }
}

impl Card {
    /// Why it suggests what it does, or why nothing.
    pub fn why(&self, shelf: &Shelf) -> String {
        use CardReason::*;
        let env = shelf.env();
        match &self.reason {
            UsedOnlyElsewhere => "It is used only in other projects.".to_owned(),
            OnlyTyped => format!(
                "You only ever type it, and /{} would still work.",
                self.title
            ),
            UsedOnlyByOthers => {
                "Claude Code never uses it, and the other agents keep it.".to_owned()
            }
            OtherCopyWorks => "Another copy does the work.".to_owned(),
            StateLocked(StateLock::SharedWith(id)) => {
                format!("No suggestion: {id} is in use and would share its state.")
            }
            StateLocked(StateLock::Managed) => {
                "No suggestion: managed settings decide its state.".to_owned()
            }
            Needed(by) => format!(
                "It is named by {}, so it must stay callable.",
                by.label(env)
            ),
            NeverDescribed => "It never had its chance: it was mostly offered without its \
                               description. Keep it to give it one."
                .to_owned(),
            NotArchivable => "It cannot be archived, and by name it stays callable.".to_owned(),
            Tied(tie) => format!(
                "Its files should stay where they are: {}.",
                tie_clause(*tie)
            ),
            SafeToArchive => "Nothing in use points at it, and restoring it is one key.".to_owned(),
            ThinEvidence => "No suggestion: the evidence is too thin.".to_owned(),
            PluginPartlyUsed => "The skills in use are copied to your shelf, with their history \
                 and the skills that they name, and `skillshelf update` keeps them current."
                .to_owned(),
            PluginUnused => {
                "None of its skills is used, and nothing else of it would be missed.".to_owned()
            }
            PluginNeeded(_) | PluginProtected(_) | PluginOfProject | PluginIndivisible(_) => {
                format!(
                    "No suggestion: {}.",
                    self.objection(shelf).unwrap_or_default()
                )
            }
        }
    }

    /// What speaks against turning its plugin off, as a clause.
    pub fn objection(&self, shelf: &Shelf) -> Option<String> {
        Some(match &self.reason {
            CardReason::PluginNeeded(by) => {
                format!("one of its skills is named by {}", by.label(shelf.env()))
            }
            CardReason::PluginProtected(protection) => protection_clause(protection),
            CardReason::PluginOfProject => "copies would load in every project".to_owned(),
            CardReason::PluginIndivisible(obstacle) => obstacle.to_string(),
            CardReason::ThinEvidence => "the evidence is too thin".to_owned(),
            _ => return None,
        })
    }

    pub fn not_offered(&self, shelf: &Shelf, choice: Choice) -> String {
        format!(
            "{} is not offered for {}. {}",
            capital(choice.label()),
            self.title,
            self.why(shelf)
        )
    }

    pub fn evidence(&self, shelf: &SurveyedShelf) -> Vec<Fact> {
        let evidence = CardEvidence::of(shelf, self);
        let mut cost = format!("{} tokens in every session", tokens(evidence.tokens));
        if evidence.full_tokens > evidence.tokens {
            cost += &format!(" ({} with its description)", tokens(evidence.full_tokens));
        }
        let mut facts = vec![("Costs", cost)];
        if let Some(subject) = &evidence.subject {
            facts.extend(subject_facts(shelf, subject));
        }
        let pointers = evidence.named_by.iter();
        let labels: IndexSet<String> = pointers.map(|by| by.label(shelf.env())).collect();
        if labels.is_empty() {
            facts.push(("Named by", "nothing".to_owned()));
        } else {
            facts.push(("Named by", some_of(labels)));
        }
        facts
    }
}

fn subject_facts(shelf: &Shelf, subject: &Subject<'_>) -> Vec<Fact> {
    match subject {
        Subject::Skill(row) => vec![
            ("Use", shelf.verdict_in_words(row)),
            ("Last used", shelf.last_used(row)),
            ("Offered", shelf.offered(row)),
        ],
        Subject::Plugin {
            plugin,
            in_use,
            idle,
        } => {
            let mut facts = vec![("Skills", count(in_use.len() + idle.len(), "skill"))];
            if !in_use.is_empty() {
                facts.push(("In use", names(in_use)));
            }
            // The one that was used last speaks for all the idle skills.
            if let Some(latest) = idle.iter().max_by_key(|row| row.last) {
                facts.push(("Idle", names(idle)));
                facts.push(("", shelf.verdict_in_words(latest)));
            }
            for extra in plugin.extras() {
                facts.push(("Also has", extra));
            }
            facts
        }
    }
}

fn names(rows: &[&Row]) -> String {
    some_of(rows.iter().map(|row| row.name()))
}

fn tie_clause(tie: Tie) -> String {
    let clause = match tie {
        Tie::LogsUnread(agent) => return unread_clause(agent),
        Tie::NamedIn(agent) => return format!("a skill that {} uses names it", agent.title()),
        Tie::IsLink => "it is a link",
        Tie::TrackedByGit => "git tracks it",
        Tie::SharedFolder => "other agents read its folder",
        Tie::LinkedFolder => "its folder is a link that other profiles may share",
        Tie::LinksUnknown => "another agent's folder cannot be read, and may link to it",
        Tie::LinkedTo => "a link leads into it",
        Tie::HiddenFromGit => "git would see in the archive what it ignores now",
        Tie::GitUnknown(_) => "git could not say whether it tracks it",
    };
    clause.to_owned()
}

pub(super) fn protection_clause(protection: &Protection) -> String {
    match protection {
        Protection::Dependents(names) => {
            format!("{} would stop loading without it", some_of(names))
        }
        Protection::Hooks(events) => format!("its {} hook would go too", some_of(events)),
        Protection::Extras(ExtrasUse::InUse { part, name, .. }) => {
            let part = match part {
                PluginPart::Subagent => "subagent",
                PluginPart::Server => "server",
                PluginPart::Workflow => "workflow",
            };
            format!("its {part} {name} is in use")
        }
        Protection::Extras(ExtrasUse::Idle | ExtrasUse::Unknown) => {
            "it brings more, which may be in use".to_owned()
        }
    }
}
