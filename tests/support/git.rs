//! Real git repositories in a scratch home.

use super::Home;
use std::process::Command;

impl Home {
    /// Runs git in `folder`, and returns what it printed.
    pub fn git(&self, folder: &str, arguments: &[&str]) -> String {
        self.folder(folder);
        let output = Command::new("git")
            .env_clear()
            .envs(&self.vars)
            .current_dir(self.path(folder))
            .args(["-c", "user.name=test"])
            .args(["-c", "user.email=test@example.invalid"])
            .args(["-c", "init.defaultBranch=main"])
            .args(arguments)
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "git {arguments:?}: {errors}");
        let printed = String::from_utf8(output.stdout).unwrap();
        printed.trim_end().to_owned()
    }

    /// Makes `folder` a real repository, and commits all that is in it.
    pub fn commit(&self, folder: &str) -> &Home {
        self.git(folder, &["init", "--quiet"]);
        self.git(folder, &["add", "--all"]);
        self.git(
            folder,
            &["commit", "--quiet", "--allow-empty", "--message", "work"],
        );
        self
    }
}
