//! Finds the cluster and the credentials as kubectl does.
//!
//! kube's loader refuses much that kubectl takes, and its errors quote the file. So the context is chosen here, and
//! kube gets only its cluster and its user, in the form that client-go gives them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow, bail};
use http::{HeaderValue, Request, header};
use hyper_util::client::proxy::matcher::Matcher;
use kube::client::{Body, ClientBuilder};
use kube::config::Kubeconfig;
use serde_json::{Map, Value, json};
use tower::util::MapRequestLayer;

use crate::formats::json::Json;
use crate::formats::url::Host;
use crate::formats::wording::{did_you_mean, quote};
use crate::input::{self, File};

const ADVICE: &str = "Set KUBECONFIG, or give --kubeconfig and --context";
const PATH_FIELDS: [&str; 4] = ["certificate-authority", "client-certificate", "client-key", "tokenFile"];
const BASE64_FIELDS: [&str; 3] = ["certificate-authority-data", "client-certificate-data", "client-key-data"];

type Fields = Map<String, Value>;

/// The kubeconfig files with their paths. The first file that defines a name or the current context wins.
struct Kubeconfigs(Vec<(PathBuf, Value)>);

/// Which `http://` servers get the kubeconfig's credentials.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlainHttp {
    /// As with kubectl.
    None,
    /// A proxy in the webhook's own pod.
    Loopback,
}

/// `explicit` is the file of `--kubeconfig`, and `context` the name of `--context`.
pub async fn load(explicit: Option<&PathBuf>, context: Option<&str>, plain: PlainHttp) -> anyhow::Result<kube::Config> {
    let files = Kubeconfigs::read(explicit)?;
    let context = match context.filter(|name| !name.is_empty()).or_else(|| files.current_context()) {
        Some(name) => files.require("context", name)?,
        None => Fields::new(),
    };
    let namespace = text(&context, "namespace");
    let cluster_name = text(&context, "cluster");
    if cluster_name.is_empty() {
        if explicit.is_none() && std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() {
            return in_cluster(namespace);
        }
        let cause = if files.0.is_empty() { "there is no kubeconfig" } else { "no context with a cluster is selected" };
        bail!("found no cluster: {cause}. {ADVICE}");
    }
    let mut cluster = files.require("cluster", cluster_name)?;
    let mut user = files.find("user", text(&context, "user")).unwrap_or_default();
    complete_server(&mut cluster, &mut user, plain)
        .with_context(|| format!("cannot use cluster {}", quote(cluster_name)))?;
    choose_credentials(&mut user)?;

    let explicit_proxy = text(&cluster, "proxy-url").parse().ok();
    let mut config = load_with_kube(cluster, user, namespace).await?;
    if explicit_proxy.is_some() {
        // kube lets NO_PROXY override the kubeconfig's own proxy, and kubectl does not.
        config.proxy_url = explicit_proxy;
    } else if should_bypass_proxy(&config) {
        config.proxy_url = None;
    }
    // kube's own error would quote the proxy's password.
    if let Some(proxy) = &config.proxy_url
        && !matches!(proxy.scheme_str(), Some("http" | "https"))
    {
        bail!("cannot use the proxy {}: only http:// and https:// proxies are supported", quote(&proxy.to_string()));
    }
    Ok(config)
}

/// Reads a token file for each request, since the token rotates. kube would send the white space around it too.
pub fn client(mut config: kube::Config) -> Result<kube::Client, kube::Error> {
    let Some(path) = config.auth_info.token_file.take() else { return config.try_into() };
    let mut last = bearer_in(&path);
    let authorize = move |mut request: Request<Body>| {
        // As with client-go, the last token holds while the file is being replaced.
        last = bearer_in(&path).or(last.take());
        request.headers_mut().extend(last.clone().map(|bearer| (header::AUTHORIZATION, bearer)));
        request
    };
    Ok(ClientBuilder::try_from(config)?.with_layer(&MapRequestLayer::new(authorize)).build())
}

fn bearer_in(path: &str) -> Option<HeaderValue> {
    let token = std::fs::read_to_string(path).ok().filter(|token| !token.trim().is_empty())?;
    let mut bearer = HeaderValue::try_from(format!("Bearer {}", token.trim())).ok()?;
    bearer.set_sensitive(true);
    Some(bearer)
}

fn in_cluster(namespace: &str) -> anyhow::Result<kube::Config> {
    let mut config = kube::Config::incluster().context("cannot use the pod's service account")?;
    if !namespace.is_empty() {
        config.default_namespace = namespace.to_owned();
    }
    Ok(config)
}

