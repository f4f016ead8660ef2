//! Kubernetes Events for findings, since Argo CD shows no admission warnings.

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
use crate::finding::Action;
use crate::formats::json::Json;
use crate::formats::wording::{one_line, shortened};
use crate::k8s::{Object, kind, names};
use crate::metrics::METRICS;
use crate::rules::RuleSet;
use crate::source::api::{self, Api};

/// One namespace's share, and what all have together.
const NAMESPACE_RATE: Rate = Rate { burst: 30, one_every: Duration::from_secs(1) };
const CLUSTER_RATE: Rate = Rate { burst: 300, one_every: Duration::from_millis(100) };
/// How long the same finding gets no second Event, since a sync loop repeats its write.
const REPEAT_AFTER: Duration = Duration::from_mins(10);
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
        tokio::spawn(async move {
            while let Some(event) = waiting.recv().await {
                let url = api::collection(kind::EVENT, event["metadata"]["namespace"].text());
                match api.create(&url, &event).await {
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
        Self { queue, hasher: RandomState::new(), limiter }
    }

    /// Queues an Event for each decision. This never waits, and drops the Events that exceed the rate limit.
    pub fn record<'a>(&self, object: &Object, decisions: impl Iterator<Item = &'a Decision>, rules: &RuleSet) {
        if !names::is_dns_label(object.namespace()) {
            return;
        }
        for decision in decisions.take(MAX_PER_REVIEW) {
            let Decision { rule, action, withheld, subject, finding, .. } = decision;
            let digest = self.hasher.hash_one((subject, rule, action, withheld, &finding.message));
            let is_due = self.limiter.lock().admit(object.namespace(), digest, Instant::now());
            if !is_due || self.queue.try_send(event(object, decision, rules)).is_err() {
                count("dropped");
            }
        }
    }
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

fn event(object: &Object, decision: &Decision, rules: &RuleSet) -> Value {
    let message = if decision.is_private {
        decision.line_saying(rules.find(&decision.rule).map_or("", |rule| rule.docs.summary), WITHHELD_DETAILS)
    } else {
        decision.line()
    };
    let (event_type, reason) = match decision.action {
        Action::Deny => ("Warning", "PreconditionDenied"),
        Action::Warn => ("Warning", "PreconditionWarning"),
        Action::Fix => ("Normal", "PreconditionRepaired"),
    };
    let key = object.key();
    // A Scale has the name and the uid of its Deployment, which is where users look for the Event.
    let (api_version, kind) = if scale::is_scale(object) {
        (&*kind::DEPLOYMENT.api_version, &*kind::DEPLOYMENT.name)
    } else {
        (object["apiVersion"].text(), object.kind())
    };
    let now = Time(Timestamp::now());
    let labels = decision.withheld.map(|action| json!({WITHHELD_LABEL: action.name()}));
    json!({
        "metadata": {"generateName": "forecheck-", "namespace": key.namespace, "labels": labels},
        "involvedObject": {
            "apiVersion": api_version, "kind": kind, "namespace": key.namespace,
            "name": one_line(&key.name), "uid": object["metadata"]["uid"],
        },
        "type": event_type, "reason": reason, "message": shortened(message, 1_000),
        "source": {"component": "forecheck"}, "firstTimestamp": now, "lastTimestamp": now, "count": 1,
    })
}

pub fn count(result: &'static str) {
    METRICS.events.get_or_create(&[("result", result)]).inc();
}
