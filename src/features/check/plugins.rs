//! Plugins that do not load, and paths in their manifests that lead nowhere.

use super::finding::Wording;
use super::{Finding, Rule, Severity};
use crate::agent::claude::plugins::{DeadPath, Plugin, PluginFault, Unmet, manifest_path};
use crate::shelf::Shelf;

#[derive(Clone, Debug)]
pub enum PluginProblem {
    Fault { id: String, fault: PluginFault },
    DeadPath { id: String, dead: DeadPath },
}

impl PluginProblem {
    pub(super) fn rule(&self) -> Rule {
        use PluginFault::*;
        let PluginProblem::Fault { fault, .. } = self else {
            return Rule::ManifestPath;
        };
        match fault {
            FolderGone | UnreadableManifest(_) | NotInMarketplace => Rule::PluginMissing,
            BadManifest(_) | TwoManifests(_) | BadHook { .. } => Rule::PluginRejected,
            Dependency { .. } => Rule::PluginDependency,
            Replaced(_) | Forbidden(_) | ReservedName | Untrusted => Rule::PluginKeptOut,
        }
    }
}

pub(super) fn on_shelf(shelf: &Shelf) -> Vec<Finding> {
    let setup = shelf.setup();
    let mut found = Vec::new();
    for plugin in setup.plugins.iter() {
        if setup.is_on(plugin) {
            found.extend(check(plugin));
        } else if let Some(finding) = fault(plugin)
            && finding.level == Severity::Error
        {
            found.push(finding.with_level(Severity::Note));
        }
    }
    found
}

pub(super) fn check(plugin: &Plugin) -> Vec<Finding> {
    if let Some(finding) = fault(plugin) {
        return vec![finding];
    }
    let mut found = Vec::new();
    for dead in &plugin.dead_paths {
        let file = if dead.in_entry {
            plugin.root.clone()
        } else {
            manifest_path(&plugin.root)
        };
        let problem = PluginProblem::DeadPath {
            id: plugin.id.clone(),
            dead: dead.clone(),
        };
        found.push(Finding::new(problem).in_file(&file));
    }
    found
}

fn fault(plugin: &Plugin) -> Option<Finding> {
    let fault = plugin.fault.clone()?;
    let file = match &fault {
        PluginFault::BadManifest(_) => manifest_path(&plugin.root),
        PluginFault::BadHook { file, .. } => file.clone(),
        _ => plugin.root.clone(),
    };
    let id = plugin.id.clone();
    Some(Finding::new(PluginProblem::Fault { id, fault }).in_file(&file))
}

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
