//! Trust in Cluster API's objects: a Cluster's variables, and the files that kubeadm configs write.

use std::io::Read;

use serde_json::Value;

use super::settings::{Authority, Encoding, Field, MAX_ENTRIES, Registry, Settings, Shape, Usage};
use crate::formats::base64;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::Object;
use crate::model::secrets::Found;
use crate::rules::Context;
use crate::unknown::Unknown;

/// Variables belong to a class, and only these classes are known to give them Tanzu's meanings.
const TANZU_CLASSES: [&str; 3] = ["tkg-", "tanzu", "builtin-generic-"];

/// A variable's value and its path. The value is null if the variable is not set.
struct Variable<'a> {
    path: Path,
    value: &'a Value,
}

pub fn of_cluster(cluster: &Object, context: &Context<'_>) -> Result<Settings, Unknown> {
    let topology = cluster.at("spec.topology");
    let class = topology["class"].text_or(topology.at("classRef.name").text());
    let is_tanzu_class = TANZU_CLASSES.iter().any(|prefix| class.starts_with(prefix));
    let mut settings = Settings { is_doubtful: !is_tanzu_class, ..Settings::default() };
    for (position, path) in variable_lists(topology).into_iter().enumerate() {
        let variable = |name| match path.value_in(cluster).named(name) {
            Some((index, entry)) => Variable { path: path.index(index).key("value"), value: &entry["value"] },
            None => Variable { path: Path::default(), value: &Value::Null },
        };
        let trust = variable("trust");
        let repository = variable("imageRepository");
        let is_skipped = repository.value["tlsCertificateValidation"] == false;
        let for_nodes = add_trust(&trust, is_skipped, cluster, &mut settings, context)?;
        let is_override = position > 0;
        add_repository(&repository, for_nodes, &trust, is_override, &mut settings);
        add_additional(&variable("additionalImageRegistries"), &mut settings)?;
        add_system_trust(&variable("osConfiguration"), cluster, &mut settings, context)?;
        settings.has_proxy |= variable("proxy").value["httpsProxy"].is_truthy();
        settings.require_room()?;
    }
    Ok(settings)
}

/// The paths of the Cluster's own variables, and then of each list of overrides.
fn variable_lists(topology: &Value) -> Vec<Path> {
    let root = Path::from("spec.topology");
    let mut lists = vec![root.key("variables"), root.join("controlPlane.variables.overrides")];
    for pools in ["workers.machineDeployments", "workers.machinePools"] {
        for index in 0..topology.at(pools).items().len() {
            lists.push(root.join(pools).index(index).join("variables.overrides"));
        }
    }
    lists
}

/// Returns the one CA that reaches the nodes.
fn add_trust(
    trust: &Variable<'_>,
    is_skipped: bool,
    cluster: &Object,
    settings: &mut Settings,
    context: &Context<'_>,
) -> Result<Option<Authority>, Unknown> {
    let entries = trust.value["additionalTrustedCAs"].items();
    if entries.len() > MAX_ENTRIES {
        return Err(Settings::too_large());
    }
    let mut named: Vec<(&str, Authority)> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        settings.require_room()?;
        let path = trust.path.key("additionalTrustedCAs").index(index);
        let name = entry["name"].text();
        // On a Supervisor an entry has no data, and names a key of the cluster's Secret.
        if entry["data"].is_null() {
            let secret = format!("{}-user-trusted-ca-secret", cluster.name());
            let field = in_secret(path, cluster.namespace(), &secret, name, context)?;
            settings.authorities.extend(field.and_then(|field| Authority::of(field, Encoding::Base64)));
        } else if let Some(authority) =
            Authority::of(Field::new(path.key("data"), entry["data"].text()), Encoding::Base64)
        {
            named.push((name, authority));
        }
    }
    let winner = ["proxy", "imageRepository"].iter().find_map(|wanted| named.iter().rfind(|(name, _)| name == wanted));
    settings.has_proxy |= winner.is_some_and(|(name, _)| *name == "proxy");
    for (name, authority) in &named {
        let is_replaced = winner.is_some_and(|(_, used)| used.field.path != authority.field.path);
        settings.authorities.push(authority.clone().doubt_if(is_replaced || is_skipped));
        match winner {
            Some((_, used)) if used.covers(authority) => {}
            Some((used_name, _)) => {
                let message = format!("nodes do not get this CA, but only the last entry named {}", quote(used_name));
                let remedy = "Put all the certificates in that entry, encoded once.";
                settings.ignored.push(authority.field.finding(message, remedy));
            }
            None => {
                let message = format!("nodes do not get a CA that is named {}", quote(name));
                settings.ignored.push(authority.field.finding(message, "Name it imageRepository."));
            }
        }
    }
    Ok(winner.map(|(_, authority)| authority.clone()))
}

fn add_repository(
    repository: &Variable<'_>,
    authority: Option<Authority>,
    trust: &Variable<'_>,
    is_override: bool,
    settings: &mut Settings,
) {
    let address = Field::new(repository.path.key("host"), repository.value["host"].text());
    if address.value.is_empty() {
        return;
    }
    settings.addresses.push((address.clone(), Shape::Repository));
    let has_authorities = trust.value["additionalTrustedCAs"].is_truthy();
    let asks_to_skip = repository.value["tlsCertificateValidation"] == false;
    if asks_to_skip {
        let skip = Field::new(repository.path.key("tlsCertificateValidation"), "false");
        if !has_authorities && !is_override {
            let message = "tlsCertificateValidation does not reach the nodes while trust.additionalTrustedCAs is empty";
            settings
                .ignored
                .push(skip.finding(message, "Add the registry's CA there, under the name imageRepository."));
        }
        settings.skips.push(skip);
    }
    // An override shows only a part of what its nodes get.
    if !is_override {
        settings.registries.push(Registry {
            address,
            authority,
            is_skipped: asks_to_skip && has_authorities,
            usage: Usage::Nodes,
            how_to_trust: "add the CA in base64 to trust.additionalTrustedCAs, named imageRepository".to_owned(),
            how_to_skip: "set tlsCertificateValidation: false, which works only beside such an entry".to_owned(),
        });
    }
}

