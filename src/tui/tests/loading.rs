//! What the screen shows before everything has been read, and when reading fails.

use super::journey::{GIVE_UP, Journey};
use crate::testing::{self, Home};
use crate::tui::terminal::Terminal;
use portable_pty::{CommandBuilder, PtySize};
use std::time::Duration;

#[test]
fn what_has_not_been_read_yet_is_not_shown_as_empty() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::unloaded(testing::env(&home), Duration::ZERO);
    assert!(
        journey
            .tap("/ deploy enter")
            .shows("Still reading its files and what names it")
    );
    assert!(journey.tap("] ]").shows("Still reading its files…"));
    assert!(journey.tap("2").shows("Checking…") && !journey.shows("0 findings"));
    assert!(journey.tap("5").shows("Reading the changes…") && !journey.shows("0 changes"));
    assert!(journey.tap("P").shows("still being read"));

    journey
        .loaded()
        .press("P")
        .sees("The trash is empty.")
        .sees("No change has been made yet");
    journey.press("1").loses("Still reading");
}

#[test]
fn settings_that_break_while_the_screen_is_open_are_told_at_once() {
    let home = Home::new();
    let mut journey = Journey::start(&home);
    home.write("~/settings.json", "{\"a\": 1,}");
    journey.sees("trailing comma at line 1");
}

#[test]
fn a_ledger_that_fails_before_the_first_frame_is_told_and_ends_the_scan() {
    let home = Home::new();
    let env = testing::env(&home);
    let mut ledger = crate::store::Db::open(&env, &crate::store::schema::LEDGER).unwrap();
    ledger
        .run(|db| Ok(db.execute_batch("DROP TABLE sightings")?))
        .unwrap();
    // With this much patience, the failure comes first.
    Journey::unloaded(env, GIVE_UP)
        .loaded()
        .sees("Cannot count uses");
}

const INSIDE: &str = "PANIC_INSIDE";

#[test]
fn the_terminal_is_given_back_when_any_thread_panics() {
    if std::env::var_os(INSIDE).is_some() {
        let _terminal = Terminal::open(std::sync::mpsc::channel().0).unwrap();
        let _ = std::thread::spawn(|| panic!("on purpose")).join();
        return;
    }
    let pair = portable_pty::native_pty_system()
        .openpty(PtySize::default())
        .unwrap();
    let modes = || format!("{:?}", pair.master.get_termios().unwrap().local_flags);
    let before = modes();
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.env_clear();
    command.env(INSIDE, "1");
    command.args([
        "--nocapture",
        "--exact",
        std::thread::current().name().unwrap(),
    ]);
    let mut child = pair.slave.spawn_command(command).unwrap();
    drop(pair.slave);
    let shown = std::io::read_to_string(pair.master.try_clone_reader().unwrap()).unwrap();
    let mut screen = vt100::Parser::default();
    screen.process(shown.as_bytes());
    assert_eq!((child.wait().unwrap().exit_code(), modes()), (101, before));
    assert!(
        shown.contains("\x1b[?1049h") && !screen.screen().alternate_screen(),
        "{shown:?}"
    );
    assert!(
        screen.screen().contents().contains("on purpose"),
        "{shown:?}"
    );
}

fn with_idle_deploy() -> Home {
    let home = Home::new();
    home.skill_at("~/skills/deploy", "name: deploy\ndescription: Does deploy.")
        .seasoned(&["deploy"]);
    home
}

#[test]
fn a_use_in_a_running_opencode_shows_in_the_row_and_the_review() {
    let home = with_idle_deploy();
    let opencode = home.opencode();
    let mut journey = Journey::start(&home);
    journey.on("deploy").sees("unused: no use");
    opencode.call("1", "~/skills/deploy", "completed");
    journey.sees("· opencode").sees("in use in opencode");
    journey
        .press("r")
        .sees("1 used only in opencode: user-only");
}

#[test]
#[cfg(unix)]
fn a_rollout_that_is_not_understood_withholds_the_verdict_until_it_is() {
    let home = with_idle_deploy();
    let link = "home/.agents/skills/deploy";
    home.link(link, home.path("~/skills/deploy"));
    let rollout = home.rollout("app", 1.0).read(link);
    home.write(&rollout.file, "{\"format\":2}\n");
    let mut journey = Journey::start(&home);
    journey.sees("its format is not understood");
    journey
        .on("deploy")
        .sees("· unknown")
        .sees("not judged: Codex finds it");
    rollout.save();
    journey.sees("· in Codex");
}
