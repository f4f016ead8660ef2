//! The version and the APIs of the cluster, which Helm, Argo CD and Flux all give to a chart.

use std::collections::BTreeMap;

use crate::formats::Version;
use crate::k8s::schema::built_in::{self, MINORS};
use crate::source::Api;

/// What charts are rendered for.
pub enum Target {
    Cluster(Api),
    /// Without a version, Helm takes its own default.
    Version(Option<Version>),
}

impl Target {
    /// The flags of `helm template`. The error completes "it was not built, because ...".
    pub async fn flags(&self) -> Result<Vec<String>, String> {
        match self {
            Self::Version(version) => Ok(flags_of(*version)),
            Self::Cluster(api) => {
                let served = api.served().await;
                let (version, kinds) =
                    served.map_err(|error| format!("the cluster's APIs could not be listed: {error}"))?;
                Ok(flags(Some(version), kinds.iter().map(|(kind, _)| (&*kind.api_version, &*kind.name))))
            }
        }
    }
}

/// Helm by itself knows no kinds, so a chart that asks for one would fall back on an API that is long gone.
pub fn flags_of(version: Option<Version>) -> Vec<String> {
    let minor = version.map_or(*MINORS.end(), |version| version.1.min(*MINORS.end()));
    let is_stable = |api_version: &str| !api_version.contains("alpha") && !api_version.contains("beta");
    let served = built_in::kinds().filter(|(api_version, _, minors)| is_stable(api_version) && minors.contains(&minor));
    flags(version.map(|version| version.to_string()), served.map(|(api_version, kind, _)| (api_version, kind)))
}

fn flags<'a>(version: Option<String>, kinds: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    let mut by_version = BTreeMap::<&str, Vec<&str>>::new();
    kinds.for_each(|(api_version, kind)| by_version.entry(api_version).or_default().push(kind));
    let flag = |(api_version, mut kinds): (&str, Vec<&str>)| {
        kinds.sort_unstable();
        let kinds: String = kinds.iter().map(|kind| format!(",{api_version}/{kind}")).collect();
        format!("--api-versions={api_version}{kinds}")
    };
    version
        .map(|version| format!("--kube-version={version}"))
        .into_iter()
        .chain(by_version.into_iter().map(flag))
        .collect()
}
