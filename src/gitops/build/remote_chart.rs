//! Fetches a chart from an HTTP repository or an OCI registry: once for a run, or once for all if it is pinned.

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::{Value, json};

use super::chart::HELM;
use super::digest::Digest;
use super::failure::Failure;
use super::scratch::{create_file, create_folder};
use super::tools::{BuildDir, Call, Once};
use super::{chart_contents, errors};
use crate::formats::json::Json;
use crate::formats::url::Url;
use crate::formats::yaml;
use crate::gitops::Run;

/// What helm calls the one repository that it is told of.
const REPOSITORY: &str = "repository";

#[derive(Debug)]
pub struct RemoteChart {
    /// An `oci://` URL, or that of a chart repository.
    pub repository: String,
    pub name: String,
    pub version: String,
}

pub struct Archive {
    pub path: PathBuf,
    pub digest: Digest,
    pub can_be_validated: bool,
}

#[derive(Default)]
pub struct RemoteCharts {
    archives: Once<Result<Rc<Archive>, Failure>>,
    /// For each HTTP repository, the flags with which helm finds its login and its index.
    indexes: Once<Result<[String; 2], Failure>>,
}

impl RemoteChart {
    /// `url` is that of the chart itself, whose name is its last part.
    pub fn in_registry(url: &str, version: &str) -> Self {
        let (repository, name) = url.trim_end_matches('/').rsplit_once('/').unwrap_or_default();
        Self { repository: repository.to_owned(), name: name.to_owned(), version: version.to_owned() }
    }

    /// Fails unless helm may fetch it.
    pub fn permit(&self, run: &Run<'_>) -> Result<(), String> {
        // helm would take a name such as a URL or a path for the chart itself.
        if self.name.contains(':') || self.name.starts_with(['.', '/']) || self.name.contains("/..") {
            return Err("its chart's name is not a valid one".to_owned());
        }
        run.tools.permit(&self.repository)
    }

    pub async fn archive(&self, run: &Run<'_>) -> Result<Rc<Archive>, Failure> {
        let tools = run.tools;
        let identity = format!("{self:?}");
        let is_pinned = semver::Version::parse(self.version.trim_start_matches('v')).is_ok();
        let key = Some(Digest::of(&identity)).filter(|_| is_pinned);
        let fetch = async || {
            let content = match key.and_then(|key| tools.cache.get(key)) {
                Some(content) => content,
                None => {
                    let content = tools.in_turn(async |build_dir| self.pull(build_dir, run).await).await?;
                    key.inspect(|key| tools.cache.put(*key, &content));
                    content
                }
            };
            tools.limits.hold(content.len())?;
            let path = tools.scratch.write(|scratch| {
                let path = scratch.join(format!("chart-{}.tgz", tools.stage.next_number()));
                create_file(&path)?.write_all(&content).map(|()| path)
            })?;
            let can_be_validated = chart_contents::can_be_validated(std::slice::from_ref(&path));
            Ok(Rc::new(Archive { path, digest: Digest::of(content), can_be_validated }))
        };
        tools.remote_charts.archives.get(identity, fetch).await
    }

    async fn pull(&self, build_dir: &BuildDir<'_>, run: &Run<'_>) -> Result<Vec<u8>, Failure> {
        let mut arguments = vec!["pull".to_owned(), format!("--version={}", self.version)];
        let repository = self.repository.trim_end_matches('/');
        let registry = repository.strip_prefix("oci://");
        if registry.is_none() {
            let index = async || fetch_index(repository, build_dir, run).await;
            arguments.extend(run.tools.remote_charts.indexes.get(repository.to_owned(), index).await?);
        }
        arguments.extend(["--".to_owned(), format!("{}/{}", registry.map_or(REPOSITORY, |_| repository), self.name)]);
        let explain = &|errors: &str| {
            let reason = errors::of_helm(errors, &Value::Null, &[], run);
            // A registry may say so of a chart that needs a login, but an index lists all.
            if ["no chart name found", "no chart version found"].iter().any(|words| errors.contains(words)) {
                let reason = reason.replace(" (try 'helm repo update')", "").replace("repository index.", "the index");
                return Failure::proven(reason, None, "Correct the name or the version of the chart.");
            }
            reason.into()
        };
        let call = async |arguments: &[String]| {
            build_dir.run(Call { commands: &HELM, arguments, fetches: true, input: None, explain }).await
        };
        let is_local = |registry| Url::parse(&format!("http://{registry}")).is_ok_and(|url| url.host.is_loopback());
        match call(&arguments).await {
            Err(failure) if registry.is_some_and(is_local) && failure.reason.contains("HTTP response to HTTPS") => {
                arguments.insert(1, "--plain-http".to_owned());
                call(&arguments).await?
            }
            pulled => pulled?,
        };
        let mut files = build_dir.folder().read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let archive = files.find(|path| path.extension().is_some_and(|it| it == "tgz"));
        Ok(archive.and_then(|path| std::fs::read(path).ok()).ok_or("helm fetched no archive".to_owned())?)
    }
}

/// helm gets only this repository of the user's list, so that it asks no other for its index.
async fn fetch_index(url: &str, build_dir: &BuildDir<'_>, run: &Run<'_>) -> Result<[String; 2], Failure> {
    let explain = &|errors: &str| Failure::from(errors::of_helm(errors, &Value::Null, &[], run));
    let helm = async |arguments: &[String], fetches| {
        build_dir.run(Call { commands: &HELM, arguments, fetches, input: None, explain }).await
    };
    let list = helm(&["env", "HELM_REPOSITORY_CONFIG"].map(str::to_owned), false).await?;
    let list = std::fs::read_to_string(list.trim()).ok().and_then(|text| yaml::values(&text).ok()).unwrap_or_default();
    let own = list["repositories"].items().iter().find(|entry| entry["url"].text().trim_end_matches('/') == url);
    let mut entry = own.cloned().unwrap_or_else(|| json!({"url": url}));
    entry["name"] = REPOSITORY.into();
    let folder = run.tools.scratch.write(|scratch| {
        let folder = scratch.join(format!("index-{}", run.tools.stage.next_number()));
        create_folder(&folder)?;
        create_file(&folder.join("list"))?.write_all(json!({"repositories": [entry]}).to_string().as_bytes())?;
        Ok(folder.display().to_string())
    })?;
    let flags = [format!("--repository-config={folder}/list"), format!("--repository-cache={folder}")];
    let said = helm(&[&["repo".to_owned(), "update".to_owned()], &flags[..]].concat(), true).await;
    if !std::path::Path::new(&format!("{folder}/{REPOSITORY}-index.yaml")).is_file() {
        // Helm 3 says why on its standard output, and succeeds.
        let errors = said?;
        return Err(format!("helm says: {}", explain(&errors).reason).into());
    }
    Ok(flags)
}
