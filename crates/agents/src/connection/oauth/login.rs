//! Signing in: discovery, registration, and the authorization code flow with PKCE.

use std::collections::BTreeSet;
use std::error::Error;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::Url;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationMetadata, OAuthClientConfig, WWWAuthenticateParams,
};
use serde_json::{Value, json};
use url::Host;

use super::callback::{Callback, Parameters};
use super::grant::{self, Client, Grant, Tokens};
use super::{Account, PATIENCE};
use crate::connection::http::Http;
use crate::connection::{Failure, MOST_FAILURE_CHARACTERS};
use crate::servers::Launch;
use crate::{secrets, table};

/// What an entry may say about its sign-in.
#[derive(Default)]
pub(crate) struct Options {
    /// Without it, crowfly registers itself.
    pub(crate) client_id: Option<String>,
    pub(crate) client_secret: Option<String>,
    /// In place of those that the server names.
    pub(crate) scopes: Vec<String>,
    pub(crate) callback_port: Option<u16>,
}

/// A sign-in that waits for the user.
pub(crate) struct Login {
    /// The page where the user signs in.
    pub(crate) address: Url,
    callback: Callback,
    exchange: Exchange,
}

/// What turns the browser's answer into a grant.
struct Exchange {
    manager: AuthorizationManager,
    metadata: AuthorizationMetadata,
    account: Account,
    launch: Launch,
    /// Still without tokens.
    grant: Grant,
}

impl Login {
    pub(crate) async fn begin(launch: &Launch, options: Options) -> Result<Self> {
        let Launch::Http { url, headers } = launch else {
            bail!("only a server with a url has an OAuth sign-in. Give this one its credentials in env")
        };
        let http = Http::new(url, headers, None)?;
        ensure_safe("its url", http.url.as_str())?;
        let account = Account::of(launch)
            .context("its entry has an Authorization header of its own. Remove that to sign in")?;
        let challenge = tokio::time::timeout(PATIENCE, http.challenge())
            .await
            .map_err(|_| Failure::timed_out(PATIENCE))??;
        let explain = |why: AuthError| explained(&why, launch, options.client_secret.as_deref());
        let (mut manager, metadata) = discover(&http.url, challenge.as_deref(), explain).await?;

        let mut scopes = BTreeSet::from_iter(options.scopes.iter().cloned());
        if scopes.is_empty() {
            scopes.extend(manager.select_initial_scopes(&[]).await);
        }
        scopes.extend(account.0.read().into_iter().flat_map(|it| it.scopes));
        let asked: Vec<&str> = scopes.iter().map(String::as_str).collect();

        let callback = Callback::listen(options.callback_port).await?;
        let client = match &options.client_id {
            Some(id) => {
                let mut client = OAuthClientConfig::new(id, &callback.address);
                client.client_secret.clone_from(&options.client_secret);
                manager.configure_client(client.clone()).map_err(explain)?;
                client
            }
            None => {
                let remedy = "Register a client with it for the redirect http://localhost:PORT/callback, and add \
                              \"oauth\": {\"clientId\": \"ID\", \"callbackPort\": PORT} to the entry";
                ensure!(
                    metadata.registration_endpoint.is_some(),
                    "its authorization server does not register clients by itself. {remedy}"
                );
                let registration = manager.register_client("crowfly", &callback.address, &asked).await;
                registration.map_err(|why| anyhow!("{}. {remedy}", explain(why)))?
            }
        };
        let address = Url::parse(&manager.get_authorization_url(&asked).await.map_err(explain)?)?;

        let methods = &json!(metadata)["token_endpoint_auth_methods_supported"];
        let offers = |method: &str| methods.as_array().is_some_and(|it| it.contains(&method.into()));
        let grant = Grant {
            url: account.0.url.clone(),
            stamp: 0,
            resource: parameter(&address, "resource"),
            token_endpoint: metadata.token_endpoint.clone(),
            revocation_endpoint: revocation_endpoint(&metadata).map(str::to_owned),
            client: Client {
                id: client.client_id,
                secret: client.client_secret,
                posts_secret: offers("client_secret_post") && !offers("client_secret_basic"),
            },
            scopes,
            tokens: None,
        };
        Ok(Self {
            address,
            callback,
            exchange: Exchange { manager, metadata, account, launch: launch.clone(), grant },
        })
    }

    /// Waits for the user, and keeps the grant. An earlier sign-in stands unless this one succeeds.
    pub(crate) async fn finish(self, patience: Duration) -> Result<()> {
        let state = parameter(&self.address, "state");
        self.callback.receive(state, patience, async |answer| self.exchange.run(&answer).await).await
    }
}

