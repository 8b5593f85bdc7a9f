//! The settings that limit the choice of model: `availableModels` and `deniedModels`.

use super::{Aliases, DEFAULT, Model, ModelSource, without_suffix};
use crate::agent::claude::facts::FACTS;
use crate::agent::claude::settings::{Layer, Settings, SettingsLevel};
use serde_json::Value;

const AVAILABLE: &str = "availableModels";
const FAMILIES: [&str; 4] = ["opus", "sonnet", "haiku", "fable"];

/// Entries are kept without `claude-`: a family (`opus`) or a version (`opus-4-6`).
#[derive(Default)]
pub struct Policy<'a> {
    /// `None` allows every model.
    available: Option<Vec<String>>,
    /// Whether `opus-5` stands for that version alone, and not for `opus-5-6` too.
    is_exact: bool,
    /// The file that holds the default to `available` too.
    enforced_by: Option<&'a Layer>,
    denied: Vec<String>,
    denied_by: Option<&'a Layer>,
}

impl<'a> Policy<'a> {
    pub fn of(settings: &'a Settings) -> Policy<'a> {
        let mut policy = Policy::default();
        let managed_list = settings.managed(&[AVAILABLE]);
        for layer in &settings.layers {
            // The lists of all files add up, unless an administrator has made one.
            let counts = managed_list.is_none() || layer.level == SettingsLevel::Managed;
            if counts && let Some(list) = layer.get(&[AVAILABLE]) {
                let available = policy.available.get_or_insert_default();
                available.extend(entries(list));
            }
        }
        if let Some((list, layer)) = settings.managed(&["deniedModels"]) {
            policy.denied = entries(list);
            policy.denied_by = Some(layer);
        }
        if policy.available.as_ref().is_none_or(Vec::is_empty) {
            return policy;
        }
        let is_managed = |layer: &Layer| layer.level == SettingsLevel::Managed;
        let mut layers = settings.layers.iter();
        let has_administrator = layers.any(|layer| is_managed(layer) && !layer.is_empty());
        if let Some(layer) = settings.flag("enforceAvailableModels")
            && (!has_administrator || (is_managed(layer) && managed_list.is_some()))
        {
            policy.enforced_by = Some(layer);
        }
        if let Some((value, layer)) = settings.managed(&["availableModelsMatch"])
            && value == "exact"
        {
            policy.is_exact = true;
            policy.enforced_by = Some(layer);
        }
        policy
    }

    pub fn is_enforced(&self) -> bool {
        self.enforced_by.is_some()
    }

    /// The id that runs when `name` is asked for. A family steps down to a version that is allowed.
    pub fn permit(&self, name: &str, aliases: &Aliases<'_>) -> Option<String> {
        let id = aliases.resolve(name);
        if name == DEFAULT {
            let source = ModelSource::Default;
            return Some(self.constrain(Model { id, source }, aliases).id);
        }
        if self.allows(&id) {
            return Some(id);
        }
        let family = without_suffix(name);
        if !FAMILIES.contains(&family) {
            return None;
        }
        let mut lineup = FACTS.models.lineup.iter();
        let older = lineup.find(|id| id.contains(family) && self.allows(id))?;
        Some(older.clone() + &name[family.len()..])
    }

    /// The default, or what takes its place if it is ruled out.
    pub fn constrain(&self, default: Model, aliases: &Aliases<'_>) -> Model {
        let mut replacement = None;
        if let Some(layer) = self.enforced_by {
            if !self.allows(&default.id) {
                replacement = self.first_available(aliases).zip(Some(layer));
            }
        } else if self.denies(&default.id) {
            let mut lineup = FACTS.models.lineup.iter();
            let next = lineup.find(|id| !self.denies(id)).cloned();
            replacement = next.zip(self.denied_by);
        }
        let Some((id, layer)) = replacement else {
            return default;
        };
        let source = ModelSource::Policy(layer.path.clone());
        Model { id, source }
    }

    fn first_available(&self, aliases: &Aliases<'_>) -> Option<String> {
        if self.allows(&FACTS.models.former_default) {
            return Some(FACTS.models.former_default.clone());
        }
        // An exact list makes the default step down within its family first.
        if self.is_exact
            && let Some(id) = self.permit("opus", aliases)
        {
            return Some(id);
        }
        self.available.iter().flatten().find_map(|entry| {
            if family_of(entry).is_none() || FAMILIES.contains(&without_suffix(entry)) {
                return self.permit(entry, aliases);
            }
            // `sonnet-4` covers several models, and is not one itself.
            if entry.ends_with("-4") {
                return None;
            }
            self.permit(&format!("claude-{entry}"), aliases)
        })
    }

    fn denies(&self, id: &str) -> bool {
        let version = version_of(id);
        self.denied.iter().any(|entry| covers(entry, &version))
    }

    fn allows(&self, id: &str) -> bool {
        if self.denies(id) {
            return false;
        }
        let Some(available) = &self.available else {
            return true;
        };
        let version = version_of(id);
        available.iter().any(|entry| {
            let entry = without_suffix(entry);
            if FAMILIES.contains(&entry) {
                // Beside `opus-4-6`, the entry `opus` adds no other version.
                let narrows = |other: &String| other.starts_with(&format!("{entry}-"));
                family_of(&version) == Some(entry) && !available.iter().any(narrows)
            } else if self.is_exact {
                version_of(entry) == version
            } else {
                covers(entry, &version)
            }
        })
    }
}

fn entries(list: &Value) -> Vec<String> {
    let names = list.as_array().into_iter().flatten();
    names
        .filter_map(Value::as_str)
        .filter(|name| *name != DEFAULT)
        .map(|name| without_vendor(&name.trim().to_lowercase()).to_owned())
        .collect()
}

/// `us.anthropic.claude-haiku-4-5-20251001-v1:0` is `haiku-4-5`.
fn version_of(id: &str) -> String {
    let id = id.to_lowercase();
    let name = without_vendor(without_suffix(&id));
    if family_of(name).is_none() {
        return name.to_owned();
    }
    let is_short_number = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok();
    let parts: Vec<&str> = name
        .split(['-', '@'])
        .take_while(|part| FAMILIES.contains(part) || is_short_number(part))
        .collect();
    parts.join("-")
}

fn without_vendor(id: &str) -> &str {
    id.rsplit_once("claude-").map_or(id, |(_, rest)| rest)
}

fn family_of(name: &str) -> Option<&'static str> {
    let first_word = without_suffix(name).split('-').next()?;
    FAMILIES.into_iter().find(|family| *family == first_word)
}

/// `opus` and `opus-5` both cover `opus-5-6`.
fn covers(entry: &str, version: &str) -> bool {
    let rest = version.strip_prefix(&version_of(entry));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}
