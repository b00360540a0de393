//! A server's process, and all that it starts. None of them outlives crowfly, even if that is killed.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::watch;
use tokio::time::timeout;

/// How long a server gets to end, first once its input is closed and then after SIGTERM.
const GRACE: Duration = Duration::from_millis(400);
const KEPT_ERROR_BYTES: usize = 16 * 1024;

/// Each running server holds a receiver.
static STOPPING: LazyLock<watch::Sender<bool>> = LazyLock::new(|| watch::Sender::new(false));

/// Ends every server that this process has started, and waits until they are gone.
pub async fn stop_servers() {
    STOPPING.send_replace(true);
    STOPPING.closed().await;
}

/// [`stop_servers`] also waits until this is dropped.
pub(super) fn delay_stopping() -> watch::Receiver<bool> {
    STOPPING.subscribe()
}

/// A running server. Dropping this ends it.
pub(super) struct Process(watch::Receiver<Option<Ending>>);

#[derive(Clone)]
pub(super) struct Ending {
    pub(super) status: Option<ExitStatus>,
    /// The end of its standard error.
    pub(super) errors: String,
}

impl Process {
    pub(super) fn spawn(mut command: Command) -> io::Result<(Self, ChildStdout, ChildStdin)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut family = Family::spawn(command)?;
        let server = &mut family.server;
        let (Some(input), Some(output), Some(errors)) =
            (server.stdin().take(), server.stdout().take(), server.stderr().take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let (ending, process) = watch::channel(None);
        let (mut stopping, errors) = (STOPPING.subscribe(), tokio::spawn(tail(errors)));
        tokio::spawn(async move {
            tokio::select! {
                // On Windows the wrapper would wait for the server's children too.
                _ = family.server.inner_mut().wait() => {}
                () = ending.closed() => {}
                _ = stopping.wait_for(|&it| it) => {}
            }
            let status = family.end().await;
            let errors = timeout(GRACE, errors).await.ok().and_then(Result::ok).unwrap_or_default();
            ending.send_replace(Some(Ending { status, errors }));
        });
        Ok((Self(process), output, input))
    }

    pub(super) async fn ended(&self) -> Option<Ending> {
        self.0.clone().wait_for(Option::is_some).await.ok()?.clone()
    }
}

/// Reads to the end, since a server with a full pipe would block.
async fn tail(mut errors: ChildStderr) -> String {
    let mut kept = Vec::new();
    while errors.read_buf(&mut kept).await.is_ok_and(|count| count > 0) {
        kept.drain(..kept.len().saturating_sub(KEPT_ERROR_BYTES));
        kept.reserve(KEPT_ERROR_BYTES);
    }
    String::from_utf8_lossy(&kept).into_owned()
}

struct Family {
    server: Box<dyn ChildWrapper>,
    /// Leads the server's process group, and kills it when the pipe from crowfly closes.
    #[cfg(unix)]
    keeper: Box<dyn ChildWrapper>,
}

#[cfg(unix)]
impl Family {
    fn spawn(mut command: Command) -> io::Result<Self> {
        let mut keeper = CommandWrap::with_new("/bin/sh", |shell| {
            shell.args(["-c", "trap '' TERM; read _; kill -s KILL 0"]).env_clear();
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        });
        let keeper = keeper.wrap(process_wrap::tokio::ProcessGroup::leader()).spawn()?;
        command.process_group(keeper.id().ok_or(io::ErrorKind::NotFound)?.cast_signed());
        Ok(Self { server: CommandWrap::from(command).spawn()?, keeper })
    }

    /// Signals fail only if nobody is left to get them.
    async fn end(&mut self) -> Option<ExitStatus> {
        const SIGTERM: i32 = 15;
        if timeout(GRACE, self.server.wait()).await.is_err() {
            let _ = self.keeper.signal(SIGTERM);
            let _ = timeout(GRACE, self.server.wait()).await;
        }
        let _ = (self.keeper.start_kill(), self.server.start_kill());
        let status = self.server.wait().await.ok();
        let _ = self.keeper.inner_mut().wait().await;
        status
    }
}

#[cfg(windows)]
impl Family {
    /// The system ends a job when its last handle closes.
    fn spawn(command: Command) -> io::Result<Self> {
        use process_wrap::tokio::{JobObject, KillOnDrop};
        Ok(Self { server: CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()? })
    }

    async fn end(&mut self) -> Option<ExitStatus> {
        let _ = timeout(GRACE, self.server.inner_mut().wait()).await;
        // It fails only if nobody is left.
        let _ = self.server.start_kill();
        self.server.wait().await.ok()
    }
}
