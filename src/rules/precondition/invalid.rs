use super::declared::Declared;
use super::reach;
use crate::finding::{Finding, Mode};
use crate::formats::json::Path;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("precondition-invalid", Mode::Warn, &DOCS, check).reading([Read::Discovery])
}

const DOCS: Docs = Docs {
    summary: "A declared requirement is malformed, is of an unknown type, or asks for more than its author may know.",
    symptom: "The requirement guards nothing, and the install fails as it would have without it.",
    cause: "The chart has a mistake, or was written for a later forecheck. In admission a chart may name only \
        objects in its own namespace, and the command line says so too. The other requirements are still judged.",
    applies_to: "Documents of `apiVersion: forecheck.dev/v1alpha1`, and values that the operator's `from` reads.",
    remedy: "Correct the requirement, or upgrade forecheck. `forecheck schema preconditions` prints a schema for editors.",
    example: "
 apiVersion: v1
 kind: ConfigMap
 metadata:
   name: shop-preconditions
   labels: {forecheck.dev/kind: preconditions}
 data:
   preconditions.yaml: |
     apiVersion: forecheck.dev/v1alpha1
     kind: Preconditions
     requires:
-      - storageclass: {default: true}
+      - storageClass: {default: true}
",
};

fn check(declared: &Declared, context: &mut Context<'_>) -> Outcome {
    declared.each(context, |demands, context| {
        for mistake in demands.mistakes.iter().cloned() {
            // A mistake in the document as a whole has no path of its own.
            if mistake.location.path == Path::default() {
                context.report(mistake.under(&demands.within));
            } else {
                context.report(mistake.within(demands.within.clone()));
            }
        }
        context.each(&demands.requirements, |(path, requirement), context| {
            if let Some(problem) = reach::overreach(&requirement.need, demands, context)? {
                let place = if context.request.limits_authors() { "" } else { " in admission" };
                let remedy = format!(
                    "The requirement is not judged{place}. The cluster's operator can declare it in forecheck's config."
                );
                context.report(Finding::new(path.clone(), problem, remedy).within(demands.within.clone()));
            }
            Ok(())
        })
    })
}
