use super::declared::{Author, Declared, Demands};
use super::format::{Need, Requirement, Severity};
use super::judge::{self, Inquiry};
use super::reach;
use crate::finding::{Finding, Mode};
use crate::formats::wording::{one_line, shortened};
use crate::install::Phase;
use crate::k8s::ObjectKey;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

const MAX_REMEDY_CHARACTERS: usize = 400;

pub fn rule() -> Rule {
    Rule::new("precondition-unmet", Mode::Deny, &DOCS, check).reading(judge::reads()).reading([Read::AnyObject])
}

const DOCS: Docs = Docs {
    summary: "A requirement that a chart or the operator has declared does not hold.",
    symptom: "Whatever the requirement guards against: a pod that cannot start, or a hook Job that fails late.",
    cause: "A chart declares what it needs in a ConfigMap with the label `forecheck.dev/kind: preconditions`, and the \
        operator under `preconditions` in the config file. What the install itself brings counts.",
    applies_to: "A Helm release, the ConfigMap when it is written alone, `audit` and `check`. The rule only warns for \
        `action: warn`. Without `action: deny` it also only warns about a ConfigMap that is written alone, about \
        nodes that an autoscaler may add, and about an object that a Job or a controller of the install may make.",
    remedy: "Provide what the message names. It quotes the author's own remedy, if there is one.",
    example: "
+apiVersion: v1
+kind: Secret
+metadata: {name: database}
+stringData: {password: example-token}
+---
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
       - secret: {name: database, keys: [password]}
         remedy: Ask the database team for a login.
",
};

fn check(declared: &Declared, context: &mut Context<'_>) -> Outcome {
    let declarations = &context.settings.preconditions;
    let is_matched = |key: &ObjectKey| declarations.iter().any(|declaration| declaration.matches_object(key));
    declared.each(context, |demands, context| {
        context.each(&demands.unknowns, |unknown, _| Err(unknown.clone()))?;
        let step = demands.hook_step(context.install);
        let so_far = step.map(|step| context.install.until(step));
        context.each(&demands.requirements, |(path, requirement), context| {
            let is_overreach = reach::overreach(&requirement.need, demands, context)?.is_some();
            if is_overreach && context.request.limits_authors() {
                return Ok(());
            }
            let inquiry = Inquiry::new(demands, so_far.as_ref().unwrap_or(context.install), &is_matched, context);
            let Some(unmet) = inquiry.judge(&requirement.need)? else { return Ok(()) };
            // Admission has let it in, so an audit does not call it denied.
            let only_warns = (is_overreach && context.install.phase == Phase::Running)
                || match requirement.severity {
                    Some(severity) => severity == Severity::Warn,
                    None => unmet.may_come || demands.arrives_early(context.install),
                };
            let mut remedy = remedy(requirement, demands, unmet.remedy);
            // The message about nodes names the autoscaler itself.
            if unmet.may_come && requirement.severity.is_none() && !matches!(requirement.need, Need::Nodes(_)) {
                remedy += " This only warns, since something in the install or the cluster may yet provide it.";
            }
            if step.is_some()
                && Inquiry::new(demands, context.install, &is_matched, context).judge(&requirement.need)?.is_none()
            {
                remedy += " The release brings it, but only after the hook that declares this.";
            }
            let finding = Finding::new(unmet.path(path, requirement), unmet.message, remedy);
            context.report(
                finding.within(demands.within.clone()).keyed(unmet.key).at_most(unmet.basis).doubt_if(only_warns),
            );
            Ok(())
        })
    })
}

/// The author's words stand in quotes, on one line, so that they cannot pass for forecheck's.
fn remedy(requirement: &Requirement, demands: &Demands, general_remedy: &str) -> String {
    let words = requirement.remedy.as_deref().map(str::trim).filter(|words| !words.is_empty());
    let words = words.map(|words| shortened(one_line(words), MAX_REMEDY_CHARACTERS));
    match (&demands.author, words) {
        (Author::Chart, Some(words)) => format!("The chart's author says: {words:?}"),
        (Author::Chart, None) => general_remedy.to_owned(),
        (Author::Operator(name), Some(words)) => format!("The cluster's precondition {name} says: {words:?}"),
        (Author::Operator(name), None) => format!("{general_remedy} The cluster's precondition {name} requires it."),
    }
}
