use std::cell::LazyCell;
use std::collections::BTreeMap;

use serde::Deserialize;

use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::json::tree::Budget;
use crate::formats::wording::count;
use crate::formats::yaml;
use crate::install::Release;
use crate::k8s::schema::{Crd, Schemas};
use crate::k8s::{kind, names};
use crate::rules::{Context, Docs, Input, Outcome, Rule, Trigger, View};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("release-crd-outdated", Mode::Warn, &DOCS, check).reading([Read::Schemas])
}

const DOCS: Docs = Docs {
    summary: "A CRD in the chart's `crds/` folder has a version or a field that the live one lacks or types otherwise.",
    symptom: "The upgrade succeeds. The new controller then logs \"unknown field\" or \"must be of type\", or a new \
        setting has no effect.",
    cause: "`helm upgrade` never touches what is in `crds/`, so the cluster keeps the CRDs of the first install.",
    applies_to: "Helm releases and `audit`. Helm does not record the CRDs of subcharts, so those are not compared. The \
        rule is silent where the live CRD looks newer than the chart's, and where the deployer has just applied it.",
    remedy: "Apply the chart's CRDs with `kubectl apply --server-side --force-conflicts`. In a Flux HelmRelease, set \
        `spec.upgrade.crds: CreateReplace`.",
    example: "
 # In the cluster:
 apiVersion: apiextensions.k8s.io/v1
 kind: CustomResourceDefinition
 metadata: {name: queues.example.test}
 spec:
   group: example.test
   scope: Namespaced
   names: {kind: Queue, plural: queues}
   versions:
     - name: v1
       served: true
       storage: true
-      schema: {openAPIV3Schema: {type: object, properties: {size: {type: string}}}}
+      schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
 ---
 # In the chart's crds folder:
 apiVersion: apiextensions.k8s.io/v1
 kind: CustomResourceDefinition
 metadata: {name: queues.example.test}
 spec:
   group: example.test
   scope: Namespaced
   names: {kind: Queue, plural: queues}
   versions:
     - name: v1
       served: true
       storage: true
       schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
",
};

/// For the tree of one CRD, and for the schemas of all.
const MAX_BYTES: usize = 16 << 20;

/// The CRDs in a chart's `crds` folder, by name.
#[derive(Default)]
struct ChartCrds(BTreeMap<String, Schemas>);

impl View for ChartCrds {
    fn triggers() -> Vec<Trigger> {
        vec![Trigger::Chart]
    }

    fn of(input: Input<'_>, _: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let Input::Chart(release) = input else { return Ok(Vec::new()) };
        Ok(vec![Self::of_release(release)])
    }
}

impl ChartCrds {
    fn of_release(release: &Release) -> Self {
        let (mut all, room) = (BTreeMap::new(), Budget::of(MAX_BYTES));
        for text in &release.crd_files {
            // Helm reads these files only at an install, so an upgrade does not fail for a broken one.
            yaml::documents_within(text, &Budget::of(MAX_BYTES), |document| {
                let name = document.value.at("metadata.name").text();
                let is_judged = names::is_dns_name(name) && !release.objects.creates(kind::CRD, "", name);
                let schemas = Crd::deserialize(&document.value).ok().map(|crd| Schemas::of_crd(crd, false));
                if let Some(schemas) = schemas.filter(|it| is_judged && room.spend(it.bytes()).is_ok()) {
                    all.insert(name.to_owned(), schemas);
                }
            })
            .ok();
        }
        Self(all)
    }
}

fn check(ChartCrds(crds): &ChartCrds, context: &mut Context<'_>) -> Outcome {
    let (install, world) = (context.install, context.world);
    let Some(release) = &install.release else { return Ok(()) };
    let previous =
        LazyCell::new(|| install.previous.release.iter().flatten().map(|it| ChartCrds::of_release(it)).next());
    let live: Vec<_> = crds.keys().map(|name| world.stored_crd(name)).collect();
    let live = live.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut problems = Vec::new();
    for ((name, own), stored) in crds.iter().zip(&live) {
        let Some(stored) = stored else {
            // One that the last revision had too was left out on purpose, and so were all if none is there.
            let is_new = previous.as_ref().is_some_and(|ChartCrds(old)| {
                !old.contains_key(name) && (old.is_empty() || live.iter().any(Option::is_some))
            });
            problems.extend(is_new.then(|| format!("the cluster lacks the CRD {name}")));
            continue;
        };
        let differences = own.beyond(stored);
        let is_of_previous = || {
            let old = previous.as_ref().and_then(|ChartCrds(old)| old.get(name));
            old.is_some_and(|old| old.beyond(stored).is_empty() && stored.beyond(old).is_empty())
        };
        // Applying an older CRD over a newer one from elsewhere would do harm.
        if let Some(first) = differences.first()
            && (stored.beyond(own).len() <= differences.len() || is_of_previous())
        {
            problems.push(format!("the live CRD {name} {first}"));
        }
    }
    let Some(first) = problems.first() else { return Ok(()) };
    let rest = match problems.len() - 1 {
        0 => String::new(),
        others => format!(" The chart also changes {}.", count(others, "other CRD")),
    };
    let message = format!("{first}, since Helm does not upgrade the chart's crds folder.{rest}");
    let remedy = if release.helm_release.is_some() {
        "Set spec.upgrade.crds of the HelmRelease to CreateReplace.".to_owned()
    } else {
        let chart = Some(&*release.chart_name).filter(|name| names::is_dns_name(name)).unwrap_or("CHART");
        format!(
            "Unpack this version of the chart, as with helm pull --untar, and run \
             `kubectl apply --server-side --force-conflicts -R -f {chart}/crds`."
        )
    };
    context.report(Finding::new("", message, remedy).keyed(first).absence());
    Ok(())
}
