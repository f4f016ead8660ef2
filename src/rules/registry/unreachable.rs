use super::Trust;
use crate::finding::Mode;
use crate::formats::url::Url;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("registry-unreachable", Mode::Warn, &DOCS, check).reading([Read::Probe])
}

const DOCS: Docs = Docs {
    summary: "Probe: no registry answers there, or its token realm is on another host.",
    symptom: "Pulls time out, or fail on the certificate of a host that you never configured.",
    cause: "Harbor sends clients for a token to its configured external URL, which needs trust as well. forecheck \
        sees the network from where it runs, which may differ from a node's view.",
    applies_to: "Any OCI registry. Runs only for a host in `allowHosts` or `--allow-host`.",
    remedy: "Correct the address, or use the registry's own external name.",
    example: "
 apiVersion: cluster.x-k8s.io/v1beta1
 kind: Cluster
 metadata: {name: shop}
 spec:
   topology:
     class: tkg-vsphere-default-v1.0.0
     variables:
       - name: imageRepository
         value:
-          host: harbor.example.test:8443/tkg
+          host: harbor.example.test/tkg
       - name: trust
         value:
           additionalTrustedCAs:
             - {name: imageRepository, data: <ca.crt in base64>}
",
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    context.each(&trust.settings()?.registries, |registry, context| {
        let Some((host, response)) = registry.ask(context)? else { return Ok(()) };
        let realm = response
            .header("www-authenticate")
            .and_then(|it| Url::parse(it.split_once("realm=\"")?.1.split('"').next()?).ok());
        let is_elsewhere = |realm: &Url<'_>| {
            !realm.host.name.eq_ignore_ascii_case(host.name)
                || realm.host.port.unwrap_or(443) != host.port.unwrap_or(443)
        };
        let (name, check_address) = (registry.authority_text(), "Check the address and the way there.");
        let finding = match (&response.failure, response.status, realm.filter(is_elsewhere)) {
            (Some(failure), ..) => {
                registry.address.finding(format_args!("no registry answers at {name}: {failure}"), check_address)
            }
            (None, 200 | 401 | 403, None) => return Ok(()),
            (None, 200 | 401 | 403, Some(realm)) => {
                let other =
                    realm.host.port.map_or(realm.host.name.to_owned(), |port| format!("{}:{port}", realm.host.name));
                registry.address.finding(
                    format_args!("{name} sends clients to {other} for a token"),
                    "Make sure that nodes reach and trust that host too.",
                )
            }
            (None, status, _) => registry
                .address
                .finding(format_args!("no registry answers at {name}: /v2/ gives HTTP {status}"), check_address),
        };
        context.report(finding);
        Ok(())
    })
}
