//! How git is run, seen from a script in its place.

use super::with_pack;
use crate::home::Home;
use crate::run::says;
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use std::process::Stdio;

/// A machine on which `git fetch` first runs `script`, in which `$ROOT` is the scratch folder.
fn with_git(script: &str) -> Home {
    let home = with_pack();
    let (path, root) = (home.vars["PATH"].clone(), home.at(""));
    let git = format!(
        "#!/bin/sh\nPATH={path}\nROOT='{root}'\ncase \" $* \" in *' fetch '*) {script};; esac\nexec git \"$@\"\n"
    );
    home.write("bin/git", git).chmod("bin/git", 0o755);
    let path = format!("{}:{path}", home.at("bin"));
    home.var("PATH", &path)
}

fn pid_in(home: &Home, file: &str) -> Pid {
    Pid::from_raw(home.read(file).trim().parse().unwrap()).unwrap()
}

#[test]
fn a_git_that_hangs_is_ended_at_the_time_limit() {
    for script in [
        "exec sleep 600",
        "exec sleep 600 2>&-",
        "while :; do echo busy >&2; sleep 0.01; done",
    ] {
        let home = with_git(script);
        home.own_config("timeout_seconds = 1");
        says(
            &home.refused("install acme/pack --yes"),
            &["limit of 1 second", "timeout_seconds"],
        );
    }
}

#[test]
fn ctrl_c_ends_git_too() {
    let home = with_git("echo $$ >\"$ROOT/pid\"; echo >\"$ROOT/started\"; exec sleep 600");
    let child = home
        .command("install acme/pack --yes")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !home.has("started") {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    says(
        &String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap(),
        &["cancelled"],
    );
    assert!(test_kill_process(pid_in(&home, "pid")).is_err());
    assert!(!home.has("~/skills"));
}

#[test]
fn a_connection_that_outlives_git_does_not_hold_up_the_install() {
    let home = with_git("sleep 600 & echo $! >\"$ROOT/pid\"");
    let run = home.run("install acme/pack --yes");
    kill_process(pid_in(&home, "pid"), Signal::KILL).unwrap();
    assert_eq!(home.names_in("~/skills"), ["docx", "pdf"], "{run:#?}");
}

#[test]
fn git_may_not_prompt_and_its_reason_is_passed_on_without_credentials() {
    let home = with_git(
        "printf 'fatal: prompt=%s ssh=%s for s3cret\\nmore\\n' $GIT_TERMINAL_PROMPT $SSH_ASKPASS_REQUIRE >&2; exit 1",
    );
    says(
        &home.refused("install https://me:s3cret@code.example/p.git --yes"),
        &["prompt=0 ssh=force for …"],
    );
}

#[test]
fn no_hook_runs_in_a_fetch() {
    let home = with_pack();
    home.write(
        "hooks/post-checkout",
        format!("#!/bin/sh\ntouch {}\n", home.at("ran")),
    )
    .chmod("hooks/post-checkout", 0o755);
    home.git(
        "home",
        &["config", "--global", "core.hooksPath", &home.at("hooks")],
    );
    home.ok("install acme/pack --yes");
    assert!(!home.has("ran"));
}

#[test]
fn without_git_a_folder_still_installs() {
    let home = with_pack().var("PATH", "/nowhere");
    says(
        &home.refused("install acme/pack --yes"),
        &["cannot run git"],
    );
    home.ok("install ../pack --yes");
    assert_eq!(home.names_in("~/skills"), ["docx", "pdf"]);
}
