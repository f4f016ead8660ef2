use super::Writes;
use super::addresses::{self, Allocations};
use super::consumers::each_pod;
use crate::finding::{Basis, Finding, Mode};
use crate::k8s::kind;
use crate::model::pod::admission;
use crate::model::validation::Holds;
use crate::model::write::Live;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("release-invalid", Mode::Deny, &DOCS, check)
        .also_judging(each_pod(|spec, _| Ok(admission::padded_images(spec))))
        .about_the_write()
        .reading(Writes::reads())
        .reading([Read::Catalog(&addresses::HOLDERS)])
}

const DOCS: Docs = Docs {
    summary: "The API server would refuse an object as invalid.",
    symptom: "The install stops half way with \"is invalid\", \"field not declared in schema\", \"cannot unmarshal\" \
        or \"provided port is already allocated\".",
    cause: "Helm sends the objects one by one, and the API server validates each only when it arrives. A misspelt \
        field, a value of the wrong type or a mount without its volume is found after the earlier objects are applied.",
    applies_to: "Helm releases and `check`. The manifest is merged with the live object as its deployer would do it, \
        and the result is held to the cluster's schemas, to the CRDs that the install brings, and to the common \
        mistakes in built-in kinds. A CRD's CEL rules run only on the command line. The rule only warns about a hook, \
        if another mutating webhook or policy may change the object, and if a live object that could not be read may \
        make up for the fault. It also warns of white space in an image, for which only the pods are refused.",
    remedy: "Correct the field that the message names.",
    example: "
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web}
 spec:
-  selector: {matchLabels: {app: wbe}}
+  selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec: {containers: [{name: web, image: web}]}
",
};

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    let mut allocations = Allocations::default();
    writes.each(context, |write, context| {
        let model = write.model(context)?;
        let prediction = model.prediction()?;
        let mut findings: Vec<(Finding, Holds)> =
            prediction.faults.iter().map(|it| (it.finding.clone(), it.holds)).collect();
        if write.member.key.is(kind::SERVICE) && !prediction.operations.is_empty() {
            let conflicts = allocations.conflicts(write, &write.member.read(), context);
            let conflicts = context.known(conflicts).into_iter().flatten();
            findings.extend(conflicts.map(|conflict| (conflict.softened(write.may_find_changes()), Holds::Always)));
        }
        let can_be_mended =
            |(finding, holds): &(Finding, Holds)| finding.basis == Basis::Proof && *holds != Holds::BeforeMutation;
        let mutation =
            if findings.iter().any(can_be_mended) { write.may_be_mutated(&prediction, context)? } else { None };
        for (finding, holds) in findings {
            context.report(finding.softened(mutation.filter(|_| holds != Holds::BeforeMutation)));
        }
        match &model.live {
            // The ClusterRole covers no custom resource, and that is no news at each install.
            Live::Unread(unknown) if !unknown.is_refusal() => Err(unknown.clone()),
            _ => prediction.gap.clone().map_or(Ok(()), Err),
        }
    })
}
