//! The version and the APIs of the live cluster, which Helm, Argo CD and Flux all give to a chart.

use futures_util::future::{join_all, try_join};
use http::Method;

use crate::formats::json::Json;
use crate::source::Api;

/// The flags of `helm template`. The error completes "it was not built, because ...".
pub async fn flags(api: &Api) -> Result<Vec<String>, String> {
    let get = async |path: String| api.call(Method::GET, &path, None).await;
    let (version, groups) = try_join(get("/version".to_owned()), get("/apis".to_owned()))
        .await
        .map_err(|error| format!("the cluster's APIs could not be listed: {error}"))?;
    let versions = groups["groups"].items().iter().flat_map(|group| group["versions"].items());
    let paths = versions.map(|version| format!("/apis/{}", version["groupVersion"].text()));
    let mut flags = vec![format!("--kube-version={}", version["gitVersion"].text())];
    // Helm too leaves out an aggregated API that does not answer.
    for list in join_all(paths.chain(["/api/v1".to_owned()]).map(get)).await.into_iter().flatten() {
        let group_version = list["groupVersion"].text();
        let resources = list["resources"].items().iter().filter(|resource| !resource["name"].text().contains('/'));
        let kinds: String = resources.map(|resource| format!(",{group_version}/{}", resource["kind"].text())).collect();
        flags.push(format!("--api-versions={group_version}{kinds}"));
    }
    Ok(flags)
}
