//! Takes the terminal, and gives it back whatever happens: quit, error, panic, a signal or the editor.

mod paste;

use super::Event;
use crate::error::refuse;
use crate::platform::{self, Signal};
use anyhow::Result;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    MouseEventKind,
};
use crossterm::terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::backend::CrosstermBackend;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

/// The longest that the editor waits for the input thread to let go.
const POLL: Duration = Duration::from_millis(100);
/// How soon a terminal that closes without a signal is noticed.
const CLOSED_POLL: Duration = Duration::from_secs(1);
/// Enough for a whole frame to go out in one write.
const OUTPUT_BUFFER: usize = 64 * 1024;
/// What Rust exits with when the main thread panics.
const PANIC_EXIT_CODE: i32 = 101;

type Canvas = ratatui::Terminal<CrosstermBackend<BufWriter<LenientStdout>>>;

/// Standard output, which takes whatever it is given once the terminal has closed. Otherwise
/// ratatui reports the failure on stderr, and that panics.
struct LenientStdout(Stdout);

impl Write for LenientStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.write(bytes) {
            Err(_) if is_closed() => Ok(bytes.len()),
            result => result,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self.0.flush() {
            Err(_) if is_closed() => Ok(()),
            result => result,
        }
    }
}

/// Whether the terminal's window or connection has gone.
pub fn is_closed() -> bool {
    !io::stdout().is_terminal()
}

/// Keeps the input thread from taking keys that are meant for another program.
#[derive(Default)]
struct InputGate {
    closed: AtomicBool,
    /// Held while the keyboard is being read.
    reading: Mutex<()>,
}

impl InputGate {
    fn is_closed(&self) -> bool {
        self.closed.load(SeqCst)
    }

    fn lock(&self) -> MutexGuard<'_, ()> {
        self.reading.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Terminal {
    canvas: Canvas,
    gate: Arc<InputGate>,
    input_thread: Thread,
}

impl Terminal {
    /// Takes the terminal, and sends its input and the process's signals to `events`.
    pub fn open(events: Sender<Event>) -> Result<Terminal> {
        let gate = Arc::new(InputGate::default());
        forward_signals(gate.clone(), events.clone())?;
        leave_on_panic();
        let canvas = match enter() {
            Ok(canvas) => canvas,
            Err(error) => {
                leave();
                let message = format!("cannot use the terminal: {error}");
                return Err(refuse(message, "`skillshelf list` needs none."));
            }
        };
        quit_when_closed(events.clone());
        let input_gate = gate.clone();
        let input = thread::spawn(move || forward_input(&input_gate, &events));
        Ok(Terminal {
            canvas,
            gate,
            input_thread: input.thread().clone(),
        })
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut ratatui::Frame<'_>)) -> io::Result<()> {
        self.canvas.draw(paint)?;
        Ok(())
    }

    /// Hands the terminal over for as long as `work` runs.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        self.gate.closed.store(true, SeqCst);
        // Waits for a read that began before the gate closed.
        drop(self.gate.lock());
        leave();
        let result = work();
        self.canvas = enter()?;
        self.gate.closed.store(false, SeqCst);
        self.input_thread.unpark();
        Ok(result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.gate.closed.store(true, SeqCst);
        leave();
    }
}

fn enter() -> io::Result<Canvas> {
    crossterm::terminal::enable_raw_mode()?;
    crossterm::execute!(
        io::stdout(),
        EnterAlternateScreen,
        Clear(ClearType::All),
        EnableMouseCapture
    )?;
    if platform::MARKS_PASTED_TEXT {
        crossterm::execute!(io::stdout(), EnableBracketedPaste)?;
    }
    let output = BufWriter::with_capacity(OUTPUT_BUFFER, LenientStdout(io::stdout()));
    ratatui::Terminal::new(CrosstermBackend::new(output))
}

/// Each step is tried even if the terminal has gone.
fn leave() {
    let _ = crossterm::execute!(io::stdout(), DisableBracketedPaste);
    let _ = crossterm::execute!(
        io::stdout(),
        DisableMouseCapture,
        LeaveAlternateScreen,
        crossterm::cursor::Show
    );
    let _ = crossterm::terminal::disable_raw_mode();
}

fn leave_on_panic() {
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        leave();
        print_panic(panic);
        // A screen whose worker has died would take changes and make none.
        std::process::exit(PANIC_EXIT_CODE);
    }));
}

fn forward_signals(gate: Arc<InputGate>, events: Sender<Event>) -> Result<()> {
    platform::on_signal(move |signal| match signal {
        // Ctrl-C and Ctrl-Z in the editor reach this process too.
        Signal::Interrupt if gate.is_closed() => {}
        Signal::Stop if gate.is_closed() => {
            let _ = platform::stop_self();
        }
        signal => {
            let _ = events.send(Event::Signal(signal));
        }
    })?;
    Ok(())
}

/// No hangup signal reaches a process outside the terminal's session, and crossterm then reads the
/// closed terminal for ever.
fn quit_when_closed(events: Sender<Event>) {
    thread::spawn(move || {
        while !is_closed() {
            thread::sleep(CLOSED_POLL);
        }
        let _ = events.send(Event::Signal(Signal::Terminate));
    });
}

fn forward_input(gate: &InputGate, events: &Sender<Event>) {
    loop {
        let reading = gate.lock();
        if gate.is_closed() {
            drop(reading);
            thread::park();
            continue;
        }
        let Ok(inputs) = read_input() else {
            // The terminal has gone.
            let _ = events.send(Event::Signal(Signal::Terminate));
            return;
        };
        for input in inputs {
            if events.send(Event::Input(input)).is_err() {
                return;
            }
        }
    }
}

/// Waits a moment for input. The mouse's mere movement is none, or each would cost a frame.
fn read_input() -> io::Result<Vec<event::Event>> {
    if !event::poll(POLL)? {
        return Ok(Vec::new());
    }
    let mut inputs = vec![event::read()?];
    if !platform::MARKS_PASTED_TEXT && inputs[0].is_key() {
        while event::poll(paste::LONGEST_GAP)? {
            inputs.push(event::read()?);
        }
        inputs = paste::recognise(inputs);
    }
    inputs.retain(|input| !is_mouse_movement(input));
    Ok(inputs)
}

fn is_mouse_movement(input: &event::Event) -> bool {
    let event::Event::Mouse(mouse) = input else {
        return false;
    };
    matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_))
}
