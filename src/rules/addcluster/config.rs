use super::AddCluster;
use super::install::Setting;
use crate::finding::{Finding, Mode};
use crate::formats::url::Url;
use crate::k8s::{kind, names};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::quote;
use crate::world::Read;
use crate::yaml;

pub fn rule() -> Rule {
    Rule::new("addcluster-config", Mode::Deny, &DOCS, check).reading([Read::get(kind::CONFIG_MAP)])
}

const DOCS: Docs = Docs {
    summary: "A missing key, an unedited placeholder, a bad URL or context name, or labels or annotations that are no \
        YAML map.",
    symptom: "The add-cluster Job fails or never starts, and the cluster does not appear in Codefresh.",
    cause: "The Job's script pastes these values into a request unchecked. `labels` and `annotations` are mounted as \
        files, so the keys must exist.",
    applies_to: "csdp-add-cluster 0.8.0, by Helm, Terraform, Kustomize or `cf cluster add`.",
    remedy: "Fill in `ingressUrl`, `contextName` and `server`. Give `labels` and `annotations` as text that holds a \
        YAML map, or leave them empty.",
    example: "
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: csdp-add-cluster-cm}
 data:
   ingressUrl: https://runtime.example.test
   contextName: staging
   server: https://staging.example.test:6443
-  labels: env=staging
+  labels: 'env: staging'
   annotations: ''
",
};

fn check(install: &AddCluster, context: &mut Context<'_>) -> Outcome {
    for Setting { key, path, value } in install.settings(context.world)? {
        let remedy = match key {
            "ingressUrl" => "Set ingressUrl to the runtime's https:// address.",
            "server" => "Set server to the https:// address of this cluster's API server.",
            "contextName" => "Set contextName to a name of lower-case letters, digits and hyphens.",
            _ => "Write it as text that holds a YAML map, such as \"env: staging\", or as \"\".",
        };
        let finding = |message: String| Finding::new(path.clone(), message, remedy);
        let finding = match value {
            Err(missing) if matches!(install, AddCluster::Job(_)) => finding(missing).absence(),
            Err(missing) => finding(missing),
            Ok(value) => match problem(key, &value) {
                Some(problem) => finding(format!("{} {problem}.", quote(&value))),
                None if key == "contextName" && !names::is_dns_label(&value) => {
                    finding(format!("{} is a name that `cf` would refuse.", quote(&value))).doubt()
                }
                None => continue,
            },
        };
        context.report(finding);
    }
    Ok(())
}

fn problem(key: &str, value: &str) -> Option<&'static str> {
    match key {
        _ if value.trim().starts_with('<') && value.trim().ends_with('>') => Some("is an unedited placeholder"),
        "labels" | "annotations" => {
            (!yaml::values(value).is_ok_and(|it| it.is_object() || it.is_null())).then_some("is no YAML map")
        }
        _ if value.is_empty() => Some("is empty"),
        "contextName" => value
            .contains(|c: char| c.is_whitespace() || "\"'\\<>".contains(c))
            .then_some("would break the Job's request"),
        _ => Url::parse(value).err(),
    }
}
