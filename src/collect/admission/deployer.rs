//! The Application, Kustomization or HelmRelease that an object comes from, and what it reveals of a sync.

use std::sync::Arc;

use crate::deploy::argocd::APPLICATION;
use crate::deploy::flux::{self, HELM_RELEASE, KUSTOMIZATION};
use crate::engine::Verdict;
use crate::finding::{Basis, Finding};
use crate::formats::json::Json;
use crate::install::{HelmReleaseRef, Owner, Timing, Tool};
use crate::k8s::{Kind, Object, User, kind};
use crate::review::{Fetch, Review};
use crate::world::{Lookups, Request, World};

const ARGO_CD_NAMESPACE: &str = "argocd";

pub async fn of_object(object: &Object, request: &Request, review: &mut Review<'_, impl Fetch>) -> Option<Arc<Object>> {
    if let Some(helm_release) = HelmReleaseRef::of(object) {
        return of_release(&helm_release, request, review).await;
    }
    let Owner { tool, namespace, name } = Owner::of(object);
    match tool {
        Tool::Flux => find(KUSTOMIZATION, &namespace, &name, request, review).await,
        // The tracking id leaves out Argo CD's own namespace, in which its controller runs.
        Tool::ArgoCd if namespace.is_empty() => {
            let home = request.requester().and_then(account_namespace).unwrap_or(ARGO_CD_NAMESPACE);
            find(APPLICATION, home, &name, request, review).await
        }
        Tool::ArgoCd => find(APPLICATION, &namespace, &name, request, review).await,
        Tool::Helm | Tool::Files | Tool::Unmarked => None,
    }
}

pub async fn of_release(
    HelmReleaseRef { namespace, name }: &HelmReleaseRef,
    request: &Request,
    review: &mut Review<'_, impl Fetch>,
) -> Option<Arc<Object>> {
    find(HELM_RELEASE, namespace, name, request, review).await
}

/// Any object can claim a deployer. That counts if the requester may read it, or is the account that it installs with.
async fn find(
    kind: &Kind,
    namespace: &str,
    name: &str,
    request: &Request,
    review: &mut Review<'_, impl Fetch>,
) -> Option<Arc<Object>> {
    let (requester, unlimited) = (request.requester()?, Request::new(&request.namespace));
    let read = |lookups: &Lookups<'_>| match World::of_cluster(lookups, request).get(kind, namespace, name) {
        Err(unknown) if unknown.is_refusal() && account_namespace(requester) == Some(namespace) => {
            let found = World::of_cluster(lookups, &unlimited).get(kind, namespace, name).ok()?;
            found.filter(|found| flux::installer(found).is_some_and(|it| it.username == requester.username))
        }
        found => found.ok()?,
    };
    review.resolve(read).await
}

fn account_namespace(user: &User) -> Option<&str> {
    Some(user.username.strip_prefix("system:serviceaccount:")?.split_once(':')?.0)
}

/// Leaves what is next in line to the second look, and names what a later sync wave brings.
pub fn defer(verdict: &mut Verdict, object: &Object, deployer: Option<&Object>, request: &Request) {
    verdict.needs_second_look = verdict.decisions.iter().any(|decision| decision.finding.basis == Basis::Awaited);
    // Flux tries a dry run of each object before it stores any, and the real write is judged again.
    let is_flux = deployer.is_some_and(|deployer| deployer.is(KUSTOMIZATION));
    let timing = Timing::in_files(object, Tool::ArgoCd);
    let (own_wave, is_hook) = (timing.wave, timing.is_hook());
    let is_next_in_line = |finding: &mut Finding| {
        let Some(awaited) = &finding.awaited else {
            return is_flux && request.dry_run && finding.basis == Basis::Awaited;
        };
        let key = &awaited.key;
        let mut resources = deployer.into_iter().flat_map(|it| it.at("status.resources").items());
        let listed = resources
            .find(|it| it["kind"] == key.kind && it["name"] == key.name && it["namespace"].text() == key.namespace);
        match listed.filter(|it| it["requiresPruning"] != true).map(|it| it["syncWave"].as_i64().unwrap_or(0)) {
            Some(wave) if wave > own_wave => {
                finding.remedy = format!(
                    "The Application has it in sync wave {wave}, which Argo CD starts only once wave {own_wave} is \
                     healthy. Give it an argocd.argoproj.io/sync-wave of {own_wave} or lower."
                );
                false
            }
            Some(_) if !is_hook => true,
            // Flux applies claims after workloads.
            _ => awaited.is_expected || (is_flux && (request.dry_run || key.is(kind::CLAIM))),
        }
    };
    verdict.decisions.retain_mut(|decision| !is_next_in_line(&mut decision.finding));
}
