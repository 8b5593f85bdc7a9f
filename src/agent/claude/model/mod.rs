//! Which model Claude Code would start with.

mod policy;

use super::facts::{FACTS, ModelAlias, Provider};
use super::settings::{Settings, SettingsLevel};
use crate::agent::setup::Setup;
use crate::env::Env;
use policy::Policy;
use std::path::PathBuf;

const MODEL_VAR: &str = "ANTHROPIC_MODEL";
const DEFAULT_VAR: &str = "ANTHROPIC_DEFAULT_MODEL";
const DEFAULT: &str = "default";
/// Ends the name of a model that is asked for with its long context window.
pub const LONG_SUFFIX: &str = "[1m]";

#[derive(Clone, Debug)]
pub struct Model {
    pub id: String,
    pub source: ModelSource,
}

/// Where the choice of model comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum ModelSource {
    Flag,
    Variable(String),
    /// A settings file, or the file of the subagent that the settings put in charge.
    File(PathBuf),
    /// This settings file rules the default out.
    Policy(PathBuf),
    /// Nothing sets it, and the user's recent sessions ran with it.
    Sessions,
    Default,
}

pub fn in_force(setup: &Setup) -> Model {
    let aliases = Aliases::new(&setup.env, &setup.settings);
    let policy = Policy::of(&setup.settings);
    let permitted = |asked: Model| {
        // In a settings file this word is no alias. It is sent as it stands.
        if asked.id == DEFAULT && matches!(asked.source, ModelSource::File(_)) {
            return Some(asked);
        }
        let id = policy.permit(&asked.id, &aliases)?;
        Some(Model { id, ..asked })
    };
    // A model that is not permitted gives way to the default, and not to the next source.
    if let Some(model) = asked_for(setup).and_then(permitted) {
        return model;
    }
    if !policy.is_enforced()
        && let Some(model) = default_by_variable(setup).and_then(permitted)
    {
        return model;
    }
    policy.constrain(usual_model(setup, &aliases), &aliases)
}

fn of_main_agent(setup: &Setup) -> Option<Model> {
    let agent = setup.main_agent.as_ref()?;
    Some(Model {
        id: agent.model.clone()?,
        source: ModelSource::File(agent.path.clone()),
    })
}

fn asked_for(setup: &Setup) -> Option<Model> {
    if let Some(id) = setup.env.model.clone() {
        let source = ModelSource::Flag;
        return Some(Model { id, source });
    }
    if let Some(model) = of_main_agent(setup).or_else(|| in_variable(setup, MODEL_VAR)) {
        return Some(model);
    }
    let (value, layer) = setup.settings.decide(&["model"])?;
    let id = value.as_str().filter(|id| !id.is_empty())?;
    Some(Model {
        id: id.to_owned(),
        source: ModelSource::File(layer.path.clone()),
    })
}

fn default_by_variable(setup: &Setup) -> Option<Model> {
    let model = in_variable(setup, DEFAULT_VAR)?;
    let is_ignored = [DEFAULT, "inherit", "haiku", "opusplan"].contains(&model.id.trim());
    if is_ignored { None } else { Some(model) }
}

fn in_variable(setup: &Setup, name: &str) -> Option<Model> {
    Some(Model {
        id: setup.settings.var(&setup.env, name)?,
        source: ModelSource::Variable(name.to_owned()),
    })
}

/// The built-in default differs with the account and the release, so the sessions know better.
fn usual_model(setup: &Setup, aliases: &Aliases<'_>) -> Model {
    let id = aliases.resolve(DEFAULT);
    if let Some(variable) = aliases.pin_of(DEFAULT) {
        let source = ModelSource::Variable(variable.to_owned());
        return Model { id, source };
    }
    match &setup.record.model {
        Some(recent) if *recent != id => Model {
            id: recent.clone(),
            source: ModelSource::Sessions,
        },
        _ => Model {
            id,
            source: ModelSource::Default,
        },
    }
}

/// Whether the project's own files choose a model, so that its sessions say nothing of others.
pub fn is_set_by_project(settings: &Settings) -> bool {
    let keys: [&[&str]; 4] = [
        &["model"],
        &["agent"],
        &["env", MODEL_VAR],
        &["env", DEFAULT_VAR],
    ];
    keys.iter()
        .filter_map(|key| settings.decide(key))
        .any(|(_, layer)| matches!(layer.level, SettingsLevel::Project | SettingsLevel::Local))
}

/// A model's generation decides its tokenizer and its usual context window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generation {
    Current,
    Older,
    /// Not a model that this release knows, such as one behind a gateway.
    Unknown,
}

