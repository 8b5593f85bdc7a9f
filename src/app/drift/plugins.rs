//! Compares each installed plugin with the copy that its marketplace has on disk.

use crate::agent::claude::facts::is_newer;
use crate::agent::claude::plugin_skills;
use crate::agent::claude::plugins::Plugin;
use crate::app::App;
use crate::env::real;
use crate::shelf::survey::Drift;

pub fn behind_marketplace(app: &App) -> Vec<Drift> {
    let setup = &app.inputs.setup;
    setup
        .plugins
        .iter()
        .filter(|plugin| plugin.fault.is_none() && setup.is_on(plugin))
        .filter_map(|plugin| compare(app, plugin))
        .collect()
}

/// A plugin is behind if the marketplace has a newer version. Authors often forget to raise the
/// version, so more skills count too, unless the installed version is the newer one.
fn compare(app: &App, installed: &Plugin) -> Option<Drift> {
    let mut marketplaces = app.inputs.setup.marketplaces.iter();
    let (marketplace, offered) =
        marketplaces.find_map(|market| Some((market, market.copy_of(&installed.id)?)))?;
    if offered.fault.is_some() || real(&offered.root) == real(&installed.root) {
        return None;
    }
    let lacks = lacking_skills(app, installed, &offered);
    let installed_version = installed.version.as_deref().unwrap_or_default();
    let offered_version = offered.version.as_deref().unwrap_or_default();
    let is_behind = is_newer(offered_version, installed_version)
        || (!lacks.is_empty() && !is_newer(installed_version, offered_version));
    if !is_behind {
        return None;
    }
    Some(Drift::Behind {
        id: installed.id.clone(),
        copy: Box::new(offered),
        lacks,
        updated: marketplace.updated,
    })
}

/// The names of the skills that only the offered copy has.
fn lacking_skills(app: &App, installed: &Plugin, offered: &Plugin) -> Vec<String> {
    let mut lacking = Vec::new();
    for skill in plugin_skills::all(offered, &app.reader) {
        let is_installed = app.inputs.setup.candidates.iter().any(|candidate| {
            candidate.name == skill.name && candidate.plugin.as_ref() == Some(&installed.id)
        });
        if !is_installed {
            lacking.push(skill.name.to_string());
        }
    }
    lacking
}
