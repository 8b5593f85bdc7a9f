//! Everything that differs between Linux, macOS and Windows.

pub use native::*;

#[cfg(target_os = "macos")]
pub const MANAGED_DIR: &str = "/Library/Application Support/ClaudeCode";
#[cfg(windows)]
pub const MANAGED_DIR: &str = r"C:\Program Files\ClaudeCode";
#[cfg(not(any(target_os = "macos", windows)))]
pub const MANAGED_DIR: &str = "/etc/claude-code";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(windows, allow(dead_code))]
pub enum Signal {
    Interrupt,
    Terminate,
    Stop,
}

/// Makes this thread, and those that it starts, give way to the others. Only Linux has a priority for each thread.
pub fn give_way() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, 5);
}

/// Renames, and fails if `to` exists. There is a moment between the look and the move.
fn rename_if_free(from: &std::path::Path, to: &std::path::Path) -> std::io::Result<()> {
    match to.symlink_metadata() {
        Ok(_) => Err(std::io::ErrorKind::AlreadyExists.into()),
        Err(_) => std::fs::rename(from, to),
    }
}

#[cfg(unix)]
mod native {
    use super::Signal;
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    use rustix::io::Errno;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP};
    use std::fs::{DirBuilder, File, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::{Child, Command};

    pub const DEFAULT_EDITOR: &str = "vi";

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

    pub fn sync_folder(path: &Path) -> io::Result<()> {
        File::open(path)?.sync_all()
    }

    /// Creates a folder that only the user can read, or makes an existing one so.
    pub fn private_folder(path: &Path) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(path)?;
        match path.metadata()?.mode() {
            mode if mode & 0o077 != 0 => {
                std::fs::set_permissions(path, Permissions::from_mode(mode & 0o700))
            }
            _ => Ok(()),
        }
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

    pub fn has_hard_links(meta: &Metadata) -> bool {
        meta.nlink() > 1
    }

    pub fn is_mine(meta: &Metadata) -> bool {
        meta.uid() == rustix::process::geteuid().as_raw()
    }

    pub fn is_executable(meta: &Metadata) -> bool {
        meta.mode() & 0o100 != 0
    }

    pub fn make_executable(path: &Path) -> io::Result<()> {
        std::fs::set_permissions(path, Permissions::from_mode(0o755))
    }

    pub fn copy_owner(from: &Metadata, to: &File) -> io::Result<()> {
        let now = to.metadata()?;
        if (now.uid(), now.gid()) == (from.uid(), from.gid()) {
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
        Ok(rustix::process::kill_process_group(
            group,
            rustix::process::Signal::KILL,
        )?)
    }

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
}

#[cfg(windows)]
mod native {
    use super::Signal;
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::windows::fs::{MetadataExt, symlink_dir, symlink_file};
    use std::path::Path;
    use std::process::{Child, Command};

    pub const DEFAULT_EDITOR: &str = "notepad";

    pub fn split_command(line: &str) -> Option<Vec<String>> {
        shell_words::split(&line.replace('\\', "/")).ok()
    }

    /// Symbolic links need Developer Mode. A junction does not, but needs an absolute target.
    pub fn link(target: &Path, path: &Path, is_folder: bool) -> io::Result<()> {
        if !is_folder {
            return symlink_file(target, path);
        }
        symlink_dir(target, path).or_else(|error| {
            if target.is_absolute() {
                junction::create(target, path)
            } else {
                Err(error)
            }
        })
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

    pub fn is_mine(_: &Metadata) -> bool {
        true
    }

    pub fn is_executable(_: &Metadata) -> bool {
        false
    }

    pub fn make_executable(_: &Path) -> io::Result<()> {
        Ok(())
    }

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
}
