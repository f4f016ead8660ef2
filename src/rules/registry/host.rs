use super::Trust;
use super::settings::Shape;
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
    for (index, (field, shape)) in settings.addresses.iter().enumerate() {
        let (host, path) =
            field.value.split_once('/').map_or((field.value.as_str(), None), |(host, path)| (host, Some(path)));
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._/".contains(c);
        let is_sibling = |other: &crate::json::Path| {
            other.segments().iter().rev().skip(2).eq(field.path.segments().iter().rev().skip(2))
        };
        let problem = match shape {
            _ if field.value.contains("://") => "has a scheme",
            Shape::Image => continue,
            Shape::Host if path.is_some() => "has a path",
            _ if Host::parse(host).is_none() || !host.is_ascii() || !path.unwrap_or_default().chars().all(is_plain) => {
                "has a character that an address cannot hold"
            }
            Shape::Host
                if settings.addresses[..index]
                    .iter()
                    .any(|(it, shape)| *shape == Shape::Host && it.value == field.value && is_sibling(&it.path)) =>
            {
                "is listed twice"
            }
            Shape::Host | Shape::Repository => continue,
        };
        let remedy =
            if *shape == Shape::Host { "Write HOST or HOST:PORT, once." } else { "Write HOST/PATH or HOST:PORT/PATH." };
        context
            .report(field.finding(format_args!("{} {problem}", field.quoted()), remedy).doubt_if(settings.is_doubtful));
    }
    let is_additional =
        |address: &super::settings::Field| address.path.to_string().to_ascii_uppercase().starts_with("ADDITIONAL_");
    for registry in
        settings.registries.iter().filter(|it| is_additional(&it.address) && it.authority.is_none() && !it.is_skipped)
    {
        let [with_authority, without] = &registry.options;
        context.report(registry.address.finding(
            "it has neither a CA nor a skip flag, which fails the CLI's templates",
            format!("Either {with_authority}, or {without}."),
        ));
    }
    Ok(())
}
