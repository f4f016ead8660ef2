//! A requirement as it is written. The comments on its fields are the descriptions in the JSON Schemas.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fields::{
    Amount, AnyNamespace, ApiVersion, ConditionType, CrdName, DataKey, KindName, LabelValue, MAX_ITEMS, Name,
    Namespace, ObjectName, Port, ServiceName, Versions,
};
use crate::formats::json::typed::{self, Mistake};
use crate::formats::json::{Json, Path};
use crate::formats::wording::list;

/// The keys that say what is required. A requirement has exactly one of them.
const TYPES: [&str; 10] =
    ["kubernetes", "api", "crd", "storageClass", "ingressClass", "secret", "configMap", "service", "nodes", "object"];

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
#[serde(deny_unknown_fields, bound = "")]
#[schemars(bound = "")]
pub struct Nodes<F: Fields = Literal> {
    /// How many there have to be. The default is 1.
    pub count: Option<F::Of<u32>>,
    /// The allocatable CPU of each.
    pub cpu: Option<F::Of<Amount>>,
    /// The allocatable memory of each.
    pub memory: Option<F::Of<Amount>>,
    /// The labels of each.
    pub labels: Option<F::Of<Labels<F>>>,
    /// The taints that they may have, written as in a pod.
    pub tolerations: Option<F::Of<Vec<Toleration>>>,
}

type Labels<F> = BTreeMap<String, <F as Fields>::Of<LabelValue>>;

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
    pub name: F::Of<ObjectName>,
    /// The install's own, if it is left out. "*" stands for any.
    pub namespace: Option<F::Of<AnyNamespace>>,
    /// The type of a status condition that has to be True, such as Ready.
    pub condition: Option<F::Of<ConditionType>>,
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
}

impl Requirement {
    pub fn read(value: &Value) -> Result<Self, Mistake> {
        let written: WrittenRequirement = typed::read(value)?;
        let type_name = type_of(value)?;
        let needs = [
            written.kubernetes.map(Need::Kubernetes),
            written.api.map(Need::Api),
            written.crd.map(Need::Crd),
            written.storage_class.map(Need::StorageClass),
            written.ingress_class.map(Need::IngressClass),
            written.secret.map(Need::Secret),
            written.config_map.map(Need::ConfigMap),
            written.service.map(Need::Service),
            written.nodes.map(Need::Nodes),
            written.object.map(Need::Object),
        ];
        let need = needs.into_iter().flatten().next().ok_or_else(without_type)?;
        Ok(Self { need, type_name, severity: written.action, remedy: written.remedy, detail_origin: None })
    }
}

/// The one type that a requirement has. Its lists are held to their limit here too.
pub fn type_of(requirement: &Value) -> Result<&'static str, Mistake> {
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
    Ok(name)
}

fn without_type() -> Mistake {
    Mistake::at("", format!("the requirement does not say what it requires. Give it one of {}.", TYPES.join(", ")))
}
