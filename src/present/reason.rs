//! Why a skill, a plugin or a settings file does not do what it seems to.

use crate::agent::claude::plugins::PluginFault;
use crate::agent::claude::settings::Consequence;
use std::fmt;

impl fmt::Display for PluginFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PluginFault::FolderGone => out.write_str("its folder is gone"),
            PluginFault::UnreadableManifest(error) => {
                write!(out, "its plugin.json cannot be read: {error}")
            }
            PluginFault::NotInMarketplace => {
                out.write_str("its marketplace is gone, or no longer lists it")
            }
        }
    }
}

impl fmt::Display for Consequence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Consequence::IgnoresFile => "Claude Code ignores the whole file until this is fixed",
            Consequence::IgnoresSetting => "Claude Code ignores that setting",
            Consequence::RefusesToStart => "Claude Code will not start until this is fixed",
        })
    }
}
