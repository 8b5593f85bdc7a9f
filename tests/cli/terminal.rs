//! The real screen in a real pseudo-terminal.

use crate::home::Home;
use crate::run::BINARY;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub struct Pty {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    modes_at_start: String,
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        ..PtySize::default()
    }
}

fn cells(count: u16) -> std::num::NonZero<u16> {
    count.try_into().unwrap()
}

impl Pty {
    pub fn start(home: &Home, arguments: &[&str]) -> Pty {
        Pty::start_program(home, BINARY, arguments)
    }

    fn start_program(home: &Home, program: &str, arguments: &[&str]) -> Pty {
        let pair = portable_pty::native_pty_system()
            .openpty(size(120, 34))
            .unwrap();
        let modes_at_start = format!("{:?}", pair.master.get_termios().unwrap().local_flags);
        let mut command = CommandBuilder::new(program);
        command.env_clear();
        command.args(arguments);
        command.cwd(home.path("app"));
        home.vars
            .iter()
            .for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) =
            (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while reader
                .read(&mut bytes)
                .is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok())
            {
            }
        });
        Pty {
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            output,
            parser: vt100::Parser::new(cells(34), cells(120), 0),
            modes_at_start,
        }
    }

    pub fn send(&mut self, keys: &str) -> &mut Pty {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn signal(&mut self, signal: Signal) -> &mut Pty {
        kill_process(
            Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap(),
            signal,
        )
        .unwrap();
        self
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&vt100::Screen) -> bool) -> &mut Pty {
        while !is_done(self.parser.screen()) {
            let bytes = self.output.recv_timeout(Duration::from_secs(20));
            self.parser.process(&bytes.unwrap_or_else(|_| {
                panic!("waited in vain at:\n{}", self.parser.screen().contents())
            }));
        }
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Pty {
        self.until(|screen| screen.contents().contains(text))
    }

    #[track_caller]
    fn is_given_back(&mut self) -> &mut Pty {
        self.until(|screen| {
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        })
    }

    #[track_caller]
    pub fn ends(&mut self, code: u32) {
        self.is_given_back();
        assert_eq!(self.child.wait().unwrap().exit_code(), code);
        assert_eq!(
            format!("{:?}", self.master.get_termios().unwrap().local_flags),
            self.modes_at_start
        );
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        drop(self.child.kill());
    }
}

#[test]
fn the_terminal_is_given_back_however_the_screen_ends() {
    let home = Home::new();
    Pty::start(&home, &[]).sees("1 Shelf").send("q").ends(0);
    Pty::start(&home, &[])
        .sees("1 Shelf")
        .send("/a\x03")
        .ends(0);
    Pty::start(&home, &[])
        .sees("1 Shelf")
        .signal(Signal::TERM)
        .ends(0);
}

#[test]
fn a_change_that_fails_on_the_way_out_is_reported() {
    let home = Home::new();
    home.skill("deploy").write("~/settings.json", "{,}");
    Pty::start(&home, &[])
        .sees("deploy")
        .send("/deploy\r q")
        .sees("error: cannot change ~/.claude/settings.json")
        .ends(1);
}

