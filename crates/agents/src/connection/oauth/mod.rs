//! OAuth sign-ins, as the MCP specification's pages on authorization have them.
//!
//! An *account* is the place of one server's sign-in, and a *grant* is what is kept there. Every request reads
//! the grant anew, so all gateways follow a `login`, a `logout` and each other's renewals.

mod callback;
mod grant;
mod login;
mod store;

use std::time::Duration;

use reqwest::Url;

use self::grant::{Grant, Renewal};
pub(crate) use self::login::{Login, Options as LoginOptions};
use self::store::Store;
use super::process::delay_stopping;
use super::{Class, Failure};
use crate::servers::Launch;

/// How long the authorization server gets for one request.
const PATIENCE: Duration = Duration::from_secs(20);

/// The place of the sign-in for one url, whether or not there is one.
#[derive(Clone)]
pub(crate) struct Account(Store);

/// What a request is sent with.
pub(super) struct Bearer {
    pub(super) token: String,
    /// Then a refusal is not worth another renewal.
    pub(super) is_fresh: bool,
}

impl Account {
    /// None for a server that is not reached by HTTP, or whose entry has an `Authorization` header of its own.
    pub(crate) fn of(launch: &Launch) -> Option<Self> {
        let Launch::Http { url, headers } = launch else { return None };
        if headers.keys().any(|name| name.eq_ignore_ascii_case("authorization")) {
            return None;
        }
        Store::of(&Url::parse(url).ok()?).map(Self)
    }

    /// Tells one sign-in from another. Renewing its tokens does not change it.
    pub(crate) fn stamp(&self) -> Option<u64> {
        self.0.read().map(|it| it.stamp)
    }

    /// Whether there is a sign-in, and if so whether it can still give a token.
    pub(crate) fn is_valid(&self) -> Option<bool> {
        self.0.read().map(|it| it.tokens.is_some_and(|it| it.refresh.is_some() || !it.has_expired()))
    }

    /// None without a sign-in.
    pub(super) async fn bearer(&self) -> Result<Option<Bearer>, Failure> {
        let Some(grant) = self.0.read() else { return Ok(None) };
        let Some(tokens) = grant.tokens else { return Ok(None) };
        if tokens.is_due() {
            match self.renewed(&tokens.access).await {
                Ok(token) => return Ok(Some(Bearer { token, is_fresh: true })),
                Err(failure) if tokens.has_expired() => return Err(failure),
                Err(_) => {}
            }
        }
        Ok(Some(Bearer { token: tokens.access, is_fresh: false }))
    }

    /// The token that follows `stale`. A refresh token may be good for one use only, so the exchange is made under a
    /// lock, and is finished even if the call is cancelled or the gateway is ending.
    pub(super) async fn renewed(&self, stale: &str) -> Result<String, Failure> {
        let (store, stale, delay) = (self.0.clone(), stale.to_owned(), delay_stopping());
        let renewal = tokio::spawn(async move {
            let (_delay, lock) = (delay, store.lock().await?);
            let mut grant = store.read().ok_or_else(lapsed)?;
            if grant.tokens.as_ref().is_some_and(|it| it.access == stale) {
                grant.tokens = match grant.renewal().await? {
                    Renewal::Granted(tokens) => Some(tokens),
                    Renewal::Refused => None,
                };
                lock.write(&grant)?;
            }
            grant.tokens.map(|it| it.access).ok_or_else(lapsed)
        });
        renewal.await.unwrap_or_else(|_| Err(Failure::cancelled()))
    }

    /// Has the next sign-in ask for these scopes too.
    pub(super) async fn want(&self, scopes: &str) -> Result<(), Failure> {
        let lock = self.0.lock().await?;
        let Some(mut grant) = self.0.read() else { return Ok(()) };
        grant.scopes.extend(scopes.split_whitespace().map(str::to_owned));
        lock.write(&grant)
    }

    /// Deletes the sign-in. None if there was none, else whether the authorization server has revoked it too.
    pub(crate) async fn sign_out(&self) -> Result<Option<bool>, Failure> {
        if !self.0.exists() {
            return Ok(None);
        }
        let lock = self.0.lock().await?;
        let grant: Option<Grant> = self.0.read();
        lock.delete()?;
        Ok(Some(match grant {
            Some(grant) => grant.revoke().await,
            None => false,
        }))
    }
}

pub(super) fn lapsed() -> Failure {
    Failure::new(Class::SignIn, "its OAuth sign-in has expired or was revoked")
}
