//! Runs the user's own kustomize and helm: side by side, once for each build, and for a limited time.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Child;
use tokio::sync::{OnceCell, Semaphore};

use super::cache::{self, Cache};
use super::capabilities::{self, Target};
use super::digest::Digest;
use super::failure::Failure;
use super::limits::Limits;
use super::process::{self, MAX_MEMORY_MIB};
use super::proxy;
use super::remote_chart::RemoteCharts;
use super::scratch::{self, Scratch};
use super::stage::Stage;
use crate::formats::Version;
use crate::formats::url::Url;
use crate::formats::wording::quote;
use crate::gitops::discover::revisions::Revisions;
use crate::rules::AllowedHost;

const MAX_OUTPUT_BYTES: u64 = 128 << 20;
const MAX_ERROR_BYTES: u64 = 1 << 20;
const MAX_ARGUMENT_BYTES: usize = 500 << 10;
const MAX_BYTES_OF_ONE_ARGUMENT: usize = 100 << 10;

/// What a build has put out.
#[derive(Clone)]
pub struct Output {
    pub text: Rc<str>,
    /// Why parts were left out. Each completes "it was built only in part, because ...".
    pub omissions: Vec<String>,
    /// Whether such a part may change the objects that did come out.
    pub is_altered: bool,
}

/// Work that is done once for each key, however many ask for it at the same time.
pub struct Once<T>(RefCell<HashMap<String, Rc<OnceCell<T>>>>);

pub struct Tools<'a> {
    pub limits: Limits,
    pub scratch: Scratch,
    pub stage: Stage,
    pub progress: ProgressBar,
    pub revisions: Revisions,
    pub remote_charts: RemoteCharts,
    pub(super) cache: Cache,
    target: Target,
    capabilities: OnceCell<Result<Vec<String>, String>>,
    allowed_hosts: &'a [AllowedHost],
    timeout: Duration,
    permits: Semaphore,
    outputs: Once<Result<Output, Failure>>,
    /// What this run has built, by the digest of its input. A base revision has most builds too.
    by_digest: RefCell<HashMap<Digest, Rc<str>>>,
    versions: Once<Option<Digest>>,
    proxy_port: OnceCell<u16>,
    needed_hosts: RefCell<BTreeSet<String>>,
}

/// One build's turn, with a folder that is removed afterwards.
pub struct BuildDir<'a> {
    tools: &'a Tools<'a>,
    folder: PathBuf,
}

/// One run of a program.
pub struct Call<'a> {
    /// The first whose program is on the PATH is run. Each is a program with its first arguments.
    pub commands: &'a [&'a [&'a str]],
    pub arguments: &'a [String],
    /// Whether it may call the allowed hosts.
    pub fetches: bool,
    /// The digest of all the files that it reads. With one, its output is cached.
    pub input: Option<Digest>,
    /// Makes a cause that may be shown of what the program has printed as its error.
    pub explain: &'a dyn Fn(&str) -> Failure,
}

impl From<Rc<str>> for Output {
    fn from(text: Rc<str>) -> Self {
        Self { text, omissions: Vec::new(), is_altered: false }
    }
}

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Once<T> {
    pub async fn get(&self, key: String, make: impl AsyncFnOnce() -> T) -> T {
        let cell = self.0.borrow_mut().entry(key).or_default().clone();
        cell.get_or_init(|| make()).await.clone()
    }
}

impl<'a> Tools<'a> {
    /// `timeout` is for each run of a program, and `total_timeout` for all together.
    pub fn new(allowed_hosts: &'a [AllowedHost], timeout: Duration, total_timeout: Duration, target: Target) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let style = ProgressStyle::with_template("Building {bar:30} {pos}/{len}");
        Self {
            limits: Limits::new(total_timeout),
            scratch: Scratch::default(),
            stage: Stage::default(),
            progress: ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            revisions: Revisions::default(),
            remote_charts: RemoteCharts::default(),
            cache: Cache::of_user(),
            target,
            capabilities: OnceCell::new(),
            allowed_hosts,
            timeout,
            // One more than there are cores, so that none idles while an output is read.
            permits: Semaphore::new(cores + 1),
            outputs: Once::default(),
            by_digest: RefCell::default(),
            versions: Once::default(),
            proxy_port: OnceCell::new(),
            needed_hosts: RefCell::default(),
        }
    }

    /// The flags that tell `helm template` about the cluster. A remote one is not that of the kubeconfig.
    pub async fn capabilities(&self, is_remote: bool) -> Result<Vec<String>, String> {
        if is_remote {
            return Ok(capabilities::flags_of(self.kube_version()));
        }
        self.capabilities.get_or_init(|| self.target.flags()).await.clone()
    }

