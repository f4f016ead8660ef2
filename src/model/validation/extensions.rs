//! What extends the API server: CRDs and webhook configurations.

use serde_json::Value;

use super::{Faults, Field, Holds, metadata, syntax};
use crate::formats::json::Json;
use crate::formats::wording::quote;

/// `old` is the stored CRD, or null.
pub fn check_crd(crd: &Field<'_>, old: &Value, faults: &mut Faults) {
    let spec = crd.get("spec");
    for key in ["group", "names.plural", "names.kind", "scope", "versions"] {
        faults.require(&spec.get(key));
    }
    faults.one_of(&spec.get("scope"), &["Namespaced", "Cluster"]);
    let name = crd.get("metadata.name");
    let due = format!("{}.{}", spec.value.at("names.plural").text(), spec.value["group"].text());
    if name.text() != due && !due.starts_with('.') && !due.ends_with('.') {
        faults.wrong(&name, "the name of a CRD must be its plural and its group.", format!("Name it {}.", quote(&due)));
    }
    let versions = spec.get("versions");
    let listed = versions.items();
    if listed.is_empty() {
        return;
    }
    if listed.iter().filter(|version| version.value["storage"] == true).count() != 1 {
        faults.wrong(&versions, "a CRD must have exactly one version with storage: true.", "Mark one.");
    }
    for version in listed.iter().filter(|_| spec.value["preserveUnknownFields"] != true && old.is_null()) {
        faults.add_if_missing(Holds::OnCreate, &version.get("schema.openAPIV3Schema"));
    }
    let is_dropped = |stored: &&Value| versions.value.named(stored.text()).is_none();
    for stored in old.at("status.storedVersions").items().iter().filter(is_dropped) {
        let message = format!(
            "this drops version {}, which is in the live CRD's status.storedVersions, so objects may still be stored in it.",
            quote(stored.text())
        );
        let remedy = "Keep the version with served: false. To drop it later, first write each object again, and then take \
            the version out of status.storedVersions.";
        faults.wrong(&versions, message, remedy);
    }
}

pub fn check_webhooks(configuration: &Field<'_>, faults: &mut Faults) {
    for webhook in configuration.get("webhooks").items() {
        let name = webhook.get("name");
        faults.require_spelled(&name, &syntax::SUBDOMAIN);
        if !name.text().is_empty() && name.text().matches('.').count() < 2 {
            let message = format!("the name {} must be a domain with at least three segments.", name.shown());
            faults.wrong(&name, message, "Write it as in validate.example.com.");
        }
        faults.require(&webhook.get("sideEffects"));
        faults.require(&webhook.get("admissionReviewVersions"));
        faults.within(&webhook.get("timeoutSeconds"), 1..=30);
        let client = webhook.get("clientConfig");
        faults.exactly_one(&client, &["service", "url"]);
        if client.get("service").is_set() {
            faults.require(&client.get("service.name"));
            faults.require(&client.get("service.namespace"));
        }
        for selector in ["namespaceSelector", "objectSelector"] {
            metadata::check_selector(&webhook.get(selector), faults);
        }
    }
}
