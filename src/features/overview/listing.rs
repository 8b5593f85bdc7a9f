//! `listing`: what the model is sent at the start of a session.

use super::listing_json::{ListingJson, SubagentListingJson};
use crate::agent::claude::subagents;
use crate::agent::inventory::{AgentStatus, Inventory, Mode, Unit};
use crate::env::Env;
use crate::features::command::Session;
use crate::features::command::args::example;
use crate::features::command::output::{Output, to_stderr};
use crate::features::plan::effect::Totals;
use crate::shelf::compare::{Comparison, Difference, DifferenceKind};
use crate::shelf::{Row, Shelf};
use crate::time::Time;
use crate::words::{count, some_of, thousands, tokens};
use anyhow::Result;
use std::fmt;

/// Print the listing that the model gets at the start of a session
#[derive(clap::Args)]
#[command(after_help = example!("listing --model haiku"))]
pub struct Args {
    /// The listing of subagents, in place of that of skills
    #[arg(long)]
    subagents: bool,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let shelf = match session.agent() {
        Some(agent) if args.subagents => {
            return Err(crate::features::command::claude_only("--subagents", agent));
        }
        // No use decides what these agents list, so no log is scanned.
        Some(_) => session.open()?.shelf(),
        None => session.scan()?.shelf(),
    };
    if args.subagents {
        return subagent_listing(&shelf);
    }
    let comparison = Comparison::of(&shelf);
    let mut out = Output::default();
    if session.json {
        return out.with_json(ListingJson::new(&shelf, comparison.as_ref()));
    }

    if let Some(inventory) = shelf.inventory() {
        out.lines(&inventory.listing.preface);
    }
    for entry in &shelf.listing.entries {
        let row = &shelf.rows[entry.candidate];
        let text = shelf.entry_text(entry);
        out.block(&text.unwrap_or_else(|| stand_in(row)), "");
    }
    // On stderr, so that stdout is the listing and nothing else.
    match shelf.inventory() {
        Some(inventory) => report_losses(inventory, shelf.env()),
        None => to_stderr("listing", &Totals::of(&shelf.listing).sentence()),
    }
    to_stderr("listing", &shelf.assumption());
    if let Some(comparison) = comparison {
        to_stderr("listing", &comparison.sentence(shelf.now()));
    }
    Ok(out)
}

fn subagent_listing(shelf: &Shelf) -> Result<Output> {
    let mut out = Output::default();
    for index in shelf.listing.subagents.order() {
        let row = &shelf.subagents()[index];
        let text = subagents::text(&row.candidate, &row.outcome);
        out.block(&text.unwrap_or_else(|| stand_in(row)), "");
    }
    out.with_json(SubagentListingJson::new(shelf))
}

/// For an entry that ships inside the agent.
fn stand_in(row: &Row) -> String {
    if row.agent.inventory_rules().is_some() {
        return format!("[{}: {}'s own text]", row.name(), row.agent.title());
    }
    format!(
        "- {}: [Claude Code's own text, {} chars in all]",
        row.called_name(),
        row.cost.width
    )
}

/// What the budget, or chance, does to the entries of an inventory.
fn report_losses(inventory: &Inventory, env: &Env) {
    to_stderr("listing", &inventory.size_sentence());
    let left_out: Vec<&str> = inventory.left_out().collect();
    if !left_out.is_empty() {
        to_stderr("listing", &format!("left out: {}", some_of(left_out)));
    }
    for skill in inventory.entries() {
        if let AgentStatus::Race(_) = skill.status {
            to_stderr(
                "listing",
                &format!("{}: {}", skill.name, skill.status_and_reason(env)),
            );
        }
    }
}

impl Inventory {
    /// `16,200 of 15,000 chars · ~3.1k tokens · 4 descriptions dropped`.
    pub fn size_sentence(&self) -> String {
        let listing = &self.listing;
        let wanted = thousands(listing.wanted.size);
        let mut parts = vec![match listing.budget {
            Some(budget) => format!("{wanted} of {} {}", thousands(budget), listing.unit.word()),
            None => format!("{wanted} {}, with no budget", listing.unit.word()),
        }];
        if listing.unit != Unit::Tokens {
            parts.push(format!("{} tokens", tokens(listing.cost.tokens)));
        }
        parts.extend(self.losses());
        parts.join(" · ")
    }

