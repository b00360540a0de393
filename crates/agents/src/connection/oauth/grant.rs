//! What a sign-in has given, and the requests that renew and revoke it.
//!
//! The library's own renewal needs the discovery again to name the right `resource`, and quotes the server's
//! answer in its errors. None of these types is `Debug`, so none can be printed by mistake.

use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

use reqwest::header::ACCEPT;
use reqwest::{Response, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::PATIENCE;
use crate::connection::http::client_builder;
use crate::connection::{Class, Failure};

/// A token is renewed this long before it expires, or half way through a shorter life.
const MARGIN_MS: u64 = 30_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Grant {
    /// The only server that gets these tokens.
    pub(super) url: String,
    /// When the user signed in.
    pub(super) stamp: u64,
    /// The server, as the authorization server knows it (RFC 8707).
    pub(super) resource: String,
    pub(super) token_endpoint: String,
    pub(super) revocation_endpoint: Option<String>,
    pub(super) client: Client,
    /// Those that were asked for, and those that the server has missed since.
    pub(super) scopes: BTreeSet<String>,
    /// None once they could not be renewed.
    pub(super) tokens: Option<Tokens>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Client {
    pub(super) id: String,
    pub(super) secret: Option<String>,
    /// Or else it goes into the header.
    pub(super) posts_secret: bool,
}

/// Times are milliseconds since 1970.
#[derive(Serialize, Deserialize)]
pub(super) struct Tokens {
    pub(super) access: String,
    pub(super) refresh: Option<String>,
    received: u64,
    lifetime: Option<u64>,
}

pub(super) enum Renewal {
    Granted(Tokens),
    /// Only a new sign-in helps.
    Refused,
}

impl Tokens {
    /// From a token endpoint's answer.
    pub(super) fn of(answer: &Value) -> Option<Self> {
        let text = |key: &str| answer[key].as_str().filter(|it| !it.is_empty()).map(str::to_owned);
        let seconds = answer["expires_in"].as_u64().or_else(|| text("expires_in")?.parse().ok());
        Some(Self {
            access: text("access_token")?,
            refresh: text("refresh_token"),
            received: now(),
            lifetime: seconds.filter(|&it| it > 0).map(|it| it.saturating_mul(1000)),
        })
    }

    pub(super) fn has_expired(&self) -> bool {
        self.lifetime.is_some_and(|lifetime| self.age() >= lifetime)
    }

    /// One that cannot be renewed is used to its end.
    pub(super) fn is_due(&self) -> bool {
        let is_old =
            self.lifetime.is_some_and(|lifetime| self.age() >= lifetime - MARGIN_MS.min(lifetime / 2));
        self.has_expired() || is_old && self.refresh.is_some()
    }

    fn age(&self) -> u64 {
        now().saturating_sub(self.received)
    }
}

impl Grant {
    /// A failure leaves the refresh token good for another try.
    pub(super) async fn renewal(&self) -> Result<Renewal, Failure> {
        let Some(refresh) = self.tokens.as_ref().and_then(|it| it.refresh.as_deref()) else {
            return Ok(Renewal::Refused);
        };
        // The server itself has not been sent anything, so a call can safely wait for a retry.
        let failure = |why: Failure| {
            Failure::new(
                Class::Unreachable,
                format!("its authorization server did not renew the sign-in: {why}"),
            )
        };
        let fields =
            vec![("grant_type", "refresh_token"), ("refresh_token", refresh), ("resource", &self.resource)];
        let response =
            self.post(&self.token_endpoint, fields).await.map_err(|why| failure(Failure::of_http(why)))?;
        let status = response.status();
        let answer: Value = response.json().await.unwrap_or_default();
        if let Some(mut tokens) = Tokens::of(&answer).filter(|_| status.is_success()) {
            tokens.refresh.get_or_insert_with(|| refresh.to_owned());
            return Ok(Renewal::Granted(tokens));
        }
        // A proxy's refusal has no `error` of OAuth, and must not cost the sign-in.
        let is_final = answer["error"]
            .as_str()
            .is_some_and(|it| !["server_error", "temporarily_unavailable", "slow_down"].contains(&it));
        if is_final && !status.is_server_error() && status != StatusCode::TOO_MANY_REQUESTS {
            return Ok(Renewal::Refused);
        }
        Err(failure(Failure::new(Class::Other, format!("HTTP {status}"))))
    }

    /// RFC 7009. Whether the authorization server has confirmed it.
    pub(super) async fn revoke(&self) -> bool {
        let (Some(endpoint), Some(tokens)) = (&self.revocation_endpoint, &self.tokens) else { return false };
        let refresh = tokens.refresh.as_deref().map(|it| (it, "refresh_token"));
        for (token, kind) in refresh.into_iter().chain([(tokens.access.as_str(), "access_token")]) {
            let response = self.post(endpoint, vec![("token", token), ("token_type_hint", kind)]).await;
            if !response.is_ok_and(|it| it.status().is_success()) {
                return false;
            }
        }
        true
    }

    async fn post<'s>(
        &'s self,
        endpoint: &str,
        mut fields: Vec<(&str, &'s str)>,
    ) -> reqwest::Result<Response> {
        let client =
            client_builder().redirect(reqwest::redirect::Policy::none()).timeout(PATIENCE).build()?;
        let mut request = client.post(endpoint).header(ACCEPT, "application/json");
        let Client { id, secret, posts_secret } = &self.client;
        match secret {
            // RFC 6749, section 2.3.1.
            Some(secret) if !posts_secret => {
                request = request.basic_auth(form_encoded(id), Some(form_encoded(secret)))
            }
            _ => {
                fields.push(("client_id", id));
                fields.extend(secret.as_deref().map(|it| ("client_secret", it)));
            }
        }
        request.form(&fields).send().await
    }
}

fn form_encoded(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

pub(super) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |it| it.as_millis() as u64)
}
