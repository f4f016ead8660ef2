use super::Trust;
use super::settings::{Registry, Usage};
use crate::finding::{Finding, Mode};
use crate::formats::x509::{self, Distrust};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("registry-untrusted", Mode::Deny, &DOCS, check).reading([Read::Probe])
}

const DOCS: Docs = Docs {
    summary: "Probe: the registry's certificate would not verify, as containerd verifies it.",
    symptom: "Twenty minutes into a bootstrap: \"unable to install kapp-controller\", and in the pod \"x509: \
        certificate signed by unknown authority\".",
    cause: "The puller trusts the system's roots and the configured CA, and neither leads to the certificate that \
        the registry serves.",
    applies_to: "containerd 1.6 to 2.3. Runs only for a host in `allowHosts` or `--allow-host`. In a cluster with no CA \
        configured it only warns, since nodes may trust the registry already. It also only warns \
        where the puller has a proxy or a proxy CA, or can fall back to plain HTTP.",
    remedy: "Get the CA from the registry's admin, compare its fingerprint, and configure it; or turn verification \
        off. forecheck never trusts a certificate for you.",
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
-            - {name: imageRepository, data: <other.crt in base64>}
+            - {name: imageRepository, data: <ca.crt in base64>}
",
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    let settings = trust.settings()?;
    context.each(settings.registries.iter().filter(|registry| !registry.is_skipped), |registry, context| {
        // The CLI's fresh kind node trusts nothing but what it is given. A cluster's nodes may trust more.
        let may_trust_already = registry.authority.is_none() && registry.usage != Usage::Bootstrap;
        let is_doubtful = settings.is_doubtful || settings.has_proxy || may_trust_already;
        let finding = distrust(registry, context)?;
        context.report_all(finding.map(|finding| finding.doubt_if(is_doubtful)));
        Ok(())
    })
}

fn distrust(registry: &Registry, context: &Context<'_>) -> Result<Option<Finding>, Unknown> {
    let Some((host, response)) = registry.ask(context)? else { return Ok(None) };
    let Some((top, is_root)) = x509::top(&response.chain) else { return Ok(None) };
    let name = registry.host_text();
    let roots = registry
        .authority
        .iter()
        .flat_map(|authority| authority.certificates.iter())
        .chain(response.system_roots.iter());
    let reason = match (x509::verify(&response.chain, roots, host.name, context.request.now), &registry.authority) {
        (Ok(()), _) => return Ok(None),
        (Err(Distrust::Unverifiable(reason)), _) => {
            return Err(Unknown::because(format!("the certificate of {name}: {reason}")));
        }
        (Err(Distrust::Refused(reason)), _) => reason,
        (Err(Distrust::UnknownAuthority), None) => {
            "it is signed by an unknown authority, and no CA is configured".to_owned()
        }
        (Err(Distrust::UnknownAuthority), Some(given)) => {
            let place = given.field.source.clone().unwrap_or_else(|| given.field.path.to_string());
            format!("it is signed by an unknown authority, not by the CA in {place}, or an intermediate is not served")
        }
    };
    let Registry { how_to_trust, how_to_skip, .. } = registry;
    let remedy = format!(
        "{} has the SHA-256 fingerprint {}; verify that with the registry's admin. With a valid certificate and its \
         CA, either (A) {how_to_trust}; or (B), giving up verification, {how_to_skip}.",
        if is_root { "The root that it serves" } else { "It serves no root, and its topmost certificate" },
        x509::fingerprint(top),
    );
    let message = format!("the certificate of {name} does not verify: {reason}");
    // A new path or tag does not make an old fault a new one.
    let finding = registry.address.finding(message, remedy).keyed(name);
    // Without a port, plain HTTP goes to port 80, where the registry may answer too.
    Ok(Some(finding.doubt_if(host.port.is_none() && registry.falls_back_to_http(host))))
}
