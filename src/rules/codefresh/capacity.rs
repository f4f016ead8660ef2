use serde_json::{Value, json};

use super::Runtime;
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::k8s::kind;
use crate::model::pod::scheduling::Capacity;
use crate::model::quota;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-capacity", Mode::Warn, &DOCS, check)
        .reading(Capacity::reads())
        .reading(quota::lone_pod_reads())
        .reading([Read::get(kind::SECRET)])
}

const DOCS: Docs = Docs {
    summary: "app-proxy fits no node or quota, and would stay Pending.",
    symptom: "The install seems to succeed, or `--wait` times out, and other pods log that Secret \"codefresh-token\" \
        is not found.",
    cause: "app-proxy writes that Secret when it starts, so everything waits for it. It requests 200m of CPU, 512Mi \
        of memory and 2Gi of disk by default.",
    applies_to: "All versions. Nodes are not judged in a cluster that has none, and an autoscaler may add a larger one.",
    remedy: "Add a larger node, raise the quota, or change `app-proxy.resources`.",
    example: "
 apiVersion: v1
 kind: Node
 metadata: {name: worker}
 status:
-  allocatable: {cpu: '2', memory: 384Mi}
+  allocatable: {cpu: '2', memory: 512Mi}
 ---
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime: {name: demo}
",
};

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    if !runtime.is_local() {
        return Ok(());
    }
    let pod = app_proxy(runtime)?;
    let capacity = Capacity::of(&runtime.namespace, context.world)?;
    let problem = match capacity.misfit(&pod) {
        None => quota::lone_pod_refusal(&pod, &runtime.namespace, context.world, || {
            runtime.is_installed(context) == Ok(false)
        })?,
        misfit => misfit,
    };
    if let Some(problem) = problem {
        let message =
            format!("app-proxy {problem}. The whole runtime waits for it, and `helm install --wait` would time out.");
        context.report(runtime.finding(
            "app-proxy.resources",
            message,
            "Make room for it, or change its resources and placement.",
        ));
    }
    Ok(())
}

fn app_proxy(runtime: &Runtime) -> Result<Value, Unknown> {
    let own_or_global = |field: &str| match runtime.value(&format!("app-proxy.{field}"))? {
        own if own.is_truthy() => Ok(own),
        _ => runtime.value(&format!("global.{field}")),
    };
    Ok(json!({
        "initContainers": [{"resources": runtime.merged("app-proxy.initContainer.resources")?}],
        "containers": [{"resources": runtime.merged("app-proxy.resources")?}],
        "nodeSelector": own_or_global("nodeSelector")?,
        "tolerations": own_or_global("tolerations")?,
        "affinity": runtime.value("app-proxy.affinity")?,
    }))
}
