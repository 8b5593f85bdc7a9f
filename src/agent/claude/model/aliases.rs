//! What a name such as `sonnet` or `default` stands for, which depends on who serves the model.

use super::{DEFAULT, LONG_SUFFIX, without_suffix};
use crate::agent::claude::facts::{FACTS, ModelAlias, Provider};
use crate::agent::claude::settings::Settings;
use crate::env::Env;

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
    pub fn pin_of(&self, name: &str) -> Option<&'static str> {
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
