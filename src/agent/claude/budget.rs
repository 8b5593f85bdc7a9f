//! The room that the model in force gives the listing, and the subagent that a session may run as.

use super::discovery::Reader;
use super::model::{self, Generation, LONG_SUFFIX, Model, ModelSource};
use super::plugins::Plugin;
use super::settings::{FRACTION, Settings};
use crate::agent::listing::Unit;
use crate::agent::setup::Setup;
use crate::env::Env;
use crate::skill::candidate::Candidate;
use crate::skill::document::Document;
use crate::skill::tokens::Tokenizer;
use serde_json::Value;
use std::fmt;
use std::path::PathBuf;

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

const AGENT: &str = "agent";

#[derive(Clone, Debug)]
pub struct MainAgent {
    pub path: PathBuf,
    pub model: Option<String>,
    /// Without the Skill tool, a session is sent no listing.
    pub has_skill_tool: bool,
}

impl MainAgent {
    /// `None` if none is set, or if it has no file, as Claude Code's own have not.
    pub fn find(
        settings: &Settings,
        subagents: &[Candidate],
        plugins_on: &[&Plugin],
        reader: &Reader,
    ) -> Option<MainAgent> {
        let wanted = match settings.decide(&[AGENT]) {
            Some((name, _)) => name.as_str()?.to_owned(),
            None => plugins_on.iter().rev().find_map(|it| set_by(it, reader))?,
        };
        let loads = |subagent: &Candidate| match &subagent.plugin {
            Some(id) => plugins_on.iter().any(|plugin| plugin.id == *id),
            None => subagent.fault.is_none(),
        };
        let is_named = |it: &Candidate| it.called_name() == wanted || it.bare_name() == wanted;
        let subagent = subagents.iter().find(|it| is_named(it) && loads(it))?;

        let doc = subagent.doc.as_ref()?;
        let model = doc.words("model").into_iter().next();
        Some(MainAgent {
            path: subagent.path.clone()?,
            model: model.filter(|model| !model.eq_ignore_ascii_case("inherit")),
            has_skill_tool: has_skill_tool(doc),
        })
    }
}

/// A plugin can bring the setting with it.
fn set_by(plugin: &Plugin, reader: &Reader) -> Option<String> {
    // Claude Code passes over a file that it cannot read, too.
    let in_file = reader.view().json(&plugin.root.join("settings.json"));
    let settings: Value = match in_file {
        Ok(Some(settings)) => settings,
        _ => plugin.manifest["settings"].clone(),
    };
    Some(settings[AGENT].as_str()?.to_owned())
}

fn has_skill_tool(doc: &Document) -> bool {
    let allowed = doc.words("tools");
    let grants = |tool: &String| tool == "*" || tool == "Skill" || tool.starts_with("Skill(");
    let is_refused = doc.words("disallowedTools").iter().any(|it| it == "Skill");
    !is_refused && (allowed.is_empty() || allowed.iter().any(grants))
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
