//! Trust in kapp-controller's and the TKR controller's settings, and the fetches that rely on them.

use std::sync::Arc;

use serde_json::Value;

use super::settings::{Authority, Encoding, Field, Registry, Settings, Shape};
use crate::formats::url::Host;
use crate::json::{Json, Path};
use crate::k8s::{Object, kind};
use crate::rules::secrets::Found;
use crate::rules::{Context, pod};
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

/// The entries of `dangerousSkipTLSVerify`, which is a list of hosts and no boolean.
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
    Host::parse(entry).is_some() && !["true", "yes", "on", "1", "all"].contains(&entry.to_ascii_lowercase().as_str())
}

pub fn of_kapp_config(config: &Object, context: &Context<'_>) -> Settings {
    let authority = Authority::of(field(config, "caCerts"), Encoding::Pem);
    let skips: Vec<_> = skipped_hosts(config).into_iter().filter(|entry| is_host(&entry.value)).take(1).collect();
    let mut ignored = Vec::new();
    if let Some(first) = authority.as_ref().map(|it| &it.field).or(skips.first()) {
        if config.is(kind::CONFIG_MAP)
            && matches!(context.world.secret(config.namespace(), KAPP_CONFIG), Ok(Found::Present(_)))
        {
            ignored.push(first.finding(
                format_args!("Secret {KAPP_CONFIG} exists, and hides this whole ConfigMap"),
                "Put these settings in that Secret.",
            ));
        }
        let options = field(config, "kappDeployRawOptions");
        if !options.value.is_empty() && serde_json::from_str::<Vec<String>>(&options.value).is_err() {
            ignored.push(options.finding(
                "it is no JSON list of strings, so kapp-controller discards all these settings",
                "Write it as [\"--option\"].",
            ));
        }
    }
    Settings { authorities: authority.into_iter().collect(), skips, ignored, ..Settings::default() }
}

pub fn of_tkr_config(config: &Object, context: &Context<'_>) -> Settings {
    let (address, authority) =
        (field(config, "imageRepository"), Authority::of(field(config, "caCerts"), Encoding::Pem));
    let mut settings = Settings { authorities: authority.iter().cloned().collect(), ..Settings::default() };
    if !address.value.is_empty() {
        let options = [
            "put its PEM in caCerts and restart the controller".to_owned(),
            "give the controller --skip-verify-registry-cert".to_owned(),
        ];
        settings.addresses.push((address.clone(), Shape::Repository));
        let skips = |name: &&str| {
            let Ok(Some(controller)) = context.world.get(kind::DEPLOYMENT, config.namespace(), name) else {
                return false;
            };
            pod::containers(controller.at("spec.template.spec"))
                .any(|it| pod::has_switch(it.value, "skip-verify-registry-cert"))
        };
        settings.registries.push(Registry {
            address,
            authority,
            is_skipped: TKR_CONTROLLERS.iter().any(skips),
            options,
        });
    }
    settings
}

/// For a PackageRepository or an App.
pub fn of_fetches(object: &Object, context: &Context<'_>) -> Result<Settings, Unknown> {
    let (root, fetch) = (Path::from("spec.fetch"), object.at("spec.fetch"));
    let steps =
        fetch.items().iter().enumerate().map(|(index, step)| (root.index(index), step)).chain([(root.clone(), fetch)]);
    let fields = |(path, step): (Path, &Value)| {
        ["imgpkgBundle.image", "image.url"].map(|key| Field::new(path.join(key), step.at(key).text()))
    };
    let mut settings = Settings::default();
    for address in steps.flat_map(fields).filter(|field| !field.value.is_empty()).take(MAX_FETCHES) {
        settings.addresses.push((address.clone(), Shape::Image));
        // A first segment without a dot or a colon is a Docker Hub account.
        let first = address.value.split_once('/').map_or("", |(first, _)| first);
        let Some(host) =
            Host::parse(first).filter(|host| first.contains(['.', ':']) && context.listed(*host, true).is_some())
        else {
            continue;
        };
        let config = kapp_config(object.namespace(), context)?;
        let is_skipped = config
            .iter()
            .flat_map(|it| skipped_hosts(it))
            .any(|entry| entry.value == first || entry.value == host.name);
        settings.has_proxy = config.as_ref().is_some_and(|config| !field(config, "httpsProxy").value.is_empty());
        let authority = config.and_then(|config| Authority::of(field(&config, "caCerts"), Encoding::Pem));
        let options = [
            format!("add its PEM to caCerts in {KAPP_CONFIG}"),
            "list the host in dangerousSkipTLSVerify there".to_owned(),
        ];
        settings.registries.push(Registry { address, authority, is_skipped, options });
    }
    Ok(settings)
}

fn kapp_config(namespace: &str, context: &Context<'_>) -> Result<Option<Arc<Object>>, Unknown> {
    let namespaces = || KAPP_NAMESPACES.into_iter().chain([namespace]);
    let local = |namespace| {
        [kind::SECRET, kind::CONFIG_MAP]
            .iter()
            .find_map(|kind| context.world.incoming(kind, namespace, KAPP_CONFIG).transpose())
    };
    if let Some(config) = namespaces().find_map(local) {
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
