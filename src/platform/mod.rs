//! Everything that differs between Linux, macOS and Windows.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::path::{Path, PathBuf};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// With musl's own allocator, loading the shelf takes more than twice as long as with glibc's.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// For rules that differ only in their data, so that each system's can be tested on any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Linux,
    MacOs,
    Windows,
}

pub const HOST: Platform = if cfg!(windows) {
    Platform::Windows
} else if cfg!(target_os = "macos") {
    Platform::MacOs
} else {
    Platform::Linux
};

#[cfg(target_os = "macos")]
pub const MANAGED_DIR: &str = "/Library/Application Support/ClaudeCode";
#[cfg(windows)]
pub const MANAGED_DIR: &str = r"C:\Program Files\ClaudeCode";
#[cfg(not(any(target_os = "macos", windows)))]
pub const MANAGED_DIR: &str = "/etc/claude-code";

impl Platform {
    /// The user's cache, from the home folder.
    pub fn cache_in_home(self) -> &'static str {
        match self {
            Platform::Linux => ".cache",
            Platform::MacOs => "Library/Caches",
            Platform::Windows => "AppData/Local",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(windows, allow(dead_code))]
pub enum Signal {
    Interrupt,
    Terminate,
    Stop,
}

/// Makes this thread, and those that it starts, give way to the others. Only Linux has a priority
/// for each thread.
pub fn give_way() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, 5);
}

/// The file that a Windows shell would run for `program`, given `PATH` and `PATHEXT`. Rust looks
/// only for an `.exe`, and `code` is a `.cmd`.
pub fn find_with_extension(program: &str, path: &str, extensions: &str) -> Option<PathBuf> {
    for folder in std::env::split_paths(path) {
        // An empty or relative entry would run a file of the current project.
        if !folder.is_absolute() {
            continue;
        }
        for extension in extensions.split(';').filter(|text| !text.is_empty()) {
            let file = folder.join(format!("{program}{}", extension.to_lowercase()));
            if file.is_file() {
                return Some(file);
            }
        }
    }
    None
}

/// Renames, and fails if `to` exists. There is a moment between the look and the move.
fn rename_if_free(from: &Path, to: &Path) -> io::Result<()> {
    match to.symlink_metadata() {
        Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
        Err(_) => std::fs::rename(from, to),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Home;

    #[test]
    fn a_program_is_found_by_the_extensions_that_windows_tries() {
        let home = Home::new();
        // VS Code ships a shell script with no extension beside its `.cmd`.
        home.write("bin/code", "").write("bin/code.cmd", "");
        let path = std::env::join_paths([home.path("app"), home.path("bin")]).unwrap();
        let find = |name| super::find_with_extension(name, path.to_str().unwrap(), ".EXE;.CMD");
        assert_eq!(find("code"), Some(home.path("bin/code.cmd")));
        assert_eq!(find("vim"), None);
    }
}
