//! Runs this program again: from Claude Code's settings, and from the hook in the background.

use crate::agent::claude::own_hooks::OwnCommands;
use crate::env::{Env, real};
use crate::plan::{MachineRequest, Request};
use crate::platform;
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

/// Claude Code cancels a hook 1.5 seconds after the session's end, and says so.
const PATIENCE: Duration = Duration::from_millis(400);

pub fn setup_request(env: &Env) -> Result<Request> {
    let commands = OwnCommands::new(env, &program(env)?);
    Ok(Request::Machine(MachineRequest::Setup(commands)))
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
