use super::cluster_config::{ClusterConfig, FieldType, Unreadable};
use super::clusters::IN_CLUSTER;
use super::{ClusterSecret, cluster_client};
use crate::finding::{Finding, Mode};
use crate::formats::json::Path;
use crate::formats::placeholder;
use crate::formats::url::Url;
use crate::k8s::names;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;

pub fn rule() -> Rule {
    Rule::new("argocd-cluster-secret", Mode::Deny, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "A cluster Secret with no usable `server`, or with a `config` that Argo CD or its Kubernetes client \
        could not use.",
    symptom: "The cluster is missing from Argo CD, which logs \"failed to unmarshal cluster config\", or its \
        Applications show \"unable to apply K8s REST config defaults\".",
    cause: "`config` must be JSON in which each field has its type. The client then refuses a CA beside `insecure`, \
        a certificate or key that does not load, a username beside a token, and an unknown `apiVersion` of a \
        credential plugin. Nothing checks that when the Secret is written.",
    applies_to: "Argo CD 2.14 to 3.5. A value that Argo CD ignores or misreads only warns: in `name`, `shard`, \
        `namespaces`, `clusterResources` and `project`, and a `server` without a scheme.",
    remedy: "Correct the key that the message names. No message quotes the Secret.",
    example: r#"
 apiVersion: v1
 kind: Secret
 metadata:
   name: staging
   labels: {argocd.argoproj.io/secret-type: cluster}
 stringData:
   name: staging
   server: https://staging.example.test:6443
-  config: '{"bearerToken": "example-token",}'
+  config: '{"bearerToken": "example-token"}'
"#,
};

/// Only the newest releases have this field, and older ones skip it.
const RECENT_FIELD: &str = "execProviderConfig.provideClusterInfo";

fn check(secret: &ClusterSecret, context: &mut Context<'_>) -> Outcome {
    context.each(["server", "config", "name", "shard", "namespaces", "clusterResources", "project"], |key, context| {
        let path = secret.path(key);
        if secret.0.has_data(key) && secret.0.data(key).is_none() {
            let message = format!("{key} under data is not valid base64.");
            context.report(Finding::new(path, message, "Encode it, or move it to stringData.").keyed("base64"));
            return Ok(());
        }
        let value = secret.0.data_text(key);
        let findings = match key {
            "server" => Vec::from_iter(server_problem(secret, context)),
            "config" => config_problems(&value, secret.server() == IN_CLUSTER),
            _ => Vec::from_iter(misread_value(secret, key, &value)),
        };
        // The Argo CD Vault plugin also fills in placeholders that are written in base64.
        if !findings.is_empty() && context.world.may_hold_placeholders() && placeholder::is_in_text(&value) {
            return Err(Unknown::because(format!("{path} holds a placeholder")));
        }
        context.report_under(&path, findings);
        Ok(())
    })
}

fn server_problem(secret: &ClusterSecret, context: &Context<'_>) -> Option<Finding> {
    let server = secret.server();
    let finding = |problem: &str| {
        let remedy = "Set it to the https:// address of the cluster's API server.";
        Finding::new(Path::default(), format!("server {problem}."), remedy).keyed(problem)
    };
    if server.is_empty() {
        // Some controllers fill in a Secret that was created without its content.
        let has_producer = context.world.secret_producers(secret.0.namespace(), secret.0.name()).next().is_some();
        return Some(finding("is missing").doubt_if(has_producer || secret.0.data_keys().next().is_none()));
    }
    if server.contains(['\n', '\r']) {
        return Some(finding("has a line break in it, as `echo` without -n leaves one"));
    }
    if server.contains("://") {
        return Url::parse(&server).err().map(finding);
    }
    Some(match Url::parse(&format!("https://{server}")) {
        Err(problem) => finding(problem),
        Ok(url) if !url.path.is_empty() => finding("has a path but no scheme, which the Kubernetes client refuses"),
        // Argo CD moves the TLS settings into a transport, after which client-go no longer assumes HTTPS.
        Ok(_) => finding("has no scheme, so Argo CD may use plain HTTP").doubt(),
    })
}

fn config_problems(json: &str, is_in_cluster: bool) -> Vec<Finding> {
    let finding = |key: &str, message: &str, remedy: &str| Finding::new(Path::default(), message, remedy).keyed(key);
    let config = match ClusterConfig::decode(json) {
        Ok(config) => config,
        Err(Unreadable::Syntax(error)) => {
            let message = format!("config is not valid JSON, at line {} column {}.", error.line(), error.column());
            return vec![finding("syntax", &message, "Correct it; YAML and trailing commas do not work here.")];
        }
        Err(Unreadable::NotAnObject) => {
            let remedy = "Write an object, such as {\"bearerToken\": \"...\"}.";
            return vec![finding("type", "config is not a JSON object.", remedy)];
        }
    };
    let mut findings = Vec::new();
    for (field, wanted) in &config.mistyped {
        let (description, remedy) = match wanted {
            FieldType::Text => ("a string", "Write it in double quotes."),
            FieldType::Boolean => ("a boolean", "Write true or false without quotes."),
            FieldType::Bytes => ("base64", "Encode the PEM file, as with `base64 -w0`."),
            FieldType::TextList => ("a list of strings", "Write it as [\"first\", \"second\"]."),
            FieldType::TextMap => ("a map of strings", "Write it as {\"NAME\": \"value\"}, unlike in a kubeconfig."),
            FieldType::Struct(_) | FieldType::Optional(_) => ("an object", "Write its fields between braces."),
        };
        let message = format!("{field} in config is not {description}.");
        findings.push(finding(field, &message, remedy).doubt_if(field == RECENT_FIELD));
    }
    for field in &config.misplaced {
        let message = format!("{field} is at the top level of config, where Argo CD ignores it.");
        findings.push(finding(field, &message, "Move it into tlsClientConfig.").doubt());
    }
    // A field that was not decoded would be taken for a missing one.
    let is_mistyped = |field: &String| field != RECENT_FIELD;
    if !config.mistyped.keys().any(is_mistyped) {
        findings.extend(cluster_client::problems(&config, is_in_cluster));
    }
    findings
}

/// Argo CD takes any value for these keys, so the cluster works, though not as its author meant.
fn misread_value(secret: &ClusterSecret, key: &str, value: &str) -> Option<Finding> {
    let (message, remedy) = match key {
        _ if value.is_empty() => return None,
        "name" if value.trim() != value => (
            "name starts or ends with white space, so no destination will match it.",
            "Remove the space or line break.",
        ),
        "shard" if value.parse::<u64>().is_err() => {
            ("shard is not a whole number from 0 up, so it selects no controller.", "Write only digits, such as \"1\".")
        }
        "namespaces" if !secret.namespaces().iter().all(|namespace| names::is_dns_label(namespace)) => (
            "namespaces has an entry that is not a valid namespace name.",
            "List exact names, separated by commas, without brackets or wildcards.",
        ),
        "clusterResources" if value != "true" && !value.trim().eq_ignore_ascii_case("false") => {
            ("clusterResources counts as false, since it is not exactly \"true\".", "Write \"true\" or \"false\".")
        }
        "project" if !names::is_dns_name(value) => {
            ("project is not a valid name of an AppProject.", "Name one project, or remove the key.")
        }
        _ => return None,
    };
    Some(Finding::new(Path::default(), message, remedy).keyed(key).doubt())
}
