//! Starts kustomize or helm with little of the user's environment, limited memory, no plugins and no network.

use std::ffi::OsString;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::process::{Child, Command};

use crate::rules::AllowedHost;

pub const MAX_MEMORY_MIB: usize = 1024;
/// These find the programs, the certificate authorities and the logins for the allowed hosts.
const INHERITED: [&str; 14] = [
    "PATH",
    "HOME",
    "USER",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_RUNTIME_DIR",
    "XDG_STATE_HOME",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "DOCKER_CONFIG",
    "HELM_CONFIG_HOME",
    "HELM_REGISTRY_CONFIG",
    "HELM_REPOSITORY_CONFIG",
];
/// A version manager's shim needs its own variables to find the real program.
const INHERITED_PREFIXES: [&str; 6] = ["AQUA_", "ASDF_", "HELMENV_", "HERMIT_", "MISE_", "PROTO_"];

/// The port of forecheck's own proxy, and the hosts that it lets through.
pub type Network<'a> = (u16, &'a [AllowedHost]);

pub fn on_path(program: &str) -> Option<PathBuf> {
    let is_program =
        |path: &PathBuf| path.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0);
    // A relative folder would be the repository's.
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    folders.iter().filter(|folder| folder.is_absolute()).map(|folder| folder.join(program)).find(is_program)
}

/// It runs in `folder`, leads a process group, and with a `network` may fetch from its hosts.
pub fn spawn(program: &Path, arguments: &[&str], folder: &Path, network: Option<Network<'_>>) -> io::Result<Child> {
    // Only unsafe code could set a limit between fork and exec. `ulimit` fails if the user's own limit is lower.
    let script = format!(r#"umask 077; ulimit -c 0; ulimit -d {} 2>/dev/null; exec "$@""#, MAX_MEMORY_MIB << 10);
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &script, "sh"]).arg(program).args(arguments);
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| is_inherited(name)));
    // Go collects its garbage before it meets the limit, and the stacks of its threads count too.
    command.env("GOMEMLIMIT", format!("{}MiB", MAX_MEMORY_MIB * 3 / 4)).env("GOMAXPROCS", "4");
    // Nothing can listen on port 0.
    let proxy = format!("http://127.0.0.1:{}", network.map_or(0, |(port, _)| port));
    for name in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"] {
        command.env(name, &proxy).env(name.to_lowercase(), &proxy);
    }
    // A proxy in the user's Git config would beat that of the environment.
    command.env("GIT_CONFIG_COUNT", "1").env("GIT_CONFIG_KEY_0", "http.proxy").env("GIT_CONFIG_VALUE_0", &proxy);
    command.env("GIT_ALLOW_PROTOCOL", "https:http").env("GIT_TERMINAL_PROMPT", "0");
    command.env("HELM_NO_PLUGINS", "1").env("HELM_PLUGINS", folder.join("no-plugins"));
    command.env("HELM_CACHE_HOME", folder.join("cache")).env("KUBECONFIG", folder.join("no-cluster"));
    command.env("TMPDIR", folder).current_dir(folder).process_group(0);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(target_os = "linux")]
    if let Some(network) = network {
        return spawn_with_ports(&mut command, network);
    }
    command.spawn()
}

fn is_inherited(name: &OsString) -> bool {
    let name = name.to_str().unwrap_or_default();
    let is_of_shim = INHERITED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && !name.contains("TOKEN");
    INHERITED.contains(&name) || is_of_shim
}

/// What is fetched can name or redirect to loopback, for which Go uses no proxy. So the kernel refuses other ports.
#[cfg(target_os = "linux")]
fn spawn_with_ports(command: &mut Command, (proxy_port, hosts): Network<'_>) -> io::Result<Child> {
    use landlock::{AccessNet, NetPort, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError};

    let restrict = || {
        let ports =
            hosts.iter().filter(|host| host.is_literal_loopback()).flat_map(AllowedHost::ports).chain([proxy_port]);
        let rules = ports.map(|port| Ok::<_, RulesetError>(NetPort::new(port, AccessNet::ConnectTcp)));
        Ruleset::default().handle_access(AccessNet::ConnectTcp)?.create()?.add_rules(rules)?.restrict_self()
    };
    let runtime = tokio::runtime::Handle::current();
    // The restriction holds for one thread and its children, and cannot be lifted.
    let spawn = || {
        let _entered = runtime.enter();
        restrict().map_err(io::Error::other)?;
        command.spawn()
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, spawn)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
