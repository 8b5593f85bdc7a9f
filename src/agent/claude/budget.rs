//! The model in force, and the room that it gives the listing.

use super::facts::FACTS;
use super::settings::{FRACTION, Settings};
use crate::env::Env;
use crate::skill::tokens::Tokenizer;

pub const DEFAULT_CAP: usize = 1536;
const BUDGET_VAR: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";

#[derive(Clone, Debug)]
pub struct Budget {
    pub model: String,
    /// Why this model is assumed.
    pub model_source: String,
    pub tokenizer: Tokenizer,
    /// The context window in characters, of which the budget is a fraction.
    pub window: f64,
    pub columns: usize,
    /// Why the budget has this size.
    pub source: String,
    /// Set by the variable, so that the fraction has no effect.
    pub fixed: bool,
    /// The most UTF-16 units of one description.
    pub cap: usize,
}

impl Budget {
    pub fn new(env: &Env, settings: &Settings) -> Budget {
        let (asked, model_source) = chosen_model(env, settings);
        let model = resolve(&asked, env, settings);
        let holds = |parts: &[String]| parts.iter().any(|part| model.contains(part));
        let current = holds(&FACTS.models.current);
        let older = !current && holds(&FACTS.models.older);
        let long = (!older || model.ends_with("[1m]"))
            && !settings.var_is_on(env, "CLAUDE_CODE_DISABLE_1M_CONTEXT");
        let stated = settings
            .var(env, "CLAUDE_CODE_MAX_CONTEXT_TOKENS")
            .and_then(|text| number(&text))
            .filter(|tokens| {
                *tokens > 0.0 && (!(current || older) || settings.var_is_on(env, "DISABLE_COMPACT"))
            });
        let tokens = stated.unwrap_or(if long { 1e6 } else { 2e5 });
        let window = tokens * if older { 4.0 } else { 3.0 };
        let fraction = settings.number(FRACTION).unwrap_or(0.01);
        let fixed = settings
            .var(env, BUDGET_VAR)
            .and_then(|text| number(&text))
            .filter(|columns| *columns != 0.0);
        let share = format!(
            "{}% of a {}K window",
            (fraction * 1e6).round() / 1e4,
            tokens / 1e3
        )
        .replace("1000K", "1M");
        Budget {
            tokenizer: if older {
                Tokenizer::To4_6
            } else {
                Tokenizer::From4_7
            },
            columns: fixed.unwrap_or((window * fraction).max(1.0)) as usize,
            source: if fixed.is_some() {
                format!("set by {BUDGET_VAR}")
            } else {
                share
            },
            fixed: fixed.is_some(),
            cap: settings
                .number("skillListingMaxDescChars")
                .map_or(DEFAULT_CAP, |cap| cap as usize),
            window,
            model,
            model_source,
        }
    }
}

fn chosen_model(env: &Env, settings: &Settings) -> (String, String) {
    let from_flag = env
        .model
        .clone()
        .map(|model| (model, "from --model".to_owned()));
    let from_var = || {
        Some((
            settings.var(env, "ANTHROPIC_MODEL")?,
            "from ANTHROPIC_MODEL".to_owned(),
        ))
    };
    let from_file = || {
        let (model, layer) = settings.decide(&["model"])?;
        Some((
            model.as_str().filter(|model| !model.is_empty())?.to_owned(),
            format!("from {}", env.show(&layer.path)),
        ))
    };
    from_flag
        .or_else(from_var)
        .or_else(from_file)
        .unwrap_or_else(|| ("default".to_owned(), "the default".to_owned()))
}

fn resolve(asked: &str, env: &Env, settings: &Settings) -> String {
    let asked = asked.trim().to_lowercase();
    let (name, suffix) = asked
        .strip_suffix("[1m]")
        .map_or((asked.as_str(), ""), |name| (name, "[1m]"));
    let retired = FACTS.models.remapped.iter().any(|id| id == name)
        && !settings.var_is_on(env, "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP");
    let Some(alias) = FACTS
        .models
        .aliases
        .get(if retired { "opus" } else { name })
    else {
        return asked;
    };
    match settings.var(env, &alias.var) {
        Some(id) if id.ends_with("[1m]") => id,
        Some(id) => {
            id + if suffix.is_empty() {
                &alias.suffix
            } else {
                suffix
            }
        }
        None => alias.id.clone() + suffix,
    }
}

/// A number as Claude Code reads it from a variable: `5000`, `5e3`, `0x1000`, `5,000`, `5_000`.
fn number(text: &str) -> Option<f64> {
    let text = text.trim().replace([',', '_'], "");
    let number = match text.strip_prefix("0x") {
        Some(hex) => f64::from(u32::from_str_radix(hex, 16).ok()?),
        None => text.parse().ok()?,
    };
    number.is_finite().then_some(number)
}
