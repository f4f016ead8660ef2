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
use crate::formats::json::Json;
use crate::k8s::{Kind, Object, kind};
use crate::server::configurations::{self, NAME};
use crate::source::api::{self, Api};

const SECRET: &str = "forecheck-certificates";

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
    ///
    /// `configurations` are read before the Secret, so that a patch made from an outdated Secret is always a conflict.
    pub async fn refresh(&mut self, serving: &Serving, configurations: configurations::Read) -> anyhow::Result<bool> {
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
        for (kind, configuration) in configurations::KINDS.into_iter().zip(configurations) {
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

    async fn publish(&self, kind: &Kind, configuration: Option<Object>, bundle: &str) -> Result<(), api::Error> {
        let Some(configuration) = configuration.filter(|stored| !has_bundle(stored, bundle)) else { return Ok(()) };
        let change = Some(json!({"caBundle": BASE64_STANDARD.encode(bundle)}));
        let changes = vec![change; configuration["webhooks"].items().len()];
        if configurations::patch(&self.api, kind, &configuration, changes).await?.is_some() {
            tracing::info!(configuration = %kind.name, "wrote caBundle");
        }
        Ok(())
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
