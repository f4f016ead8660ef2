//! Runs the user's own kustomize and helm: side by side, once for each build, and for a limited time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Child;
use tokio::sync::{OnceCell, Semaphore};

use super::capabilities;
use super::limits::Limits;
use super::process::{self, MAX_MEMORY_MIB};
use super::scratch::{self, Scratch};
use super::stage::Stage;
use crate::formats::url::Url;
use crate::formats::wording::quote;
use crate::gitops::discover::revisions::Revisions;
use crate::rules::AllowedHost;
use crate::source::Api;

const MAX_OUTPUT_BYTES: u64 = 128 << 20;
const MAX_ERROR_BYTES: u64 = 1 << 20;
const MAX_ARGUMENT_BYTES: usize = 500 << 10;
const MAX_BYTES_OF_ONE_ARGUMENT: usize = 100 << 10;

/// The error completes the sentence "it was not built, because ...".
pub type Output = Result<Rc<str>, String>;

pub struct Tools<'a> {
    pub limits: Limits,
    pub scratch: Scratch,
    pub stage: Stage,
    pub progress: ProgressBar,
    pub revisions: Revisions,
    /// The cluster that charts are rendered for.
    api: Option<Api>,
    capabilities: OnceCell<Result<Vec<String>, String>>,
    allowed_hosts: &'a [AllowedHost],
    timeout: Duration,
    permits: Semaphore,
    outputs: RefCell<HashMap<String, Rc<OnceCell<Output>>>>,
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
    /// Makes a cause that may be shown of what the program has printed as its error.
    pub explain: &'a dyn Fn(&str) -> String,
}

impl<'a> Tools<'a> {
    /// `timeout` is for each run of a program, and `total_timeout` for all together.
    pub fn new(allowed_hosts: &'a [AllowedHost], timeout: Duration, total_timeout: Duration, api: Option<Api>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let style = ProgressStyle::with_template("Building {bar:30} {pos}/{len}");
        Self {
            limits: Limits::new(total_timeout),
            scratch: Scratch::default(),
            stage: Stage::default(),
            progress: ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            revisions: Revisions::default(),
            api,
            capabilities: OnceCell::new(),
            allowed_hosts,
            timeout,
            // One more than there are cores, so that none idles while an output is read.
            permits: Semaphore::new(cores + 1),
            outputs: RefCell::default(),
        }
    }

    /// The flags that tell `helm template` about the cluster, if there is one.
    pub async fn capabilities(&self) -> Result<Vec<String>, String> {
        let Some(api) = &self.api else { return Ok(Vec::new()) };
        self.capabilities.get_or_init(|| capabilities::flags(api)).await.clone()
    }

    /// Fails if a build could not run for a cause that is not in the input, such as a full disk.
    pub fn check(&self) -> anyhow::Result<()> {
        self.scratch.failure().map_or(Ok(()), |failure| Err(anyhow::Error::msg(failure)))
    }

    /// Runs `build` once for each `key`, since clusters share most of what they build.
    pub async fn once(&self, key: String, build: impl AsyncFnOnce(&BuildDir<'_>) -> Output) -> Output {
        // A key holds all of a chart's values.
        self.limits.hold(key.len())?;
        let output = self.outputs.borrow_mut().entry(key).or_default().clone();
        let run = async || {
            self.progress.inc_length(1);
            let _permit = self.permits.acquire().await.ok();
            self.limits.check()?;
            let folder = self.scratch.write(|scratch| {
                let folder = scratch.join(format!("build-{}", self.stage.next_number()));
                scratch::create_folder(&folder).map(|()| folder)
            })?;
            let built = build(&BuildDir { tools: self, folder }).await;
            self.progress.inc(1);
            built.and_then(|text| self.limits.hold(text.len()).map(|()| text))
        };
        let text = output.get_or_init(run).await.clone()?;
        self.limits.check().map(|()| text)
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
        Err(format!("it needs {}, which --allow-host {}{port} would let it fetch", quote(address), url.host.name))
    }
}

impl BuildDir<'_> {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn write(&self, name: &str, content: &str) -> Result<(), String> {
        self.tools.scratch.write(|_| scratch::create_file(&self.folder.join(name))?.write_all(content.as_bytes()))
    }

    pub async fn run(&self, call: Call<'_>) -> Output {
        let Tools { limits, scratch, allowed_hosts, timeout, .. } = self.tools;
        let commands = call.commands.iter().filter_map(|command| command.split_first());
        let Some((path, program, first_arguments)) =
            commands.clone().find_map(|(program, rest)| Some((process::on_path(program)?, program, rest)))
        else {
            let programs: Vec<&str> = commands.map(|(program, _)| *program).collect();
            return Err(format!("there is no {} on the PATH", programs.join(" or ")));
        };
        let arguments: Vec<&str> =
            first_arguments.iter().copied().chain(call.arguments.iter().map(String::as_str)).collect();
        // The system would refuse these, and that is not to count as forecheck's own failure.
        let argument_bytes: usize = arguments.iter().map(|argument| argument.len() + 1).sum();
        let is_refused = |argument: &&str| argument.len() > MAX_BYTES_OF_ONE_ARGUMENT || argument.contains('\0');
        if argument_bytes > MAX_ARGUMENT_BYTES || arguments.iter().any(is_refused) {
            return Err(format!("its settings for {program} are too long, or have a NUL character"));
        }
        let hosts = if call.fetches { *allowed_hosts } else { &[] };
        let (child, _group) = scratch.spawn(|| process::spawn(&path, &arguments, &self.folder, hosts))?;
        let explain = |errors: &str| (call.explain)(&errors.replace(&format!("{}/", self.folder.display()), ""));
        let output = tokio::time::timeout(limits.time_left().min(*timeout), output_of(program, child, explain));
        output.await.unwrap_or_else(|_| {
            limits.check()?;
            Err(format!("{program} took longer than the --build-timeout of {}", humantime::format_duration(*timeout)))
        })
    }
}

impl Drop for BuildDir<'_> {
    fn drop(&mut self) {
        // What is left goes with the scratch folder.
        self.tools.scratch.write(|_| Ok(std::fs::remove_dir_all(&self.folder))).ok();
    }
}

async fn output_of(program: &str, mut child: Child, explain: impl Fn(&str) -> String) -> Output {
    let streams = futures_util::future::try_join(
        read_to_limit(child.stdout.take(), MAX_OUTPUT_BYTES),
        read_to_limit(child.stderr.take(), MAX_ERROR_BYTES),
    );
    let (output, errors) = streams.await.map_err(|cause| format!("{program} {cause}"))?;
    let is_out_of_memory = |line: &str| line.starts_with("fatal error: ") && line.contains("memory");
    match child.wait().await {
        Ok(status) if status.success() => Ok(output.into()),
        Ok(status) if errors.trim().is_empty() => Err(format!("{program} ended with {status}")),
        Ok(_) if errors.lines().any(is_out_of_memory) => {
            Err(format!("{program} needs more memory than the limit of {MAX_MEMORY_MIB} MiB"))
        }
        Ok(_) => Err(format!("{program} says: {}", explain(&errors))),
        Err(error) => Err(format!("{program} could not be run: {error}")),
    }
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
