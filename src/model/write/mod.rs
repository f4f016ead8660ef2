//! One object of an install on its way to the API server. Every rule about refusals rests on this model.
//!
//! The live object decides between a create, an update and no write. The deployer's method decides how the manifest is
//! merged with it, and the result is what the API server validates.

mod apply;
mod client;
mod findings;
mod lists;
mod patch;
mod prediction;
mod request;
mod service;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

pub use self::prediction::Prediction;
use self::request::Request;
use crate::finding::MAX_FINDINGS;
use crate::formats::Version;
use crate::install::{Install, Member, Update};
use crate::k8s::schema::KindSchema;
use crate::k8s::{Kind, Object, Workload, kind};
use crate::unknown::{Cause, Unknown};
use crate::world::{AccessReview, DryRun, FactSource, LiveObject, Read, Served, World};

/// With the built-in workloads, the kinds whose live objects the shipped ClusterRole lets forecheck read.
const READABLE: [&Kind; 24] = [
    kind::API_SERVICE,
    kind::AUTOSCALER,
    kind::CLAIM,
    kind::CLUSTER_ROLE,
    kind::CLUSTER_ROLE_BINDING,
    kind::CONFIG_MAP,
    kind::CRD,
    kind::CSI_DRIVER,
    kind::DISRUPTION_BUDGET,
    kind::INGRESS,
    kind::INGRESS_CLASS,
    kind::MUTATING_WEBHOOKS,
    kind::NAMESPACE,
    kind::NETWORK_POLICY,
    kind::PRIORITY_CLASS,
    kind::ROLE,
    kind::ROLE_BINDING,
    kind::RUNTIME_CLASS,
    kind::SECRET,
    kind::SERVICE,
    kind::SERVICE_ACCOUNT,
    kind::STORAGE_CLASS,
    kind::VALIDATING_WEBHOOKS,
    kind::VOLUME,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Create,
    Update,
}

pub struct Write<'a> {
    install: &'a Install,
    position: usize,
    /// `None` if neither the cluster nor the install is known to have its kind.
    pub served: Option<Served>,
    schema: KindSchema,
    pub live: Live,
    version: Option<Version>,
    /// The member after forecheck's own repairs.
    repaired: Option<Arc<Object>>,
    is_admission: bool,
}

#[derive(Clone)]
pub enum Live {
    Absent,
    Present(LiveObject),
    Unread(Unknown),
}

/// The predictions for an install, each with all that it rests on, so that later rules and rounds share them.
#[derive(Default)]
struct Predictions {
    by_position: HashMap<usize, (Inputs, Arc<Prediction>)>,
    findings: usize,
}

struct Inputs {
    schema: KindSchema,
    live: Live,
    version: Option<Version>,
    is_repaired: bool,
}

/// What [`Write::of`] looks up.
pub fn reads() -> impl Iterator<Item = Read> {
    readable_kinds().map(Read::get).chain([Read::AnyObject, Read::Discovery, Read::Schemas, Read::Access])
}

fn readable_kinds() -> impl Iterator<Item = &'static Kind> {
    READABLE.into_iter().chain(Workload::kinds())
}

impl<'a> Write<'a> {
    /// The write of the member at `position`, at the first step that sends it.
    pub fn of(position: usize, install: &'a Install, world: World<'_>) -> Result<Self, Unknown> {
        let member = &install.members[position];
        let guessed = Kind::guessed(&member.api_version, &member.key.kind);
        let version = match world.version() {
            Err(unknown) if unknown.cause == Cause::TimedOut => Err(unknown),
            version => Ok(version.unwrap_or_default()),
        };
        let served = match world.served(&member.api_version, &member.key.kind) {
            Err(_) if world.request.fact_source != FactSource::Cluster => {
                let is_known = !guessed.is_custom() || world.request.schema_folders.of(&guessed).is_some();
                is_known.then(|| Served { is_namespaced: !guessed.is_cluster_scoped(), kind: guessed })
            }
            served => served?,
        };
        let (schema, live) = match &served {
            Some(served) => (world.schema(served, &member.timing.steps[0]), live(member, served, install, world)),
            None => (Ok(crate::k8s::schema::built_in::missing()), Ok(Live::Absent)),
        };
        let (repaired, is_admission) = (world.repaired(&member.key), world.request.is_admission);
        Ok(Self { install, position, served, schema: schema?, live: live?, version: version?, repaired, is_admission })
    }

