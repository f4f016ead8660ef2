use super::Trust;
use super::settings::{Field, Shape, Usage};
use crate::finding::Mode;
use crate::formats::url::Host;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("registry-host", Mode::Deny, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "A registry address with a scheme, a path or a character that its field cannot take.",
    symptom: "The CA is registered for the host \"https:\", or nodes come up with a containerd configuration that does \
        not parse.",
    cause: "Tanzu takes all before the first slash as the host. An additional registry's host becomes a file name, a \
        TOML key and part of a root shell script.",
    applies_to: "Read in tanzu-framework v0.29.0 (TKG 2.2) and kapp-controller v0.53; later versions may differ.",
    remedy: "Write a repository as `HOST[:PORT]/PATH`, and an additional registry as `HOST[:PORT]`, once.",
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
-          host: https://harbor.example.test/tkg
+          host: harbor.example.test/tkg
",
};

fn check(trust: &Trust, context: &mut Context<'_>) -> Outcome {
    let settings = trust.settings()?;
    for (index, (address, shape)) in settings.addresses.iter().enumerate() {
        let Some(problem) = problem(address, *shape, &settings.addresses[..index]) else { continue };
        let remedy =
            if *shape == Shape::Host { "Write HOST or HOST:PORT, once." } else { "Write HOST/PATH or HOST:PORT/PATH." };
        // A new path or tag does not make an old fault a new one.
        let host = address.value.rsplit("://").next().and_then(|rest| rest.split('/').next());
        let finding = address.finding(format_args!("the registry address {} {problem}", address.quoted()), remedy);
        context.report(finding.keyed((problem, host)).doubt_if(settings.is_doubtful));
    }
    for registry in &settings.registries {
        if registry.usage == Usage::Additional && registry.authority.is_none() && !registry.is_skipped {
            let address = &registry.address;
            let message = format!(
                "the additional registry {} has neither a CA nor a skip flag, which fails the CLI's templates",
                address.quoted()
            );
            let remedy = format!("Either {}, or {}.", registry.how_to_trust, registry.how_to_skip);
            context.report(address.finding(message, remedy));
        }
    }
    Ok(())
}

fn problem(address: &Field, shape: Shape, earlier: &[(Field, Shape)]) -> Option<&'static str> {
    if address.value.contains("://") {
        return Some("has a scheme");
    }
    if shape == Shape::Image {
        return None;
    }
    if shape == Shape::Host && address.value.contains('/') {
        return Some("has a path");
    }
    let (host, path) = address.value.split_once('/').unwrap_or((&address.value, ""));
    let is_plain_path = path.chars().all(|c| c.is_ascii_alphanumeric() || "-._/".contains(c));
    if Host::parse(host).is_none() || !host.is_ascii() || !is_plain_path {
        return Some("has a character that an address cannot hold");
    }
    let is_repeated = |(other, other_shape): &(Field, Shape)| {
        *other_shape == Shape::Host && other.value == address.value && are_in_one_list(other, address)
    };
    (shape == Shape::Host && earlier.iter().any(is_repeated)).then_some("is listed twice")
}

/// An override may repeat a host of the list that it replaces. The last two segments are the index and `host`.
fn are_in_one_list(first: &Field, second: &Field) -> bool {
    first.path.segments().iter().rev().skip(2).eq(second.path.segments().iter().rev().skip(2))
}