    /// What is not.
    pub fn fit(&self) -> String {
        let losses = self.losses();
        if !losses.is_empty() {
            return losses.join(", ");
        }
        let text = match (self.listing.budget, self.listing.mode) {
            (None, _) => "no budget: all is sent",
            (Some(_), Some(Mode::NamesOnly)) => "names only, and all fit",
            (Some(_), _) => "every description fits",
        };
        text.to_owned()
    }

    /// What the figures rest on.
    pub fn assumption(&self, env: &Env) -> String {
        let listing = &self.listing;
        let (title, version_run) = (self.agent.title(), (self.rules().version_run)());
        let mut text = match &listing.version {
            Some(version) => format!("assuming {title} {version}, as in its last session"),
            None => format!("assuming {title} {version_run}"),
        };
        if let Some(model) = &listing.model {
            text += &format!(", with {model}");
        }
        match listing.mode {
            Some(Mode::NamesOnly) => text += ", sending no descriptions",
            Some(Mode::Descriptions) => text += ", sending descriptions",
            None => {}
        }
        if !self.rules().has_fixed_order {
            text += "; the order within a folder changes from run to run";
        }
        if !self.agent.is_installed(env) {
            let folder = env.show(&self.agent.folder(env));
            text += &format!("; it has not run here, as there is no {folder}");
        }
        text
    }

    /// `3 descriptions cut`, and so on for each thing that the budget has done.
    pub fn losses(&self) -> Vec<String> {
        let (mut cut, mut name_only, mut left_out) = (0, 0, 0);
        for skill in &self.skills {
            match skill.status {
                AgentStatus::Cut { .. } => cut += 1,
                AgentStatus::NameOnly => name_only += 1,
                AgentStatus::LeftOut => left_out += 1,
                _ => {}
            }
        }
        let mut losses = Vec::new();
        for (number, noun, what) in [
            (cut, "description", "cut"),
            (name_only, "description", "dropped"),
            (left_out, "skill", "left out"),
        ] {
            if number > 0 {
                losses.push(format!("{} {what}", count(number, noun)));
            }
        }
        losses
    }
}

impl Unit {
    pub fn word(self) -> &'static str {
        match self {
            Unit::Characters => "chars",
            Unit::Tokens => "tokens",
        }
    }
}

impl Shelf {
    /// Which model and budget are assumed, and why.
    pub fn assumption(&self) -> String {
        if let Some(inventory) = self.inventory() {
            return inventory.assumption(self.env());
        }
        let budget = &self.listing.budget;
        format!(
            "{} ({}) · budget {}",
            budget.model,
            budget.model_source.text(self.env()),
            budget.source
        )
    }
}

impl Comparison {
    pub fn sentence(&self, now: Time) -> String {
        let day = self.session.day(now);
        if !self.differences.is_empty() {
            let differences = some_of(self.differences.iter().map(Difference::to_string));
            format!("differs from the session of {day}: {differences}")
        } else if self.explained > 0 {
            let changes = count(self.explained, "change");
            format!("matches the session of {day}, apart from {changes} since")
        } else {
            format!("matches the session of {day}")
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.kind {
            DifferenceKind::NotListed => write!(out, "{name} was not listed"),
            DifferenceKind::ListedToo => write!(out, "{name} was listed too"),
            DifferenceKind::HadDescription => write!(out, "{name} had its description"),
            DifferenceKind::HadNoDescription => write!(out, "{name} had no description"),
            DifferenceKind::Width {
                recorded,
                predicted,
            } => write!(out, "{name} took {recorded} chars, not {predicted}"),
            DifferenceKind::Model {
                recorded,
                predicted,
            } => write!(
                out,
                "it ran {name}, whose budget is {} chars and not {}",
                thousands(recorded),
                thousands(predicted)
            ),
        }
    }
}
