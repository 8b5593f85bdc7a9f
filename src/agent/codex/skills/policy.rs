//! A skill's `agents/openai.yaml`, which can keep it from Codex's model.

use crate::agent::inventory::{AgentSkill, AgentStatus, Hiding, Refusal};
use crate::disk::{JSON_LIMIT, View};
use crate::env::parent;
use crate::skill::yaml;
use serde::Deserialize;

/// The fields that do nothing here are read too, because an error in any voids the whole file.
#[derive(Deserialize)]
struct File {
    policy: Option<Policy>,
    #[serde(rename = "interface")]
    _interface: Option<Interface>,
    #[serde(rename = "dependencies")]
    _dependencies: Option<Dependencies>,
}

#[derive(Deserialize)]
struct Policy {
    allow_implicit_invocation: Option<bool>,
    #[serde(default)]
    products: Vec<Product>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Product {
    #[serde(alias = "CODEX")]
    Codex,
    #[serde(alias = "CHATGPT")]
    Chatgpt,
    #[serde(alias = "ATLAS")]
    Atlas,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only the types matter")]
struct Interface {
    display_name: Option<String>,
    short_description: Option<String>,
    icon_small: Option<String>,
    icon_large: Option<String>,
    brand_color: Option<String>,
    default_prompt: Option<String>,
}

#[derive(Deserialize)]
struct Dependencies {
    #[serde(default, rename = "tools")]
    _tools: Vec<Tool>,
}

#[derive(Deserialize)]
struct Tool {}

/// `None` if the file leaves the skill as it is. Codex ignores one that it cannot read.
pub fn status(view: &View, skill: &AgentSkill) -> Option<AgentStatus> {
    let path = parent(skill.path.as_ref()?).join("agents/openai.yaml");
    let text = String::from_utf8(view.read(&path, JSON_LIMIT).ok()?).ok()?;
    let policy = yaml::typed::<File>(&text).ok()?.policy?;
    if !policy.products.is_empty() && !policy.products.contains(&Product::Codex) {
        return Some(AgentStatus::Refused(Refusal::OtherProducts));
    }
    if policy.allow_implicit_invocation == Some(false) {
        return Some(AgentStatus::Hidden(Hiding::Policy(path)));
    }
    None
}
