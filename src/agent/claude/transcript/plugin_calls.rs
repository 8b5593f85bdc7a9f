//! The last call of each subagent and of each plugin's MCP server. The request is enough: one that fails still shows a need.

use super::records::Block;
use crate::agent::transcript::{Finding, PluginCall, PluginPart};
use crate::time::Time;

/// A plugin server's tools and prompts are named `mcp__plugin_<plugin>_<server>__<tool>`.
const TOOL_PREFIX: &str = "mcp__plugin_";
/// Where the server is named by itself, it is `plugin:<plugin>:<server>`.
const SERVER_PREFIX: &str = "plugin:";

/// The call that `block` makes, if it is a tool call that goes to a plugin.
pub(super) fn in_block(block: &Block<'_>, at: Time) -> Option<Finding> {
    let tool = block.tool()?;
    if let Some(call) = server_tool(tool, at) {
        return Some(call);
    }
    match tool {
        "Agent" | "Task" => Some(subagent(&block.tool_input()?.subagent_type?, at)),
        "ReadMcpResourceTool" | "ReadMcpResourceDirTool" | "ListMcpResourcesTool" => {
            let name = block.tool_input()?.server?;
            Some(server(&as_in_tools(name.strip_prefix(SERVER_PREFIX)?), at))
        }
        _ => None,
    }
}

/// `None` unless `name` is that of a tool or prompt of a plugin's server.
pub(super) fn server_tool(name: &str, at: Time) -> Option<Finding> {
    let (plugin_and_server, _) = name.strip_prefix(TOOL_PREFIX)?.rsplit_once("__")?;
    Some(server(plugin_and_server, at))
}

pub(super) fn subagent(name: &str, at: Time) -> Finding {
    Finding::PluginCall(PluginCall {
        part: PluginPart::Subagent,
        name: name.to_owned(),
        at,
    })
}

fn server(name: &str, at: Time) -> Finding {
    Finding::PluginCall(PluginCall {
        part: PluginPart::Server,
        name: name.to_owned(),
        at,
    })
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
