//! The tokens and passwords in a runtime's values, and the Secrets that they refer to.

use super::Runtime;
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::model::secrets::Found;
use crate::rules::Context;
use crate::unknown::Unknown;

/// The runtime writes this Secret for itself once it is installed.
pub const RUNTIME_TOKEN: &str = "codefresh-token";
pub const GIT_PASSWORD: &str = "global.runtime.gitCredentials.password.value";

/// A token or password, wherever the values put it.
#[derive(Hash)]
pub enum Credential<'a> {
    Inline(String),
    /// The `secretKeyRef` under the values' `key`, which names `field` of the Secret `name`.
    Reference {
        key: String,
        name: &'a str,
        field: &'a str,
    },
    None,
}

impl Runtime {
    /// The value under `inline` if there is one, else the `secretKeyRef` under `reference`.
    pub fn credential(&self, inline: &str, reference: &str) -> Result<Credential<'_>, Unknown> {
        match self.text(inline)? {
            inline if inline.is_empty() => self.reference(reference),
            inline => Ok(Credential::Inline(inline)),
        }
    }

    pub fn reference(&self, key: &str) -> Result<Credential<'_>, Unknown> {
        let name = self.value(&format!("{key}.name"))?.text();
        let field = self.value(&format!("{key}.key"))?.text();
        if name.is_empty() && field.is_empty() {
            return Ok(Credential::None);
        }
        Ok(Credential::Reference { key: key.to_owned(), name, field })
    }

    pub fn user_token(&self) -> Result<Credential<'_>, Unknown> {
        self.credential("global.codefresh.userToken.token", "global.codefresh.userToken.secretKeyRef")
    }

    pub fn git_password(&self) -> Result<Credential<'_>, Unknown> {
        self.credential(GIT_PASSWORD, "global.runtime.gitCredentials.password.secretKeyRef")
    }

    /// A finding if `credential` is a reference that does not resolve.
    pub fn unresolved(&self, credential: &Credential<'_>, context: &Context<'_>) -> Result<Option<Finding>, Unknown> {
        let Credential::Reference { key, name, field } = credential else { return Ok(None) };
        if name.is_empty() || field.is_empty() {
            let missing = if name.is_empty() { "name" } else { "key" };
            let message = format!("the Secret reference has no {missing}.");
            return Ok(Some(self.finding(key, message, "Give it both a name and a key.").keyed(credential)));
        }
        if !self.is_local() {
            return Ok(None);
        }
        let problem = context.world.secret_key_problem(&self.namespace, name, field)?;
        let remedy = "Put the Secret in the runtime's namespace first, or correct the reference.";
        Ok(problem.map(|problem| self.absence(key, problem, remedy).keyed(credential)))
    }

    /// Whether this is an upgrade or a sync, for which the chart no longer checks the user or the name.
    pub fn is_installed(&self, context: &Context<'_>) -> Result<bool, Unknown> {
        if !self.is_local() {
            return Ok(false);
        }
        Ok(match context.world.secret(&self.namespace, RUNTIME_TOKEN)? {
            Found::Present(secret) => !secret.data_text("token").is_empty(),
            Found::Promised => true,
            Found::Missing => false,
        })
    }
}
