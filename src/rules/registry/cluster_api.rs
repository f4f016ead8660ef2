//! Trust in Cluster API's objects: a Cluster's variables, and the files that kubeadm configs write.

use std::io::Read;

use serde_json::Value;

use super::settings::{Authority, Encoding, Field, Registry, Settings, Shape};
use crate::formats::base64;
use crate::json::{Json, Path};
use crate::k8s::Object;
use crate::rules::Context;
use crate::rules::secrets::Found;
use crate::unknown::Unknown;
use crate::wording::quote;

/// Variables belong to a class, and only these are known to give them these meanings.
const TANZU_CLASSES: [&str; 3] = ["tkg-", "tanzu", "builtin-generic-"];

pub fn of_cluster(cluster: &Object, context: &Context<'_>) -> Result<Settings, Unknown> {
    let (root, topology) = (Path::from("spec.topology"), cluster.at("spec.topology"));
    let class = topology["class"].text_or(topology.at("classRef.name").text());
    let mut settings =
        Settings { is_doubtful: !TANZU_CLASSES.iter().any(|it| class.starts_with(it)), ..Settings::default() };
    let mut lists = vec![
        (root.key("variables"), &topology["variables"]),
        (root.join("controlPlane.variables.overrides"), topology.at("controlPlane.variables.overrides")),
    ];
    for pools in ["workers.machineDeployments", "workers.machinePools"] {
        let pools =
            topology.at(pools).items().iter().enumerate().map(|(index, pool)| (root.join(pools).index(index), pool));
        lists.extend(pools.map(|(path, pool)| (path.join("variables.overrides"), pool.at("variables.overrides"))));
    }
    for (position, (path, list)) in lists.into_iter().enumerate() {
        let variable = |name| {
            list.named(name)
                .map_or((Path::default(), &Value::Null), |(index, it)| (path.index(index).key("value"), &it["value"]))
        };
        let for_nodes = add_trust(variable("trust"), cluster, &mut settings, context)?;
        add_repository(variable("imageRepository"), for_nodes, variable("trust").1, position == 0, &mut settings);
        add_additional(variable("additionalImageRegistries"), &mut settings)?;
        settings.has_proxy |= variable("proxy").1["httpsProxy"].is_truthy();
        settings.require_room()?;
        let (path, system) = variable("osConfiguration");
        for (index, entry) in system.at("trust.additionalTrustedCAs").items().iter().enumerate() {
            settings.require_room()?;
            let (path, reference) =
                (path.join("trust.additionalTrustedCAs").index(index).key("caCert"), entry.at("caCert.secretRef"));
            settings.authorities.extend(Authority::of(
                Field::new(path.key("content"), entry.at("caCert.content").text()),
                Encoding::Pem,
            ));
            let field = in_secret(
                path.key("secretRef"),
                cluster.namespace(),
                reference["name"].text(),
                reference["key"].text(),
                context,
            )?;
            settings.authorities.extend(field.and_then(|field| Authority::of(field, Encoding::Base64)));
        }
    }
    Ok(settings)
}

/// Returns the one CA that reaches the nodes.
fn add_trust(
    (path, trust): (Path, &Value),
    cluster: &Object,
    settings: &mut Settings,
    context: &Context<'_>,
) -> Result<Option<Authority>, Unknown> {
    let mut named: Vec<(&str, Authority)> = Vec::new();
    for (index, entry) in trust["additionalTrustedCAs"].items().iter().enumerate() {
        settings.require_room()?;
        let (path, name) = (path.key("additionalTrustedCAs").index(index), entry["name"].text());
        // On a Supervisor an entry has no data, and names a key of the cluster's Secret.
        if entry["data"].is_null() {
            let field = in_secret(
                path,
                cluster.namespace(),
                &format!("{}-user-trusted-ca-secret", cluster.name()),
                name,
                context,
            )?;
            settings.authorities.extend(field.and_then(|field| Authority::of(field, Encoding::Base64)));
        } else if let Some(authority) =
            Authority::of(Field::new(path.key("data"), entry["data"].text()), Encoding::Base64)
        {
            settings.authorities.push(authority.clone());
            named.push((name, authority));
        }
    }
    let winner = ["proxy", "imageRepository"].iter().find_map(|wanted| named.iter().rfind(|(name, _)| name == wanted));
    for (name, authority) in named.iter().filter(|(_, it)| winner.is_none_or(|(_, winner)| !winner.covers(it))) {
        let (problem, remedy) = match winner {
            Some((winner, _)) => (
                format!("nodes get only the last entry named {}", quote(winner)),
                "Put all the certificates in that entry, encoded once.",
            ),
            None => (format!("nodes get no entry named {}", quote(name)), "Name it imageRepository."),
        };
        settings.ignored.push(authority.field.finding(problem, remedy));
    }
    Ok(winner.map(|(_, authority)| authority.clone()))
}

