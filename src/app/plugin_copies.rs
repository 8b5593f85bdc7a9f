//! Completes a plan that copies skills out of a plugin, with what only the disk can tell.

use super::App;
use crate::change::{Content, Step};
use crate::plan::{Note, PackageNote, Plan, PluginCopy};
use crate::source::bundle::{Bundle, Contents};
use crate::source::git;
use crate::source::installs::InstallRecord;
use crate::store::decisions::Topic;
use anyhow::{Context, Result};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

impl App {
    /// Leaves what git ignores out of the copies, and records where each came from, for `update`.
    pub(super) fn complete_plugin_copies(&self, plan: &mut Plan) -> Result<()> {
        let copies: HashMap<&Path, &PluginCopy> = plan
            .plugin_copies
            .iter()
            .map(|copy| (copy.path.as_path(), copy))
            .collect();
        let originals: Vec<PathBuf> = plan
            .plugin_copies
            .iter()
            .filter_map(|copy| copy.original.clone())
            .collect();
        let ignored = git::ignored_within(&self.env, &originals);

        let mut records = Vec::new();
        for step in &mut plan.steps {
            let Step::Create { path, content } = step else {
                continue;
            };
            let Some(copy) = copies.get(path.as_path()) else {
                continue;
            };
            let mut bundle = Bundle::default();
            let contents = match content {
                Content::Copy { from, files } => {
                    bundle = Bundle::for_copy(from, ignored.get(from));
                    *files = bundle.paths();
                    bundle.contents()
                }
                Content::File { from } => Contents::of_command(from),
                _ => continue,
            };
            let contents = contents.with_context(|| format!("cannot copy {}", copy.name))?;
            records.push(record_step(copy, &bundle, &contents)?);
            for omission in bundle.omissions() {
                let note = Note::Package(copy.name.clone(), PackageNote::Omitted(omission));
                plan.remarks.notes.push(note);
            }
        }
        plan.steps.extend(records);
        Ok(())
    }
}

fn record_step(copy: &PluginCopy, bundle: &Bundle, contents: &Contents) -> Result<Step> {
    let record =
        InstallRecord::of_plugin_copy(&copy.plugin, &copy.name, contents.copy_hash(), bundle);
    Ok(Step::Record {
        topic: Topic::Install,
        key: copy.path.to_string_lossy().into_owned(),
        value: Some(serde_json::to_value(record)?),
    })
}
