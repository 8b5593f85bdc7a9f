//! What a session is sent at its start besides the skills, and its last call of each subagent and
//! MCP server.

use super::records::{Attachment, Block, Record, Text, parse_raw, texts};
use crate::agent::transcript::{
    Finding, HookText, PluginCall, PluginPart, RecordedEntry, RecordedListing,
};
use crate::disk;
use crate::skill::name::subagent_name;
use crate::skill::text::width;
use crate::time::Time;
use serde::Deserialize;

/// The subagents of a session's first listing. Their widths are not kept, since no budget rests on them.
pub fn subagents(record: &Record<'_>, attachment: &Attachment<'_>) -> Option<RecordedListing> {
    if attachment.kind.as_deref() != Some("agent_listing_delta")
        || attachment.is_initial == Some(false)
    {
        return None;
    }
    let rewritten = record.rewritten_text();
    let lines = rewritten.iter().flat_map(|text| text.lines());
    let bare_names: Vec<&str> = lines
        .filter_map(|line| line.strip_prefix("- "))
        .filter(|entry| !entry.contains(": "))
        .collect();

    let names: Vec<Text<'_>> = parse_raw(attachment.added_types)?;
    let mut listing = RecordedListing::default();
    for name in &names {
        listing.push(RecordedEntry {
            name: &subagent_name(name),
            width: 0,
            described: !bare_names.contains(&&**name),
            capped: false,
        });
    }
    Some(listing)
}

/// What a hook's record gave the model to read.
pub fn hook_output<'a>(attachment: &Attachment<'a>) -> Vec<Text<'a>> {
    match attachment.kind.as_deref() {
        Some("hook_success" | "hook_additional_context") => texts(attachment.content),
        _ => Vec::new(),
    }
}

/// Adds a record to `sum`, and says whether it was one of a `SessionStart` hook.
///
/// A hook's plain output is sent from its own record. What it returns as `additionalContext` is
/// sent from a later record, which joins that of all hooks and does not say whose each part is.
pub fn add_hook_text(sum: &mut HookText, attachment: &Attachment<'_>) -> bool {
    if attachment.hook_event.as_deref() != Some("SessionStart") {
        return false;
    }
    let sent: usize = hook_output(attachment).iter().map(|text| width(text)).sum();
    sum.total += sent;
    if let Some(command) = parse_raw::<Text<'_>>(attachment.command) {
        let size = sent + additional_context(attachment).unwrap_or(0);
        if size > 0 {
            sum.by_hook.insert(disk::digest(command.as_bytes()), size);
        }
    }
    true
}

fn additional_context(attachment: &Attachment<'_>) -> Option<usize> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase", bound = "'de: 'a")]
    struct Printed<'a> {
        hook_specific_output: Output<'a>,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase", bound = "'de: 'a")]
    struct Output<'a> {
        additional_context: Text<'a>,
    }

    let stdout: Text<'_> = parse_raw(attachment.stdout)?;
    let printed: Printed<'_> = serde_json::from_str(&stdout).ok()?;
    Some(width(&printed.hook_specific_output.additional_context))
}

/// A plugin server's tools and prompts are named `mcp__plugin_<plugin>_<server>__<tool>`.
const TOOL_PREFIX: &str = "mcp__plugin_";
/// Where the server is named by itself, it is `plugin:<plugin>:<server>`.
const SERVER_PREFIX: &str = "plugin:";

/// The call that `block` makes, if it is a tool call that goes to a plugin.
pub(super) fn plugin_call_in(block: &Block<'_>, at: Time) -> Option<Finding> {
    let tool = block.tool()?;
    if let Some(call) = server_tool(tool, at) {
        return Some(call);
    }
    match tool {
        "Agent" | "Task" => Some(subagent(&block.tool_input()?.subagent_type?, at)),
        "ReadMcpResourceTool" | "ReadMcpResourceDirTool" | "ListMcpResourcesTool" => {
            let name = block.tool_input()?.server?;
            let server = as_in_tools(name.strip_prefix(SERVER_PREFIX)?);
            Some(plugin_call(PluginPart::Server, &server, at))
        }
        _ => None,
    }
}

/// `None` unless `name` is that of a tool or prompt of a plugin's server.
pub(super) fn server_tool(name: &str, at: Time) -> Option<Finding> {
    let (plugin_and_server, _) = name.strip_prefix(TOOL_PREFIX)?.rsplit_once("__")?;
    Some(plugin_call(PluginPart::Server, plugin_and_server, at))
}

pub(super) fn subagent(name: &str, at: Time) -> Finding {
    plugin_call(PluginPart::Subagent, name, at)
}

fn plugin_call(part: PluginPart, name: &str, at: Time) -> Finding {
    let name = name.to_owned();
    Finding::PluginCall(PluginCall { part, name, at })
}

pub fn is_to_server_of(call: &PluginCall, plugin: &str) -> bool {
    call.part == PluginPart::Server && call.name.starts_with(&format!("{}_", as_in_tools(plugin)))
}

/// A tool's name has room only for ASCII letters, digits, `-` and `_`.
fn as_in_tools(name: &str) -> String {
    name.replace(
        |letter: char| !letter.is_ascii_alphanumeric() && letter != '-',
        "_",
    )
}
