//! What operators create for their custom resources.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use crate::formats::json::{Json, typed};
use crate::formats::{placeholder, yaml};
use crate::install::{Install, Member, ObjectSet};
use crate::k8s::{ObjectKey, kind};

/// operators.yaml explains the fields.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Products {
    pub data: bool,
    pub pods: bool,
    secret: Option<String>,
    pub installs: bool,
    pub deploys: bool,
}

static TABLE: LazyLock<HashMap<String, Products>> = LazyLock::new(|| {
    let table = yaml::values(include_str!("operators.yaml")).expect("the table is valid YAML");
    typed::read(&table).expect("the table has only known fields")
});
static NOTHING: Products = Products { data: false, pods: false, secret: None, installs: false, deploys: false };
static ANYTHING: Products = Products { data: true, pods: true, secret: None, installs: false, deploys: false };

pub fn products_of(key: &ObjectKey) -> &'static Products {
    if !kind::is_custom_group(&key.group) {
        return &NOTHING;
    }
    TABLE.get(&format!("{}.{}", key.kind, key.group)).or_else(|| TABLE.get(&key.group)).unwrap_or(&ANYTHING)
}

/// The name of the one Secret that is made for `member`.
pub fn secret_of(member: &Member) -> Option<String> {
    let field = products_of(&member.key).secret.as_ref()?;
    let object = member.read();
    // An ExternalSecret can be for another kind of object.
    let is_secret = object.at("spec.target.manifest.kind").text_or("Secret") == "Secret";
    is_secret.then(|| object.at(field).text_or(&member.key.name).to_owned())
}

/// Whether it writes only into a Secret that exists.
pub fn only_fills_in(member: &Member) -> bool {
    member.read().at("spec.target.creationPolicy") == "Merge"
}

/// The keys of that Secret, if `member` lists them all.
pub fn keys_of(member: &Member) -> Option<Vec<String>> {
    let object = member.read();
    let (spec, template) = (&object["spec"], object.at("spec.target.template"));
    let keys = |map: &Value| map.entries().map(|(key, _)| key.clone()).collect::<Vec<_>>();
    let found = match object.kind() {
        "SealedSecret" if object.annotation("sealedsecrets.bitnami.com/patch").is_empty() => {
            [keys(&spec["encryptedData"]), keys(spec.at("template.data"))].concat()
        }
        "ExternalSecret" if spec.at("target.creationPolicy") != "Merge" && !template["templateFrom"].is_truthy() => {
            let is_replaced = template["data"].is_truthy() && template["mergePolicy"] != "Merge";
            if !is_replaced && spec["dataFrom"].is_truthy() {
                return None;
            }
            let fetched =
                spec["data"].items().iter().filter(|_| !is_replaced).map(|it| it["secretKey"].text().to_owned());
            fetched.chain(keys(&template["data"])).collect()
        }
        _ => return None,
    };
    Some(found).filter(|keys| !keys.is_empty() && !keys.iter().any(|key| placeholder::is_in_text(key)))
}

/// Whether an operator may make unknown objects for `member`. What Flux and Argo CD apply in a repository is known.
pub fn is_unfollowed(member: &Member, install: &Install) -> bool {
    !(products_of(&member.key).deploys && install.neighbours.are_followed)
}

/// Whether the install has a custom resource for which an operator may make workloads or Services.
pub fn has_operated_resource(install: &Install) -> bool {
    let is_operated = |member: &Member| products_of(&member.key).pods && is_unfollowed(member, install);
    let has_any = || super::own_sets(install).any(|objects| objects.members().iter().any(is_operated));
    *install.members.summary("operated resources", has_any)
}

/// Whether something in the cluster's input installs other software. It has to be of another kind than `besides`.
pub fn has_installer(install: &Install, besides: Option<&ObjectKey>) -> bool {
    let installers = |objects: &ObjectSet| {
        let keys = objects.members().iter().map(|member| &member.key).filter(|key| products_of(key).installs);
        keys.map(|key| key.kind.clone()).collect::<std::collections::BTreeSet<_>>()
    };
    let is_other = |kind: &String| besides.is_none_or(|key| key.kind != *kind);
    install.object_sets().any(|objects| objects.summary("installers", || installers(objects)).iter().any(is_other))
}