async fn load_with_kube(cluster: Fields, user: Fields, namespace: &str) -> anyhow::Result<kube::Config> {
    let namespace = if namespace.is_empty() { "default" } else { namespace };
    let chosen = json!({
        "current-context": "chosen",
        "contexts": [{"name": "chosen", "context": {"cluster": "chosen", "user": "chosen", "namespace": namespace}}],
        "clusters": [{"name": "chosen", "cluster": cluster}],
        "users": [{"name": "chosen", "user": user}],
    });
    // Only the field is named, because serde's own message quotes the value, which may be a credential.
    let kubeconfig: Kubeconfig = serde_path_to_error::deserialize(chosen).map_err(|error| {
        let path = error.path().to_string();
        let field = path.split_once("].").map_or(path.as_str(), |(_, field)| field);
        anyhow!("cannot use the kubeconfig: {field} is not valid")
    })?;
    let config = kube::Config::from_custom_kubeconfig(kubeconfig, &Default::default()).await;
    config.map_err(|error| anyhow!("cannot use the kubeconfig: {error}"))
}

impl Kubeconfigs {
    fn read(explicit: Option<&PathBuf>) -> anyhow::Result<Self> {
        let mut files = Vec::new();
        for path in explicit.map_or_else(default_paths, |path| vec![path.clone()]) {
            let name = path.display().to_string();
            let bytes = match std::fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound && explicit.is_none() => continue,
                Err(error) => bail!("found no cluster: cannot read {name}: {error}. {ADVICE}"),
                Ok(bytes) => bytes,
            };
            let file = File::of_bytes(name, Some(path.clone()), false, bytes);
            let file = file.map_err(|problem| anyhow!("cannot use the kubeconfig {problem}"))?;
            input::documents(&file.text, |document| files.push((path.clone(), document.value))).map_err(|error| {
                anyhow!("cannot use the kubeconfig {}:{}: it is not valid YAML", file.name, error.line)
            })?;
        }
        Ok(Self(files))
    }

    fn current_context(&self) -> Option<&str> {
        self.0.iter().map(|(_, file)| file["current-context"].text()).find(|name| !name.is_empty())
    }

    /// `section` is `context`, `cluster` or `user`.
    fn entries(&self, section: &str) -> impl Iterator<Item = (&Path, &Value)> {
        let list = format!("{section}s");
        self.0.iter().flat_map(move |(path, file)| file[&list].items().iter().map(|entry| (path.as_path(), entry)))
    }

    fn find(&self, section: &str, name: &str) -> Option<Fields> {
        let (path, entry) = self.entries(section).find(|(_, entry)| entry["name"].text() == name)?;
        let fields = entry[section].as_object().cloned().unwrap_or_default();
        Some(normalised(fields, path.parent().unwrap_or(path)))
    }

    fn require(&self, section: &str, name: &str) -> anyhow::Result<Fields> {
        self.find(section, name).with_context(|| {
            let hint = did_you_mean(name, self.entries(section).map(|(_, entry)| entry["name"].text()));
            format!("found no cluster: the kubeconfig has no {section} {}.{hint} {ADVICE}", quote(name))
        })
    }
}

fn default_paths() -> Vec<PathBuf> {
    match std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect(),
        None => std::env::home_dir().map(|home| home.join(".kube/config")).into_iter().collect(),
    }
}

fn text<'a>(fields: &'a Fields, key: &str) -> &'a str {
    fields.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// To client-go an empty field is not set, base64 may be wrapped, and a path is relative to its file's `folder`.
fn normalised(mut fields: Fields, folder: &Path) -> Fields {
    fields.retain(|_, value| !value.is_null() && *value != "");
    for (key, value) in &mut fields {
        match value {
            Value::String(path) if PATH_FIELDS.contains(&key.as_str()) => {
                *path = folder.join(&path).to_string_lossy().into_owned();
            }
            Value::String(base64) if BASE64_FIELDS.contains(&key.as_str()) => {
                base64.retain(|character| !matches!(character, '\r' | '\n'));
            }
            Value::Object(plugin) => *plugin = normalised(std::mem::take(plugin), folder),
            // A command without a slash is looked up in PATH.
            Value::String(command) if key == "command" && command.contains('/') => {
                *command = folder.join(&command).to_string_lossy().into_owned();
            }
            _ => {}
        }
    }
    fields
}

/// kubectl takes `HOST:PORT` for plain HTTP, as `kubectl proxy` serves it, and sends no credentials by plain HTTP.
fn complete_server(cluster: &mut Fields, user: &mut Fields, plain: PlainHttp) -> anyhow::Result<()> {
    let mut server = text(cluster, "server").to_owned();
    if server.is_empty() {
        bail!("the kubeconfig gives it no server");
    }
    if !server.contains("://") {
        let tls_fields = ["certificate-authority", "certificate-authority-data"];
        let skips_verification = cluster.get("insecure-skip-tls-verify") == Some(&Value::Bool(true));
        if skips_verification || tls_fields.iter().any(|field| cluster.contains_key(*field)) {
            bail!("its server {} has no scheme. Put https:// before it in the kubeconfig", quote(&server));
        }
        server.insert_str(0, "http://");
    }
    let url = server.parse::<http::Uri>().ok().filter(|url| url.host().is_some_and(|host| !host.is_empty()));
    match url.as_ref().and_then(http::Uri::scheme_str) {
        Some("https") => {}
        Some("http") if plain == PlainHttp::Loopback && url.as_ref().is_some_and(is_loopback) => {}
        // Impersonation is no credential, and without it a proxy would act with its own, wider rights.
        Some("http") => user.retain(|key, _| key == "as" || key.starts_with("as-")),
        _ => bail!("its server {} is not a valid http:// or https:// URL", quote(&server)),
    }
    cluster.insert("server".to_owned(), server.into());
    Ok(())
}

