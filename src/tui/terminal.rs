//! Takes the terminal, and gives it back whatever happens: quit, error, panic, a signal or the editor.

use super::screen::Event;
use crate::error::refuse;
use crate::platform::{self, Signal};
use anyhow::Result;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    MouseEventKind,
};
use crossterm::terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::backend::CrosstermBackend;
use std::io::{self, BufWriter, Stdout};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

/// The longest that the editor waits for the input thread to let go.
const LISTEN: Duration = Duration::from_millis(100);

type Canvas = ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>;

#[derive(Default)]
struct Gate {
    /// Whether another program has the terminal.
    away: AtomicBool,
    /// Held while the keyboard is being read.
    reading: Mutex<()>,
}

pub struct Terminal {
    canvas: Canvas,
    gate: Arc<Gate>,
    input: Thread,
}

impl Terminal {
    pub fn open(events: Sender<Event>) -> Result<Terminal> {
        let gate: Arc<Gate> = Arc::default();
        let (signalled, watched) = (events.clone(), gate.clone());
        platform::on_signal(move |signal| match signal {
            // Ctrl-C and Ctrl-Z in the editor reach this process too.
            Signal::Interrupt if watched.away.load(SeqCst) => {}
            Signal::Stop if watched.away.load(SeqCst) => drop(platform::stop_self()),
            signal => drop(signalled.send(Event::Signal(signal))),
        })?;
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            leave();
            report(panic);
            // A screen whose worker has died would take changes and make none.
            std::process::exit(101);
        }));
        let canvas = enter().inspect_err(|_| leave());
        let canvas = canvas.map_err(|error| {
            refuse(
                format!("cannot use the terminal: {error}"),
                "`skillshelf list` needs none.",
            )
        })?;
        let listening = gate.clone();
        let input = thread::spawn(move || listen(&listening, &events))
            .thread()
            .clone();
        Ok(Terminal {
            canvas,
            gate,
            input,
        })
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut ratatui::Frame<'_>)) -> io::Result<()> {
        self.canvas.draw(paint).map(drop)
    }

    /// Hands the terminal over for as long as `work` runs.
    pub fn away<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        self.gate.away.store(true, SeqCst);
        drop(
            self.gate
                .reading
                .lock()
                .unwrap_or_else(PoisonError::into_inner),
        );
        leave();
        let result = work();
        self.canvas = enter()?;
        self.gate.away.store(false, SeqCst);
        self.input.unpark();
        Ok(result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.gate.away.store(true, SeqCst);
        leave();
    }
}

fn enter() -> io::Result<Canvas> {
    crossterm::terminal::enable_raw_mode()?;
    crossterm::execute!(
        io::stdout(),
        EnterAlternateScreen,
        Clear(ClearType::All),
        EnableMouseCapture,
        EnableBracketedPaste
    )?;
    ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
        64 << 10,
        io::stdout(),
    )))
}

/// Each step is tried even if the terminal has gone.
fn leave() {
    drop(crossterm::execute!(
        io::stdout(),
        DisableBracketedPaste,
        DisableMouseCapture,
        LeaveAlternateScreen,
        crossterm::cursor::Show
    ));
    drop(crossterm::terminal::disable_raw_mode());
}

fn listen(gate: &Gate, events: &Sender<Event>) {
    loop {
        let reading = gate.reading.lock().unwrap_or_else(PoisonError::into_inner);
        if gate.away.load(SeqCst) {
            drop(reading);
            thread::park();
            continue;
        }
        let event = match event::poll(LISTEN).and_then(|ready| ready.then(event::read).transpose())
        {
            Ok(None) => continue,
            Ok(Some(event::Event::Mouse(mouse)))
                if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_)) =>
            {
                continue;
            }
            Ok(Some(input)) => Event::Input(input),
            Err(_) => return drop(events.send(Event::Signal(Signal::Terminate))),
        };
        if events.send(event).is_err() {
            return;
        }
    }
}
