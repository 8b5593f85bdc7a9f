//! Where the text lies that can reach Claude Code's model, or run. Any of it may name a skill.

use super::plugins::Plugin;
use super::settings::{OVERRIDES, PLUGINS};
use super::{memory, states_mod};
use crate::agent::reach::{Reach, folders_below, own_paths};
use crate::agent::setup::Setup;
use crate::disk::json::Node;
use crate::disk::{self, BlindSpot, View};
use crate::env::{Env, leaf, parent, real};
use crate::skill::candidate::Root;
use memchr::memmem;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Of the user's own folder. The rest of it is Claude Code's state, such as old prompts.
const IN_USER_FOLDER: [&str; 13] = [
    "agent-memory",
    "agents",
    "bin",
    "commands",
    "hooks",
    "loop.md",
    "output-styles",
    "rules",
    "scheduled-tasks",
    "scheduled_tasks.json",
    "scripts",
    "skills",
    "workflows",
];
const PROJECT_SETTINGS: [&str; 2] = ["settings.json", "settings.local.json"];
/// These keys name a skill only to switch it.
const SWITCHES: [&str; 3] = [OVERRIDES, PLUGINS, "extraKnownMarketplaces"];
/// What Claude Code runs or sends of a plugin, besides its skills, commands and subagents.
const IN_PLUGIN: [&str; 5] = ["bin", "hooks", "monitors", "output-styles", "scripts"];

impl Reach {
    /// For a session in the current folder.
    pub(super) fn add_claude_here(&mut self, setup: &Setup) {
        let env = &setup.env;

        for candidate in setup.skills_and_subagents() {
            if setup
                .plugin_of(candidate)
                .is_none_or(|plugin| setup.is_on(plugin))
            {
                self.paths.extend(own_paths(candidate));
            }
        }
        for plugin in setup.plugins.iter().filter(|plugin| setup.is_on(plugin)) {
            self.add_plugin(setup, plugin);
        }
        self.add_user_folder(env);
        for layer in &setup.settings.layers {
            self.add_settings(env, setup.project(), &layer.path);
        }
        self.add_memory(env, memory::outside_projects(env));
        self.add_project(env, setup.project());
        for root in &setup.roots {
            self.add_root(env, root);
        }
    }

    pub(super) fn add_claude_elsewhere(&mut self, env: &Env, roots: &[Arc<Root>]) {
        let mut roots = roots.to_vec();
        // A folder is walked with those below it, so the outermost comes first.
        roots.sort_by(|a, b| a.project.cmp(&b.project));
        for root in &roots {
            self.add_root(env, root);
        }
    }

    fn add_root(&mut self, env: &Env, root: &Root) {
        match &root.project {
            Some(project) => self.add_project(env, project),
            None if root.dir != env.claude_dir => self.add_claude_folder(env, &root.dir),
            None => {}
        }
    }

    fn add_user_folder(&mut self, env: &Env) {
        for name in IN_USER_FOLDER {
            let path = env.claude_dir.join(name);
            if name == "skills" {
                self.add_children(&path, |name| name != states_mod::NAME);
            } else {
                self.note_if_dangling(&path);
                self.paths.insert(path);
            }
        }
        self.add_rules(env, &env.claude_dir);
        for project in disk::children(&env.claude_dir.join("projects")) {
            self.paths.insert(project.join("memory"));
        }
    }

    /// The rest of a plugin counts where its texts or hooks lead there. Its manifests, its README
    /// and its packaging list every skill, and reach no model.
    fn add_plugin(&mut self, setup: &Setup, plugin: &Plugin) {
        for declared in ["hooks", "outputStyles"] {
            self.paths
                .extend(plugin.resolve_paths(&plugin.manifest[declared]));
        }
        let mut hooks = String::new();
        for declared in [&plugin.manifest["hooks"], &plugin.entry["hooks"]] {
            if declared.is_object() || declared.is_array() {
                self.texts.push((plugin.root.clone(), declared.to_string()));
                hooks += &declared.to_string();
            }
        }
        let mut hook_files = disk::children(&plugin.root.join("hooks"));
        hook_files.extend(plugin.resolve_paths(&plugin.manifest["hooks"]));
        for file in hook_files {
            hooks.extend(disk::text(&file, disk::JSON_LIMIT).ok().flatten());
        }

        let candidates = setup.skills_and_subagents();
        let own = candidates.filter(|it| it.plugin.as_ref() == Some(&plugin.id));
        let documents = own.filter_map(|it| Some(it.doc.as_ref()?.text.as_str()));
        let led_to: BTreeSet<&str> = documents.flat_map(names_from_root).collect();

        self.add_children(&plugin.root, |name| {
            let is_run = ['/', '"', '\'']
                .iter()
                .any(|start| hooks.contains(&format!("{start}{name}")));
            IN_PLUGIN.contains(&name) || led_to.contains(name) || (is_run && !name.starts_with('.'))
        });
    }

