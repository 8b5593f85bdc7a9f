//! Plugins that do not load, and paths in their manifests that lead nowhere.

use super::{Finding, Rule, Severity};
use crate::agent::claude::plugins::{Plugin, PluginFault, Unmet, manifest_path};
use crate::shelf::Shelf;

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
        let (file, place) = if dead.in_entry {
            (plugin.root.clone(), "entry in the marketplace")
        } else {
            (manifest_path(&plugin.root), "plugin.json")
        };
        let message = format!(
            "the plugin {} has no {}, which `{}` in its {place} names",
            plugin.id, dead.path, dead.field
        );
        let hint = "Correct the path or take it out. It must stay inside the plugin's folder.";
        found.push(Finding::new(Rule::ManifestPath, message, hint).in_file(&file));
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
    let message = format!("the plugin {} does not load: {fault}", plugin.id);
    Some(Finding::new(rule(&fault), message, remedy(&plugin.id, &fault)).in_file(&file))
}

fn rule(fault: &PluginFault) -> Rule {
    use PluginFault::*;
    match fault {
        FolderGone | UnreadableManifest(_) | NotInMarketplace => Rule::PluginMissing,
        BadManifest(_) | TwoManifests(_) | BadHook { .. } => Rule::PluginRejected,
        Dependency { .. } => Rule::PluginDependency,
        Replaced(_) | Forbidden(_) | ReservedName | Untrusted => Rule::PluginKeptOut,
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
