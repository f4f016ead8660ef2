use super::AddCluster;
use super::install::Setting;
use crate::finding::{Finding, Mode};
use crate::formats::url::Url;
use crate::formats::wording::quote;
use crate::formats::yaml;
use crate::k8s::{kind, names};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("addcluster-config", Mode::Deny, &DOCS, check).reading([Read::get(kind::CONFIG_MAP)])
}

const DOCS: Docs = Docs {
    summary: "A missing key, an unedited placeholder, a bad URL or context name, or labels or annotations that are not \
        a YAML map.",
    symptom: "The add-cluster Job fails or never starts, and the cluster does not appear in Codefresh.",
    cause: "The Job's script pastes these values into a request unchecked. `labels` and `annotations` are mounted as \
        files, so the keys must exist.",
    applies_to: "csdp-add-cluster 0.8.0, by Helm, Terraform, Kustomize or `cf cluster add`. A URL without a scheme, \
        and a name that only `cf` refuses, only warn.",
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
            _ => "Write the value as text that holds a YAML map, such as \"env: staging\", or as \"\".",
        };
        let finding = |message: String| Finding::new(path.clone(), message, remedy);
        match value {
            Err(missing) if matches!(install, AddCluster::Job(_)) => {
                let remedy = format!("Create the ConfigMap, with {key} in it, before the Job.");
                context.report(Finding::new(path, missing, remedy).absence());
            }
            Err(missing) => context.report(finding(missing)),
            Ok(value) => {
                if let Some(problem) = problem(key, &value) {
                    context.report(
                        finding(format!("{key} {} {problem}.", quote(&value)))
                            .keyed(problem)
                            .doubt_if(lacks_only_scheme(key, &value)),
                    );
                } else if key == "contextName" && !names::is_dns_label(&value) {
                    let message = format!("contextName {} is a name that `cf` would refuse.", quote(&value));
                    context.report(finding(message).keyed("unusual").doubt());
                }
            }
        }
    }
    Ok(())
}

/// curl and kubectl both assume a scheme for a bare host, which may work.
fn lacks_only_scheme(key: &str, value: &str) -> bool {
    let is_url = key == "ingressUrl" || key == "server";
    is_url && !value.contains("://") && Url::parse(&format!("https://{value}")).is_ok()
}

/// What is wrong with a value, as the end of a sentence that starts with its key.
fn problem(key: &str, value: &str) -> Option<&'static str> {
    if value.trim().starts_with('<') && value.trim().ends_with('>') {
        return Some("is an unedited placeholder");
    }
    if key == "labels" || key == "annotations" {
        let is_map = yaml::values(value).is_ok_and(|parsed| parsed.is_object() || parsed.is_null());
        return (!is_map).then_some("is not a YAML map");
    }
    if value.is_empty() {
        return Some("is empty");
    }
    if key == "contextName" {
        let breaks_request = value.contains(|c: char| c.is_whitespace() || c == '"' || c == '\\');
        return breaks_request.then_some("would break the Job's request");
    }
    Url::parse(value).err()
}
