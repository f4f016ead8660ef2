//! PersistentVolumes, and whether one suits a claim.

use serde_json::Value;

use super::classes::named_class;
use crate::formats::json::{Json, tree};
use crate::k8s::{Object, kind, quantity, selector};
use crate::world::{Catalog, Record};

pub static VOLUMES: Catalog<Volume> = Catalog {
    name: "PersistentVolumes and their claims",
    kind: kind::VOLUME,
    selector: "",
    is_watched: false,
    entry: |volume| Some(Volume::of(volume)),
};

#[derive(Debug, PartialEq)]
pub struct Volume {
    pub name: String,
    pub labels: Value,
    /// A volume that is made by hand can carry a class for which there is no object.
    pub class: String,
    pub access_modes: Value,
    /// Null if there is none.
    pub claim_ref: Value,
    pub node_selector_terms: Value,
    pub phase: String,
    pub driver: String,
    pub is_never_attached: bool,
    capacity: i128,
    volume_mode: String,
    attributes_class: String,
    is_terminating: bool,
}

impl Record for Volume {
    fn heap_bytes(&self) -> usize {
        let texts = [&self.name, &self.class, &self.phase, &self.driver, &self.volume_mode, &self.attributes_class];
        let trees = [&self.labels, &self.access_modes, &self.claim_ref, &self.node_selector_terms];
        texts.map(String::len).into_iter().chain(trees.map(tree::cost)).sum()
    }

    fn keys(&self) -> Vec<String> {
        vec![self.class.clone()]
    }
}

impl Volume {
    pub fn of(volume: &Object) -> Self {
        let spec = &volume["spec"];
        Self {
            name: volume.name().to_owned(),
            labels: volume.labels().clone(),
            class: named_class(volume).unwrap_or_default().to_owned(),
            access_modes: spec["accessModes"].clone(),
            claim_ref: spec["claimRef"].clone(),
            node_selector_terms: spec.at("nodeAffinity.required.nodeSelectorTerms").clone(),
            phase: volume.at("status.phase").text().to_owned(),
            driver: spec.at("csi.driver").text().to_owned(),
            is_never_attached: spec["nfs"].is_object() || spec["hostPath"].is_object(),
            capacity: quantity::millis(spec.at("capacity.storage")).unwrap_or(0),
            volume_mode: spec["volumeMode"].text_or("Filesystem").to_owned(),
            attributes_class: spec["volumeAttributesClassName"].text().to_owned(),
            is_terminating: volume.is_terminating(),
        }
    }

    /// Why it cannot hold the claim whoever it is reserved for, as in "is too small".
    pub fn misfit(&self, claim: &Value) -> Option<&'static str> {
        let asked = &claim["spec"];
        if self.is_terminating {
            Some("is being deleted")
        } else if self.capacity < quantity::millis(asked.at("resources.requests.storage")).unwrap_or(0) {
            Some("is too small")
        } else if !asked["accessModes"].items().iter().all(|mode| self.access_modes.items().contains(mode)) {
            Some("has other access modes")
        } else if self.volume_mode != asked["volumeMode"].text_or("Filesystem") {
            Some("has another volumeMode")
        } else if self.attributes_class != asked["volumeAttributesClassName"].text() {
            Some("has another volumeAttributesClassName")
        } else {
            None
        }
    }

    /// Why the binder would not pick it for a claim of its class.
    pub fn obstacle(&self, claim: &Value) -> Option<&'static str> {
        if matches!(&*self.phase, "Released" | "Failed") {
            Some("has not been reclaimed from an earlier claim")
        } else if self.claim_ref["name"].is_truthy() {
            Some("belongs to another claim")
        } else if !selector::selects(claim.at("spec.selector"), &self.labels, |_| true) {
            Some("does not match the selector")
        } else {
            self.misfit(claim)
        }
    }
}
