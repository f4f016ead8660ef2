//! The Secrets that a container's `env` names inside a custom resource, or in the values of a chart that was not rendered.
//!
//! Nothing tells whether such a container will run, so only what the install itself makes counts as a sign.

use serde_json::Value;

use super::Writes;
use crate::deploy::flux::{HELM_RELEASE, HelmRelease};
use crate::finding::Finding;
use crate::formats::json::{Json, Path, Trail};
use crate::formats::wording::{did_you_mean, quote};
use crate::install::Member;
use crate::k8s::{kind, names};
use crate::model::producers::operators;
use crate::rules::{Context, Outcome};
use crate::world::Detail;

const MAX_REFERENCES: usize = 200;

pub fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    let (install, world) = (context.install, context.world);
    if !install.is_in_files {
        return Ok(());
    }
    for write in writes.iter(install).filter(|write| may_embed(write.member)) {
        let object = write.member.read();
        let release = HelmRelease(&object);
        let namespace = if object.is(HELM_RELEASE) { release.target_namespace() } else { object.namespace() };
        let mut references = Vec::new();
        collect(&object, &Trail::Root, &mut references);
        context.about_member(write.position, |context| {
            context.each(references, |(path, reference), context| {
                let (name, key) = (reference["name"].text(), reference["key"].text());
                let producers: Vec<&Member> =
                    world.secret_producers(namespace, name).filter(|it| !install.repeats(it)).collect();
                let (message, key) = match producers[..] {
                    [only] => {
                        let keys =
                            operators::keys_of(only).filter(|keys| !key.is_empty() && keys.iter().all(|it| it != key));
                        let Some(keys) = keys else { return Ok(()) };
                        let hint = did_you_mean(key, keys.iter().map(String::as_str));
                        (
                            format!(
                                "the {} for Secret {} makes no key {}.{hint}",
                                only.key.kind,
                                quote(name),
                                quote(key)
                            ),
                            key,
                        )
                    }
                    [] => {
                        let Some(unused) = unused_secret(namespace, context) else { return Ok(()) };
                        if matches!(world.get_in(Detail::Keys, kind::SECRET, namespace, name), Ok(Some(_))) {
                            return Ok(());
                        }
                        (
                            format!(
                                "the input has no Secret {}, and makes {}, which no `env` names.",
                                quote(name),
                                quote(&unused)
                            ),
                            "",
                        )
                    }
                    _ => return Ok(()),
                };
                let finding = Finding::new(path, message, "Correct the reference, or what makes the Secret.");
                context.report(finding.shared((kind::SECRET, namespace, name, key), 3).doubt());
                Ok(())
            })
        });
    }
    Ok(())
}

/// The pods of a known workload are judged as such, and an Application's namespace is not its own.
fn may_embed(member: &Member) -> bool {
    let is_known = member.key.group == "argoproj.io" || crate::rules::WORKLOADS.all().any(|kind| member.key.is(kind));
    kind::is_custom_group(&member.key.group) && !is_known && member.may_mention("\"env")
}

fn collect<'v>(value: &'v Value, trail: &Trail<'_>, found: &mut Vec<(Path, &'v Value)>) {
    let is_item_of = |list: &str| matches!(trail, Trail::Index(Trail::Key(_, key), _) if *key == list);
    for (key, inner) in value.entries() {
        let is_reference = match key.as_str() {
            "secretKeyRef" => matches!(trail, Trail::Key(_, "valueFrom")),
            "secretRef" => is_item_of("envFrom"),
            _ => false,
        };
        if is_reference
            && names::is_dns_name(inner["name"].text())
            && inner["optional"] != true
            && found.len() < MAX_REFERENCES
        {
            found.push((trail.path().key(key), inner));
        }
        collect(inner, &Trail::Key(trail, key), found);
    }
    value.items().iter().enumerate().for_each(|(index, item)| collect(item, &Trail::Index(trail, index), found));
}

/// A Secret that the install has made in `namespace`, if it makes just one and nothing in it uses that.
fn unused_secret(namespace: &str, context: &Context<'_>) -> Option<String> {
    let members = &context.install.members;
    let find = || {
        let mut made =
            members.members().iter().filter_map(|it| Some((it.key.namespace.clone(), operators::secret_of(it)?)));
        let (namespace, name) = made.next().filter(|_| made.next().is_none())?;
        let uses = |member: &Member| {
            operators::secret_of(member).is_none() && is_named_as_secret(&member.read(), false, &name)
        };
        (!members.members().iter().any(uses)).then_some((namespace, name))
    };
    Option::clone(&members.summary("unused Secret", find)).filter(|(own, _)| own == namespace).map(|(_, name)| name)
}

/// Whether `name` stands below a key that speaks of a Secret or of values.
fn is_named_as_secret(value: &Value, is_below: bool, name: &str) -> bool {
    let speaks = |key: &str| key.to_lowercase().contains("secret") || key == "valuesFrom" || key == "persistence";
    (is_below && value == name)
        || value.entries().any(|(key, inner)| is_named_as_secret(inner, is_below || speaks(key), name))
        || value.items().iter().any(|item| is_named_as_secret(item, is_below, name))
}
