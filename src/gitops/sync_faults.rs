//! What makes a sync or a reconciliation fail though each build succeeds, since it lies between deployers.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::batch::Batch;
use super::discover::clusters::Tree;
use crate::collect::items::Item;
use crate::deploy::argocd::Application;
use crate::deploy::flux::{HELM_RELEASE, HelmRelease, OWN_SOURCE};
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::{list, quote};
use crate::install::{Member, Tool};
use crate::k8s::{ObjectKey, Workload, kind, names};

/// A fault, with the position of the batch that fails.
type Faults = Vec<(usize, Item)>;

pub fn add(trees: &mut [Tree]) {
    let namespaces =
        trees.iter().flat_map(|tree| &tree.batches).flat_map(members).filter(|it| it.key.is(kind::NAMESPACE));
    let namespaces: HashSet<String> = namespaces.map(|member| member.key.name.clone()).collect();
    for Tree { batches, .. } in trees {
        let mut faults =
            [cycles(batches), shared_objects(batches), early_resources(batches), early_claims(batches)].concat();
        if batches.iter().all(|batch| !batch.is_incomplete) {
            faults.extend(homeless_releases(batches, &namespaces));
        }
        faults.into_iter().for_each(|(position, fault)| batches[position].items.push(fault));
    }
}

fn members(batch: &Batch) -> impl Iterator<Item = &Member> {
    with_items(batch).map(|(member, _)| member)
}

fn with_items(batch: &Batch) -> impl Iterator<Item = (&Member, &Item)> {
    batch.items.iter().filter_map(|item| Some((item.member().filter(|it| it.timing.is_applied())?, item)))
}

fn at_deployer(position: usize, batch: &Batch, finding: Finding) -> Option<(usize, Item)> {
    Some((position, Item::build_fault(finding, batch.asker.as_ref()?.1.clone())))
}

fn cycles(batches: &[Batch]) -> Faults {
    let waiting = || batches.iter().enumerate().filter_map(|(at, it)| Some((it.deployer.as_ref()?, (at, it))));
    let by_key: HashMap<&ObjectKey, (usize, &Batch)> = waiting().collect();
    let mut faults = Faults::new();
    let mut is_done = HashSet::new();
    for (start, _) in waiting() {
        // The way from `start`, each with how many of its dependencies have been followed.
        let (mut way, mut on_way) = (vec![(start, 0)], HashSet::from([start]));
        while let Some((key, followed)) = way.pop() {
            let next =
                by_key.get(key).filter(|_| !is_done.contains(key)).and_then(|(_, it)| it.depends_on.get(followed));
            let Some(next) = next else {
                on_way.remove(key);
                is_done.insert(key);
                continue;
            };
            way.push((key, followed + 1));
            if on_way.insert(next) {
                way.push((next, 0));
            } else if faults.is_empty() {
                let cycle = way.iter().map(|(key, _)| *key).skip_while(|key| *key != next);
                let names = list(cycle.map(|key| quote(&key.name)).collect::<BTreeSet<_>>());
                let message = format!("dependsOn forms a cycle through {names}, so Flux waits for ever.");
                let path = Path::from("spec.dependsOn").index(followed);
                let (position, batch) = by_key[key];
                faults.extend(at_deployer(
                    position,
                    batch,
                    Finding::new(path, message, "Remove one of these dependencies."),
                ));
            }
        }
    }
    faults
}

fn shared_objects(batches: &[Batch]) -> Faults {
    let is_strict = |batch: &Batch| {
        let application = batch.asker.as_ref().filter(|_| batch.tool() == Tool::ArgoCd);
        application.is_some_and(|(it, _)| Application(it.clone()).has_sync_option("FailOnSharedResource=true"))
    };
    let mut owners = HashMap::<_, Vec<&Batch>>::new();
    let has_strict = batches.iter().any(is_strict);
    for batch in batches.iter().filter(|it| has_strict && it.tool() == Tool::ArgoCd && it.doubt.is_none()) {
        let plain = members(batch).filter(|member| !member.timing.is_hook() && !member.key.is(kind::CRD));
        plain.for_each(|member| owners.entry((&batch.destination, &member.key)).or_default().push(batch));
    }
    let mut faults = Faults::new();
    for (position, batch) in batches.iter().enumerate().filter(|(_, batch)| is_strict(batch)) {
        for (Member { key, .. }, item) in with_items(batch) {
            let mut others = owners.get(&(&batch.destination, key)).into_iter().flatten();
            if let Some(other) = others.find(|other| other.owner != batch.owner).and_then(|other| other.owner.as_ref())
            {
                let message = format!("{other} has {key} too, so a sync with FailOnSharedResource=true fails.");
                let finding = Finding::new("metadata.name", message, "Leave the object to one of the two.");
                faults.push((position, Item::build_fault(finding, item.origin.clone())));
            }
        }
    }
    faults
}

