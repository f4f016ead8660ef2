//! The user and group IDs that OpenShift's SecurityContextConstraints let a pod have.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::Value;

use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object, User, Workload, kind};
use crate::model::pod::containers;
use crate::unknown::Unknown;
use crate::world::{AccessReview, PublicFact, Read, World};

const CONSTRAINTS: &Kind =
    &Kind::new("security.openshift.io/v1", "SecurityContextConstraints", "securitycontextconstraints");
const USERS: &str = "openshift.io/sa.scc.uid-range";
const GROUPS: &str = "openshift.io/sa.scc.supplemental-groups";
/// Admission lets any pod into these.
const EXEMPT: [&str; 5] = ["default", "kube-public", "kube-system", "openshift", "openshift-infra"];

pub fn reads() -> [Read; 3] {
    [Read::get(kind::NAMESPACE), Read::list(CONSTRAINTS), Read::Access]
}

/// An ID that no constraint which the pods' ServiceAccount may use allows. Its path starts at the pod's `spec`.
pub fn refusal(workload: &Workload<'_>, world: World<'_>) -> Result<Option<Finding>, Unknown> {
    let (spec, name) = (workload.pod(), workload.object.namespace());
    let id = |holder: &Value, path: Path, field: &'static str| {
        Some((field, holder["securityContext"][field].as_u64()?, path.key("securityContext").key(field)))
    };
    let inherits = containers(spec).any(|it| it.value.at("securityContext.runAsUser").is_null());
    let mut ids: Vec<_> = containers(spec).filter_map(|it| id(it.value, it.path(), "runAsUser")).collect();
    ids.extend(id(spec, Path::default(), "runAsUser").filter(|_| inherits));
    ids.extend(id(spec, Path::default(), "fsGroup"));
    // The constraints of whoever creates a Pod count too.
    if ids.is_empty() || workload.object.is(kind::POD) || EXEMPT.contains(&name) {
        return Ok(None);
    }
    let Some(namespace) = world.get(kind::NAMESPACE, "", name)? else { return Ok(None) };
    let users = ranges(namespace.annotation(USERS));
    let groups = Some(ranges(namespace.annotation(GROUPS))).filter(|it| !it.is_empty()).unwrap_or(users.clone());
    let own = |field: &str| if field == "fsGroup" { &groups } else { &users };
    let outside = ids.iter().find(|(field, id, _)| !own(field).iter().any(|range| range.contains(id)));
    let Some((field, id, path)) =
        outside.filter(|_| !users.is_empty() && namespace.label("openshift.io/run-level").is_empty())
    else {
        return Ok(None);
    };
    let constraints = world.telling(PublicFact::Classes).list(CONSTRAINTS, "", &Selector::default()).complete()?;
    let account = Arc::new(User::service_account(name, workload.service_account()));
    let would_do = |it: &&Arc<Object>| ids.iter().all(|(field, id, _)| allows(it, field, *id, own(field)));
    let uses: Vec<_> = constraints.iter().filter(would_do).map(|it| may_use(it, &account, name, world)).collect();
    if constraints.is_empty() || uses.contains(&Ok(true)) {
        return Ok(None);
    }
    uses.into_iter().collect::<Result<Vec<_>, _>>()?;
    let (range, account) = (&own(field)[0], quote(workload.service_account()));
    let message = format!(
        "{field} {id} is outside the range {} to {} of namespace {name}, and ServiceAccount {account} may use no \
         SecurityContextConstraints that allow it, so OpenShift creates no pod.",
        range.start(),
        range.end()
    );
    let remedy = format!("Leave {field} out, or let the account use a constraint that allows it, such as nonroot-v2.");
    Ok(Some(Finding::new(path.clone(), message, remedy).doubt()))
}

/// Each is written as `START/SIZE` or `START-END`.
fn ranges(text: &str) -> Vec<RangeInclusive<u64>> {
    let range = |block: &str| {
        let (start, rest) = block.trim().split_once(['/', '-'])?;
        let (start, rest): (u64, u64) = (start.parse().ok()?, rest.parse().ok()?);
        Some(start..=if block.contains('/') { start.checked_add(rest)?.checked_sub(1)? } else { rest })
    };
    text.split(',').filter_map(range).collect()
}

fn allows(constraint: &Object, field: &str, id: u64, of_namespace: &[RangeInclusive<u64>]) -> bool {
    let strategy = &constraint[field];
    let range = |bounds: &Value, min: &str, max: &str| Some(bounds[min].as_u64()?..=bounds[max].as_u64()?);
    let mut own: Vec<_> = strategy["ranges"].items().iter().filter_map(|it| range(it, "min", "max")).collect();
    own.extend(range(strategy, "uidRangeMin", "uidRangeMax").or(range(strategy, "uid", "uid")));
    match strategy["type"].text() {
        "MustRunAsNonRoot" => id != 0,
        "MustRunAs" | "MustRunAsRange" => {
            if own.is_empty() { of_namespace } else { &own }.iter().any(|range| range.contains(&id))
        }
        _ => true,
    }
}

fn may_use(constraint: &Object, account: &Arc<User>, namespace: &str, world: World<'_>) -> Result<bool, Unknown> {
    let review = AccessReview::new(Some(account.clone()), "use", CONSTRAINTS, namespace, constraint.name());
    let is_listed = constraint["users"].items().iter().any(|user| *user == account.username)
        || constraint["groups"].items().iter().any(|group| account.groups.iter().any(|own| group == own));
    Ok(is_listed || world.install_allows(&review, |_| true) || world.is_allowed(&review)?)
}
