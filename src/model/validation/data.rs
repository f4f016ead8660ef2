//! ConfigMaps and Secrets. No message holds a value.

use serde::de::IgnoredAny;

use super::{Faults, Field, Holds, syntax};
use crate::formats::base64;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::Object;

const MAX_BYTES: usize = 1 << 20;

pub fn check_config_map(config_map: &Object, faults: &mut Faults) {
    check_entries(config_map, "data", "binaryData", faults);
    for (key, entry) in Field::root(config_map).get("binaryData").entries() {
        if entry.is_set() && !config_map["data"][key].is_null() {
            faults.wrong(&entry, format!("key {} is in both data and binaryData.", quote(key)), "Keep one.");
        }
    }
}

pub fn check_secret(secret: &Object, faults: &mut Faults) {
    check_entries(secret, "stringData", "data", faults);
    let root = Field::root(secret);
    let secret_type = secret["type"].text();
    let required: &[&str] = match secret_type {
        "kubernetes.io/tls" => &["tls.crt", "tls.key"],
        "kubernetes.io/dockerconfigjson" => &[".dockerconfigjson"],
        "kubernetes.io/dockercfg" => &[".dockercfg"],
        "kubernetes.io/ssh-auth" => &["ssh-privatekey"],
        "kubernetes.io/basic-auth" if !secret.has_data("username") => &["password"],
        _ => &[],
    };
    for &key in required {
        let holder = if secret["stringData"].get(key).is_some() { "stringData" } else { "data" };
        let entry = root.get(holder).entry(key);
        let is_not_json =
            |bytes: Vec<u8>| serde_json::from_str::<IgnoredAny>(&String::from_utf8_lossy(&bytes)).is_err();
        if !secret.has_data(key) {
            let message = format!("a Secret of type {secret_type} requires the key {key}.");
            faults.add(Holds::IfWhole, &entry, message, "Add it, or use the type Opaque.");
        } else if key.starts_with(".docker") && secret.data(key).is_some_and(is_not_json) {
            faults.wrong(
                &entry,
                format!("{key} is not valid JSON."),
                "Write a Docker config, and encode it only once.",
            );
        }
    }
    if secret_type == "kubernetes.io/service-account-token" {
        faults.require(&root.get("metadata.annotations").entry("kubernetes.io/service-account.name"));
    }
}

fn check_entries(object: &Object, plain: &str, encoded: &str, faults: &mut Faults) {
    let root = Field::root(object);
    let mut bytes = 0;
    for holder in [plain, encoded] {
        for (key, entry) in root.get(holder).entries().into_iter().filter(|(_, entry)| entry.is_set()) {
            if !(syntax::DATA_KEY.accepts)(key) {
                let message = format!("{} is not a valid {}.", quote(key), syntax::DATA_KEY.noun);
                faults.wrong(&entry, message, syntax::DATA_KEY.remedy(key));
            }
            if holder == plain {
                bytes += entry.text().len();
            } else if object[plain][key].is_null() {
                // The plain value of the same key would replace this one.
                bytes += base64::decode(entry.text()).map_or(0, |decoded| decoded.len());
            }
        }
    }
    if bytes > MAX_BYTES {
        let message = format!("the data is too long: {bytes} bytes, of at most {MAX_BYTES}.");
        faults.wrong(&root.get("data"), message, "Split it, or put it in a volume or an image.");
    }
}