fn add_additional(registries: &Variable<'_>, settings: &mut Settings) -> Result<(), Unknown> {
    // ytt leaves a null where it will put a value.
    for (index, entry) in registries.value.items().iter().enumerate().filter(|(_, entry)| !entry["host"].is_null()) {
        settings.require_room()?;
        let field = |key: &str| Field::new(registries.path.index(index).key(key), &entry[key].printed());
        let authority = Authority::of(field("caCert"), Encoding::Base64);
        let is_skipped = entry["skipTlsVerify"] == true;
        if is_skipped {
            settings.skips.push(field("skipTlsVerify"));
        } else {
            settings.authorities.extend(authority.clone());
        }
        settings.addresses.push((field("host"), Shape::Host));
        settings.registries.push(Registry {
            address: field("host"),
            authority,
            is_skipped,
            usage: Usage::Nodes,
            how_to_trust: "set this entry's caCert to the CA in base64".to_owned(),
            how_to_skip: "set its skipTlsVerify: true".to_owned(),
        });
    }
    Ok(())
}

/// Newer Supervisor classes take CAs in the variable `osConfiguration`.
fn add_system_trust(
    system: &Variable<'_>,
    cluster: &Object,
    settings: &mut Settings,
    context: &Context<'_>,
) -> Result<(), Unknown> {
    for (index, entry) in system.value.at("trust.additionalTrustedCAs").items().iter().enumerate() {
        settings.require_room()?;
        let path = system.path.join("trust.additionalTrustedCAs").index(index).key("caCert");
        let inline = Field::new(path.key("content"), entry.at("caCert.content").text());

        let name = entry.at("caCert.secretRef.name").text();
        let key = entry.at("caCert.secretRef.key").text();
        let stored = in_secret(path.key("secretRef"), cluster.namespace(), name, key, context)?;
        let given =
            [Authority::of(inline, Encoding::Pem), stored.and_then(|field| Authority::of(field, Encoding::Base64))];
        // The classes are closed source, and these encodings are known only from examples.
        settings.authorities.extend(given.into_iter().flatten().map(|authority| authority.doubt_if(true)));
    }
    Ok(())
}

/// TanzuKubernetesCluster is the older kind of a Supervisor's clusters.
pub fn of_tanzu_cluster(cluster: &Object) -> Result<Settings, Unknown> {
    const LIST: &str = "spec.settings.network.trust.additionalTrustedCAs";
    let mut settings = Settings::default();
    for (index, entry) in cluster.at(LIST).items().iter().enumerate() {
        settings.require_room()?;
        let field = Field::new(Path::from(LIST).index(index).key("data"), entry["data"].text());
        settings.authorities.extend(Authority::of(field, Encoding::Base64));
    }
    Ok(settings)
}

/// `files` is the dotted path of the config's list of files.
pub fn of_kubeadm(config: &Object, files: &str, context: &Context<'_>) -> Result<Settings, Unknown> {
    let mut settings = Settings::default();
    for (index, file) in config.at(files).items().iter().enumerate().filter(|(_, file)| is_whole_authority(file)) {
        settings.require_room()?;
        let path = Path::from(files).index(index);
        let secret = file.at("contentFrom.secret");
        let field = if secret.is_null() {
            Some(Field::new(path.key("content"), file["content"].text()))
        } else {
            in_secret(
                path.key("contentFrom"),
                config.namespace(),
                secret["name"].text(),
                secret["key"].text(),
                context,
            )?
        };
        settings.authorities.extend(field.and_then(|field| match file["encoding"].text() {
            "" => Authority::of(field, Encoding::Pem),
            // cloud-init drops spaces when it decodes the file.
            "base64" => Authority::of(Field { value: field.value.replace(' ', ""), ..field }, Encoding::Base64),
            "gzip+base64" => Authority::of(Field { value: gunzipped(&field.value)?, ..field }, Encoding::Pem),
            _ => None,
        }));
    }
    Ok(settings)
}

/// Whether `file` is a CA for containerd, and is neither appended to another file nor a template.
fn is_whole_authority(file: &Value) -> bool {
    let name = file["path"].text();
    let is_authority = name.starts_with("/etc/containerd/") && name.ends_with(".crt");
    is_authority && file["append"] != true && !file["content"].text().contains("{{")
}

fn gunzipped(text: &str) -> Option<String> {
    let mut pem = String::new();
    flate2::read::GzDecoder::new(&base64::decode(text)?[..]).take(1 << 20).read_to_string(&mut pem).ok()?;
    Some(pem)
}

/// Returns `None` if the Secret is missing, since it may come later in the same apply.
fn in_secret(
    path: Path,
    namespace: &str,
    name: &str,
    key: &str,
    context: &Context<'_>,
) -> Result<Option<Field>, Unknown> {
    let secret = if name.is_empty() { Found::Missing } else { context.world.secret(namespace, name)? };
    let Found::Present(secret) = secret else { return Ok(None) };
    let source = Some(format!("the decoded key {} of Secret {}", quote(key), quote(name)));
    Ok(Some(Field { source, is_secret: true, ..Field::new(path, &secret.data_text(key)) }))
}
