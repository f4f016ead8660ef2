//! Images that their registry does not have, or has for no node.

mod registry;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use self::registry::{Manifest, RemoteImage};
use super::consumers::{Consumers, is_only_scaled};
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::{list, quote};
use crate::k8s::{Workload, kind};
use crate::model::nodes::{NODES, NodeIndex, NodeSet};
use crate::model::pod::scheduling::NODE_TERMS;
use crate::model::pod::{Container, containers};
use crate::rules::{Context, Docs, Input, Outcome, Rule, Trigger, View, WORKLOADS, workload_of};
use crate::unknown::{Cause, Unknown};
use crate::world::{FactSource, Read, World};

pub fn rule() -> Rule {
    Rule::new("release-image-missing", Mode::Warn, &DOCS, check).reading([
        Read::Probe,
        Read::get(kind::SERVICE_ACCOUNT),
        Read::Catalog(&NODES),
    ])
}

const DOCS: Docs = Docs {
    summary: "Probe: the registry has no such tag or digest, or has it for no node's architecture.",
    symptom: "Pods stay in ImagePullBackOff with \"manifest unknown\", \"not found\" or \"no match for platform in \
        manifest\", or crash with \"exec format error\".",
    cause: "Nothing asks the registry before a node pulls the image.",
    applies_to: "Runs only for a registry in `allowHosts` or `--allow-host`, over HTTPS and without credentials. The \
        host of its token service has to be listed too: Docker Hub needs `registry-1.docker.io` and `auth.docker.io`, \
        and may count the requests as pulls. The rule is silent about private images, with `imagePullPolicy: Never`, \
        and about a missing tag if the pod or its ServiceAccount has a pull Secret. It cannot see a node's mirrors.",
    remedy: "Correct the tag, push the image, or build it for the nodes' architecture.",
    example: "
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web}
 spec:
   selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec:
       containers:
         - name: web
-          image: registry.example.test/shop/web:v1.4
+          image: registry.example.test/shop/web:1.4
",
};

/// Each architecture of nodes, with another one whose images they also run.
const ALSO_RUNS: [(&str, &str); 2] = [("amd64", "386"), ("arm64", "arm")];

/// The positions of the members that make pods. Unlike [`Consumers`], it needs no cluster.
struct ImageUsers(Vec<usize>);

impl View for ImageUsers {
    fn triggers() -> Vec<Trigger> {
        Consumers::triggers()
    }

    fn of(_: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        if context.settings.allowed_hosts.is_empty() || is_only_scaled(context.install) {
            return Ok(Vec::new());
        }
        let members = context.install.members.applied();
        let workloads = members.filter(|(_, member)| WORKLOADS.include(&member.key));
        Ok(vec![Self(workloads.map(|(position, _)| position).collect())])
    }
}

fn check(users: &ImageUsers, context: &mut Context<'_>) -> Outcome {
    for &position in &users.0 {
        context.about_member(position, |context| {
            let object = context.install.members[position].read();
            let workload = workload_of(&object).filter(|workload| workload.makes_pods() && !object.is_controlled());
            let Some(workload) = workload else { return Ok(()) };
            let pulling = containers(workload.pod()).filter(|container| container.value["imagePullPolicy"] != "Never");
            context.each(pulling, |container, context| judge(&workload, container, context))
        });
    }
    Ok(())
}

fn judge(workload: &Workload<'_>, container: Container<'_>, context: &mut Context<'_>) -> Outcome {
    let reference = container.value["image"].text();
    let Some(image) = RemoteImage::of(reference, context) else { return Ok(()) };
    let path = workload.template_path.key("spec").join(container.path()).key("image");
    match image.manifest(context)? {
        Manifest::Hidden => {}
        // Some registries answer 404 for what an anonymous client may not see.
        Manifest::Missing if has_pull_secret(workload, context.world)? => {}
        Manifest::Missing => {
            let message = format!("registry {} has no image {}.", image.registry, quote(reference));
            let finding = Finding::new(path, message, "Correct the name or the tag, or push the image.");
            context.report(finding.shared(reference, 0).absence());
        }
        Manifest::Present { response, token } => {
            let of_nodes = node_architectures(workload.pod(), context.world)?;
            if of_nodes.is_empty() {
                return Ok(());
            }
            let of_image = image.architectures(&response, &token, context)?;
            let runs_on = |node: &str| of_image.iter().any(|own| own == node || ALSO_RUNS.contains(&(node, own)));
            if of_image.is_empty() || of_nodes.iter().any(|node| runs_on(node)) {
                return Ok(());
            }
            // A registry's own words are not repeated, unless they are plainly the name of an architecture.
            let is_plain =
                |name: &&String| name.len() <= 10 && name.chars().all(|letter| letter.is_ascii_alphanumeric());
            let message = format!(
                "image {} is built for {}, and the nodes that its pods may use are {}.",
                quote(reference),
                list(of_image.iter().filter(is_plain)),
                list(&of_nodes)
            );
            let finding = Finding::new(path, message, "Use an image for that architecture, or add such nodes.");
            context.report(finding.keyed((reference, "architecture")).shared((reference, of_nodes), 1));
        }
    }
    Ok(())
}

fn has_pull_secret(workload: &Workload<'_>, world: World<'_>) -> Result<bool, Unknown> {
    if workload.pod()["imagePullSecrets"].is_truthy() {
        return Ok(true);
    }
    let name = workload.service_account();
    match world.get(kind::SERVICE_ACCOUNT, workload.object.namespace(), name) {
        // Files hardly ever hold the default account, so waiting for it would leave every image unchecked.
        Err(unknown) if unknown.cause == Cause::NotInInput && name == "default" => Ok(false),
        account => Ok(account?.is_some_and(|account| account["imagePullSecrets"].is_truthy())),
    }
}

/// The architectures of the nodes that the pod may use. Empty if they cannot all be known.
fn node_architectures(pod: &Value, world: World<'_>) -> Result<BTreeSet<String>, Unknown> {
    if world.request.fact_source == FactSource::Files {
        return Ok(BTreeSet::new());
    }
    let node_index = NodeIndex::of(world)?;
    let usable = usable_nodes(pod, &node_index);
    let architectures = node_index.domains("kubernetes.io/arch");
    let used = architectures.values().filter(|(_, nodes)| nodes.iter().any(|node| usable.contains(*node)));
    let used: BTreeSet<String> = used.map(|(architecture, _)| architecture.to_owned()).collect();
    let are_all_known = usable.is_within(&architectures.covered) && !used.contains("");
    Ok(if are_all_known { used } else { BTreeSet::new() })
}

fn usable_nodes(pod: &Value, node_index: &NodeIndex) -> NodeSet {
    let unhindered = json!({
        "nodeName": pod["nodeName"], "nodeSelector": pod["nodeSelector"], "tolerations": [{"operator": "Exists"}],
    });
    let mut usable = node_index.selected_by(&unhindered);
    let terms = pod.at(NODE_TERMS).items();
    if !terms.is_empty() {
        let mut matching = NodeSet::default();
        for term in terms {
            matching.add(&node_index.meeting_all(term["matchExpressions"].items()));
        }
        usable.keep(&matching);
    }
    usable
}
