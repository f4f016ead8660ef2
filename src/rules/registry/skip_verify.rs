use super::Trust;
use crate::finding::Mode;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("registry-skip-verify", Mode::Warn, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "Verification of a registry's certificate is off.",
    symptom: "None, until someone on the network serves other images.",
    cause: "Skipping is the quick workaround for \"unknown authority\", and tends to stay.",
    applies_to: "All versions.",
    remedy: "Give the registry's CA instead.",
    example: "
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: kapp-controller-config}
 data:
-  dangerousSkipTLSVerify: harbor.example.test
+  caCerts: <ca.crt>
",
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    for skip in &trust.settings()?.skips {
        context.report(skip.finding(
            "the registry's certificate is not verified, so anyone on the network can swap the images",
            "Give the registry's CA instead.",
        ));
    }
    Ok(())
}
