//! Linux and macOS. `windows.rs` has the same items.

use super::Signal;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use rustix::process::{Resource, getrlimit, setrlimit};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP};
use std::fs::{DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::{Arc, Once};

pub const DEFAULT_EDITOR: &str = "vi";
/// Where Claude Code finds the home folder.
pub const HOME_VARIABLE: &str = "HOME";
/// Whether any user may make a link with a relative target.
pub const HAS_RELATIVE_LINKS: bool = true;
/// Whether the terminal tells pasted text from keys.
pub const MARKS_PASTED_TEXT: bool = true;

/// The spelling under which an environment variable is looked up.
pub fn variable_name(name: String) -> String {
    name
}

/// The words of a command line, such as `$EDITOR`. `None` if a quote is left open.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    shell_words::split(line).ok()
}

pub fn link(target: &Path, path: &Path, _is_folder: bool) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// Renames, and fails if `to` exists.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        // NFS and some FUSE file systems do not know the flag.
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => super::rename_if_free(from, to),
        result => Ok(result?),
    }
}

/// Makes the renames in a folder outlast a power cut, where that can be done. Many network and FUSE
/// file systems refuse, each with another error, so only a failure of the disk itself counts.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    let Err(error) = File::open(path).and_then(|folder| folder.sync_all()) else {
        return Ok(());
    };
    match Errno::from_io_error(&error) {
        Some(Errno::IO | Errno::NOSPC | Errno::DQUOT) => Err(error),
        _ => Ok(()),
    }
}

/// Creates a folder that only the user can read, or makes an existing one so.
pub fn private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    let mode = path.metadata()?.mode();
    if mode & 0o077 != 0 {
        std::fs::set_permissions(path, Permissions::from_mode(mode & 0o700))?;
    }
    Ok(())
}

/// What stays the same while a file is appended to or renamed.
pub fn identity(meta: &Metadata) -> i64 {
    meta.ino() as i64
}

/// What changes with every write, even one that puts the modification time back.
pub fn revision(meta: &Metadata) -> i64 {
    meta.ctime()
        .wrapping_mul(1_000_000_000)
        .wrapping_add(meta.ctime_nsec())
}

pub fn machine_name() -> String {
    let system = rustix::system::uname();
    system.nodename().to_string_lossy().into_owned()
}

pub fn has_hard_links(meta: &Metadata) -> bool {
    meta.nlink() > 1
}

pub fn is_mine(meta: &Metadata) -> bool {
    meta.uid() == rustix::process::geteuid().as_raw()
}

/// Whether root owns it, and nobody else may write it.
pub fn is_administrators(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|meta| meta.uid() == 0 && meta.mode() & 0o022 == 0)
}

/// Whether only its owner may read it.
pub fn is_private(meta: &Metadata) -> bool {
    meta.mode() & 0o044 == 0
}

pub fn is_executable(meta: &Metadata) -> bool {
    meta.mode() & 0o100 != 0
}

/// The original's mode, without set-id bits. A folder stays open to its owner, or it could be
/// neither filled nor moved.
pub fn permissions_of_copy(original: &Metadata) -> Permissions {
    let owner = if original.is_dir() { 0o700 } else { 0 };
    Permissions::from_mode(original.mode() & 0o777 | owner)
}

/// Whether a file is mounted on its own, as in a container. Only Linux tells.
#[cfg(target_os = "linux")]
pub fn is_mount_point(path: &Path) -> bool {
    use rustix::fs::{AtFlags, StatxAttributes, StatxFlags, statx};
    statx(CWD, path, AtFlags::empty(), StatxFlags::empty())
        .is_ok_and(|found| found.stx_attributes.contains(StatxAttributes::MOUNT_ROOT))
}

#[cfg(not(target_os = "linux"))]
pub fn is_mount_point(_: &Path) -> bool {
    false
}

/// A macOS terminal allows 256 open files, and at that limit only 21 folders can be watched.
pub fn raise_open_file_limit() {
    // The most that macOS grants.
    const WANTED: u64 = 10_240;
    let mut limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < WANTED) {
        limit.current = Some(limit.maximum.unwrap_or(WANTED).min(WANTED));
        // If this fails, polling covers the folders that cannot be watched.
        let _ = setrlimit(Resource::Nofile, limit);
    }
}

/// From now on, closing the terminal does not kill the process.
pub fn outlast_terminal() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // If this fails, a change that is cut short is still rolled back by the next.
        let _ = signal_hook::flag::register(SIGHUP, Arc::default());
    });
}

pub fn copy_owner(from: &Metadata, to: &File) -> io::Result<()> {
    let current = to.metadata()?;
    if current.uid() == from.uid() && current.gid() == from.gid() {
        return Ok(());
    }
    std::os::unix::fs::fchown(to, Some(from.uid()), Some(from.gid()))
}

/// Starts a child in a group of its own, so that it cannot read the terminal.
pub fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// Ends a child of `spawn_apart`, and whatever it started.
pub fn end_group(child: &mut Child) -> io::Result<()> {
    let group = rustix::process::Pid::from_child(child);
    rustix::process::kill_process_group(group, rustix::process::Signal::KILL)?;
    Ok(())
}

/// Calls `handle`, on a thread of its own, for each signal that would end or stop the process.
pub fn on_signal(handle: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP])?;
    std::thread::spawn(move || {
        for number in &mut signals {
            handle(match number {
                SIGINT => Signal::Interrupt,
                SIGTSTP => Signal::Stop,
                _ => Signal::Terminate,
            });
        }
    });
    Ok(())
}

/// Stops this process until the shell continues it.
pub fn stop_self() -> io::Result<()> {
    signal_hook::low_level::raise(SIGSTOP)
}

/// Does what Ctrl-Z does outside raw mode. The shell takes the terminal back only when its own
/// child stops, and that may be a launcher such as `npx` or `uvx`.
pub fn stop_job() -> io::Result<()> {
    rustix::process::kill_current_process_group(rustix::process::Signal::STOP)?;
    Ok(())
}
