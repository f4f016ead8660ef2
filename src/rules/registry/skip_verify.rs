use super::Trust;
use crate::finding::Mode;
use crate::rules::{Check, Context, Outcome, Rule};

pub const RULE: Rule = Rule {
    id: "registry-skip-verify",
    mode: Mode::Warn,
    summary: "Verification of a registry's certificate is off.",
    symptom: "None, until someone on the network serves other images.",
    cause: "Skipping is the quick way past \"unknown authority\", and tends to stay.",
    versions: "All versions.",
    remedy: "Give the registry's CA instead.",
    example: "
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: kapp-controller-config}
 data:
-  dangerousSkipTLSVerify: harbor.example.test
+  caCerts: <ca.crt>
",
    check: Check::Trust(check),
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    for skip in trust.settings(context)?.skips {
        context.report(skip.finding(
            "certificates are not verified, so anyone on the way can swap the images",
            "Give the registry's CA instead.",
        ));
    }
    Ok(())
}