/// client-go prefers a readable `tokenFile` to `token` and to a plugin, and ignores a key that has no certificate.
fn choose_credentials(user: &mut Fields) -> anyhow::Result<()> {
    if !user.contains_key("client-certificate") && !user.contains_key("client-certificate-data") {
        user.remove("client-key");
        user.remove("client-key-data");
    }
    let path = text(user, "tokenFile").to_owned();
    if path.is_empty() {
        return Ok(());
    }
    match std::fs::read_to_string(&path) {
        Ok(token) if !token.trim().is_empty() => user.retain(|key, _| key != "token" && key != "exec"),
        _ if user.contains_key("token") => drop(user.remove("tokenFile")),
        Ok(_) => bail!("the kubeconfig's tokenFile {path} is empty"),
        Err(error) => bail!("cannot read the kubeconfig's tokenFile {path}: {error}"),
    }
    Ok(())
}

/// kubectl bypasses the environment's proxy for loopback, and for the subdomains of a name in `NO_PROXY`. kube does
/// neither: to it, `NO_PROXY=example.com` does not cover `api.example.com`.
fn should_bypass_proxy(config: &kube::Config) -> bool {
    is_loopback(&config.cluster_url) || Matcher::from_env().intercept(&config.cluster_url).is_none()
}

fn is_loopback(url: &http::Uri) -> bool {
    url.host().and_then(Host::parse).is_some_and(|host| host.is_loopback())
}

#[cfg(test)]
mod tests {
    use http::HeaderMap;

    use super::*;

    /// A loopback server that answers each request with its `Authorization` and `Impersonate-User` headers.
    async fn echo() -> String {
        let answer = async |headers: HeaderMap| {
            let values = ["authorization", "impersonate-user"].map(|name| headers.get(name));
            values.iter().flatten().map(|value| value.to_str().unwrap()).collect::<String>()
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        address.to_string()
    }

    async fn sent_by(client: &kube::Client) -> String {
        client.request_text(Request::get("/").body(Vec::new()).unwrap()).await.unwrap()
    }

    #[tokio::test]
    async fn no_credential_goes_out_by_plain_http() {
        crate::tls::provider().install_default().ok();
        let (address, folder) = (echo().await, tempfile::tempdir().unwrap());
        let path = folder.path().join("config");
        std::fs::write(folder.path().join("token"), "hush").unwrap();
        for scheme in ["", "http://", "HTTP://"] {
            for mut user in [
                json!({"token": "hush"}),
                json!({"tokenFile": "token"}),
                json!({"username": "me", "password": "hush"}),
                json!({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "./absent"}}),
            ] {
                user["as"] = "viewer".into();
                let kubeconfig = json!({
                    "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
                    "clusters": [{"name": "a", "cluster": {"server": format!("{scheme}{address}")}}],
                    "users": [{"name": "a", "user": user}],
                });
                std::fs::write(&path, kubeconfig.to_string()).unwrap();
                let client = client(load(Some(&path), Some("a"), PlainHttp::None).await.unwrap()).unwrap();
                assert_eq!(sent_by(&client).await, "viewer", "{kubeconfig}");
            }
        }
    }

    #[test]
    fn the_webhook_s_credentials_go_by_plain_http_to_loopback_only() {
        for (server, is_kept) in [("http://127.0.0.1:8001", true), ("http://api.example.test", false)] {
            let [mut cluster, mut user] = [("server", server), ("token", "hush")]
                .map(|(key, value)| Fields::from_iter([(key.to_owned(), value.into())]));
            complete_server(&mut cluster, &mut user, PlainHttp::Loopback).unwrap();
            assert_eq!(user.contains_key("token"), is_kept, "{server}");
        }
    }

    #[tokio::test]
    async fn a_token_file_is_read_again_when_it_rotates() {
        crate::tls::provider().install_default().ok();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut config = kube::Config::new(format!("http://{}", echo().await).parse().unwrap());
        config.auth_info.token_file = Some(file.path().display().to_string());
        std::fs::write(&file, "first\n").unwrap();
        let client = client(config).unwrap();
        assert_eq!(sent_by(&client).await, "Bearer first");
        for content in [" second\r\n", ""] {
            std::fs::write(&file, content).unwrap();
            assert_eq!(sent_by(&client).await, "Bearer second");
        }
    }
}
