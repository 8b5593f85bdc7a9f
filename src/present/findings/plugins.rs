//! The words for what is wrong with a plugin.

use super::Wording;
use crate::agent::claude::plugins::{PluginFault, Unmet};
use crate::check::plugins::PluginProblem;

pub(super) fn wording(problem: &PluginProblem) -> Wording {
    match problem {
        PluginProblem::Fault { id, fault } => Wording::new(
            format!("the plugin {id} does not load: {fault}"),
            remedy(id, fault),
        ),
        PluginProblem::DeadPath { id, dead } => {
            let place = if dead.in_entry {
                "entry in the marketplace"
            } else {
                "plugin.json"
            };
            Wording::new(
                format!(
                    "the plugin {id} has no {}, which `{}` in its {place} names",
                    dead.path, dead.field
                ),
                "Correct the path or take it out. It must stay inside the plugin's folder.",
            )
        }
    }
}

fn remedy(id: &str, fault: &PluginFault) -> String {
    use PluginFault::*;
    match fault {
        FolderGone | UnreadableManifest(_) | NotInMarketplace => {
            format!("Install it again: claude plugin install {id}")
        }
        BadManifest(_) | TwoManifests(_) | BadHook { .. } => {
            "Correct that if the plugin is yours. If not, update it or tell its author.".to_owned()
        }
        Dependency { id, unmet } => match unmet {
            Unmet::NotInstalled => format!("Install that: claude plugin install {id}"),
            Unmet::Off => format!("Turn that on: skillshelf plugin on {id}"),
            Unmet::Broken => format!("Repair {id} first."),
            Unmet::Version(_) => "Update both plugins.".to_owned(),
        },
        Replaced(_) => "Remove or rename one of the two.".to_owned(),
        Forbidden(_) => "Only an administrator can change that.".to_owned(),
        ReservedName => {
            "Add the marketplace again, from Anthropic's repository or under another name."
                .to_owned()
        }
        Untrusted => "Start Claude Code here and accept its question about trust.".to_owned(),
    }
}
