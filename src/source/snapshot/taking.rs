//! Reads a snapshot from a cluster.

use std::collections::BTreeSet;

use anyhow::Context as _;
use http::StatusCode;

use super::{Saved, excerpts};
use crate::formats::json::Json;
use crate::k8s::{Kind, kind};
use crate::source::Api;

impl Saved {
    /// `named` are the custom kinds whose objects rules look for. Also returns the resources that may not be listed.
    pub async fn take<'k>(api: &Api, named: impl Iterator<Item = &'k Kind>) -> anyhow::Result<(Self, Vec<String>)> {
        let (kubernetes_version, served) = api.served().await.context("cannot list the cluster's APIs")?;
        let as_api = |(kind, namespaced): &(Kind, bool)| super::Api {
            api_version: kind.api_version.to_string(),
            kind: kind.name.to_string(),
            name: kind.plural.to_string(),
            namespaced: *namespaced,
        };
        let apis = served.iter().map(as_api).collect();
        let mut saved = Self { kubernetes_version, apis, listed: BTreeSet::new(), objects: Vec::new() };
        let wanted: BTreeSet<(&str, &str)> = named.map(|kind| (kind.group(), &*kind.name)).collect();
        let in_served_version = |(group, name): (&str, &str)| {
            served.iter().map(|(kind, _)| kind).find(|kind| kind.group() == group && kind.name == name)
        };
        let built_in = excerpts::KINDS.iter().map(|(kind, _)| *kind).chain([kind::CONFIG_MAP, kind::SECRET]);
        let mut refused = Vec::new();
        for kind in built_in.chain(wanted.into_iter().filter_map(in_served_version)) {
            let mut objects = Vec::new();
            match api.list(kind, "", "").for_each(|object| objects.extend(excerpts::of(&object, kind))).await {
                Ok(()) => {
                    objects.sort_by_cached_key(|it| {
                        ["namespace", "name"].map(|key| it["metadata"][key].text().to_owned())
                    });
                    saved.objects.append(&mut objects);
                    saved.listed.insert(kind.resource());
                }
                Err(error) if error.is(StatusCode::FORBIDDEN) => refused.push(kind.resource()),
                Err(error) => return Err(error).context(format!("cannot list {}", kind.resource())),
            }
        }
        Ok((saved, refused))
    }
}
