//! Why a plugin does not load.

use crate::agent::claude::plugins::{BadField, Expected, PluginFault, Unmet};
use crate::env::leaf;
use std::fmt;

impl fmt::Display for PluginFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use PluginFault::*;
        match self {
            FolderGone => write!(out, "its folder is gone"),
            UnreadableManifest(error) => write!(out, "its plugin.json cannot be read: {error}"),
            NotInMarketplace => write!(out, "its marketplace is gone, or no longer lists it"),
            BadManifest(BadField { field, expected }) => write!(
                out,
                "`{field}` in its plugin.json must be {}",
                expected.text()
            ),
            TwoManifests(field) => write!(
                out,
                "it has a plugin.json, but its entry in the marketplace has \"strict\": false \
and `{field}`"
            ),
            BadHook { file, place } => write!(out, "{place} in its {} is malformed", leaf(file)),
            Dependency { id, unmet } => match unmet {
                Unmet::NotInstalled => write!(out, "it needs {id}, which is not installed"),
                Unmet::Off => write!(out, "it needs {id}, which is off"),
                Unmet::Broken => write!(out, "it needs {id}, which does not load"),
                Unmet::Version(range) => write!(out, "it needs version {range} of {id}"),
            },
            Replaced(id) => write!(out, "{id} has the same name and loads in its place"),
            Forbidden(key) => write!(out, "an administrator forbids its source, in {key}"),
            ReservedName => write!(
                out,
                "its marketplace has a name that is kept for Anthropic's own"
            ),
            Untrusted => write!(out, "Claude Code has not been told to trust this project"),
        }
    }
}

impl Expected {
    fn text(self) -> &'static str {
        match self {
            Expected::Name => "a name without spaces",
            Expected::Text => "a text",
            Expected::Boolean => "true or false",
            Expected::Object => "an object",
            Expected::Paths | Expected::SkillPaths => {
                "a path that starts with ./, or a list of such paths"
            }
            Expected::MarkdownPaths => "the paths of .md files, each starting with ./",
            Expected::Commands => {
                "paths that start with ./, or commands that each have a source or content"
            }
            Expected::Hooks => "a path like ./hooks.json, or the hooks themselves",
            Expected::McpServers => {
                "a path like ./mcp.json, or servers that each have a command, or a type and a url"
            }
            Expected::LanguageServers => {
                "a path like ./lsp.json, or servers that each have a command and extensionToLanguage"
            }
            Expected::Monitors => "a path like ./monitors.json, or a list of monitors",
            Expected::Channels => "a list of channels that each name a server",
            Expected::Dependencies => "a list of plugin names",
            Expected::Options => "options that each have a type, a title and a description",
        }
    }
}
