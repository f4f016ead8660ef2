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
        `dangerousSkipTLSVerify` is no boolean but a list of exact hosts.",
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

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    match &trust.source {
        TrustSource::Tanzu(tanzu) if tanzu.has_values() => {
            let flags = tanzu
                .keys()
                .into_iter()
                .filter(|key| key.ends_with("_SKIP_TLS_VERIFY"))
                .filter_map(|key| tanzu.get(key));
            for flag in
                flags.filter(|it| !["true", "True", "TRUE", "false", "False", "FALSE"].contains(&it.value.as_str()))
            {
                context.report(flag.finding(
                    format_args!("Tanzu's parsers do not all read {} alike", flag.quoted()),
                    "Write true or false.",
                ));
            }
        }
        TrustSource::KappConfig(config) => {
            for entry in skipped_hosts(config).into_iter().filter(|entry| !is_host(&entry.value)) {
                let remedy = "List exact hosts, such as \"harbor.example.com, apps.example.com:8443\": no boolean, \
                    wildcard, scheme or path.";
                context.report(
                    entry.finding(format_args!("this is a list of hosts, and {} matches none", entry.quoted()), remedy),
                );
            }
        }
        _ => {}
    }
    Ok(())
}