    fn member(&self) -> &'a Member {
        &self.install.members[self.position]
    }

    pub fn prediction(&self) -> Result<Arc<Prediction>, Unknown> {
        let all = self.install.members.summary("predictions", Mutex::<Predictions>::default);
        let mut all = all.lock();
        if let Some((_, known)) = all.by_position.get(&self.position).filter(|(inputs, _)| inputs.are_those_of(self)) {
            return Ok(known.clone());
        }
        if self.is_admission && all.findings > 2 * MAX_FINDINGS {
            return Err(Unknown::new(Cause::TooLarge, "the install has too many faults, so the rest was not judged"));
        }
        let prediction = Arc::new(Prediction::of(self, &Request::of(self)?)?);
        let (schema, live) = (self.schema.clone(), self.live.clone());
        let inputs = Inputs { schema, live, version: self.version, is_repaired: self.repaired.is_some() };
        all.findings += prediction.finding_count();
        all.by_position.insert(self.position, (inputs, prediction.clone()));
        Ok(prediction)
    }

    /// The request that the deployer would send. `None` if it sends none.
    pub fn dry_run(&self) -> Result<Option<DryRun>, Unknown> {
        Request::of(self)?.dry_run(self)
    }
}

/// It is `Err` only while an answer is still to come.
fn live(member: &Member, served: &Served, install: &Install, world: World<'_>) -> Result<Live, Unknown> {
    let (kind, key) = (&served.kind, &member.key);
    if member.timing.is_hook() && install.update_of(member, &[&member.read()]) == Update::Recreated {
        return Ok(Live::Absent);
    }
    let read = || {
        if kind.is_custom() && world.request.fact_source == FactSource::Cluster {
            match world.stored().served_in_any_version(kind)? {
                None => return Ok(None),
                Some(stored) if stored.kind.api_version == kind.api_version => {}
                Some(_) => return Err(Unknown::new(Cause::Withheld, format!("{key}: its version is not served yet"))),
            }
        }
        // One question spares the API server a refused read for each object.
        let is_granted = !world.request.is_admission || readable_kinds().any(|readable| key.is(readable));
        if !is_granted && !world.is_allowed(&AccessReview::new(None, "get", kind, "", ""))? {
            return Err(Unknown::new(Cause::Forbidden, format!("forecheck may not read {}", kind.resource())));
        }
        world.stored().live(kind, if served.is_namespaced { &key.namespace } else { "" }, &key.name)
    };
    match read() {
        Ok(found) => Ok(found.map_or(Live::Absent, Live::Present)),
        Err(unknown) if unknown.cause == Cause::TimedOut => Err(unknown),
        Err(unknown) => Ok(Live::Unread(unknown)),
    }
}

impl Live {
    /// Whether there is no cluster to read it from. The input then has to be valid by itself.
    pub fn is_out_of_sight(&self) -> bool {
        matches!(self, Self::Unread(unknown) if unknown.cause == Cause::NotInInput)
    }
}

impl Inputs {
    fn are_those_of(&self, write: &Write<'_>) -> bool {
        let is_same_live = match (&self.live, &write.live) {
            (Live::Absent, Live::Absent) | (Live::Unread(_), Live::Unread(_)) => true,
            (Live::Present(one), Live::Present(other)) => Arc::ptr_eq(&one.0, &other.0) || one.0 == other.0,
            _ => false,
        };
        let is_same_rest = (self.version, self.is_repaired) == (write.version, write.repaired.is_some());
        is_same_live && is_same_rest && self.schema.is(&write.schema)
    }
}
