//! Trust in kapp-controller's and the TKR controller's settings, and the fetches that rely on them.

use std::net::Ipv6Addr;
use std::sync::Arc;

use serde_json::Value;

use super::settings::{Authority, Encoding, Field, Registry, Settings, Shape, Usage};
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::url::Host;
use crate::k8s::{Object, kind};
use crate::model::pod;
use crate::model::secrets::Found;
use crate::rules::Context;
use crate::unknown::Unknown;

pub const KAPP_CONFIG: &str = "kapp-controller-config";
pub const TKR_CONFIG: &str = "tkr-controller-config";
/// Where kapp-controller usually runs, and so reads its settings.
const KAPP_NAMESPACES: [&str; 2] = ["tkg-system", "kapp-controller"];
const TKR_CONTROLLERS: [&str; 2] = ["tkr-source-controller-manager", "tkr-controller-manager"];
const MAX_HOSTS: usize = 1_000;
const MAX_FETCHES: usize = 16;

/// A key of a settings ConfigMap or Secret, or of a KappControllerConfig.
fn field(config: &Object, key: &str) -> Field {
    const IN_CUSTOM: &str = "spec.kappController.config";
    if config.kind() == "KappControllerConfig" {
        return Field::new(Path::from(IN_CUSTOM).key(key), &config.at(IN_CUSTOM)[key].printed());
    }
    let path = Path::from(if config["stringData"][key].is_null() { "data" } else { "stringData" }).key(key);
    Field { is_secret: config.is(kind::SECRET), ..Field::new(path, &config.data_text(key)) }
}

/// The entries of `dangerousSkipTLSVerify`, which is a list of hosts, not a boolean.
pub fn skipped_hosts(config: &Object) -> Vec<Field> {
    let list = field(config, "dangerousSkipTLSVerify");
    let entries =
        list.value.split(',').map(str::trim).filter(|entry| !entry.is_empty() && !entry.eq_ignore_ascii_case("false"));
    entries
        .take(MAX_HOSTS)
        .map(|entry| Field { is_secret: list.is_secret, ..Field::new(list.path.clone(), entry) })
        .collect()
}

pub fn is_host(entry: &str) -> bool {
    // A bare IPv6 address stands for all of its ports.
    let is_address = Host::parse(entry).is_some() || entry.parse::<Ipv6Addr>().is_ok();
    is_address && !["true", "yes", "on", "1", "all"].contains(&entry.to_ascii_lowercase().as_str())
}

pub fn of_kapp_config(config: &Object, context: &Context<'_>) -> Settings {
    let authority = Authority::of(field(config, "caCerts"), Encoding::Pem);
    let skips: Vec<_> = skipped_hosts(config).into_iter().filter(|entry| is_host(&entry.value)).take(1).collect();
    let is_hidden = config.is(kind::CONFIG_MAP)
        && matches!(context.world.secret(config.namespace(), KAPP_CONFIG), Ok(Found::Present(_)));
    let mut ignored = Vec::new();
    if let Some(first) = authority.as_ref().map(|authority| &authority.field).or(skips.first()) {
        if is_hidden {
            let message = format!("Secret {KAPP_CONFIG} exists, and hides this whole ConfigMap");
            ignored.push(first.finding(message, "Put these settings in that Secret."));
        }
        ignored.extend(unreadable_keys(config));
    }
    Settings {
        authorities: authority.into_iter().collect(),
        skips,
        ignored,
        is_doubtful: is_hidden,
        ..Settings::default()
    }
}

/// kapp-controller discards the whole config if it cannot parse one of these keys.
fn unreadable_keys(config: &Object) -> Vec<Finding> {
    let mut findings = Vec::new();
    let options = field(config, "kappDeployRawOptions");
    if !options.value.is_empty() && serde_json::from_str::<Option<Vec<String>>>(&options.value).is_err() {
        let message = "kappDeployRawOptions is not a JSON list of strings, so kapp-controller discards all settings";
        findings.push(options.finding(message, "Write it as [\"--option\"]."));
    }
    for key in ["appDefaultSyncPeriod", "appMinimumSyncPeriod", "packageInstallDefaultSyncPeriod"] {
        let period = field(config, key);
        if !period.value.is_empty() && !is_go_duration(&period.value) {
            let message = format!("{key} is not a valid duration, so kapp-controller discards all settings");
            findings.push(period.finding(message, "Write it in hours, minutes or seconds, such as 24h or 90s."));
        }
    }
    findings
}

