//! What a build inherits, and that nothing of it outlives the run.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{CHART, Repository, local_application, set_template};
use crate::support::{TOOLS, assert_says, eventually, printed};

fn with_chart() -> Repository {
    Repository::of(&[
        ("app.yaml", &local_application("chart", "helm: {valuesObject: {least: 20}}")),
        ("chart/Chart.yaml", CHART),
        ("chart/templates/set.yaml", &set_template()),
        (".pid", ""),
    ])
}

/// Its helm starts a child, writes that one's ID to `.pid`, and waits.
fn with_slow_helm() -> Repository {
    let mut repository = with_chart();
    let file = repository.folder.path().join(".pid");
    repository.stand_in("helm", &format!("sleep 60 &\necho $! >{}\nwait", file.display()));
    repository
}

fn assert_grandchild_ends(repository: &Repository) {
    let stat = format!("/proc/{}/stat", repository.read(".pid").trim().parse::<u32>().unwrap());
    eventually(20, "the grandchild ends", || {
        std::fs::read_to_string(&stat).ok().is_none_or(|stat| stat.contains(") Z "))
    });
}

#[test]
fn a_build_gets_a_shim_s_variables_and_no_others() {
    let mut repository = with_chart();
    let seen = repository.folder.path().join(".seen");
    repository.stand_in("helm", &format!("env >{}\nexec \"$ASDF_DATA_DIR/helm\" \"$@\"", seen.display()));
    let mut command = repository.command(&["."]);
    command.env("ASDF_DATA_DIR", &*TOOLS);
    for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_SSH_COMMAND", "GITHUB_TOKEN", "MISE_GITHUB_TOKEN"] {
        command.env(name, "inherited");
    }
    assert_says(&printed(&command.output().unwrap()), &["error[arc-runner-bounds]"]);
    assert!(!repository.read(".seen").contains("inherited"), "{}", repository.read(".seen"));
}

#[test]
fn a_signal_ends_all_processes_and_removes_the_private_files() {
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let (repository, scratch) = (with_slow_helm(), tempfile::tempdir().unwrap());
        let mut command = repository.command(&["."]);
        let mut child = command.env("TMPDIR", scratch.path()).stdout(Stdio::null()).spawn().unwrap();
        eventually(30, "helm runs", || repository.read(".pid").ends_with('\n'));
        let modes = || -> Vec<u32> {
            let entries = scratch.path().read_dir().unwrap();
            entries.map(|entry| entry.unwrap().metadata().unwrap().permissions().mode() & 0o777).collect()
        };
        let before = modes();
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!((before, modes()), (vec![0o700], vec![]));
        assert_grandchild_ends(&repository);
    }
}

#[test]
fn a_time_out_ends_all_processes_and_removes_the_files() {
    for option in ["--build-timeout", "--total-build-timeout"] {
        let (repository, scratch) = (with_slow_helm(), tempfile::tempdir().unwrap());
        let output = repository.command(&[".", option, "10s"]).env("TMPDIR", scratch.path()).output().unwrap();
        assert_says(&printed(&output), &[&format!("took longer than the {option} of 10s")]);
        assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
        assert_grandchild_ends(&repository);
    }
}
