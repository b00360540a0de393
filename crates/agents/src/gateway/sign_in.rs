//! `gateway login` and `gateway logout`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::Settings;
use super::upstream::{Surroundings, Upstream};
use crate::connection::{Account, Login};
use crate::servers::Launch;
use crate::table::counted;

/// An OAuth sign-in to one of the gateway's servers, which waits for the user.
pub struct SignIn {
    login: Login,
    upstream: Arc<Upstream>,
}

impl SignIn {
    /// Finds the server's authorization server, and gets ready for the browser.
    pub async fn begin(settings: &Settings, project: &Path, server: &str) -> Result<Self> {
        let (upstream, launch) = named(settings, project, server)?;
        let login = async { Login::begin(&launch, upstream.entry.login_options()?).await };
        let login = login.await.map_err(|why| anyhow!("cannot sign in to {server}: {why}"))?;
        Ok(Self { login, upstream })
    }

    /// The page where the user signs in.
    pub fn address(&self) -> &str {
        self.login.address.as_str()
    }

    /// Waits this long for the user, and tries the server. Returns what to tell them.
    pub async fn finish(self, patience: Duration) -> Result<String> {
        let name = self.upstream.name().to_owned();
        self.login.finish(patience).await.map_err(|why| anyhow!("cannot sign in to {name}: {why}"))?;
        let catalogue =
            self.upstream.try_once().await.map_err(|why| anyhow!("signed in, but {name} fails: {why}"))?;
        Ok(format!("Signed in to {name}, which has {}.", counted(catalogue.tools.len() as u64, "tool")))
    }

    /// Deletes a server's sign-in, and has it revoked. Returns what to tell the user.
    pub async fn end(settings: &Settings, project: &Path, server: &str) -> Result<String> {
        let (upstream, launch) = named(settings, project, server)?;
        let outcome = match Account::of(&launch) {
            Some(account) => {
                account.sign_out().await.map_err(|why| anyhow!("cannot sign out of {server}: {why}"))?
            }
            None => None,
        };
        let Some(is_revoked) = outcome else { return Ok(format!("You were not signed in to {server}.")) };
        // So that `status` tries it again.
        upstream.cache.note_failure();
        let fate = if is_revoked {
            "revoked and deleted"
        } else {
            "deleted, but its authorization server did not revoke them"
        };
        Ok(format!("Signed out of {server}. The tokens are {fate}."))
    }
}

fn named(settings: &Settings, project: &Path, server: &str) -> Result<(Arc<Upstream>, Launch)> {
    let surroundings = Surroundings::new(settings, project)?;
    let upstreams = surroundings.upstreams()?;
    let upstream = super::named(&upstreams, server)?.clone();
    let launch = upstream.entry.launch(surroundings.workplace.folder().as_deref());
    Ok((upstream, launch.map_err(|why| anyhow!("the entry of {server} cannot be used: {why}"))?))
}