impl Exchange {
    async fn run(self, answer: &Parameters) -> Result<()> {
        let Self { manager, metadata, account, launch, mut grant } = self;
        let value = |name: &str| answer.get(name).map(String::as_str);
        // RFC 9207. The library checks this too, but not for a refusal, whose words must not be shown either.
        let must_be_named = json!(metadata)["authorization_response_iss_parameter_supported"] == true;
        ensure!(
            value("iss").map_or(!must_be_named, |it| Some(it) == metadata.issuer.as_deref()),
            "the answer does not name the issuer that was asked, so it was not used. Tell the server's operator"
        );
        if let Some(error) = value("error") {
            let detail = value("error_description").map(|it| format!(": {it}")).unwrap_or_default();
            bail!(
                "the sign-in was refused ({})",
                table::shortened(&format!("{error}{detail}"), MOST_FAILURE_CHARACTERS)
            );
        }
        let (code, state) = value("code").zip(value("state")).context("the answer has no code. Try again")?;
        let tokens = manager.exchange_code_for_token_with_issuer(code, state, value("iss")).await;
        let tokens = tokens.map_err(|why| {
            explained(&why, &launch, grant.client.secret.as_deref().into_iter().chain([code]))
        })?;
        grant.tokens = Some(Tokens::of(&json!(tokens)).context("its authorization server gave no token")?);
        grant.stamp = grant::now();
        Ok(account.0.lock().await?.write(&grant)?)
    }
}

/// Finds the authorization server, and makes sure that it is fit to use.
async fn discover(
    url: &Url,
    challenge: Option<&str>,
    explain: impl Fn(AuthError) -> anyhow::Error,
) -> Result<(AuthorizationManager, AuthorizationMetadata)> {
    if let Some(named) = challenge.and_then(|it| WWWAuthenticateParams::parse(it, url).resource_metadata_url)
    {
        ensure_safe("its metadata", named.as_str())?;
    }
    let mut manager = AuthorizationManager::new(url.clone()).await.map_err(&explain)?;
    let found = manager.resolve_metadata_from_challenge(challenge).await.map_err(&explain)?;
    ensure!(
        found.source.is_discovered(),
        "it names no authorization server, so it offers no OAuth sign-in. If it needs a key, put that in the entry's headers"
    );
    let metadata = found.metadata;
    let optional = [
        metadata.issuer.as_deref(),
        metadata.registration_endpoint.as_deref(),
        revocation_endpoint(&metadata),
    ];
    for address in
        optional.into_iter().flatten().chain([&*metadata.authorization_endpoint, &metadata.token_endpoint])
    {
        ensure_safe("its authorization server", address)?;
    }
    ensure!(
        metadata.code_challenge_methods_supported.iter().flatten().any(|it| it == "S256"),
        "its authorization server does not declare PKCE with S256, which MCP requires. Tell the server's operator"
    );
    manager.set_metadata(metadata.clone());
    Ok((manager, metadata))
}

fn revocation_endpoint(metadata: &AuthorizationMetadata) -> Option<&str> {
    metadata.additional_fields.get("revocation_endpoint").and_then(Value::as_str)
}

fn ensure_safe(what: &str, address: &str) -> Result<()> {
    let is_loopback = |url: &Url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    let is_safe = Url::parse(address)
        .is_ok_and(|it| it.scheme() == "https" || it.scheme() == "http" && is_loopback(&it));
    ensure!(
        is_safe,
        "{what} does not use https, so others could read the tokens. Plain http is for this machine only"
    );
    Ok(())
}

fn parameter(address: &Url, name: &str) -> String {
    address.query_pairs().find(|(key, _)| key == name).map(|(_, it)| it.into_owned()).unwrap_or_default()
}

/// The library's errors quote what the authorization server has answered.
fn explained<'s>(
    error: &AuthError,
    launch: &Launch,
    hidden: impl IntoIterator<Item = &'s str>,
) -> anyhow::Error {
    let cause = std::iter::successors(error.source(), |&it| it.source()).last();
    let mut text = cause.map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"));
    // A parser's complaint about an answer that may hold tokens.
    if matches!(error, AuthError::TokenExchangeFailed(_)) && text.contains(" at line ") {
        "its authorization server did not answer with tokens as OAuth has them".clone_into(&mut text);
    }
    let text =
        hidden.into_iter().filter(|it| !it.is_empty()).fold(text, |text, it| text.replace(it, secrets::MASK));
    anyhow!(table::shortened(&secrets::redacted(&text, launch), MOST_FAILURE_CHARACTERS))
}
