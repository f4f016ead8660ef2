//! Keeps forecheck's own certificates in a Secret, and its CA in both webhook configurations.
//!
//! Every replica does the same, and the Secret's resource version decides between them.

use std::time::Duration;

use anyhow::{Context as _, bail};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use http::{Method, StatusCode};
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
    /// The bundle that both configurations held at the last look, and that the API server has taken up since.
    published: String,
}

impl Managed {
    pub fn new(api: Api, namespace: String, lifetime: Duration) -> Self {
        let policy = Policy { host: format!("{NAME}.{namespace}.svc"), lifetime };
        Self { api, namespace, policy, served: Material::default(), published: String::new() }
    }

    /// Returns whether the certificates changed.
    pub async fn refresh(&mut self, serving: &Serving) -> anyhow::Result<bool> {
        // Read before the Secret, so that a patch made from an outdated Secret is always a conflict.
        let [validating, mutating] = CONFIGURATIONS.map(|kind| self.api.get(kind, "", NAME));
        let configurations = <[_; 2]>::from(tokio::join!(validating, mutating));
        let published = std::mem::take(&mut self.published);
        let holds = |bundle: &str| {
            configurations.iter().all(|it| matches!(it, Ok(Some(it)) if stale_entries(it, bundle).is_empty()))
        };
        let trusted = if holds(&published) { published } else { String::new() };

        let material = self.agree(&trusted).await.with_context(|| format!("Secret {}/{SECRET}", self.namespace))?;
        if holds(&material.bundle) {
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

    /// What the Secret holds once it is in order, whichever replica put it there.
    async fn agree(&self, trusted: &str) -> anyhow::Result<Material> {
        let url = format!("{}/{SECRET}", api::collection(kind::SECRET, &self.namespace));
        for _ in 0..5 {
            let Some(secret) = self.api.get(kind::SECRET, &self.namespace, SECRET).await? else {
                // Unlike a POST, an apply names the object, so RBAC can allow this one Secret alone.
                let empty = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": SECRET}});
                self.api.call(Method::PATCH, &format!("{url}?fieldManager=forecheck-create"), Some(&empty)).await?;
                continue;
            };
            let stored = material_of(&secret);
            // If the Secret was deleted, putting back what is being served needs no change-over.
            let current = if stored == Material::default() { &self.served } else { &stored };
            let next = current.renewed(&self.policy, current.bundle == trusted, OffsetDateTime::now_utc())?;
            if next == stored {
                return Ok(next);
            }
            match self.api.call(Method::PUT, &url, Some(&with_material(secret, &next))).await {
                Err(error) if error.is(StatusCode::CONFLICT) => {}
                result => return Ok(result.map(|_| next)?),
            }
        }
        bail!("it keeps changing")
    }

    /// A missing configuration is no error: deleting it is the operator's way out.
    async fn publish(&self, kind: &Kind, configuration: Option<Object>, bundle: &str) -> Result<(), api::Error> {
        let Some(configuration) = configuration else { return Ok(()) };
        let stale = stale_entries(&configuration, bundle);
        if stale.is_empty() {
            return Ok(());
        }
        let (version, bundle) = (configuration.at("metadata.resourceVersion"), BASE64_STANDARD.encode(bundle));
        let version = json!({"op": "replace", "path": "/metadata/resourceVersion", "value": version});
        let path = |index| format!("/webhooks/{index}/clientConfig/caBundle");
        let add = |index| json!({"op": "add", "path": path(index), "value": bundle});
        let patch: Value = std::iter::once(version).chain(stale.into_iter().map(add)).collect();
        match self.api.call(Method::PATCH, &format!("{}/{NAME}", api::collection(kind, "")), Some(&patch)).await {
            Err(error) if error.is(StatusCode::CONFLICT) => Ok(()),
            result => result.map(|_| tracing::info!(configuration = kind.name, "wrote caBundle")),
        }
    }
}

fn stale_entries(configuration: &Object, bundle: &str) -> Vec<usize> {
    let (entries, encoded) = (configuration["webhooks"].items().iter().enumerate(), BASE64_STANDARD.encode(bundle));
    entries.filter(|(_, entry)| entry["clientConfig"]["caBundle"] != encoded).map(|(index, _)| index).collect()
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
