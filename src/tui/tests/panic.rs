//! No input makes the program panic, so this test starts itself in a pseudo-terminal and panics there.

use crate::tui::terminal::Terminal;
use portable_pty::{CommandBuilder, PtySize};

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
