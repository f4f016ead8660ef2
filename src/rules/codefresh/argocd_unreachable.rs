use serde_json::{Value, json};

use super::Runtime;
use super::endpoint::{Endpoint, pods_behind};
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::formats::wording::{list, quote};
use crate::k8s::selector::{Selector, selects};
use crate::k8s::{Object, kind};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{Read, World};

pub fn rule() -> Rule {
    Rule::new("codefresh-argocd-unreachable", Mode::Warn, &DOCS, check)
        .reading(Endpoint::reads())
        .reading([Read::list(kind::NETWORK_POLICY), Read::list(kind::DEPLOYMENT)])
}

const DOCS: Docs = Docs {
    summary: "A NetworkPolicy shuts the runtime's pods out of a part of Argo CD.",
    symptom: "The runtime's pods log time-outs to the repo server or Redis.",
    cause: "Argo CD's own manifests let only its own pods reach the repo server and Redis. The runtime's chart adds \
        an opening only for its bundled Argo CD. Whether policies are enforced depends on the network plugin.",
    applies_to: "gitops-runtime 0.18.0 and later, with `argo-cd.enabled: false`; upstream Argo CD, and the argo-helm \
        chart from 10.0.0.",
    remedy: "Add a NetworkPolicy that lets the runtime's pods in.",
    example: "
 apiVersion: networking.k8s.io/v1
 kind: NetworkPolicy
 metadata: {name: argocd-repo-server}
 spec:
   podSelector: {matchLabels: {app.kubernetes.io/name: argocd-repo-server}}
   ingress:
     - ports: [{port: 8081}]
       from:
         - podSelector: {matchLabels: {app.kubernetes.io/name: argocd-server}}
+        - podSelector: {}
 ---
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime: {name: demo}
   external-argo-cd: {repoServer: {svc: argocd-repo-server}}
 argo-cd: {enabled: false}
",
};

const NAME: &str = "app.kubernetes.io/name";
const PART_OF: &str = "app.kubernetes.io/part-of";

/// The labels by which the runtime's pods are known, in either range of chart versions.
const PODS: [(&str, &str); 7] = [
    ("app", "cap-app-proxy"),
    ("app", "gitops-operator"),
    (NAME, "argo-gateway"),
    (NAME, "cluster-event-reporter"),
    (NAME, "runtime-event-reporter"),
    (NAME, "event-reporter"),
    (NAME, "sources-server"),
];

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    context.each(Endpoint::all(runtime)?, |endpoint, context| {
        let world = context.world;
        let (Some(service), Some(port)) = (endpoint.service(world)?, endpoint.port()?) else { return Ok(()) };
        let Some(entry) = service["spec"]["ports"].items().iter().find(|entry| entry["port"] == port) else {
            return Ok(());
        };
        let mut policies = world.list(kind::NETWORK_POLICY, service.namespace(), &Selector::default()).complete()?;
        if policies.is_empty() || !service["spec"]["selector"].is_truthy() {
            return Ok(());
        }
        let pods = pods_behind(&service, world)?;
        let labels = pods.first().map_or(&service["spec"]["selector"], |pod| pod.at("metadata.labels"));
        policies.retain(|policy| guards(policy, labels));
        let target = PodPort::behind(entry, &pods);
        for rule in policies.iter().flat_map(|policy| policy["spec"]["ingress"].items()) {
            if target.is_opened_by(rule) && admits(rule, service.namespace(), runtime, world)? {
                return Ok(());
            }
        }
        if !policies.is_empty() {
            let names = list(policies.iter().map(|policy| quote(policy.name())));
            let message = format!(
                "NetworkPolicy {names} lets none of the runtime's pods reach Argo CD's {}.",
                endpoint.component.title
            );
            let remedy = format!(
                "If your network plugin enforces policies, add one that lets the pods of namespace {} in on {}.",
                runtime.namespace,
                target.describe()
            );
            context.report(runtime.finding(&endpoint.key("svc"), message, remedy));
        }
        Ok(())
    })
}

fn guards(policy: &Object, labels: &Value) -> bool {
    let types = policy["spec"]["policyTypes"].items();
    (types.is_empty() || types.iter().any(|direction| direction == "Ingress"))
        && selects(&policy["spec"]["podSelector"], labels, |_| true)
}

/// The port of the pods to which a port of a Service leads. A policy can name it by number or by name.
struct PodPort<'a> {
    /// This is `None` if the Service gives a name, and no pod is known to have that name.
    number: Option<u64>,
    /// The Service's entry for the port.
    entry: &'a Value,
    /// The ports that the pods declare. This is `None` if no pod is known.
    declared: Option<Vec<&'a Value>>,
}

impl<'a> PodPort<'a> {
    fn behind(entry: &'a Value, pods: &'a [Value]) -> Self {
        let containers = pods.iter().flat_map(|pod| ["containers", "initContainers"].map(|list| &pod["spec"][list]));
        let declared: Vec<_> =
            containers.flat_map(Json::items).flat_map(|container| container["ports"].items()).collect();
        let number = match &entry["targetPort"] {
            Value::Null => entry["port"].as_u64(),
            Value::String(name) => number_of(name, &declared),
            number => number.as_u64(),
        };
        Self { number, entry, declared: (!pods.is_empty()).then_some(declared) }
    }

    /// A port that cannot be resolved counts as open.
    fn is_opened_by(&self, rule: &Value) -> bool {
        let covers = |opening: &Value| match (&opening["port"], self.number) {
            _ if opening["protocol"].text_or("TCP") != "TCP" => false,
            (Value::String(name), Some(number)) => {
                self.declared.as_ref().is_none_or(|declared| number_of(name, declared) == Some(number))
            }
            // A container's port has one name, so another name is another port.
            (Value::String(name), None) => self.entry["targetPort"] == *name,
            (first, Some(number)) => first
                .as_u64()
                .is_none_or(|first| (first..=opening["endPort"].as_u64().unwrap_or(first)).contains(&number)),
            (_, None) => true,
        };
        !rule["ports"].is_truthy() || rule["ports"].items().iter().any(covers)
    }

    fn describe(&self) -> String {
        match self.number {
            Some(number) => format!("port {number}"),
            None => format!(
                "the port named {}, to which the Service's port {} leads",
                quote(self.entry["targetPort"].text()),
                self.entry["port"]
            ),
        }
    }
}

fn number_of(name: &str, declared: &[&Value]) -> Option<u64> {
    declared.iter().find(|port| port["name"] == name)?["containerPort"].as_u64()
}

fn admits(rule: &Value, policy_namespace: &str, runtime: &Runtime, world: World<'_>) -> Result<bool, Unknown> {
    for peer in rule["from"].items() {
        let is_namespace_admitted = match &peer["namespaceSelector"] {
            Value::Null => policy_namespace == runtime.namespace || !peer["ipBlock"].is_null(),
            selector => world
                .get(kind::NAMESPACE, "", &runtime.namespace)?
                .is_none_or(|namespace| selects(selector, namespace.labels(), |_| true)),
        };
        // The pods have more labels than are known here.
        let is_known = |label: &str| {
            [NAME, "app"].contains(&label)
                || (label == PART_OF && peer["podSelector"]["matchLabels"][PART_OF] == "argocd")
        };
        if is_namespace_admitted
            && PODS.iter().any(|(label, value)| selects(&peer["podSelector"], &json!({*label: value}), is_known))
        {
            return Ok(true);
        }
    }
    Ok(!rule["from"].is_truthy())
}
