use std::sync::LazyLock;

use serde::Deserialize;

use super::declaration::{Declaration, WrittenDeclaration};
use super::declared::{self, Declared};
use super::judge::{self, Inquiry};
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, typed};
use crate::formats::yaml;
use crate::k8s::{Kind, ObjectKey};
use crate::rules::{Context, Docs, Input, Objects, Offline, Outcome, Rule, Trigger, View};
use crate::unknown::Unknown;
use crate::world::Read;

const FILES: [&str; 7] = [
    include_str!("library/argo-cd.yaml"),
    include_str!("library/cert-manager.yaml"),
    include_str!("library/cloudnative-pg.yaml"),
    include_str!("library/external-secrets.yaml"),
    include_str!("library/flux.yaml"),
    include_str!("library/gateway-api.yaml"),
    include_str!("library/prometheus-operator.yaml"),
];

static LIBRARY: LazyLock<Vec<Declaration>> = LazyLock::new(|| FILES.into_iter().flat_map(declarations_in).collect());

pub fn rule() -> Rule {
    let templates = LIBRARY.iter().flat_map(|declaration| &declaration.templates);
    let objects = templates.map(|template| &template.written["object"]).filter(|object| object.is_object());
    let kinds = objects.map(|object| Kind::guessed(object["apiVersion"].text(), object["kind"].text()));
    Rule::new("release-dependency-missing", Mode::Warn, &DOCS, check)
        .offline(Offline::Suspects)
        .reading(judge::reads())
        .reading(kinds.flat_map(|kind| [Read::get(&kind), Read::List(kind)]))
}

const DOCS: Docs = Docs {
    summary: "A resource of a well-known operator names an issuer, store, class, parent, source, project or Secret \
        that is not there, or that does not take it.",
    symptom: "The resource is stored and never becomes Ready. The cause is in its status, or in the operator's log.",
    cause: "A CRD cannot check that a name leads anywhere. forecheck has a library of declared preconditions for \
        cert-manager, External Secrets, Gateway API, CloudNativePG, the Prometheus operator, Flux and Argo CD.",
    applies_to: "Judged at a Helm release, in `audit`, and in `check`. The rule is \
        silent about what a Job or a controller of the install may make, and about a kind that the cluster does not serve.",
    remedy: "Create what the message names, or correct the reference.",
    example: "
+apiVersion: cert-manager.io/v1
+kind: Issuer
+metadata: {name: corp}
+spec: {selfSigned: {}}
+---
 apiVersion: cert-manager.io/v1
 kind: Certificate
 metadata: {name: web}
 spec:
   secretName: web-tls
   dnsNames: [web.example.test]
   issuerRef: {name: corp}
",
};

/// What the library demands of an install.
struct Dependencies(Declared);

impl View for Dependencies {
    fn triggers() -> Vec<Trigger> {
        // GitOps tools write a resource and what it names in any order.
        let kinds = LIBRARY.iter().filter_map(Declaration::kind);
        kinds.map(|kind| Trigger::Whole(Objects::of(kind).not_judged_alone())).collect()
    }

    fn of(_: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        Ok(vec![Self(Declared(declared::on_members(&LIBRARY, context.install)))])
    }
}

fn check(Dependencies(declared): &Dependencies, context: &mut Context<'_>) -> Outcome {
    let is_matched = |key: &ObjectKey| LIBRARY.iter().any(|declaration| declaration.matches_object(key));
    declared.each(context, |demands, context| {
        context.each(&demands.requirements, |(path, requirement), context| {
            let unmet = match Inquiry::new(demands, context.install, &is_matched, context)
                .for_library()
                .judge(&requirement.need)
            {
                // A tenant often names a shared Gateway or source that it may not read, and can do nothing about that.
                Err(unknown) if unknown.is_refusal() && context.request.is_admission => None,
                judgement => judgement?,
            };
            if let Some(unmet) = unmet.filter(|unmet| !unmet.may_come && !unmet.lacks_kind) {
                let remedy = requirement.remedy.as_deref().unwrap_or(unmet.remedy);
                context.report(
                    Finding::new(unmet.path(path, requirement), unmet.message, remedy).shared(unmet.key, 0).absence(),
                );
            }
            Ok(())
        })
    })
}

/// The files are part of the program, and every test reads them.
fn declarations_in(text: &str) -> Vec<Declaration> {
    #[derive(Deserialize)]
    struct File {
        preconditions: Vec<WrittenDeclaration>,
    }

    let value = yaml::values(text).expect("the library is valid YAML");
    let read = typed::read(&value).and_then(|file: File| Declaration::read_all(file.preconditions));
    read.expect("the library's declarations are valid")
}
