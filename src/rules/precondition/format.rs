//! A requirement as it is written. The comments on its fields are the descriptions in the JSON Schemas.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fields::{
    ANY, Amount, AnyNamespace, ApiVersion, ConditionType, CrdName, DataKey, KindName, LabelValue, MAX_ITEMS, Name,
    Namespace, ObjectName, Port, ServiceName, Versions,
};
use super::value_path::ValuePath;
use crate::formats::json::typed::{self, Mistake};
use crate::formats::json::{Json, Path};
use crate::formats::wording::list;

/// The keys that say what is required. A requirement has exactly one of them.
const TYPES: [&str; 15] = [
    "kubernetes",
    "api",
    "crd",
    "storageClass",
    "ingressClass",
    "secret",
    "configMap",
    "service",
    "nodes",
    "object",
    "namespace",
    "upgradeFrom",
    "value",
    "anyOf",
    "not",
];
/// How many `anyOf` and `not` may lie inside each other.
const MAX_DEPTH: usize = 3;

pub trait Readable: DeserializeOwned + JsonSchema {}

impl<T: DeserializeOwned + JsonSchema> Readable for T {}

/// How the fields of a requirement may be written: as they stand, or also as a path to their value.
pub trait Fields: JsonSchema {
    type Of<T: Readable>: Readable;
    type Conditions: Readable;
}

#[derive(JsonSchema)]
pub struct Literal;

impl Fields for Literal {
    type Of<T: Readable> = T;
    type Conditions = NoConditions;
}

// Only the operator's config has conditions. A chart uses its template's `if`.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(inline, extend("not" = {}))]
pub enum NoConditions {}

impl TryFrom<Value> for NoConditions {
    type Error = &'static str;

    fn try_from(_: Value) -> Result<Self, Self::Error> {
        Err("only the operator's config may have conditions. In a chart, use the template's `if`.")
    }
}

/// What becomes of a requirement that does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Deny,
    Warn,
}

/// One thing that the install needs.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", bound = "")]
#[schemars(bound = "")]
pub struct WrittenRequirement<F: Fields = Literal> {
    /// The versions of Kubernetes that will do, such as ">=1.30".
    kubernetes: Option<F::Of<Versions>>,
    api: Option<Api<F>>,
    crd: Option<Crd<F>>,
    storage_class: Option<Class<F>>,
    ingress_class: Option<Class<F>>,
    secret: Option<Data<F>>,
    config_map: Option<Data<F>>,
    service: Option<Service<F>>,
    nodes: Option<Nodes<F>>,
    object: Option<NamedObject<F>>,
    namespace: Option<OwnNamespace<F>>,
    /// The versions of the chart that may be upgraded from, such as ">=2.0". A first install meets it.
    upgrade_from: Option<F::Of<Versions>>,
    value: Option<Setting>,
    /// At least one of these has to hold.
    any_of: Option<Vec<WrittenRequirement<F>>>,
    /// This must not hold in the cluster as it is before the install.
    not: Option<Box<WrittenRequirement<F>>>,
    action: Option<Severity>,
    /// What the user should do if the requirement does not hold.
    remedy: Option<String>,
    /// The requirement applies only if each path has the value, or one of the values. null stands for not set.
    #[serde(rename = "when")]
    _when: Option<F::Conditions>,
    /// The requirement is skipped if any path has the value, or one of the values.
    #[serde(rename = "unless")]
    _unless: Option<F::Conditions>,
}

/// A kind that the cluster has to serve in this version.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", bound = "")]
#[schemars(bound = "")]
pub struct Api<F: Fields = Literal> {
    pub api_version: F::Of<ApiVersion>,
    pub kind: F::Of<KindName>,
}

/// A CustomResourceDefinition.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "")]
pub struct Crd<F: Fields = Literal> {
    /// Its plural and its group, such as certificates.cert-manager.io.
    pub name: F::Of<CrdName>,
    /// The versions of the add-on that will do, as the CRD's labels or annotations state them.
    pub version: Option<F::Of<Versions>>,
}

/// A class of this name, a default class, or with neither key any class.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "")]
pub struct Class<F: Fields = Literal> {
    pub name: Option<F::Of<Name>>,
    /// Whether it has to be the cluster's default.
    pub default: Option<F::Of<bool>>,
}

/// A Secret or a ConfigMap. Its values are never looked at.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "")]
pub struct Data<F: Fields = Literal> {
    pub name: F::Of<Name>,
    /// The install's own, if it is left out.
    pub namespace: Option<F::Of<Namespace>>,
    /// The keys that it has to have.
    pub keys: Option<F::Of<Vec<F::Of<DataKey>>>>,
}

