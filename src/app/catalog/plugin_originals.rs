//! Finds the original of a copy that was made out of a plugin.

use super::Fetcher;
use super::packages::with_hashes;
use crate::agent::claude::plugin_skills;
use crate::agent::claude::plugins::Plugin;
use crate::env::real;
use crate::plan::Package;
use crate::skill::candidate::Kind;
use crate::source::fetch::{Checkout, Revision};
use crate::source::spec::Source;
use anyhow::{Context, Result};
use std::sync::Arc;

impl Fetcher {
    /// The skill or command `name` as the plugin with this id has it now, on or off.
    pub fn original_in_plugin(&self, id: &str, name: &str, kind: Kind) -> Result<Package> {
        let plugin = self
            .newest_on_disk(id)
            .with_context(|| format!("the plugin {id} is no longer on this machine"))?;
        let folder = real(&plugin.root);
        let checkout = Arc::new(Checkout {
            source: Source::parse(&folder.to_string_lossy(), &self.env, &folder)?,
            folder,
            revision: Revision::default(),
        });
        let mut skills = plugin_skills::all(&plugin, &self.reader);
        for skill in &mut skills {
            skill.name = skill.name.short().into();
        }
        let mut package = self
            .packages(&checkout, skills, |skill| {
                skill.name == name && skill.kind == kind
            })
            .pop()
            .with_context(|| format!("{id} no longer has {name}"))?;
        package.original_in = Some(id.to_owned());
        with_hashes(package)
    }

    /// The marketplace's copy of a plugin, or else the installed one.
    fn newest_on_disk(&self, id: &str) -> Option<Plugin> {
        let offered = self
            .marketplaces
            .iter()
            .filter_map(|market| market.copy_of(id));
        let installed = self
            .plugins
            .iter()
            .filter(|plugin| plugin.id == id)
            .cloned();
        offered
            .chain(installed)
            .find(|plugin| plugin.fault.is_none() && plugin.root.is_dir())
    }
}