impl Generation {
    pub fn of(id: &str, settings: &Settings) -> Generation {
        let id = stands_for(id, settings).unwrap_or(id).to_lowercase();
        let is_among = |parts: &[String]| parts.iter().any(|part| id.contains(part));
        if is_among(&FACTS.models.current) {
            Generation::Current
        } else if is_among(&FACTS.models.older) {
            Generation::Older
        } else {
            Generation::Unknown
        }
    }
}

/// The known model behind a provider's or a gateway's own name, if the settings tell.
fn stands_for<'a>(id: &str, settings: &'a Settings) -> Option<&'a str> {
    let id = without_suffix(id);
    for layer in settings.layers.iter().rev() {
        if let Some(overrides) = layer.get(&["modelOverrides"]).and_then(|it| it.as_object())
            && let Some((known, _)) = overrides.iter().find(|(_, own)| *own == id)
        {
            return Some(known);
        }
        if matches!(layer.level, SettingsLevel::User | SettingsLevel::Managed)
            && let Some(options) = layer.get(&["modelPicker", "options"])
            && let Some(options) = options.as_array()
            && let Some(option) = options.iter().find(|option| option["model"] == id)
        {
            return option["behavesAs"].as_str();
        }
    }
    None
}

fn without_suffix(id: &str) -> &str {
    id.strip_suffix(LONG_SUFFIX).unwrap_or(id)
}

pub struct Aliases<'a> {
    env: &'a Env,
    settings: &'a Settings,
    /// `None` for Anthropic's own API.
    provider: Option<&'static Provider>,
}

impl<'a> Aliases<'a> {
    pub fn new(env: &'a Env, settings: &'a Settings) -> Aliases<'a> {
        let mut providers = FACTS.models.providers.iter();
        Aliases {
            env,
            settings,
            provider: providers.find(|provider| settings.var_is_on(env, &provider.var)),
        }
    }

    /// The id that a name such as `opus[1m]` stands for. Any other name is an id already.
    pub fn resolve(&self, asked: &str) -> String {
        let asked = asked.trim();
        let lower_case = asked.to_lowercase();
        let name = without_suffix(&lower_case);
        let suffix = &lower_case[name.len()..];
        let Some(alias) = self.alias(name) else {
            // A provider's own name for a model can have capitals that matter.
            let is_claude = name.starts_with("claude-");
            return if is_claude { lower_case } else { asked.into() };
        };
        let Some(pinned) = self.settings.var(self.env, &alias.var) else {
            return match (self.provider, &alias.cloud_id) {
                (Some(_), Some(id)) => id.clone() + suffix,
                _ => alias.id.clone() + suffix,
            };
        };
        if pinned.ends_with(LONG_SUFFIX) {
            pinned
        } else if name == DEFAULT && self.provider.is_none() {
            pinned + LONG_SUFFIX
        } else {
            pinned + suffix
        }
    }

    /// The variable that redirects this alias, if it is set.
    fn pin_of(&self, name: &str) -> Option<&'static str> {
        let alias = self.alias(name)?;
        self.settings.var(self.env, &alias.var)?;
        Some(&alias.var)
    }

    fn alias(&self, name: &str) -> Option<&'static ModelAlias> {
        let name = if name == DEFAULT {
            self.default_family()
        } else if self.is_retired(name) {
            "opus"
        } else {
            name
        };
        FACTS.models.aliases.get(name)
    }

    fn is_retired(&self, id: &str) -> bool {
        let switch = "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP";
        self.provider.is_none()
            && FACTS.models.remapped.iter().any(|retired| retired == id)
            && !self.settings.var_is_on(self.env, switch)
    }

    fn default_family(&self) -> &'static str {
        let Some(provider) = self.provider else {
            return "opus";
        };
        let pins_only_sonnet = self.pin_of("sonnet").is_some() && self.pin_of("opus").is_none();
        if provider.follows_sonnet_pin && pins_only_sonnet {
            "sonnet"
        } else {
            &provider.default
        }
    }
}

impl ModelSource {
    pub fn text(&self, env: &Env) -> String {
        match self {
            ModelSource::Flag => "from --model".to_owned(),
            ModelSource::Variable(name) => format!("from {name}"),
            ModelSource::Policy(path) => format!("the default that {} allows", env.show(path)),
            ModelSource::Sessions => "from your recent sessions".to_owned(),
            ModelSource::File(path) => format!("from {}", env.show(path)),
            ModelSource::Default => "the default".to_owned(),
        }
    }
}