/// A Service.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "")]
pub struct Service<F: Fields = Literal> {
    pub name: F::Of<ServiceName>,
    /// The install's own, if it is left out.
    pub namespace: Option<F::Of<Namespace>>,
    /// The number or the name of a port that it has to have.
    pub port: Option<F::Of<Port>>,
}

/// Nodes that take pods: they are not cordoned, and have no lasting taint that is not tolerated.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", bound = "")]
#[schemars(bound = "")]
pub struct Nodes<F: Fields = Literal> {
    /// How many there have to be. The default is 1.
    pub count: Option<F::Of<u32>>,
    /// The allocatable CPU of each.
    pub cpu: Option<F::Of<Amount>>,
    /// The allocatable memory of each.
    pub memory: Option<F::Of<Amount>>,
    /// Other allocatable resources of each, such as nvidia.com/gpu.
    pub resources: Option<F::Of<Amounts<F>>>,
    /// The allocatable resources of all of them together.
    pub total: Option<F::Of<Amounts<F>>>,
    /// Whether every node that takes pods and has the labels has to meet the rest.
    pub every: Option<F::Of<bool>>,
    /// The versions of the kernel that will do, such as ">=5.10".
    pub kernel: Option<F::Of<Versions>>,
    pub runtime: Option<Runtime<F>>,
    /// The operating systems that will do, such as "Ubuntu 22.04*". `*` stands for any text.
    pub os_images: Option<F::Of<Vec<String>>>,
    /// The architectures that will do, such as amd64.
    pub architectures: Option<F::Of<Vec<String>>>,
    /// The labels of each.
    pub labels: Option<F::Of<Labels<F>>>,
    /// The taints that they may have, written as in a pod.
    pub tolerations: Option<F::Of<Vec<Toleration>>>,
}

type Labels<F> = BTreeMap<String, <F as Fields>::Of<LabelValue>>;
type Amounts<F> = BTreeMap<String, <F as Fields>::Of<Amount>>;

/// A node's container runtime.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "")]
pub struct Runtime<F: Fields = Literal> {
    /// Such as containerd or cri-o.
    pub name: F::Of<Name>,
    pub version: Option<F::Of<Versions>>,
}

/// The namespace that is installed into.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "")]
pub struct OwnNamespace<F: Fields = Literal> {
    pub name: Option<F::Of<Namespace>>,
    pub labels: Option<F::Of<Labels<F>>>,
}

/// A value of the chart, or a field of the object. Only the operator's config may have it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Setting {
    pub path: ValuePath,
    /// The values that will do. null stands for not set. Without this, the path only has to be set.
    pub one_of: Option<Vec<Value>>,
    /// The field that the path names, and what it holds.
    #[serde(skip)]
    pub found: (Path, Value),
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Toleration {
    key: Option<String>,
    operator: Option<String>,
    value: Option<String>,
    effect: Option<String>,
    toleration_seconds: Option<i64>,
}

/// An object of any kind.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", bound = "")]
#[schemars(bound = "")]
pub struct NamedObject<F: Fields = Literal> {
    /// Any other version of this group that the cluster serves will do as well.
    pub api_version: F::Of<ApiVersion>,
    pub kind: F::Of<KindName>,
    /// In the operator's config, "*" stands for any.
    pub name: F::Of<ObjectName>,
    /// The install's own, if it is left out. "*" stands for any.
    pub namespace: Option<F::Of<AnyNamespace>>,
    /// The type of a status condition that has to be True, such as Ready.
    pub condition: Option<F::Of<ConditionType>>,
    /// With the name "*", only the objects that have these labels count. Only for the operator's config.
    pub labels: Option<F::Of<Labels<F>>>,
    /// The value, or one of the values, that each path has in the object. Only for the operator's config.
    pub has: Option<BTreeMap<ValuePath, Value>>,
}

/// A requirement that is ready to be judged.
pub struct Requirement {
    pub need: Need,
    /// The key under which the need is written.
    pub type_name: &'static str,
    pub severity: Option<Severity>,
    pub remedy: Option<String>,
    /// The field that its port or its key was read from.
    pub detail_origin: Option<Path>,
}

pub enum Need {
    Kubernetes(Versions),
    Api(Api),
    Crd(Crd),
    StorageClass(Class),
    IngressClass(Class),
    Secret(Data),
    ConfigMap(Data),
    Service(Service),
    Nodes(Nodes),
    Object(NamedObject),
    Namespace(OwnNamespace),
    UpgradeFrom(Versions),
    Value(Setting),
    AnyOf(Vec<Need>),
    Not(Box<Need>),
}