fn is_go_duration(text: &str) -> bool {
    let is_number = |c: char| c.is_ascii_digit() || c == '.';
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let mut units = unsigned.split(is_number).filter(|unit| !unit.is_empty());
    let has_known_units = units.all(|unit| ["ns", "us", "µs", "μs", "ms", "s", "m", "h"].contains(&unit));
    unsigned == "0" || (unsigned.starts_with(is_number) && !unsigned.ends_with(is_number) && has_known_units)
}

pub fn of_tkr_config(config: &Object, context: &Context<'_>) -> Settings {
    let authority = Authority::of(field(config, "caCerts"), Encoding::Pem);
    let mut settings = Settings { authorities: authority.iter().cloned().collect(), ..Settings::default() };
    let address = field(config, "imageRepository");
    if address.value.is_empty() {
        return settings;
    }
    let skips_verification = |name: &str| {
        let Ok(Some(controller)) = context.world.get(kind::DEPLOYMENT, config.namespace(), name) else {
            return false;
        };
        pod::containers(controller.at("spec.template.spec"))
            .any(|container| pod::has_switch(container.value, "skip-verify-registry-cert"))
    };
    settings.addresses.push((address.clone(), Shape::Repository));
    settings.registries.push(Registry {
        address,
        authority,
        is_skipped: TKR_CONTROLLERS.into_iter().any(skips_verification),
        usage: Usage::Controller,
        how_to_trust: "put the CA's PEM in caCerts and restart the controller".to_owned(),
        how_to_skip: "give the controller --skip-verify-registry-cert".to_owned(),
    });
    settings
}

/// The settings that the fetches of a PackageRepository or an App rely on.
pub fn of_fetches(object: &Object, context: &Context<'_>) -> Result<Settings, Unknown> {
    let mut settings = Settings::default();
    for address in fetched_images(object).take(MAX_FETCHES) {
        settings.addresses.push((address.clone(), Shape::Image));
        let first_segment = address.value.split_once('/').map_or("", |(first, _)| first);
        // A first segment without a dot or a colon is a Docker Hub account.
        let Some(host) = Host::parse(first_segment).filter(|_| first_segment.contains(['.', ':'])) else { continue };
        if context.listed(host, true).is_none() {
            continue;
        }
        let mut is_skipped = false;
        let mut authority = None;
        if let Some(config) = kapp_config(object.namespace(), context)? {
            is_skipped =
                skipped_hosts(&config).iter().any(|entry| entry.value == first_segment || entry.value == host.name);
            let source = Some(format!("caCerts of {KAPP_CONFIG}"));
            authority = Authority::of(Field { source, ..field(&config, "caCerts") }, Encoding::Pem);
            settings.has_proxy = !field(&config, "httpsProxy").value.is_empty();
        }
        settings.registries.push(Registry {
            address,
            authority,
            is_skipped,
            usage: Usage::Controller,
            how_to_trust: format!("add the CA's PEM to caCerts in {KAPP_CONFIG}"),
            how_to_skip: "list the host in dangerousSkipTLSVerify there".to_owned(),
        });
    }
    Ok(settings)
}

/// An App has a list of fetch steps, and a PackageRepository has a single one.
fn fetched_images(object: &Object) -> impl Iterator<Item = Field> {
    let root = Path::from("spec.fetch");
    let steps: Vec<(Path, &Value)> = match object.at("spec.fetch") {
        Value::Array(steps) => steps.iter().enumerate().map(|(index, step)| (root.index(index), step)).collect(),
        step => vec![(root, step)],
    };
    let images = steps.into_iter().flat_map(|(path, step)| {
        ["imgpkgBundle.image", "image.url"].map(|key| Field::new(path.join(key), step.at(key).text()))
    });
    images.filter(|image| !image.value.is_empty())
}

/// The Secret or ConfigMap that kapp-controller reads. One that the install brings comes before a stored one.
fn kapp_config(namespace: &str, context: &Context<'_>) -> Result<Option<Arc<Object>>, Unknown> {
    let namespaces = || KAPP_NAMESPACES.into_iter().chain([namespace]);
    let incoming = |namespace| {
        [kind::SECRET, kind::CONFIG_MAP]
            .iter()
            .find_map(|kind| context.world.incoming(kind, namespace, KAPP_CONFIG).transpose())
    };
    if let Some(config) = namespaces().find_map(incoming) {
        return config.map(Some);
    }
    for namespace in namespaces() {
        if let Found::Present(secret) = context.world.secret(namespace, KAPP_CONFIG)? {
            return Ok(Some(secret));
        }
        if let Some(config) = context.world.get(kind::CONFIG_MAP, namespace, KAPP_CONFIG)? {
            return Ok(Some(config));
        }
    }
    Ok(None)
}
