//! The pods that run on a node now, and whether they will still be in the way once the install is applied.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use serde_json::{Value, json};

use super::footprint::Footprint;
use super::inquiry::Inquiry;
use super::pods::{Lifetime, Pods};
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::install::{Install, Phase};
use crate::k8s::selector::{self, Selector};
use crate::k8s::{Kind, Object, ObjectKey, Workload, kind, names};
use crate::world::{Catalog, PublicFact};

pub static PODS: Catalog = Catalog { name: "pods of a node", kind: kind::POD, selector: "", is_watched: false, entry };

fn entry(pod: &Object) -> Option<Object> {
    let only = |value: &Value, fields: &[&str]| -> Value {
        fields.iter().filter_map(|field| Some((*field, value.get(field)?.clone()))).collect()
    };
    let each = |list: &str, fields: &[&str]| -> Value {
        pod["spec"][list].items().iter().map(|item| only(item, fields)).collect()
    };
    let mut spec = only(&pod["spec"], &["hostNetwork", "overhead", "priority", "resources", "restartPolicy"]);
    let repelling = only(pod.at("spec.affinity.podAntiAffinity"), &["requiredDuringSchedulingIgnoredDuringExecution"]);
    if repelling.is_truthy() {
        spec["affinity"] = json!({"podAntiAffinity": repelling});
    }
    for list in ["initContainers", "containers"] {
        spec[list] = each(list, &["ports", "resources", "restartPolicy"]);
    }
    let claims = pod["spec"]["volumes"].items().iter().map(|volume| only(volume, &["persistentVolumeClaim"]));
    spec["volumes"] = claims.filter(Value::is_truthy).collect();
    let metadata = only(&pod["metadata"], &["name", "namespace", "labels", "ownerReferences", "deletionTimestamp"]);
    Some(Object::new(json!({"metadata": metadata, "spec": spec}), ""))
}

pub struct Resident {
    pub footprint: Rc<Footprint>,
    /// False if it finishes, is replaced or removed by the install, or can be preempted.
    pub stays: bool,
}

/// Reads the pods of one node after another.
pub struct RunningPods<'a> {
    install: &'a Install,
    workloads: &'a [Pods],
    kept: &'a HashSet<ObjectKey>,
    inquiry: &'a Inquiry<'a>,
    /// A pod that preempts others may leave room over, so the install's highest priority counts for all its pods.
    preempts_below: i64,
    /// The namespaces whose pods count for more than the room that they take. `None` stands for all.
    visible: Option<BTreeSet<&'a str>>,
}

impl<'a> RunningPods<'a> {
    pub fn new(
        install: &'a Install,
        workloads: &'a [Pods],
        kept: &'a HashSet<ObjectKey>,
        inquiry: &'a Inquiry<'a>,
    ) -> Self {
        let classes = inquiry.known(inquiry.world.list(kind::PRIORITY_CLASS, "", &Selector::default()).complete());
        let classes: Vec<&Object> = classes.iter().flatten().map(|class| &**class).collect();
        let competing = workloads.iter().filter(|pods| pods.lifetime != Lifetime::OnDemand);
        let preempts_below = competing.map(|pods| preempts_below(&pods.priority_class, &classes)).max();
        let visible = reached_namespaces(workloads).filter(|_| inquiry.world.request.limits_authors());
        for namespace in visible.clone().unwrap_or_else(|| BTreeSet::from([""])) {
            inquiry.known(inquiry.world.require_lister(kind::POD, namespace));
        }
        Self { install, workloads, kept, inquiry, preempts_below: preempts_below.unwrap_or(i64::MIN), visible }
    }

