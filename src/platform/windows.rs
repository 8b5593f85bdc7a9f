//! Windows. `unix.rs` has the same items, and says what each is for.

use super::Signal;
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::windows::fs::{MetadataExt, symlink_dir, symlink_file};
use std::path::Path;
use std::process::{Child, Command};

pub const DEFAULT_EDITOR: &str = "notepad";
/// Git Bash sets `HOME` too, and Claude Code ignores it.
pub const HOME_VARIABLE: &str = "USERPROFILE";
pub const HAS_RELATIVE_LINKS: bool = false;
pub const MARKS_PASTED_TEXT: bool = false;

pub fn machine_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

/// `Path` and `PATH` are one variable.
pub fn variable_name(name: String) -> String {
    name.to_ascii_uppercase()
}

pub fn split_command(line: &str) -> Option<Vec<String>> {
    shell_words::split(&line.replace('\\', "/")).ok()
}

/// Symbolic links need Developer Mode. A junction does not, but needs an absolute target.
pub fn link(target: &Path, path: &Path, is_folder: bool) -> io::Result<()> {
    if !is_folder {
        return symlink_file(target, path);
    }
    match symlink_dir(target, path) {
        Err(_) if target.is_absolute() => junction::create(target, path),
        result => result,
    }
}

pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    super::rename_if_free(from, to)
}

pub fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

/// The user's local data folder is private already, and passes that on.
pub fn private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

pub fn identity(meta: &Metadata) -> i64 {
    meta.creation_time() as i64
}

pub fn revision(meta: &Metadata) -> i64 {
    meta.last_write_time() as i64
}

pub fn has_hard_links(_: &Metadata) -> bool {
    false
}

/// Access lists are not read, so a file in an administrator's place is taken to be theirs.
pub fn is_administrators(_: &Path) -> bool {
    true
}

/// Never known here. Claude Code cannot tell either, and takes it for a no.
pub fn is_mine(_: &Metadata) -> bool {
    false
}

pub fn is_private(_: &Metadata) -> bool {
    false
}

pub fn is_executable(_: &Metadata) -> bool {
    false
}

pub fn permissions_of_copy(original: &Metadata) -> Permissions {
    original.permissions()
}

pub fn is_mount_point(_: &Path) -> bool {
    false
}

pub fn raise_open_file_limit() {}

pub fn outlast_terminal() {}

pub fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

pub fn end_group(child: &mut Child) -> io::Result<()> {
    child.kill()
}

/// In raw mode Ctrl-C arrives as a key, and there is no job control.
pub fn on_signal(_: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    Ok(())
}

pub fn stop_self() -> io::Result<()> {
    Ok(())
}

pub fn stop_job() -> io::Result<()> {
    Ok(())
}
