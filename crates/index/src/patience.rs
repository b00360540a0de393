//! Waiting for a file that another program has open.
//!
//! Windows may refuse to replace, move or remove such a file. Virus scanners, editors and crowfly's own sweep all
//! open files for a moment, so a refusal is tried again, as git does.

use std::time::Duration;
use std::{io, thread};

const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;
/// Each pause is twice the last, and all come to a second.
const PAUSES: u32 = 10;

pub(crate) fn patiently<T>(mut step: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let may_be_in_use = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    };
    for pause in 0..PAUSES {
        match step() {
            Err(error) if may_be_in_use(&error) => thread::sleep(Duration::from_millis(1 << pause)),
            outcome => return outcome,
        }
    }
    step()
}