/// Flux tries all objects of a Kustomization before it applies any, and so never gets to the HelmRelease.
fn early_resources(batches: &[Batch]) -> Faults {
    let mut definers = HashMap::<(String, String), Vec<&Batch>>::new();
    for batch in batches {
        for crd in
            members(batch).filter(|member| member.key.is(kind::CRD) && batch.tool() == Tool::Helm).map(Member::read)
        {
            let kind = (crd.at("spec.group").text().to_owned(), crd.at("spec.names.kind").text().to_owned());
            definers.entry(kind).or_default().push(batch);
        }
    }
    let plain_crds = batches.iter().filter(|batch| batch.tool() != Tool::Helm).flat_map(members);
    let plain_crds: HashSet<&str> =
        plain_crds.filter(|it| it.key.is(kind::CRD)).filter_map(|it| Some(it.key.name.split_once('.')?.1)).collect();
    let mut faults = Faults::new();
    for (position, batch) in
        batches.iter().enumerate().filter(|(_, it)| it.tool() == Tool::Flux && !definers.is_empty())
    {
        for (Member { key, .. }, item) in with_items(batch).filter(|(it, _)| !plain_crds.contains(&*it.key.group)) {
            let Some([definer]) = definers.get(&(key.group.clone(), key.kind.clone())).map(Vec::as_slice) else {
                continue;
            };
            if let Some(release) = definer.deployer.as_ref().filter(|_| definer.parent == batch.deployer) {
                let message = format!(
                    "the CRD of {} comes with {release} of the same Kustomization. In a cluster without it, Flux applies neither.",
                    key.kind
                );
                let remedy = "Move this object to a Kustomization that has dependsOn on this one.";
                faults.push((
                    position,
                    Item::build_fault(Finding::new("kind", message, remedy).doubt(), item.origin.clone()),
                ));
            }
        }
    }
    faults
}

/// Argo CD waits for a claim to be bound before it starts the next wave.
fn early_claims(batches: &[Batch]) -> Faults {
    let classes = batches.iter().flat_map(members).filter(|member| member.key.is(kind::STORAGE_CLASS));
    let waiting: HashSet<&str> =
        classes.filter(|it| it.may_mention("WaitForFirstConsumer")).map(|it| &*it.key.name).collect();
    let mut faults = Faults::new();
    for (position, batch) in
        batches.iter().enumerate().filter(|(_, it)| it.tool() == Tool::ArgoCd && !waiting.is_empty())
    {
        let mut first_waves = HashMap::<(&str, String), i64>::new();
        for member in members(batch).filter(|member| member.may_mention("claimName")) {
            let object = member.read();
            for volume in Workload::of(&object).iter().flat_map(|workload| workload.pod()["volumes"].items()) {
                let claim = (&*member.key.namespace, volume.at("persistentVolumeClaim.claimName").text().to_owned());
                let wave = if member.timing.is_hook() { i64::MIN } else { member.timing.wave };
                first_waves.entry(claim).and_modify(|first| *first = wave.min(*first)).or_insert(wave);
            }
        }
        for (claim, item) in with_items(batch).filter(|(member, _)| member.key.is(kind::CLAIM)) {
            let spec = &claim.read()["spec"];
            let first = first_waves.get(&(&*claim.key.namespace, claim.key.name.clone()));
            let waits = waiting.contains(spec["storageClassName"].text()) && spec["volumeName"].is_null();
            if let Some(wave) = first.filter(|first| waits && **first > claim.timing.wave) {
                let message = format!(
                    "claim {} is bound only once a pod uses it, and Argo CD waits for that before it starts the pod's wave {wave}.",
                    quote(&claim.key.name)
                );
                let finding =
                    Finding::new("metadata", message, format!("Give the claim the sync wave {wave}.")).doubt();
                faults.push((position, Item::build_fault(finding, item.origin.clone())));
            }
        }
    }
    faults
}

fn homeless_releases(batches: &[Batch], namespaces: &HashSet<String>) -> Faults {
    let fault = |(position, batch): (usize, &Batch)| {
        let (release, _) = batch.asker.as_ref().filter(|(it, _)| it.is(HELM_RELEASE) && batch.parent.is_some())?;
        let namespace = release.namespace();
        let is_own =
            release.at("spec.install.createNamespace") == true && HelmRelease(release).target_namespace() == namespace;
        let is_usual = names::BUILT_IN_NAMESPACES.contains(&namespace) || namespace == OWN_SOURCE;
        let message = format!(
            "only this HelmRelease creates namespace {namespace}, and in a cluster without it Flux cannot store the HelmRelease."
        );
        let finding = Finding::new("metadata.namespace", message, "Add the Namespace to the repository.").doubt();
        at_deployer(position, batch, finding).filter(|_| is_own && !is_usual && !namespaces.contains(namespace))
    };
    batches.iter().enumerate().filter_map(fault).collect()
}
