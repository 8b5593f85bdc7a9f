//! Makes the write path fail, or die, at a chosen checkpoint of this thread.

use std::cell::{Cell, RefCell};
use std::io;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// One write fails.
    Once,
    /// Every write from here on fails, as on a full disk.
    Lasting,
    /// The process is gone, and nothing is cleaned up.
    Death,
}

thread_local! {
    /// The fault, and how many checkpoints pass before it.
    pub static PLANNED: Cell<Option<(Fault, usize)>> = const { Cell::new(None) };
    /// Whether every move is one between file systems.
    pub static OTHER_DEVICE: Cell<bool> = const { Cell::new(false) };
    /// What another program does at every checkpoint.
    pub static MEANWHILE: RefCell<Option<Box<dyn FnMut()>>> = const { RefCell::new(None) };
}

pub fn strike() -> io::Result<()> {
    MEANWHILE.with_borrow_mut(|other| other.iter_mut().for_each(|act| act()));
    match PLANNED.take() {
        Some((Fault::Death, 0)) => std::panic::resume_unwind(Box::new("killed")),
        Some((fault, 0)) => {
            PLANNED.set(matches!(fault, Fault::Lasting).then_some((fault, 0)));
            Err(io::ErrorKind::StorageFull.into())
        }
        planned => {
            PLANNED.set(planned.map(|(fault, left)| (fault, left - 1)));
            Ok(())
        }
    }
}

pub fn other_device() -> io::Result<()> {
    if OTHER_DEVICE.get() {
        Err(io::ErrorKind::CrossesDevices.into())
    } else {
        Ok(())
    }
}

/// Runs `work` with a fault at its checkpoint `at`. `None` if it died.
pub fn with<T>(fault: Fault, at: usize, work: impl FnOnce() -> T) -> Option<T> {
    PLANNED.set(Some((fault, at)));
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    PLANNED.set(None);
    outcome
        .inspect_err(|panic| assert_eq!(panic.downcast_ref(), Some(&"killed")))
        .ok()
}