    /// `None` if they are not known.
    pub fn residents_of(&self, node: &str) -> Option<Vec<Resident>> {
        // The name becomes part of a field selector.
        let name = Some(node).filter(|name| names::is_dns_name(name))?;
        let fields = format!("spec.nodeName={name},status.phase!=Succeeded,status.phase!=Failed");
        let world = self.inquiry.world.telling(PublicFact::NodeCapacity);
        let pods = self.inquiry.known(world.look_up_stored(&PODS, &fields))?;
        let resident = |pod: &Object| {
            let title = format!("pod {}", quote(pod.name()));
            let footprint = Footprint::of(title, pod.namespace(), pod.labels().clone(), &pod["spec"]);
            let is_visible = self.visible.as_ref().is_none_or(|visible| visible.contains(pod.namespace()));
            let footprint = if is_visible { footprint } else { footprint.anonymous() };
            Resident {
                footprint: Rc::new(footprint),
                stays: !(is_visible && self.is_of_install(pod)) && self.lasts(pod),
            }
        };
        Some(pods.iter().map(|pod| resident(pod)).collect())
    }

    fn lasts(&self, pod: &Object) -> bool {
        !pod.is_terminating()
            && pod["spec"]["restartPolicy"].text_or("Always") == "Always"
            && pod["spec"]["priority"].as_i64().unwrap_or(0) >= self.preempts_below
    }

    fn is_of_install(&self, pod: &Object) -> bool {
        let is_replaced = |kind: &Kind, name: &str| {
            let key = ObjectKey::new(kind, pod.namespace(), name);
            if self.kept.contains(&key) {
                return false;
            }
            if self.install.phase == Phase::Running {
                // The pods of a workload that has all it wants stay where they are.
                return self.workloads.iter().any(|pods| pods.key == key);
            }
            self.install.members.creates(kind, pod.namespace(), name)
                || self.inquiry.world.is_removed(kind, pod.namespace(), name)
        };
        let mut owners = pod["metadata"]["ownerReferences"].items().iter();
        let Some(owner) = owners.find(|owner| owner["controller"] == true) else {
            return is_replaced(kind::POD, pod.name()) || self.workloads.iter().any(|pods| self.may_adopt(pods, pod));
        };
        let name = owner["name"].text();
        // A Deployment names its ReplicaSets after itself, with a hash at the end.
        let deployment = name.rsplit_once('-').map(|(stem, _)| stem).filter(|_| owner["kind"] == "ReplicaSet");
        Workload::kinds().any(|kind| owner["kind"] == *kind.name && is_replaced(kind, name))
            || deployment.is_some_and(|name| is_replaced(kind::DEPLOYMENT, name))
    }

    /// Whether a pod without a controller may belong to a workload that is there already.
    fn may_adopt(&self, pods: &Pods, pod: &Object) -> bool {
        let is_selected = pods.key.namespace == pod.namespace()
            && pods.selector.is_truthy()
            && selector::selects(&pods.selector, pod.labels(), |_| true);
        if !is_selected || !self.install.is_in_files {
            return is_selected && self.install.phase != Phase::Create;
        }
        let Some(kind) = Workload::kinds().find(|kind| pods.key.is(kind)) else { return false };
        let stored = self.inquiry.world.stored().get(kind, pod.namespace(), &pods.key.name);
        self.inquiry.known(stored).is_none_or(|stored| stored.is_some())
    }
}

/// The namespaces of the workloads, and those whose pods their terms can select. `None` stands for all.
fn reached_namespaces(workloads: &[Pods]) -> Option<BTreeSet<&str>> {
    let mut namespaces = BTreeSet::new();
    for pods in workloads {
        namespaces.insert(pods.key.namespace.as_str());
        for term in pods.affinity.iter().chain(&pods.footprint.anti_affinity) {
            namespaces.extend(term.namespaces()?.iter().map(String::as_str));
        }
    }
    Some(namespaces)
}

/// The priority below which a pod of the named class preempts others.
fn preempts_below(name: &str, classes: &[&Object]) -> i64 {
    let value = |class: &Object| class["value"].as_i64().unwrap_or(0);
    let class = if name.is_empty() {
        classes.iter().filter(|class| class["globalDefault"] == true).min_by_key(|class| value(class))
    } else {
        classes.iter().find(|class| class.name() == name)
    };
    match class {
        Some(class) if class["preemptionPolicy"] == "Never" => i64::MIN,
        Some(class) => value(class),
        None if name.is_empty() => 0,
        None => i64::MAX,
    }
}
