//! A review card: its choices, its reason and its evidence.

use crate::plan::review::{Callable, Card, CardReason, Choice};
use crate::present::facts::Fact;
use crate::shelf::Shelf;
use crate::shelf::callers::StateLock;
use crate::shelf::survey::SurveyedShelf;
use crate::words::{capital, some_of, tokens};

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
            Choice::PluginBack => "plugin back on",
        }
    }
}

impl Card {
    /// Why it suggests what it does, or why nothing.
    pub fn why(&self, shelf: &Shelf) -> String {
        let title = &self.title;
        let agent = shelf.agent().title();
        let text = match &self.reason {
            CardReason::Unused | CardReason::UsedOnlyByOthers
                if self.suggestion == Some(Choice::Off) =>
            {
                return format!("Nothing mentions it, and {agent} has no gentler state than off.");
            }
            CardReason::Unused => {
                return format!("Nothing mentions it, and /{title} would still work.");
            }
            CardReason::StaysCallable(callable) => return callable.sentence(shelf),
            CardReason::UsedOnlyElsewhere => "It is used only in other projects.",
            CardReason::UsedOnlyByOthers => {
                "Claude Code never uses it, and the other agents keep it."
            }
            CardReason::OnlyTyped => {
                return format!("You only ever type it, and /{title} would still work.");
            }
            CardReason::StateLocked(StateLock::SharedWith(id)) => {
                return format!("No suggestion: {id} is in use and would share its state.");
            }
            CardReason::StateLocked(StateLock::Managed) => {
                "No suggestion: managed settings decide its state."
            }
            CardReason::StateLocked(StateLock::Synced) => {
                "No suggestion: it can only be changed on claude.ai."
            }
            CardReason::StateLocked(StateLock::ModCannotRun(obstacle)) => {
                return obstacle.sentence(shelf.env());
            }
            CardReason::ThinEvidence => "No suggestion: the evidence is too thin.",
            CardReason::NotMissed => "It is turned down, and nobody has asked for it.",
            CardReason::PluginUnused => return self.what_goes_with_it(shelf),
            CardReason::Copied => {
                "The plugin comes back on and its copies are archived, but for any that you edited. \
                 Their uses carry over, and the rest of the plugin is turned down."
            }
        };
        text.to_owned()
    }

    fn what_goes_with_it(&self, shelf: &Shelf) -> String {
        let plugin = self.plugin.as_ref().and_then(|id| shelf.setup().plugin(id));
        let extras = plugin.map(|plugin| plugin.extras()).unwrap_or_default();
        if extras.is_empty() {
            return "None of its skills is used.".to_owned();
        }
        format!(
            "None of its skills is used, but with it go {}.",
            some_of(extras)
        )
    }

    pub fn not_offered(&self, shelf: &Shelf, choice: Choice) -> String {
        format!(
            "{} is not offered for {}. {}",
            capital(choice.label()),
            self.title,
            self.why(shelf)
        )
    }

    /// What the user needs to judge the suggestion.
    pub fn evidence(&self, shelf: &SurveyedShelf) -> Vec<Fact> {
        let sent: usize = self.rows(shelf).map(|row| row.cost.tokens).sum();
        let wanted: usize = self.rows(shelf).map(|row| row.wanted_tokens()).sum();
        let mut cost = format!("{} tokens in every session", tokens(sent));
        if wanted > sent {
            cost += &format!(" ({} with its description)", tokens(wanted));
        }
        let mut facts = vec![("Costs", cost)];
        if self.plugin.is_some() {
            facts.push((
                "Has",
                some_of(self.rows(shelf).map(|row| row.name_in_pack())),
            ));
            return facts;
        }

        for row in self.rows(shelf) {
            facts.push(("Use", shelf.verdict_in_words(row)));
            facts.push(("Last used", shelf.last_used(row)));
            facts.push(("Offered", shelf.offered(row)));
            let guards = shelf.guard_facts(shelf.guards(row));
            if guards.is_empty() {
                facts.push(("Named by", "nothing".to_owned()));
            }
            facts.extend(guards);
        }
        facts
    }
}

impl Callable {
    fn sentence(&self, shelf: &Shelf) -> String {
        let cause = match self {
            Callable::Guarded(guard) => &capital(&guard.clause(shelf)),
            Callable::Subagent => "It is a subagent",
            Callable::Bundled => &format!("It is {}'s own", shelf.agent().title()),
            Callable::CannotBeTyped => "You cannot type it",
            Callable::NeverDescribed => {
                "It never had its chance, being mostly offered without its description"
            }
        };
        format!("{cause}, so the model stays able to call it.")
    }
}
