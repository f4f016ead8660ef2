//! Bindings and CA injections that name an object of the install, but in a namespace to which it does not go.

use super::Writes;
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::{Kind, Object, kind};
use crate::model::secrets::CERTIFICATE;
use crate::rules::{Context, Outcome};
use crate::world::{Detail, Read};

const INJECTIONS: [(&str, &Kind); 2] =
    [("cert-manager.io/inject-ca-from", CERTIFICATE), ("cert-manager.io/inject-ca-from-secret", kind::SECRET)];

struct Reference<'a> {
    kind: &'static Kind,
    namespace: &'a str,
    name: &'a str,
    path: Path,
}

pub fn reads() -> [Read; 1] {
    [Read::get(CERTIFICATE)]
}

pub fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    let install = context.install;
    for write in writes.iter(install) {
        let is_binding = write.member.key.is(kind::ROLE_BINDING) || write.member.key.is(kind::CLUSTER_ROLE_BINDING);
        if is_binding || write.member.may_mention(INJECTIONS[0].0) {
            let object = write.member.read();
            let all = references(&object, is_binding);
            context
                .about_member(write.position, |context| context.each(&all, |one, context| judge(one, &all, context)));
        }
    }
    Ok(())
}

fn references(object: &Object, is_binding: bool) -> Vec<Reference<'_>> {
    let subjects = object["subjects"].items().iter().enumerate();
    let accounts =
        subjects.filter(|(_, it)| is_binding && it["kind"] == "ServiceAccount").map(|(index, it)| Reference {
            kind: kind::SERVICE_ACCOUNT,
            namespace: it["namespace"].text_or(object.namespace()),
            name: it["name"].text(),
            path: Path::from("subjects").index(index).key("namespace"),
        });
    let injections = INJECTIONS.into_iter().filter_map(|(annotation, kind)| {
        let (namespace, name) = object.annotation(annotation).split_once('/')?;
        Some(Reference { kind, namespace, name, path: Path::annotation(annotation) })
    });
    accounts.chain(injections).filter(|reference| !reference.namespace.is_empty()).take(100).collect()
}

fn judge(
    Reference { kind, namespace, name, path }: &Reference<'_>,
    all: &[Reference<'_>],
    context: &mut Context<'_>,
) -> Outcome {
    let (members, world) = (&context.install.members, context.world);
    if members.creates(kind, namespace, name) {
        return Ok(());
    }
    let Some(own) = members.of_kind(kind, "").find(|member| member.key.name == *name) else { return Ok(()) };
    let is_named_too = all.iter().any(|other| other.name == *name && other.namespace == own.key.namespace);
    if is_named_too || world.get_in(Detail::Name, kind, namespace, name)?.is_some() {
        return Ok(());
    }
    let effect =
        if *kind == kind::SERVICE_ACCOUNT { "it gets no permission from this binding" } else { "no CA is injected" };
    let message = format!(
        "there is no {} {} in namespace {}. The install's own goes to {}, so {effect}.",
        kind.name,
        quote(name),
        quote(namespace),
        own.key.namespace
    );
    let remedy = format!("Name namespace {}, or install into the one that is named.", own.key.namespace);
    context.report(Finding::new(path.clone(), message, remedy).shared((kind, namespace, name), 1).absence());
    Ok(())
}