    /// The memory files in, above and below a project, and each `.claude` in it.
    fn add_project(&mut self, env: &Env, project: &Path) {
        let in_folder = |folder: &Path| memory::NAMES.map(|name| folder.join(name));
        self.add_memory(env, project.ancestors().flat_map(in_folder).collect());
        self.add_claude_folder(env, &project.join(".claude"));
        self.paths.insert(project.join(".github").join("workflows"));

        // A session that started in the home folder does not make a project of all that is in it.
        let is_walked = self.projects.iter().any(|outer| project.starts_with(outer));
        if is_walked || env.real_home.starts_with(project) {
            return;
        }
        self.projects.insert(project.to_owned());

        for folder in folders_below(project) {
            self.add_memory(env, in_folder(&folder).to_vec());
            self.add_claude_folder(env, &folder.join(".claude"));
        }
    }

    fn add_claude_folder(&mut self, env: &Env, folder: &Path) {
        if !disk::taken(folder) || real(folder) == real(&env.claude_dir) {
            return;
        }
        self.add_children(folder, |name| {
            name != "worktrees" && !name.ends_with(".disabled") && !PROJECT_SETTINGS.contains(&name)
        });
        for child in disk::children(folder) {
            self.note_if_dangling(&child);
        }
        for name in PROJECT_SETTINGS {
            self.add_settings(env, parent(folder), &folder.join(name));
        }
        self.add_rules(env, folder);
    }

    fn add_rules(&mut self, env: &Env, folder: &Path) {
        let rules = super::discovery::markdown_files(&View::default(), &folder.join("rules"));
        self.add_memory(env, rules);
    }

    /// One that is too large to follow its imports is still searched, as a stream.
    fn add_memory(&mut self, env: &Env, mut paths: Vec<PathBuf>) {
        paths.retain(|path| disk::taken(path) && !self.paths.contains(path));
        for path in &paths {
            self.note_if_dangling(path);
        }
        let files = memory::with_imports(env, paths);
        self.paths.extend(files.into_iter().map(|file| file.path));
    }

    /// A file that Claude Code rejects counts too: its hooks are back as soon as it is mended.
    fn add_settings(&mut self, env: &Env, project: &Path, file: &Path) {
        if self.texts.iter().any(|(known, _)| known == file) {
            return;
        }
        let text = match disk::text(file, disk::JSON_LIMIT) {
            Ok(Some(text)) => text,
            Ok(None) => return self.note_if_dangling(file),
            Err(error) => return self.unread.push(BlindSpot::failed(file, &error)),
        };
        let Ok(settings) = Node::parse(&text) else {
            self.paths.insert(file.to_owned());
            return;
        };

        let mut searched = text.clone();
        let switches = SWITCHES.iter().filter_map(|key| settings.get(key));
        for range in switches.map(Node::range) {
            // The line ends stay, so that a mention keeps its line.
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            let blanks: String = text[range.clone()].bytes().map(blank).collect();
            searched.replace_range(range, &blanks);
        }
        self.texts.push((file.to_owned(), searched));

        let variables = settings.get("env").map(Node::to_value).unwrap_or_default();
        for key in ["hooks", "statusLine"] {
            let commands = settings.get(key).map(Node::to_value).unwrap_or_default();
            self.add_named_files(env, project, &commands, &variables);
        }
    }

    /// It may lead to a drive that is only not mounted.
    fn note_if_dangling(&mut self, path: &Path) {
        if path.is_symlink() && !path.exists() {
            self.unread.extend(View::default().look_into(path).err());
        }
    }

    fn add_children(&mut self, folder: &Path, is_wanted: impl Fn(&str) -> bool) {
        match View::default().look_into(folder) {
            Ok(children) => self
                .paths
                .extend(children.into_iter().filter(|it| is_wanted(&leaf(it)))),
            Err(blind_spot) => self.unread.push(blind_spot),
        }
    }
}

/// The `shared` of `../../shared/rules.md` and of `${CLAUDE_PLUGIN_ROOT}/shared/rules.md`.
fn names_from_root(text: &str) -> impl Iterator<Item = &str> {
    let starts = ["../", "ROOT}/", "ROOT/"].into_iter();
    let rests = starts.flat_map(move |start| {
        let places = memmem::find_iter(text.as_bytes(), start);
        places.map(move |place| &text[place + start.len()..])
    });
    rests.filter_map(|rest| {
        rest.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))
            .next()
    })
}
