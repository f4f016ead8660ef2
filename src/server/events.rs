//! Kubernetes Events for findings, since Argo CD and Flux show no admission warnings.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::time::Instant;

use crate::collect::admission::scale;
use crate::engine::Decision;
use crate::finding::{Action, Edit, Repair};
use crate::formats::json::Json;
use crate::formats::wording::{one_line, shortened};
use crate::k8s::{Kind, Object, kind, names};
use crate::metrics::METRICS;
use crate::rules::RuleSet;
use crate::source::api::{self, Api};

/// One namespace's share, and what all have together.
const NAMESPACE_RATE: Rate = Rate { burst: 30, one_every: Duration::from_secs(1) };
const CLUSTER_RATE: Rate = Rate { burst: 300, one_every: Duration::from_millis(100) };
/// How long the same finding gets no second Event, since a sync loop repeats its write.
const REPEAT_AFTER: Duration = Duration::from_mins(10);
/// After which pauses an object that is being created is looked for, to learn its uid.
const PAUSES: [Duration; 3] = [Duration::from_millis(500), Duration::from_secs(2), Duration::from_secs(10)];
const MAX_PER_REVIEW: usize = 10;
/// Says what `warnOnly` has withheld, so that `kubectl get events -l` finds those Events.
const WITHHELD_LABEL: &str = "forecheck.dev/withheld";
const WITHHELD_DETAILS: &str = "The details rest on objects that not all readers of this Event may see. \
    `forecheck check --cluster` shows them to those who may.";

struct Rate {
    burst: u32,
    one_every: Duration,
}

pub struct Events {
    api: Api,
    queue: mpsc::Sender<Value>,
    hasher: RandomState,
    limiter: Mutex<Limiter>,
}

struct Limiter {
    /// When each finding was last sent. The rate limit bounds its size.
    sent: HashMap<u64, Instant>,
    /// When the full burst is available again, for the cluster and for each namespace that has used some.
    rested_at: Instant,
    namespaces: HashMap<String, Instant>,
}

impl Events {
    pub fn start(api: Api) -> Self {
        let (queue, mut waiting) = mpsc::channel::<Value>(CLUSTER_RATE.burst as usize);
        let sender = api.clone();
        tokio::spawn(async move {
            while let Some(event) = waiting.recv().await {
                let url = api::collection(kind::EVENT, event["metadata"]["namespace"].text());
                match sender.create(&url, &event).await {
                    Ok(_) => count("sent"),
                    Err(error) => {
                        tracing::debug!(%error, "cannot create an Event");
                        count("failed");
                    }
                }
            }
        });
        let limiter =
            Mutex::new(Limiter { sent: HashMap::new(), rested_at: Instant::now(), namespaces: HashMap::new() });
        Self { api, queue, hasher: RandomState::new(), limiter }
    }

    /// Queues an Event for each decision, on the object and on its deployer's [`reference`].
    ///
    /// This never waits, and drops the Events that exceed the rate limit of the object's namespace.
    pub fn record<'a>(
        &self,
        object: &Object,
        deployer: Option<&Value>,
        decisions: impl Iterator<Item = &'a Decision>,
        rules: &RuleSet,
    ) {
        if !names::is_dns_label(object.namespace()) {
            return;
        }
        for decision in decisions.take(MAX_PER_REVIEW) {
            let Decision { rule, action, withheld, subject, finding, .. } = decision;
            let digest = self.hasher.hash_one((subject, rule, action, withheld, &finding.message));
            if !self.limiter.lock().admit(object.namespace(), digest, Instant::now()) {
                count("dropped");
                continue;
            }
            let own = reference(object);
            let mut events = vec![event(&own, decision, rules)];
            events.extend(deployer.map(|deployer| event(deployer, decision, rules)));
            match rules.kind_of(&object.key()).filter(|_| own["uid"].is_null() && *action == Action::Fix) {
                Some(kind) => {
                    drop(tokio::spawn(send_once_stored(self.api.clone(), kind.clone(), events, self.queue.clone())))
                }
                None => send(events, &self.queue),
            }
        }
    }
}

