use super::Trust;
use super::carvel::{is_host, skipped_hosts};
use super::trust::TrustSource;
use crate::finding::Mode;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("registry-skip-verify-value", Mode::Deny, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "A skip setting that its readers disagree on, or ignore.",
    symptom: "Verification is off in one place and on in another, or stays on altogether.",
    cause: "Three parsers read Tanzu's flag, and agree only on `true` and `false`. kapp-controller's \
        `dangerousSkipTLSVerify` is not a boolean but a list of exact hosts.",
    applies_to: "Read in tanzu-framework v0.29.0 (TKG 2.2) and kapp-controller v0.53; later versions may differ.",
    remedy: "For Tanzu write `true` or `false`. For kapp-controller list `HOST` or `HOST:PORT`, separated by commas.",
    example: "
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: kapp-controller-config}
 data:
-  dangerousSkipTLSVerify: 'true'
+  dangerousSkipTLSVerify: harbor.example.test
",
};

/// The spellings that all of Tanzu's parsers read alike.
const BOOLEANS: [&str; 6] = ["true", "True", "TRUE", "false", "False", "FALSE"];
/// With these, verification is likely to stay on everywhere, as their author wants.
const NEGATIVES: [&str; 4] = ["no", "n", "off", "0"];

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    match &trust.source {
        TrustSource::Tanzu(tanzu) if tanzu.has_values() => {
            for key in tanzu.keys().into_iter().filter(|key| key.ends_with("_SKIP_TLS_VERIFY")) {
                let Some(flag) = tanzu.get(key).filter(|flag| !BOOLEANS.contains(&flag.value.as_str())) else {
                    continue;
                };
                let message = format!("{key} is {}, which Tanzu's parsers do not all read alike", flag.quoted());
                let means_false = NEGATIVES.contains(&flag.value.to_ascii_lowercase().as_str());
                context.report(flag.finding(message, "Write true or false.").doubt_if(means_false));
            }
        }
        TrustSource::KappConfig(config) => {
            let is_doubtful = trust.settings()?.is_doubtful;
            for entry in skipped_hosts(config).into_iter().filter(|entry| !is_host(&entry.value)) {
                let message = format!(
                    "dangerousSkipTLSVerify is a list of hosts, and the entry {} matches no host",
                    entry.quoted()
                );
                let remedy = "List exact hosts, such as \"harbor.example.com, apps.example.com:8443\", without a \
                    wildcard, scheme or path.";
                context.report(entry.finding(message, remedy).doubt_if(is_doubtful));
            }
        }
        _ => {}
    }
    Ok(())
}
