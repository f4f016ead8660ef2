//! All that a cluster serves, for a chart's `Capabilities` and for a snapshot.

use futures_util::future::{join_all, try_join};
use http::Method;

use super::api::{Api, Error};
use crate::formats::json::Json;
use crate::k8s::Kind;

impl Api {
    /// The version of Kubernetes, and each kind with whether it has a namespace. Preferred versions come first.
    pub async fn served(&self) -> Result<(String, Vec<(Kind, bool)>), Error> {
        let get = async |path: String| self.call(Method::GET, &path, None).await;
        let (version, groups) = try_join(get("/version".to_owned()), get("/apis".to_owned())).await?;
        let versions = groups["groups"].items().iter().flat_map(|group| group["versions"].items());
        let paths = versions.map(|version| format!("/apis/{}", version["groupVersion"].text()));
        let mut kinds = Vec::new();
        // Helm too leaves out an aggregated API that does not answer.
        for list in join_all(paths.chain(["/api/v1".to_owned()]).map(get)).await.into_iter().flatten() {
            for resource in list["resources"].items().iter().filter(|it| !it["name"].text().contains('/')) {
                let guessed = Kind::guessed(list["groupVersion"].text(), resource["kind"].text());
                let plural = resource["name"].text().to_owned().into();
                kinds.push((Kind { plural, ..guessed }, resource["namespaced"] == true));
            }
        }
        Ok((version["gitVersion"].text().to_owned(), kinds))
    }
}
