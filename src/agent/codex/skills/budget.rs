//! Codex's budget, and how it shares that out among the entries.

use super::config::Config;
use crate::agent::codex::facts::Model;
use crate::agent::codex::{CODEX, FACTS, skills};
use crate::agent::listing::Mode;
use crate::env::Env;

const BYTES_PER_TOKEN: usize = 4;

/// What the listing depends on, besides the skills.
pub struct Settings {
    pub version: Option<String>,
    pub model: String,
    pub mode: Mode,
    pub budget: usize,
}

impl Settings {
    pub fn new(env: &Env, config: &Config) -> Settings {
        let version = skills::installed_version(env);
        let defaults = skills::release_defaults(version.as_ref());
        let mut model = config.model.as_ref().unwrap_or(&defaults.default_model);
        // Without `--agent codex`, `--model` is about Claude Code.
        if let Some(chosen) = &env.model
            && CODEX.is_chosen(env)
        {
            model = chosen;
        }
        let omits = config.omit_descriptions;
        let mode = if omits.unwrap_or(!defaults.sends_descriptions) {
            Mode::NamesOnly
        } else {
            Mode::Descriptions
        };
        Settings {
            version: version.map(|version| version.to_string()),
            budget: budget(config, model),
            model: model.clone(),
            mode,
        }
    }
}

fn budget(config: &Config, model: &str) -> usize {
    let facts = &*FACTS;
    if let Some(tokens) = config.max_tokens {
        return tokens.min(facts.max_budget);
    }
    let (window, ceiling) = match known_model(model) {
        Some(known) => (known.window, known.ceiling),
        None => (facts.unknown_model_window, facts.unknown_model_window),
    };
    let window = config.window.unwrap_or(window).min(ceiling);
    (window * facts.budget_percent / 100).max(1)
}

/// `gpt-6-sol-preview` and `vendor/gpt-6-sol` are both `gpt-6-sol`.
fn known_model(model: &str) -> Option<&'static Model> {
    let model = model.split_once('/').map_or(model, |(_vendor, rest)| rest);
    let mut models = FACTS.models.iter();
    models.find(|known| known.names.iter().any(|name| model.starts_with(name)))
}

pub fn tokens(bytes: usize) -> usize {
    bytes.div_ceil(BYTES_PER_TOKEN)
}

/// One entry, before it is known how much of it is sent.
pub struct Line<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub path: String,
}

impl Line<'_> {
    /// With the first `kept` bytes of the description.
    pub fn text(&self, kept: usize) -> String {
        let Line { name, path, .. } = self;
        match &self.description[..kept] {
            "" => format!("- {name}: (file: {path})"),
            description => format!("- {name}: {description} (file: {path})"),
        }
    }

    /// Of `text(kept)` and its line end, without making it.
    pub fn cost(&self, kept: usize) -> usize {
        let bare = "- : (file: )\n".len() + self.name.len() + self.path.len();
        match kept {
            0 => tokens(bare),
            _ => tokens(bare + kept + " ".len()),
        }
    }
}

/// For each line, the bytes of its description that are sent, or `None` if it is left out.
pub fn share_out(lines: &[Line<'_>], budget: usize) -> Vec<Option<usize>> {
    let bare: usize = lines.iter().map(|line| line.cost(0)).sum();
    match budget.checked_sub(bare) {
        Some(spare) => deal_characters(lines, spare),
        None => keep_what_fits(lines, budget),
    }
}

/// In rounds, each line takes one more character if the rise in its cost can be paid. So all the
/// long descriptions end at about one length.
fn deal_characters(lines: &[Line<'_>], mut spare: usize) -> Vec<Option<usize>> {
    let mut kept = vec![0; lines.len()];
    let mut growing: Vec<usize> = (0..lines.len()).collect();
    while !growing.is_empty() {
        growing.retain(|&position| {
            let (line, length) = (&lines[position], &mut kept[position]);
            let Some(next) = line.description[*length..].chars().next() else {
                return false;
            };
            let rise = line.cost(*length + next.len_utf8()) - line.cost(*length);
            if rise > spare {
                return false;
            }
            spare -= rise;
            *length += next.len_utf8();
            true
        });
    }
    kept.into_iter().map(Some).collect()
}

/// No description is sent. A line that does not fit is left out, and the next is tried.
fn keep_what_fits(lines: &[Line<'_>], mut left: usize) -> Vec<Option<usize>> {
    let mut kept = Vec::new();
    for line in lines {
        if line.cost(0) <= left {
            left -= line.cost(0);
            kept.push(Some(0));
        } else {
            kept.push(None);
        }
    }
    kept
}
