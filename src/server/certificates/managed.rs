//! Keeps forecheck's own certificates in a Secret, and its CA in both webhook configurations.
//!
//! Every replica does this, and the Secret's resource version decides whose write wins.

use std::time::Duration;

use anyhow::{Context as _, bail};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use http::StatusCode;
use kube::core::params::{Patch, PatchParams};
use serde_json::{Value, json};
use time::OffsetDateTime;

use super::Serving;
use super::authority::{Material, Policy};
use crate::json::Json;
use crate::k8s::{Kind, Object, kind};
use crate::source::api::{self, Api};

const NAME: &str = "forecheck";
const SECRET: &str = "forecheck-certificates";
const CONFIGURATIONS: [&Kind; 2] = [kind::VALIDATING_WEBHOOKS, kind::MUTATING_WEBHOOKS];

pub struct Managed {
    api: Api,
    namespace: String,
    policy: Policy,
    served: Material,
    /// The bundle that both configurations held at the last refresh. The API server has had time to load it.
    published: String,
}

impl Managed {
    pub fn new(api: Api, namespace: String, lifetime: Duration) -> Self {
        let policy = Policy { host: format!("{NAME}.{namespace}.svc"), lifetime };
        Self { api, namespace, policy, served: Material::default(), published: String::new() }
    }

    /// Returns whether the certificates changed.
    pub async fn refresh(&mut self, serving: &Serving) -> anyhow::Result<bool> {
        // The configurations are read before the Secret, so that a patch made from an outdated Secret is always a conflict.
        let [validating, mutating] = CONFIGURATIONS.map(|kind| self.api.get(kind, "", NAME));
        let configurations = <[_; 2]>::from(tokio::join!(validating, mutating));
        let published = std::mem::take(&mut self.published);
        let is_in_both = |bundle: &str| {
            configurations
                .iter()
                .all(|read| matches!(read, Ok(Some(configuration)) if has_bundle(configuration, bundle)))
        };
        let trusted = if is_in_both(&published) { published } else { String::new() };

        let material = self.reconcile_secret(&trusted).await;
        let material = material.with_context(|| format!("Secret {}/{SECRET}", self.namespace))?;
        if is_in_both(&material.bundle) {
            self.published = material.bundle.clone();
        }
        let mut publication = Ok(());
        for (kind, configuration) in CONFIGURATIONS.into_iter().zip(configurations) {
            let result = async { self.publish(kind, configuration?, &material.bundle).await }.await;
            publication = publication.and(result.with_context(|| format!("{} {NAME}", kind.name)));
        }
        let has_changed = material != self.served;
        if has_changed {
            serving.load(material.certificate.as_bytes(), material.key.as_bytes(), material.bundle.as_bytes())?;
            self.served = material;
        }
        publication.map(|()| has_changed)
    }

    /// Brings the Secret up to date and returns its contents, whichever replica wrote them.
    async fn reconcile_secret(&self, trusted: &str) -> anyhow::Result<Material> {
        let secrets = api::collection(kind::SECRET, &self.namespace);
        for _ in 0..5 {
            let Some(secret) = self.api.get(kind::SECRET, &self.namespace, SECRET).await? else {
                // Unlike a POST, an apply names the object, so RBAC can allow this one Secret alone.
                let empty = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": SECRET}});
                self.api.patch(&secrets, SECRET, &PatchParams::apply("forecheck-create"), &Patch::Apply(empty)).await?;
                continue;
            };
            let stored = material_of(&secret);
            // If the Secret was deleted, restoring the certificates that are in use avoids a rotation.
            let current = if stored == Material::default() { &self.served } else { &stored };
            let next = current.renewed(&self.policy, current.bundle == trusted, OffsetDateTime::now_utc())?;
            if next == stored {
                return Ok(next);
            }
            match self.api.replace(&secrets, SECRET, &with_material(secret, &next)).await {
                Err(error) if error.is(StatusCode::CONFLICT) => {}
                result => return Ok(result.map(|_| next)?),
            }
        }
        bail!("another writer keeps changing the Secret")
    }

    /// A missing configuration is not an error, because deleting it is how an operator turns the webhook off.
    async fn publish(&self, kind: &Kind, configuration: Option<Object>, bundle: &str) -> Result<(), api::Error> {
        let Some(configuration) = configuration else { return Ok(()) };
        if has_bundle(&configuration, bundle) {
            return Ok(());
        }
        // A strategic merge patch matches webhooks by name. Listing all of them keeps their order.
        let client_config = json!({"caBundle": BASE64_STANDARD.encode(bundle)});
        let webhooks: Value = configuration["webhooks"]
            .items()
            .iter()
            .map(|webhook| json!({"name": webhook["name"], "clientConfig": client_config}))
            .collect();
        let version = configuration.at("metadata.resourceVersion");
        let patch = Patch::Strategic(json!({"metadata": {"resourceVersion": version}, "webhooks": webhooks}));
        match self.api.patch(&api::collection(kind, ""), NAME, &PatchParams::default(), &patch).await {
            Err(error) if error.is(StatusCode::CONFLICT) => Ok(()),
            result => result.map(|_| tracing::info!(configuration = %kind.name, "wrote caBundle")),
        }
    }
}

fn has_bundle(configuration: &Object, bundle: &str) -> bool {
    let encoded = BASE64_STANDARD.encode(bundle);
    configuration["webhooks"].items().iter().all(|webhook| webhook["clientConfig"]["caBundle"] == encoded)
}

fn material_of(secret: &Object) -> Material {
    let [bundle, authority_key, certificate, key] =
        ["ca.crt", "ca.key", "tls.crt", "tls.key"].map(|key| secret.data_text(key));
    Material { bundle, authority_key, certificate, key }
}

fn with_material(secret: Object, material: &Material) -> Value {
    let mut secret = secret.into_value();
    let Material { bundle, authority_key, certificate, key } = material;
    secret["stringData"] = json!({"ca.crt": bundle, "ca.key": authority_key, "tls.crt": certificate, "tls.key": key});
    secret
}