    pub fn kube_version(&self) -> Option<Version> {
        if let Target::Version(version) = self.target { version } else { None }
    }

    /// The hosts that builds have asked for in vain, as `--allow-host` takes them.
    pub fn needed_hosts(&self) -> Vec<String> {
        self.needed_hosts.borrow().iter().cloned().collect()
    }

    /// Fails if a build could not run for a cause that is not in the input, such as a full disk.
    pub fn check(&self) -> anyhow::Result<()> {
        self.scratch.failure().map_or(Ok(()), |failure| Err(anyhow::Error::msg(failure)))
    }

    /// Runs `build` once for each `key`, since clusters share most of what they build.
    pub async fn once(
        &self,
        key: String,
        build: impl AsyncFnOnce(&BuildDir<'_>) -> Result<Output, Failure>,
    ) -> Result<Output, Failure> {
        // A key holds all of a chart's values.
        self.limits.hold(key.len())?;
        let run = async || {
            let output = self.in_turn(build).await?;
            Ok(self.limits.hold(output.text.len()).map(|()| output)?)
        };
        let output = self.outputs.get(key, run).await?;
        Ok(self.limits.check().map(|()| output)?)
    }

    /// Waits for a free core. `work` must not wait for another turn.
    pub async fn in_turn<T>(&self, work: impl AsyncFnOnce(&BuildDir<'_>) -> Result<T, Failure>) -> Result<T, Failure> {
        self.progress.inc_length(1);
        let _permit = self.permits.acquire().await.ok();
        self.limits.check()?;
        let folder = self.scratch.write(|scratch| {
            let folder = scratch.join(format!("build-{}", self.stage.next_number()));
            scratch::create_folder(&folder).map(|()| folder)
        })?;
        let done = work(&BuildDir { tools: self, folder }).await;
        self.progress.inc(1);
        done
    }

    /// Fails unless `--allow-host` lists the host of a chart repository or a remote base.
    pub fn permit(&self, address: &str) -> Result<(), String> {
        let bare = address.trim().trim_start_matches("git::").trim_start_matches("oci://");
        let has_scheme = bare.contains("://");
        let url = if has_scheme { bare.to_owned() } else { format!("https://{bare}") };
        let is_ssh = !has_scheme && bare.split('/').next().is_some_and(|host| host.contains('@'));
        let Some(url) = Url::parse(&url).ok().filter(|_| !is_ssh) else {
            return Err(format!("it needs {}, and forecheck lets builds fetch only by HTTP or HTTPS", quote(address)));
        };
        if self.allowed_hosts.iter().any(|allowed| allowed.matches(url.host, if url.is_https { 443 } else { 80 })) {
            return Ok(());
        }
        let port = url.host.port.map(|port| format!(":{port}")).unwrap_or_default();
        let host = format!("{}{port}", url.host.name);
        self.needed_hosts.borrow_mut().insert(host.clone());
        Err(format!("it needs {}, which --allow-host {host} would let it fetch", quote(address)))
    }
}

impl BuildDir<'_> {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn write(&self, name: &str, content: &str) -> Result<(), String> {
        self.tools.scratch.write(|_| scratch::create_file(&self.folder.join(name))?.write_all(content.as_bytes()))
    }

    pub async fn run(&self, call: Call<'_>) -> Result<Rc<str>, Failure> {
        let commands = call.commands.iter().filter_map(|command| command.split_first());
        let Some((path, program, first_arguments)) =
            commands.clone().find_map(|(program, rest)| Some((process::on_path(program)?, *program, rest)))
        else {
            let programs: Vec<&str> = commands.map(|(program, _)| *program).collect();
            return Err(format!("there is no {} on the PATH", programs.join(" or ")).into());
        };
        let arguments: Vec<&str> =
            first_arguments.iter().copied().chain(call.arguments.iter().map(String::as_str)).collect();
        // The system would refuse these, and that is not to count as forecheck's own failure.
        let argument_bytes: usize = arguments.iter().map(|argument| argument.len() + 1).sum();
        let is_refused = |argument: &&str| argument.len() > MAX_BYTES_OF_ONE_ARGUMENT || argument.contains('\0');
        if argument_bytes > MAX_ARGUMENT_BYTES || arguments.iter().any(is_refused) {
            return Err(format!("its settings for {program} are too long, or have a NUL character").into());
        }
        let Tools { cache, by_digest, .. } = self.tools;
        let key = match call.input.filter(|_| !call.fetches) {
            Some(input) => self.version(program, &path).await.map(|it| it.and(input).and(arguments.join("\0"))),
            None => None,
        };
        let stored = |key| Some(String::from_utf8(cache.get(key)?).ok()?.into());
        if let Some(text) = key.and_then(|key| by_digest.borrow().get(&key).cloned().or_else(|| stored(key))) {
            return Ok(text);
        }
        let text = self.output(program, &path, &arguments, &call).await?;
        if let Some(key) = key {
            by_digest.borrow_mut().insert(key, text.clone());
            if !cache::may_have_secret(&text) {
                cache.put(key, text.as_bytes());
            }
        }
        Ok(text)
    }

