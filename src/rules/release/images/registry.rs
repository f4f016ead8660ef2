//! Asks an OCI registry about an image, as an anonymous client.

use std::collections::BTreeSet;
use std::sync::Arc;

use http::Method;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::formats::json::Json;
use crate::formats::url::{Host, Url};
use crate::k8s::Image;
use crate::rules::Context;
use crate::rules::outside::Listed;
use crate::unknown::Unknown;
use crate::world::{Channel, Response};

const DOCKER_HUB: &str = "registry-1.docker.io";

/// An image in a registry that the operator has listed.
pub struct RemoteImage<'a> {
    pub registry: &'a str,
    listed: Listed<'a>,
    repository: String,
    /// The digest if there is one, and else the tag.
    version: &'a str,
}

pub enum Manifest {
    Missing,
    /// The registry wants credentials, or sends clients elsewhere.
    Hidden,
    Present {
        response: Arc<Response>,
        token: String,
    },
}

impl<'a> RemoteImage<'a> {
    /// `None` if the registry is not listed, or if the reference is not valid and so must not become part of a URL.
    pub fn of(reference: &'a str, context: &Context<'_>) -> Option<Self> {
        let image = Image::parse(reference);
        let is_host = |first: &str| first.contains(['.', ':']) || first == "localhost";
        let (registry, path) = match image.repository.split_once('/') {
            Some(("docker.io" | "index.docker.io", path)) => (DOCKER_HUB, path),
            Some((host, path)) if is_host(host) => (host, path),
            _ => (DOCKER_HUB, image.repository),
        };
        let listed = context.listed(Host::parse(registry)?, true)?;
        let version = reference.split_once('@').map(|(_, digest)| digest).or(image.tag).unwrap_or("latest");
        if !path.split('/').chain([version]).all(is_path_segment) {
            return None;
        }
        let is_official = registry == DOCKER_HUB && !path.contains('/');
        let repository = if is_official { format!("library/{path}") } else { path.to_owned() };
        Some(Self { registry, listed, repository, version })
    }

    pub fn manifest(&self, context: &Context<'_>) -> Result<Manifest, Unknown> {
        let path = format!("/v2/{}/manifests/{}", self.repository, self.version);
        let mut token = String::new();
        let mut response = get(&self.listed, &path, &token, context)?;
        if response.status == 401 {
            let Some(granted) = self.anonymous_token(&response, context)? else { return Ok(Manifest::Hidden) };
            token = granted;
            response = get(&self.listed, &path, &token, context)?;
        }
        if let Some(failure) = &response.failure {
            return Err(Unknown::because(format!("registry {}: {failure}", self.registry)));
        }
        match response.status {
            200 => Ok(Manifest::Present { response, token }),
            404 => Ok(Manifest::Missing),
            300..=399 | 401 | 403 => Ok(Manifest::Hidden),
            status => Err(Unknown::because(format!("registry {} answered HTTP {status}", self.registry))),
        }
    }

    /// The architectures that a manifest serves. Empty if the registry does not tell.
    pub fn architectures(
        &self,
        manifest: &Response,
        token: &str,
        context: &Context<'_>,
    ) -> Result<BTreeSet<String>, Unknown> {
        let digest = manifest.json.at("config.digest").text();
        let mut found = BTreeSet::new();
        if is_path_segment(digest) {
            // An image for one platform names it only in its configuration.
            let config = get(&self.listed, &format!("/v2/{}/blobs/{digest}", self.repository), token, context)?;
            found.insert(config.json["architecture"].text().to_owned());
        }
        let entries = manifest.json["manifests"].items().iter();
        found.extend(entries.map(|entry| entry.at("platform.architecture").text().to_owned()));
        // Attestations have this platform.
        found.remove("unknown");
        // An entry that names no platform serves any.
        Ok(if found.contains("") { BTreeSet::new() } else { found })
    }

    fn anonymous_token(&self, refusal: &Response, context: &Context<'_>) -> Result<Option<String>, Unknown> {
        let challenge = refusal.header("www-authenticate").unwrap_or_default();
        let parameter = |name: &str| challenge.split_once(&format!("{name}=\""))?.1.split('"').next();
        let realm = parameter("realm").and_then(|realm| Url::parse(realm).ok()).filter(|realm| realm.is_https);
        let Some(realm) = realm.filter(|_| challenge.to_ascii_lowercase().starts_with("bearer ")) else {
            return Ok(None);
        };
        let Some(listed) = context.listed(realm.host, true) else { return Ok(None) };
        let service = utf8_percent_encode(parameter("service").unwrap_or_default(), NON_ALPHANUMERIC);
        let realm_path = if realm.path.is_empty() { "/" } else { realm.path };
        let path = format!("{realm_path}?scope=repository:{}:pull&service={service}", self.repository);
        let response = get(&listed, &path, "", context)?;
        if let Some(failure) = &response.failure {
            return Err(Unknown::because(format!("the token service of registry {}: {failure}", self.registry)));
        }
        let token = response.json["token"].text_or(response.json["access_token"].text());
        Ok((response.status == 200 && !token.is_empty()).then(|| token.to_owned()))
    }
}

fn get(host: &Listed<'_>, path: &str, token: &str, context: &Context<'_>) -> Result<Arc<Response>, Unknown> {
    context.probe(host, Channel::Registry { token: token.to_owned() }, Method::GET, path, None)
}

fn is_path_segment(text: &str) -> bool {
    let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    text.starts_with(is_word) && text.chars().all(|character| is_word(character) || ".-:".contains(character))
}
