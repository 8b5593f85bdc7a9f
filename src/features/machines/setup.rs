//! Adds skillshelf's hook and status line to the user's settings, and takes them out again.

use crate::agent::claude::hooks::{
    HOOKS, OwnCommands, SESSION_END, STATUS_LINE, hooks_in, is_extended, is_own, runs_scan,
    shows_status,
};
use crate::agent::claude::settings::{Layer, SettingsLevel};
use crate::agent::claude::states_mod::HOOK_SWITCHES;
use crate::disk::configs::Dialect;
use crate::env::{Env, real};
use crate::features::plan::draft::Draft;
use crate::features::plan::refusals::{self, NO_ROOT};
use crate::features::plan::{Request, Summary};
use crate::platform;
use crate::store::step::{Key, Step};
use crate::words::some_of;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

impl<'a> Draft<'a> {
    pub fn set_up(&mut self, commands: &OwnCommands) -> Result<Summary> {
        let settings = self.valid_user_settings()?;
        let group = commands.hook_group();
        let command = &hooks_in(&group)[0]["command"];
        let mut hooks = session_end_groups(settings).iter().flat_map(hooks_in);
        let lacks_hook = !hooks.any(|hook| hook["command"] == *command || runs_scan(hook));
        if lacks_hook {
            // An earlier one names a program or folders that have moved since.
            self.remove_hook(settings);
            self.push(hook_step(
                settings,
                Key::within(HOOKS, SESSION_END),
                group,
                true,
            ));
            self.note(
                "As each session ends, the hook saves which skills were used, \
                 before Claude Code deletes the transcript.",
            );
        }
        let status_line = self.add_status_line(settings, commands)?;
        for key in HOOK_SWITCHES {
            if let Some(layer) = self.settings.flag(key) {
                let file = self.show(&layer.path);
                self.note(format!(
                    "Claude Code will not run the hook while {key} is set in {file}."
                ));
            }
        }
        // States that came with the settings from another machine need it as much as new ones.
        let mut rows = self.shelf.rows.iter();
        let is_mod_wanted = self.shelf.setup().states_mod.is_installed
            || rows.any(|row| row.needs_mod_for(row.outcome.state));
        let states_mod = is_mod_wanted && self.write_mod();
        let object = touched_parts(lacks_hook, status_line, states_mod);
        Ok(Summary::new("set up", "set up", object))
    }

    pub fn remove_setup(&mut self) -> Result<Summary> {
        let settings = self.valid_user_settings()?;
        let hook = self.remove_hook(settings);
        let status_line = settings.get(&[STATUS_LINE]).is_some_and(is_own);
        if status_line {
            self.push(Step::setting(&settings.path, Key::top(STATUS_LINE), None));
        }
        let hooks = session_end_groups(settings).iter().flat_map(hooks_in);
        if hooks.chain(settings.get(&[STATUS_LINE])).any(is_extended) {
            self.note(format!(
                "You have changed a command that setup wrote in {}, so it stays. \
                 Take skillshelf's part out by hand.",
                self.show(&settings.path)
            ));
        }
        let object = touched_parts(hook, status_line, self.remove_mod());
        Ok(Summary::new("take out", "took out", object))
    }

    /// What an invalid file holds is unknown, so nothing can be said to be there or not.
    fn valid_user_settings(&self) -> Result<&'a Layer> {
        let layer = self.shelf.setup().settings.file(SettingsLevel::User);
        let layer = layer.context(NO_ROOT)?;
        refusals::require_valid(self.shelf.env(), layer)?;
        Ok(layer)
    }

    /// Returns whether there was one.
    fn remove_hook(&mut self, settings: &Layer) -> bool {
        let list = Key::within(HOOKS, SESSION_END);
        let mut was_there = false;
        // The last goes first, so that no removal moves a group that is still to come.
        for (index, group) in session_end_groups(settings).iter().enumerate().rev() {
            let hooks = hooks_in(group);
            let own: Vec<&Value> = hooks.iter().filter(|hook| is_own(hook)).collect();
            if own.is_empty() {
                continue;
            }
            was_there = true;
            if own.len() == hooks.len() {
                self.push(hook_step(settings, list.clone(), group.clone(), false));
                continue;
            }
            // The user's hooks beside it are not touched, and so stay out of the journal.
            let inner_list = list.child(&index.to_string()).child(HOOKS);
            for hook in own {
                self.push(hook_step(settings, inner_list.clone(), hook.clone(), false));
            }
        }
        was_there
    }

    /// Returns whether it changes anything.
    fn add_status_line(&mut self, settings: &Layer, commands: &OwnCommands) -> Result<bool> {
        let command = commands.status_line();
        if settings.get(&[STATUS_LINE]).is_some_and(is_own) {
            return self.set_for_user(Key::within(STATUS_LINE, "command"), command.into());
        }
        let Some((status_line, layer)) = self.settings.decide(&[STATUS_LINE]) else {
            let status_line = json!({ "type": "command", "command": command });
            return self.set_for_user(Key::top(STATUS_LINE), status_line);
        };
        if !shows_status(status_line) {
            self.note(format!(
                "Your status line in {} stays. To show the shelf in it, \
                 have it pass its input to: {}",
                self.show(&layer.path),
                commands.status_command()
            ));
        }
        Ok(false)
    }
}

fn touched_parts(hook: bool, status_line: bool, states_mod: bool) -> String {
    let mut names = Vec::new();
    for (is_touched, name) in [
        (hook, "hook"),
        (status_line, "status line"),
        (states_mod, "mod"),
    ] {
        if is_touched {
            names.push(name);
        }
    }
    if names.is_empty() {
        return "skillshelf's hook and status line".to_owned();
    }
    format!("skillshelf's {}", some_of(names))
}

fn session_end_groups(settings: &Layer) -> &[Value] {
    let groups = settings.get(&[HOOKS, SESSION_END]);
    groups.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn hook_step(settings: &Layer, list: Key, item: Value, present: bool) -> Step {
    Step::Item {
        file: settings.path.clone(),
        dialect: Dialect::Settings,
        list,
        item,
        present,
    }
}

/// Claude Code cancels a hook 1.5 seconds after the session's end, and says so.
const PATIENCE: Duration = Duration::from_millis(400);

pub fn setup_request(env: &Env) -> Result<Request> {
    let commands = OwnCommands::new(env, &program(env)?);
    Ok(Request::new(move |draft| draft.set_up(&commands)).about_claude())
}

pub fn removal_request() -> Request {
    Request::new(|draft| draft.remove_setup()).about_claude()
}

/// Starts a scan that outlives this process, so that a long one holds nobody up.
///
/// It waits a moment, in which the usual scan ends: a container may stop when its session does.
pub fn scan_in_background(env: &Env) -> Result<()> {
    let mut command = env.command(&program(env)?.to_string_lossy());
    command
        .arg("scan")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = platform::spawn_apart(&mut command).context("cannot start the scan")?;
    let (sender, ended) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait()));
    ended.recv_timeout(PATIENCE).ok();
    Ok(())
}

/// This program, by its link on the `PATH` if it has one. A package manager keeps that link
/// through an upgrade, and deletes the file behind it.
fn program(env: &Env) -> Result<PathBuf> {
    let running = std::env::current_exe().context("cannot find skillshelf's own file")?;
    let running = real(&running);
    let name = running.file_name().unwrap_or_default();
    let folders = std::env::split_paths(env.var("PATH").unwrap_or_default());
    let on_path = folders
        .map(|folder| folder.join(name))
        .find(|file| file.is_absolute() && real(file) == running);
    Ok(on_path.unwrap_or(running))
}
