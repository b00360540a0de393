//! Opening an address in the user's browser.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

/// With the command in `BROWSER`, or else as the system prefers.
pub(crate) fn open(address: &str) -> io::Result<()> {
    let browser = std::env::var("BROWSER").unwrap_or_default();
    let words = if Path::new(&browser).is_file() { Some(vec![browser]) } else { shlex::split(&browser) };
    let Some((program, options)) = words.as_deref().and_then(<[_]>::split_first) else {
        return open::that_detached(address);
    };
    let mut command = Command::new(program);
    command.args(options.iter().filter(|it| *it != "%s")).arg(address);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(drop)
}
