use super::Trust;
use crate::finding::Mode;
use crate::rules::{Check, Context, Outcome, Rule};

pub const RULE: Rule = Rule {
    id: "registry-trust-ignored",
    mode: Mode::Warn,
    summary: "A CA or skip setting that never takes effect.",
    symptom: "Pulls fail with \"unknown authority\" on nodes, though the bootstrap worked or the CA is plainly there.",
    cause: "Nothing is merged: a proxy CA hides the registry's, nodes get only the entry named `proxy` or \
        `imageRepository`, and a Secret hides the ConfigMap `kapp-controller-config`. `tlsCertificateValidation: \
        false` reaches nodes only beside a CA.",
    versions: "Read in tanzu-framework v0.29.0 (TKG 2.2) and kapp-controller v0.53; later versions may differ.",
    remedy: "Put all certificates in the one place that is read, which the message names.",
    example: "
 apiVersion: cluster.x-k8s.io/v1beta1
 kind: Cluster
 metadata: {name: shop}
 spec:
   topology:
     class: tkg-vsphere-default-v1.0.0
     variables:
       - {name: imageRepository, value: {host: harbor.example.test/tkg}}
       - name: trust
         value:
           additionalTrustedCAs:
-            - {name: harbor, data: <ca.crt in base64>}
+            - {name: imageRepository, data: <ca.crt in base64>}
",
    check: Check::Trust(check),
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    // Which setting hides which is part of how each carrier is read.
    let settings = trust.settings(context)?;
    context.findings.extend(settings.ignored.into_iter().map(|finding| finding.doubt_if(settings.is_doubtful)));
    Ok(())
}
