//! Running a program so that neither it nor its children outlast their time.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::Command;

/// How long a program has to end the children that it put in other process groups, as Claude Code does.
#[cfg(unix)]
const GRACE: Duration = Duration::from_secs(3);

/// Dropping it ends the program and its children.
struct Running(Box<dyn ChildWrapper>);

/// None if it was still running at the `limit`.
pub(super) async fn run(command: Command, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
    let mut running = Running(command.spawn()?);
    tokio::time::timeout(limit, running.0.inner_mut().wait()).await.ok().transpose()
}

/// A command that finds its repository by its folder, even if ours was started by one of git's hooks.
pub(super) fn command(program: impl AsRef<std::ffi::OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(std::process::Stdio::null());
    crowfly_git::clear_repository_variables(command.as_std_mut());
    command
}

/// A line for the system's shell, whose output goes to `log`.
pub(super) fn shell(line: &str, folder: &Path, log: &Path) -> io::Result<Command> {
    let mut shell = command(if cfg!(windows) { "cmd" } else { "sh" }, folder);
    #[cfg(windows)]
    shell.raw_arg(format!("/S /C \"{line}\""));
    #[cfg(not(windows))]
    shell.args(["-c", line]);
    let log = File::create(log)?;
    shell.stdout(log.try_clone()?).stderr(log);
    Ok(shell)
}

/// The last line of a log that is not blank.
pub(super) fn last_words(log: &Path) -> String {
    let bytes = fs::read(log).unwrap_or_default();
    crate::table::shortened(
        String::from_utf8_lossy(&bytes).trim_end().lines().last().unwrap_or("no output"),
        300,
    )
}

impl Drop for Running {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            const SIGTERM: i32 = 15;
            let asked = std::time::Instant::now();
            if self.0.signal(SIGTERM).is_ok() {
                while matches!(self.0.inner_mut().try_wait(), Ok(None)) && asked.elapsed() < GRACE {
                    std::thread::sleep(Duration::from_millis(20));
                }
            }
        }
        // It fails if they are all gone.
        let _ = self.0.start_kill();
    }
}
