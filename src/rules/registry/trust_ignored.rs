use super::Trust;
use crate::finding::Mode;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("registry-trust-ignored", Mode::Warn, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "A CA or skip setting that never takes effect.",
    symptom: "Pulls fail with \"unknown authority\" on nodes, though the bootstrap worked or the CA is plainly there.",
    cause: "Nothing is merged: a proxy CA hides the registry's, nodes get only the entry named `proxy` or \
        `imageRepository`, and a Secret hides the ConfigMap `kapp-controller-config`. `tlsCertificateValidation: \
        false` reaches nodes only beside a CA.",
    applies_to: "Read in tanzu-framework v0.29.0 (TKG 2.2) and kapp-controller v0.53; later versions may differ.",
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
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    // Which setting hides which depends on the file or kind, so these findings are made as it is read.
    let settings = trust.settings()?;
    context.report_all(settings.ignored.iter().cloned().map(|finding| finding.doubt_if(settings.is_doubtful)));
    Ok(())
}