fn add_repository(
    (path, repository): (Path, &Value),
    authority: Option<Authority>,
    trust: &Value,
    is_whole: bool,
    settings: &mut Settings,
) {
    let address = Field::new(path.key("host"), repository["host"].text());
    if address.value.is_empty() {
        return;
    }
    settings.addresses.push((address.clone(), Shape::Repository));
    let skip = (repository["tlsCertificateValidation"] == false)
        .then(|| Field::new(path.key("tlsCertificateValidation"), "false"));
    let reaches_nodes = trust["additionalTrustedCAs"].is_truthy();
    // An override shows only a part of what its nodes get.
    if is_whole {
        let remedy = "Add the registry's CA there, under the name imageRepository.";
        settings.ignored.extend(
            skip.iter()
                .filter(|_| !reaches_nodes)
                .map(|it| it.finding("it does not reach the nodes while trust.additionalTrustedCAs is empty", remedy)),
        );
        let options = [
            "add it in base64 to the variable trust, as the additionalTrustedCAs entry named imageRepository"
                .to_owned(),
            "set tlsCertificateValidation: false, which works only beside such an entry".to_owned(),
        ];
        settings.registries.push(Registry { address, authority, is_skipped: skip.is_some() && reaches_nodes, options });
    }
    settings.skips.extend(skip);
}

fn add_additional((path, registries): (Path, &Value), settings: &mut Settings) -> Result<(), Unknown> {
    // ytt leaves a null where it will put a value.
    for (index, entry) in registries.items().iter().enumerate().filter(|(_, entry)| !entry["host"].is_null()) {
        settings.require_room()?;
        let field = |key: &str| Field::new(path.index(index).key(key), &entry[key].printed());
        let (authority, is_skipped) =
            (Authority::of(field("caCert"), Encoding::Base64), entry["skipTlsVerify"] == true);
        settings.authorities.extend(authority.clone().filter(|_| !is_skipped));
        settings.addresses.push((field("host"), Shape::Host));
        settings.skips.extend(is_skipped.then(|| field("skipTlsVerify")));
        let options = ["set this entry's caCert to it, in base64".to_owned(), "set its skipTlsVerify: true".to_owned()];
        settings.registries.push(Registry { address: field("host"), authority, is_skipped, options });
    }
    Ok(())
}

/// The older kind of a Supervisor's clusters.
pub fn of_tanzu_cluster(cluster: &Object) -> Result<Settings, Unknown> {
    const LIST: &str = "spec.settings.network.trust.additionalTrustedCAs";
    let field =
        |(index, entry): (usize, &Value)| Field::new(Path::from(LIST).index(index).key("data"), entry["data"].text());
    let authorities =
        cluster.at(LIST).items().iter().enumerate().filter_map(|entry| Authority::of(field(entry), Encoding::Base64));
    let settings = Settings { authorities: authorities.collect(), ..Settings::default() };
    settings.require_room().map(|()| settings)
}

/// `files` is the dotted path of the list.
pub fn of_kubeadm(config: &Object, files: &str, context: &Context<'_>) -> Result<Settings, Unknown> {
    let mut settings = Settings::default();
    for (index, file) in config.at(files).items().iter().enumerate() {
        let (path, name, secret) = (Path::from(files).index(index), file["path"].text(), file.at("contentFrom.secret"));
        settings.require_room()?;
        let field = match secret {
            _ if !name.starts_with("/etc/containerd/")
                || !name.ends_with(".crt")
                || file["append"] == true
                || file["content"].text().contains("{{") =>
            {
                continue;
            }
            Value::Null => Some(Field::new(path.key("content"), file["content"].text())),
            _ => in_secret(
                path.key("contentFrom"),
                config.namespace(),
                secret["name"].text(),
                secret["key"].text(),
                context,
            )?,
        };
        settings.authorities.extend(field.and_then(|field| match file["encoding"].text() {
            "" => Authority::of(field, Encoding::Pem),
            // cloud-init decodes it, and drops spaces.
            "base64" => Authority::of(Field { value: field.value.replace(' ', ""), ..field }, Encoding::Base64),
            "gzip+base64" => Authority::of(Field { value: gunzipped(&field.value)?, ..field }, Encoding::Pem),
            _ => None,
        }));
    }
    Ok(settings)
}

fn gunzipped(text: &str) -> Option<String> {
    let mut pem = String::new();
    flate2::read::GzDecoder::new(&base64::decode(text)?[..]).take(1 << 20).read_to_string(&mut pem).ok()?;
    Some(pem)
}

/// `None` while it is not there: it may come later in the same apply.
fn in_secret(
    path: Path,
    namespace: &str,
    name: &str,
    key: &str,
    context: &Context<'_>,
) -> Result<Option<Field>, Unknown> {
    let secret = if name.is_empty() { Found::Missing } else { context.world.secret(namespace, name)? };
    let Found::Present(secret) = secret else { return Ok(None) };
    let source = Some(format!("key {} of Secret {name}, once that is decoded", quote(key)));
    Ok(Some(Field { source, is_secret: true, ..Field::new(path, &secret.data_text(key)) }))
}