    /// What tells one build of the program, and of forecheck, from another. A version manager's shim stays the same.
    async fn version(&self, program: &str, path: &Path) -> Option<Digest> {
        let ask = async || {
            let arguments: &[&str] = if program == "kubectl" { &["version", "--client"] } else { &["version"] };
            let explain = &|_: &str| String::new().into();
            let call = Call { commands: &[], arguments: &[], fetches: false, input: None, explain };
            let (said, file) = (self.output(program, path, arguments, &call).await.ok()?, path.metadata().ok()?);
            let modified = file.modified().ok()?;
            Some(Digest::of(format!("{} {program} {said} {} {modified:?}", env!("CARGO_PKG_VERSION"), file.len())))
        };
        self.tools.versions.get(program.to_owned(), ask).await
    }

    async fn output(
        &self,
        program: &str,
        path: &Path,
        arguments: &[&str],
        call: &Call<'_>,
    ) -> Result<Rc<str>, Failure> {
        let Tools { limits, scratch, allowed_hosts, timeout, proxy_port, .. } = self.tools;
        // An earlier program of this build may have used up the time.
        limits.check()?;
        let mut network = None;
        if call.fetches {
            let port = proxy_port.get_or_try_init(|| proxy::start(allowed_hosts)).await;
            network = Some((*port.map_err(|error| format!("no loopback port is free: {error}"))?, *allowed_hosts));
        }
        let (child, _group) = scratch.spawn(|| process::spawn(path, arguments, &self.folder, network))?;
        let explain = |errors: &str| (call.explain)(&errors.replace(&format!("{}/", self.folder.display()), ""));
        let output = tokio::time::timeout(limits.time_left().min(*timeout), output_of(program, child, explain));
        output.await.unwrap_or_else(|_| {
            limits.check()?;
            let limit = humantime::format_duration(*timeout);
            Err(format!("{program} took longer than the --build-timeout of {limit}").into())
        })
    }
}

impl Drop for BuildDir<'_> {
    fn drop(&mut self) {
        // What is left goes with the scratch folder.
        self.tools.scratch.write(|_| Ok(std::fs::remove_dir_all(&self.folder))).ok();
    }
}

async fn output_of(program: &str, mut child: Child, explain: impl Fn(&str) -> Failure) -> Result<Rc<str>, Failure> {
    let streams = futures_util::future::try_join(
        read_to_limit(child.stdout.take(), MAX_OUTPUT_BYTES),
        read_to_limit(child.stderr.take(), MAX_ERROR_BYTES),
    );
    let (output, errors) = streams.await.map_err(|cause| format!("{program} {cause}"))?;
    let is_error = |line: &str| line.to_lowercase().starts_with("error: ") || line.contains("\"command failed\" err=");
    let is_out_of_memory = |line: &str| line.starts_with("fatal error: ") && line.contains("memory");
    let reason = match child.wait().await {
        Ok(status) if status.success() => return Ok(output.into()),
        Ok(_) if errors.lines().any(is_out_of_memory) => {
            format!("{program} needs more memory than the limit of {MAX_MEMORY_MIB} MiB")
        }
        Ok(status) if errors.trim().is_empty() => format!("{program} ended with {status}"),
        Ok(status) => {
            // `helm repo update` gives the cause on its standard output.
            let Failure { reason, proof } =
                explain(if errors.contains("failed to update") { &output } else { &errors });
            // Any other ending is a crash, or that of a version manager's shim.
            let is_verdict = status.code() == Some(1) && errors.lines().any(is_error);
            let is_of_version = ["unknown flag", "unknown command"].iter().any(|words| errors.contains(words));
            let proof = proof.filter(|_| is_verdict && !is_of_version);
            return Err(Failure { reason: format!("{program} says: {reason}"), proof });
        }
        Err(error) => format!("{program} could not be run: {error}"),
    };
    Err(reason.into())
}

async fn read_to_limit(stream: Option<impl AsyncRead + Unpin>, limit: u64) -> Result<String, String> {
    let mut bytes = Vec::new();
    if let Some(stream) = stream {
        stream.take(limit + 1).read_to_end(&mut bytes).await.map_err(|error| format!("could not be read: {error}"))?;
    }
    if bytes.len() as u64 > limit {
        return Err(format!("printed more than the limit of {} MiB", limit >> 20));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
