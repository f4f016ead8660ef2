use serde_json::Value;

use super::ClusterSecret;
use crate::finding::{Finding, Mode};
use crate::formats::base64;
use crate::formats::url::Url;
use crate::json::Json;
use crate::json::tree::{self, Budget};
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("argocd-cluster-secret", Mode::Deny, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "A cluster Secret with no usable `server`, or with a `config` that Argo CD cannot read.",
    symptom: "The cluster is missing from Argo CD, which logs \"could not unmarshal cluster secret\".",
    cause: "`config` must be JSON, with `caData`, `certData` and `keyData` in base64. Nothing checks that when the \
        Secret is written.",
    applies_to: "All versions.",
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

fn check(secret: &ClusterSecret, context: &mut Context<'_>) -> Outcome {
    let server = secret.server();
    // Kubernetes' client also takes a bare host and port.
    let parsed = if server.contains("://") {
        Url::parse(&server).map(drop)
    } else {
        Url::parse(&format!("https://{server}")).map(drop)
    };
    if let Err(problem) = parsed {
        let message = format!("server {}.", if server.is_empty() { "is missing" } else { problem });
        let remedy = "Set it to the https:// address of the cluster's API server.";
        // Some controllers create the Secret empty, and fill it afterwards.
        let is_empty = secret.0.data_keys().next().is_none();
        context.report(Finding::new(secret.path("server"), message, remedy).keyed(&server).doubt_if(is_empty));
    }
    let config = secret.0.data_text("config");
    let mut report = |problem: &str, message: String, remedy: &str| {
        context.report(Finding::new(secret.path("config"), message, remedy).keyed(problem))
    };
    match tree::read(&config, &Budget::default()) {
        _ if config.is_empty() => {}
        Err(error) => report(
            "syntax",
            format!("config is not valid JSON, at line {} column {}.", error.line(), error.column()),
            "Correct it; YAML and trailing commas do not work here.",
        ),
        Ok(config @ (Value::Object(_) | Value::Null)) => {
            let tls = &config["tlsClientConfig"];
            for key in
                ["caData", "certData", "keyData"].into_iter().filter(|key| base64::decode(tls[key].text()).is_none())
            {
                report(
                    key,
                    format!("tlsClientConfig.{key} in config is not base64."),
                    "Encode the PEM file, as with `base64 -w0`.",
                );
            }
            if !tls["insecure"].is_null() && !tls["insecure"].is_boolean() {
                report(
                    "insecure",
                    "tlsClientConfig.insecure in config is not a boolean.".to_owned(),
                    "Write true or false without quotes.",
                );
            }
        }
        Ok(_) => report(
            "type",
            "config is not a JSON object.".to_owned(),
            "Write an object, such as {\"bearerToken\": \"...\"}.",
        ),
    }
    Ok(())
}