impl Need {
    fn of(written: WrittenRequirement) -> Option<Self> {
        let needs = [
            written.kubernetes.map(Self::Kubernetes),
            written.api.map(Self::Api),
            written.crd.map(Self::Crd),
            written.storage_class.map(Self::StorageClass),
            written.ingress_class.map(Self::IngressClass),
            written.secret.map(Self::Secret),
            written.config_map.map(Self::ConfigMap),
            written.service.map(Self::Service),
            written.nodes.map(Self::Nodes),
            written.object.map(Self::Object),
            written.namespace.map(Self::Namespace),
            written.upgrade_from.map(Self::UpgradeFrom),
            written.value.map(Self::Value),
            written.any_of.map(|all| Self::AnyOf(all.into_iter().filter_map(Self::of).collect())),
            written.not.and_then(|inner| Self::of(*inner)).map(|inner| Self::Not(Box::new(inner))),
        ];
        needs.into_iter().flatten().next()
    }

    /// Itself or, for `anyOf` and `not`, the plain needs in it.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::AnyOf(all) => all.iter().flat_map(Self::leaves).collect(),
            Self::Not(inner) => inner.leaves(),
            plain => vec![plain],
        }
    }

    pub fn settings(&mut self) -> Vec<&mut Setting> {
        match self {
            Self::AnyOf(all) => all.iter_mut().flat_map(Self::settings).collect(),
            Self::Not(inner) => inner.settings(),
            Self::Value(setting) => vec![setting],
            _ => Vec::new(),
        }
    }

    /// Whether it reads values or the fields of objects, which a chart's author may not.
    pub fn is_for_operator(&self) -> bool {
        self.leaves().into_iter().any(|need| match need {
            Self::Object(object) => object.has.is_some() || object.labels.is_some() || &*object.name == ANY,
            other => matches!(other, Self::Value(_)),
        })
    }
}

impl Requirement {
    pub fn read(value: &Value) -> Result<Self, Mistake> {
        let mut written: WrittenRequirement = typed::read(value)?;
        let (type_name, severity, remedy) = (type_of(value)?, written.action, written.remedy.take());
        let need = Need::of(written).ok_or_else(without_type)?;
        Ok(Self { need, type_name, severity, remedy, detail_origin: None })
    }
}

/// The one type that a requirement has. Its lists are held to their limit here too.
pub fn type_of(requirement: &Value) -> Result<&'static str, Mistake> {
    type_within(requirement, &mut Vec::new(), &mut 0)
}

/// `around` has the types that it lies in, and `leaves` counts the plain requirements.
fn type_within(requirement: &Value, around: &mut Vec<&str>, leaves: &mut usize) -> Result<&'static str, Mistake> {
    let present: Vec<&str> = TYPES.into_iter().filter(|name| !requirement[name].is_null()).collect();
    let name = match present[..] {
        [] => return Err(without_type()),
        [only] => only,
        _ => {
            let problem = format!("the requirement has {}. Make each an item of its own.", list(&present));
            return Err(Mistake::at("", problem));
        }
    };
    for (field, value) in requirement[name].entries() {
        if value.items().len().max(value.entries().count()) > MAX_ITEMS {
            let problem = format!("a requirement may have at most {MAX_ITEMS} {field}.");
            return Err(Mistake::at(Path::from(name).key(field), problem));
        }
    }
    let inner: Vec<_> = match name {
        "anyOf" => requirement[name]
            .items()
            .iter()
            .enumerate()
            .map(|(index, it)| (Path::from(name).index(index), it))
            .collect(),
        "not" => vec![(Path::from(name), &requirement[name])],
        _ => Vec::new(),
    };
    *leaves += usize::from(inner.is_empty());
    let own = &requirement[name];
    let problem = match name {
        _ if !around.is_empty() && requirement.entries().count() > 1 => {
            Some("action, remedy, when and unless belong to the whole requirement, beside anyOf or not.".to_owned())
        }
        _ if around.len() > MAX_DEPTH || *leaves > MAX_ITEMS => {
            Some(format!("anyOf and not may nest {MAX_DEPTH} deep, and hold {MAX_ITEMS} requirements in all."))
        }
        "anyOf" if inner.is_empty() => Some("anyOf is empty, so it could never hold.".to_owned()),
        "upgradeFrom" if around.contains(&"not") => Some(
            "a first install meets upgradeFrom, so not would refuse it. Write the versions that will do.".to_owned(),
        ),
        "object" if own["has"].is_object() && (own["kind"] == "Secret" || !own["kind"].is_string()) => {
            Some("has needs a fixed kind, and cannot read a Secret.".to_owned())
        }
        _ => None,
    };
    if let Some(problem) = problem {
        return Err(Mistake::at(name, problem));
    }
    around.push(name);
    for (path, inner) in inner {
        type_within(inner, around, leaves).map_err(|mistake| mistake.under(&path))?;
    }
    around.pop();
    Ok(name)
}

fn without_type() -> Mistake {
    Mistake::at("", format!("the requirement does not say what it requires. Give it one of {}.", TYPES.join(", ")))
}