fn send(events: Vec<Value>, queue: &mpsc::Sender<Value>) {
    for event in events {
        if queue.try_send(event).is_err() {
            count("dropped");
        }
    }
}

/// A new object gets its uid after mutation, and `kubectl describe` and Argo CD find Events by that.
async fn send_once_stored(api: Api, kind: Kind, mut events: Vec<Value>, queue: mpsc::Sender<Value>) {
    let object = &mut events[0]["involvedObject"];
    for pause in PAUSES {
        tokio::time::sleep(pause).await;
        if let Ok(Some(stored)) = api.get(&kind, object["namespace"].text(), object["name"].text()).await {
            object["uid"] = stored["metadata"]["uid"].clone();
            return send(events, &queue);
        }
    }
    // The write was refused, so nothing has been repaired.
    count("dropped");
}

impl Rate {
    /// When the burst is available again if one more is sent now. `None` if it is used up.
    fn spend(&self, rested_at: Instant, now: Instant) -> Option<Instant> {
        (rested_at < now + self.one_every * self.burst).then(|| rested_at.max(now) + self.one_every)
    }
}

impl Limiter {
    fn admit(&mut self, namespace: &str, key: u64, now: Instant) -> bool {
        let is_recent = |sent: &Instant| now - *sent < REPEAT_AFTER;
        let own = NAMESPACE_RATE.spend(self.namespaces.get(namespace).copied().unwrap_or(now), now);
        let spent = own.zip(CLUSTER_RATE.spend(self.rested_at, now));
        let Some((own, all)) = spent.filter(|_| !self.sent.get(&key).is_some_and(is_recent)) else { return false };
        self.rested_at = all;
        self.namespaces.retain(|_, rested_at| *rested_at > now);
        self.namespaces.insert(namespace.to_owned(), own);
        self.sent.retain(|_, sent| is_recent(sent));
        self.sent.insert(key, now);
        true
    }
}

/// What an Event says about its object.
pub fn reference(object: &Object) -> Value {
    // A Scale has the name and the uid of its Deployment, which is where users look for the Event.
    let (api_version, kind) = if scale::is_scale(object) {
        (&*kind::DEPLOYMENT.api_version, &*kind::DEPLOYMENT.name)
    } else {
        (object["apiVersion"].text(), object.kind())
    };
    let key = object.key();
    json!({
        "apiVersion": api_version, "kind": kind, "namespace": key.namespace,
        "name": one_line(&key.name), "uid": object["metadata"]["uid"],
    })
}

fn event(reference: &Value, decision: &Decision, rules: &RuleSet) -> Value {
    let message = if decision.is_private {
        decision.line_saying(rules.find(&decision.rule).map_or("", |rule| rule.docs.summary), WITHHELD_DETAILS)
    } else {
        decision.line()
    };
    let (event_type, reason) = match decision.action {
        Action::Deny => ("Warning", "PreconditionDenied"),
        Action::Warn => ("Warning", "PreconditionWarning"),
        Action::Fix if decision.finding.repair.as_ref().is_some_and(takes_away) => ("Warning", "PreconditionRepaired"),
        Action::Fix => ("Normal", "PreconditionRepaired"),
    };
    let now = Time(Timestamp::now());
    let labels = decision.withheld.map(|action| json!({WITHHELD_LABEL: action.name()}));
    json!({
        "metadata": {"generateName": "forecheck-", "namespace": reference["namespace"], "labels": labels},
        "involvedObject": reference,
        "type": event_type, "reason": reason, "message": shortened(message, 1_000),
        "source": {"component": "forecheck"}, "firstTimestamp": now, "lastTimestamp": now, "count": 1,
    })
}

/// Its author wanted that field, and has to learn that it is gone.
fn takes_away(repair: &Repair) -> bool {
    repair.edits.iter().any(|edit| matches!(edit, Edit::Remove(_)))
}

pub fn count(result: &'static str) {
    METRICS.events.get_or_create(&[("result", result)]).inc();
}
