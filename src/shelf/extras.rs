//! Whether what a plugin brings besides skills and hooks is in use, and would be missed with it.

use super::{Row, Shelf};
use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::transcript::plugin_calls;
use crate::agent::transcript::{PluginCall, PluginPart};
use crate::skill::candidate::Kind;
use crate::time::Time;

#[derive(Clone, Debug, PartialEq)]
pub enum ExtrasUse {
    /// It has none, or none was called within the window.
    Idle,
    /// The one that was called last.
    InUse {
        part: PluginPart,
        name: String,
        last: Time,
    },
    /// The history cannot judge, or the plugin has something whose use leaves no record.
    Unknown,
}

impl Shelf {
    pub fn plugin_extras_use(&self, plugin: &Plugin) -> ExtrasUse {
        let window_start = self.inputs.window();
        let calls = self.extras_calls(plugin);
        if let Some(call) = calls.into_iter().max_by_key(|call| call.at)
            && call.at >= window_start
        {
            return ExtrasUse::InUse {
                part: call.part,
                name: call.name,
                last: call.at,
            };
        }
        if plugin.has_unrecorded_parts {
            return ExtrasUse::Unknown;
        }
        let has_workflows = self.workflows(plugin).next().is_some();
        if plugin.servers.is_empty() && !has_workflows {
            return ExtrasUse::Idle;
        }
        let missed_calls = self.inputs.history.subagent_calls_unread >= Some(window_start);
        // Its skills show for how long, and in how many sessions, the plugin was on.
        let had_its_chance = self
            .plugin_rows(&plugin.id)
            .any(|row| row.evidence.lack(self.covered, window_start).is_none());
        if missed_calls || !had_its_chance {
            return ExtrasUse::Unknown;
        }
        ExtrasUse::Idle
    }

    /// The last call of each of its parts, named without the plugin.
    fn extras_calls(&self, plugin: &Plugin) -> Vec<PluginCall> {
        let mut calls = Vec::new();
        for call in &self.inputs.history.plugin_calls {
            if let Some(name) = plugin_calls::name_within(call, &plugin.name) {
                let name = name.to_owned();
                calls.push(PluginCall { name, ..*call });
            }
        }
        for row in self.workflows(plugin) {
            if let Some(at) = row.last {
                calls.push(PluginCall {
                    part: PluginPart::Workflow,
                    name: row.candidate.name.short().to_owned(),
                    at,
                });
            }
        }
        calls
    }

    fn workflows<'a>(&'a self, plugin: &'a Plugin) -> impl Iterator<Item = &'a Row> {
        self.plugin_rows(&plugin.id)
            .filter(|row| row.candidate.kind == Kind::Workflow)
    }
}
