//! The `<skill>` element that Gemini CLI, opencode and Copilot CLI send for each skill.

use super::{AgentSkill, EntryCost};

/// The three values go in as they are. Each agent escapes different ones.
pub fn element(indent: &str, name: &str, description: &str, location: &str) -> String {
    [
        format!("{indent}<skill>"),
        format!("{indent}  <name>{name}</name>"),
        format!("{indent}  <description>{description}</description>"),
        format!("{indent}  <location>{location}</location>"),
        format!("{indent}</skill>"),
    ]
    .join("\n")
}

/// The agents differ in how they write an `apostrophe`.
pub fn escape(text: &str, apostrophe: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', apostrophe)
}

/// Gives the skill the entry that is sent if there is room. One with filler in it has a size and no text.
pub fn offer(skill: &mut AgentSkill, text: String) {
    skill.wanted = EntryCost::in_characters(&text);

    if skill.unseen_length.is_none() {
        skill.text = Some(text);
    }
}
