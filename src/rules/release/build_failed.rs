use std::sync::Arc;

use crate::finding::{Finding, Mode};
use crate::install::{Content, Document};
use crate::rules::{Context, Docs, Input, Outcome, Rule, Trigger, View};
use crate::unknown::Unknown;

pub fn rule() -> Rule {
    Rule::new("release-build-failed", Mode::Deny, &DOCS, check).about_the_write()
}

const DOCS: Docs = Docs {
    summary: "kustomize, Helm, Flux or Argo CD would fail on the repository before they apply it.",
    symptom: "A Flux Kustomization or HelmRelease is not Ready, or an Application has a ComparisonError or a failed sync.",
    cause: "A file, a path or a value file is missing, a template fails, the chart's schema refuses the values, or \
        nothing defines a Flux variable. The rule also finds what a deployer refuses to apply: an object without a \
        namespace under Flux, a `dependsOn` cycle, or a kind that the Argo CD project does not allow.",
    applies_to: "`check`. A build that needs a plugin, a host that is not allowed or a file that Git ignores is no \
        fault of the repository, and is listed as unchecked. A build that nothing applies only warns.",
    remedy: "Correct the line that the finding points at.",
    example: "
 apiVersion: kustomize.toolkit.fluxcd.io/v1
 kind: Kustomization
 metadata: {name: shop, namespace: flux-system}
 spec:
   path: ./apps/shop
   sourceRef: {kind: GitRepository, name: flux-system}
-  dependsOn: [{name: shop}]
",
};

/// What was found while the repository was built.
struct BuildFault(Arc<Finding>);

impl View for BuildFault {
    fn triggers() -> Vec<Trigger> {
        vec![Trigger::BuildFault]
    }

    fn of(input: Input<'_>, _: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let Input::Document(Document { content: Content::BuildFault(finding), .. }) = input else {
            return Ok(Vec::new());
        };
        Ok(vec![Self(finding.clone())])
    }
}

fn check(BuildFault(finding): &BuildFault, context: &mut Context<'_>) -> Outcome {
    context.report(Finding::clone(finding));
    Ok(())
}
