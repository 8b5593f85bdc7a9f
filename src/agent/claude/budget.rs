//! The room that the model in force gives the listing, and which descriptions get it.

use super::model::{self, Generation, LONG_SUFFIX, Model, ModelSource};
use super::settings::{FRACTION, Settings};
use crate::agent::listing::{ListingEntry, Unit};
use crate::agent::outcome::{Outcome, Status};
use crate::agent::reason::Reason;
use crate::agent::setup::Setup;
use crate::env::Env;
use crate::skill::tokens::Tokenizer;
use crate::time::Time;
use std::fmt;

pub const DEFAULT_CAP: usize = 1536;
pub const BUDGET_VAR: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
const DEFAULT_FRACTION: f64 = 0.01;
const SHORT_WINDOW_TOKENS: f64 = 200_000.0;
const LONG_WINDOW_TOKENS: f64 = 1_000_000.0;

/// The limits on the listing. By default it may take 1% of the context window: for a million
/// tokens of three characters each, that is 30,000 columns.
#[derive(Clone, Debug)]
pub struct Budget {
    pub model: String,
    pub model_source: ModelSource,
    pub tokenizer: Tokenizer,
    /// The context window in characters, of which the budget is a fraction.
    pub window: f64,
    /// `usize::MAX` if the agent sends everything.
    pub columns: usize,
    /// Of `columns`, and of every width in the listing.
    pub unit: Unit,
    pub source: BudgetSource,

    /// The most UTF-16 units of one description.
    pub cap: usize,
}

/// Why the budget has its size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BudgetSource {
    Variable,
    /// Of a context window of so many `tokens`.
    Share {
        fraction: f64,
        tokens: f64,
    },
}

impl Budget {
    pub fn new(setup: &Setup) -> Budget {
        Budget::for_model(model::in_force(setup), &setup.env, &setup.settings)
    }

    /// Whether the variable sets it, so that the fraction has no effect.
    pub fn is_fixed(&self) -> bool {
        self.source == BudgetSource::Variable
    }

    pub fn limit(&self) -> Option<usize> {
        (self.columns != usize::MAX).then_some(self.columns)
    }

    pub fn for_model(model: Model, env: &Env, settings: &Settings) -> Budget {
        let generation = Generation::of(&model.id, settings);
        let (tokenizer, chars_per_token) = match generation {
            Generation::Older => (Tokenizer::To4_6, 4.0),
            Generation::Current | Generation::Unknown => (Tokenizer::From4_7, 3.0),
        };
        let tokens = window_tokens(&model.id, generation, env, settings);
        let window = tokens * chars_per_token;

        let (columns, source) = match number_in_var(BUDGET_VAR, env, settings) {
            Some(columns) if columns != 0.0 => (columns, BudgetSource::Variable),
            _ => {
                let fraction = settings.number(FRACTION).unwrap_or(DEFAULT_FRACTION);
                let source = BudgetSource::Share { fraction, tokens };
                ((window * fraction).max(1.0), source)
            }
        };
        let cap = settings.number("skillListingMaxDescChars");
        Budget {
            model: model.id,
            model_source: model.source,
            tokenizer,
            window,
            columns: columns as usize,
            unit: Unit::Characters,
            source,

            cap: cap.map_or(DEFAULT_CAP, |cap| cap as usize),
        }
    }
}

fn window_tokens(model: &str, generation: Generation, env: &Env, settings: &Settings) -> f64 {
    // For a model that it knows, Claude Code takes the stated size only when it may not compact.
    if let Some(stated) = number_in_var("CLAUDE_CODE_MAX_CONTEXT_TOKENS", env, settings)
        && stated > 0.0
        && (generation == Generation::Unknown || settings.var_is_on(env, "DISABLE_COMPACT"))
    {
        return stated;
    }
    let has_long_window = generation != Generation::Older || model.ends_with(LONG_SUFFIX);
    if has_long_window && !settings.var_is_on(env, "CLAUDE_CODE_DISABLE_1M_CONTEXT") {
        LONG_WINDOW_TOKENS
    } else {
        SHORT_WINDOW_TOKENS
    }
}

/// A number as Claude Code reads it from a variable: `5000`, `5e3`, `0x1000`, `5,000`, `5_000`.
fn number_in_var(name: &str, env: &Env, settings: &Settings) -> Option<f64> {
    let text = settings.var(env, name)?.trim().replace([',', '_'], "");
    if let Some(hex) = text.strip_prefix("0x") {
        return u32::from_str_radix(hex, 16).ok().map(f64::from);
    }
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// `1% of a 200K window`.
impl fmt::Display for BudgetSource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BudgetSource::Share { fraction, tokens } = *self else {
            return write!(out, "set by {BUDGET_VAR}");
        };
        let percent = (fraction * 1e6).round() / 1e4;
        if tokens == 1e6 {
            write!(out, "{percent}% of a 1M window")
        } else {
            write!(out, "{percent}% of a {}K window", tokens / 1e3)
        }
    }
}

/// The width of all lines, with one column for each line end between them.
pub(super) fn total_width(
    entries: &[ListingEntry],
    width_of: impl Fn(&ListingEntry) -> usize,
) -> usize {
    let lines: usize = entries.iter().map(width_of).sum();
    lines + entries.len().saturating_sub(1)
}

/// The columns that an entry takes however little room there is.
fn least_width(entry: &ListingEntry) -> usize {
    if entry.protected {
        entry.wanted.width
    } else {
        entry.short.width
    }
}

/// Every name is sent. The room that is left goes to whole descriptions, most used first. One
/// that does not fit is dropped, and the next is tried: with 100 columns left, descriptions
/// of 70, 50 and 20 columns leave only the second dropped.
pub(super) fn drop_what_does_not_fit(
    setup: &Setup,
    budget: &Budget,
    entries: &mut [ListingEntry],
    outcomes: &mut [Outcome],
    now: Time,
) {
    let least = total_width(entries, least_width);
    let mut left = budget.columns.saturating_sub(least);
    let mut queue = Vec::new();
    for entry in entries {
        if entry.described && !entry.protected {
            let name = &outcomes[entry.candidate].name;
            queue.push((setup.profile.score(name, now), entry));
        }
    }
    queue.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    for (_, entry) in queue {
        let needed = entry.wanted.width - entry.short.width;
        if needed <= left {
            left -= needed;
        } else {
            entry.described = false;
            let outcome = &mut outcomes[entry.candidate];
            if !outcome.is_trimmed_by_mod {
                outcome.demote(Status::Dropped, Reason::OverBudget { needed, left });
            }
        }
    }
}