#[test]
fn a_closed_terminal_ends_the_screen_as_q_does() {
    // Without a controlling terminal, no hangup signal arrives.
    for gets_signal in [true, false] {
        let home = Home::new();
        home.skill("deploy");
        let pair = portable_pty::native_pty_system()
            .openpty(size(120, 34))
            .unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.env_clear();
        command.cwd(home.path("app"));
        command.set_controlling_tty(gets_signal);
        for (name, value) in &home.vars {
            command.env(name, value);
        }
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut reader = pair.master.try_clone_reader().unwrap();
        let mut keyboard = pair.master.take_writer().unwrap();
        let mut parser = vt100::Parser::new(cells(34), cells(120), 0);
        for (keys, text) in [("", "deploy"), ("/deploy\r ", "name-only")] {
            keyboard.write_all(keys.as_bytes()).unwrap();
            while !parser.screen().contents().contains(text) {
                let mut bytes = [0; 4096];
                let count = reader.read(&mut bytes).unwrap();
                assert_ne!(count, 0);
                parser.process(&bytes[..count]);
            }
        }
        drop((reader, keyboard, pair.master));
        assert!(child.wait().unwrap().success());
        assert!(home.read("~/settings.json").contains("name-only"));
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_the_program_is_continued() {
    let home = Home::new();
    let mut pty = Pty::start(&home, &[]);
    pty.sees("1 Shelf").send("\x1a").is_given_back();
    let pid = Pid::from_raw(pty.child.process_id().unwrap() as i32);
    assert!(
        rustix::process::waitpid(pid, rustix::process::WaitOptions::UNTRACED)
            .unwrap()
            .unwrap()
            .1
            .stopped()
    );
    pty.signal(Signal::CONT).sees("1 Shelf").send("q").ends(0);
}

#[test]
fn ctrl_z_reaches_the_shell_through_a_launcher() {
    let home = Home::new();
    // The inner shell waits for the program, as `npx` and `uvx` do.
    let launch = format!("/bin/sh -c '\"{BINARY}\"; exit'\r");
    let mut shell = Pty::start_program(&home, "/bin/sh", &["-i"]);
    shell.send(&launch).sees("1 Shelf");
    shell.send("\x1a").is_given_back().sees("Stopped");
    shell.send("fg\r").sees("1 Shelf").send("q").is_given_back();
}

#[test]
fn the_detail_pane_gives_way_when_the_window_shrinks() {
    let home = Home::new();
    let mut pty = Pty::start(&home, &["--demo"]);
    pty.sees("││")
        .sees("? help")
        .master
        .resize(size(80, 24))
        .unwrap();
    pty.parser.screen_mut().set_size(cells(24), cells(80));
    pty.until(|screen| {
        screen.rows(0, 80).last().unwrap().contains("? help") && !screen.contents().contains("││")
    })
    // crossterm can hold back a key that arrives together with a resize.
    .signal(Signal::TERM)
    .ends(0);
    assert!(!home.has("own"), "the demo touches nothing real");
}

#[test]
fn the_editor_has_the_keyboard_and_the_screen_comes_back() {
    let home = Home::new();
    home.skill("deploy").write(
        "editor",
        "printf 'new text? '; read text; printf -- '---\\ndescription: %s\\n---\\n' \"$text\" > \"$1\"",
    );
    let editor = format!("sh {}", home.at("editor"));
    let home = home.var("EDITOR", &editor);
    let mut pty = Pty::start(&home, &[]);
    pty.sees("deploy")
        .send("/deploy\re")
        .sees("new text?")
        .is_given_back()
        .send("Quite another thing.\r");
    pty.sees("1 Shelf")
        .sees("Quite another thing.")
        .sees("tokens a session")
        .send("q")
        .ends(0);
}

#[test]
fn without_colour_the_cursor_row_still_stands_out() {
    let home = Home::new().var("NO_COLOR", "1");
    let mut pty = Pty::start(&home, &["--demo"]);
    let screen = pty.sees("r review").sees("? help").parser.screen();
    let cells =
        || (0..34).flat_map(|row| (0..120).map(move |column| screen.cell(row, column).unwrap()));
    assert!(
        cells().all(|cell| cell.fgcolor() == vt100::Color::Default
            && cell.bgcolor() == vt100::Color::Default)
    );
    assert!(
        (1..79).all(|column| screen.cell(5, column).unwrap().inverse())
            && cells().any(|cell| cell.bold())
    );
}

#[test]
fn a_command_asks_on_a_terminal() {
    let home = Home::new();
    home.skill("deploy");
    Pty::start(&home, &["remove", "deploy"])
        .sees("[y/N]")
        .send("\r")
        .ends(1);
    assert!(home.has("~/skills/deploy"));
    Pty::start(&home, &["remove", "deploy"])
        .sees("[y/N]")
        .send("y\r")
        .sees("takes it back")
        .ends(0);
    assert!(!home.has("~/skills/deploy"));
}

#[test]
fn review_opens_the_plan() {
    Pty::start(&Home::new(), &["review", "--demo"])
        .sees("card by card")
        .send("qq")
        .ends(0);
}

#[test]
fn install_lets_the_user_choose_from_many_skills_with_their_costs() {
    let home = Home::new();
    for name in ["docx", "pdf", "seo-audit", "seo-plan", "xlsx", "zip"] {
        home.skill_at(&format!("app/kit/{name}"), "description: Handles files.");
    }
    home.skill("zip");
    let before = home.tree();
    Pty::start(&home, &["install", "./kit"])
        .sees("Which?")
        .send("\r")
        .sees("nothing was changed")
        .ends(1);
    assert_eq!(home.tree(), before);

    Pty::start(&home, &["install", "./kit"])
        .until(|screen| {
            screen
                .contents()
                .lines()
                .any(|line| line.starts_with("2  pdf") && line.contains('~'))
        })
        .sees("installed already: 1 skill")
        .send("2 6\r")
        .sees("6 is not within 1 to 5")
        .send("2, seo-*\r")
        .sees("Install pdf, seo-audit and seo-plan? [y/N]")
        .send("y\r")
        .sees("Installed")
        .ends(0);
    assert!(home.has("~/skills/seo-plan") && !home.has("~/skills/docx"));
}
