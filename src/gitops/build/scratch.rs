//! The temporary files and the child processes of a run, none of which outlives it.

use std::fs::{DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use tokio::process::Child;

const REMOVAL_ATTEMPTS: usize = 20;

#[derive(Default)]
pub struct Scratch(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// It is made when it is first needed.
    folder: Option<PathBuf>,
    groups: Vec<Pid>,
    failure: Option<String>,
}

/// A child with all that it starts. They are killed when this is dropped.
pub struct Group<'a> {
    scratch: &'a Scratch,
    leader: Option<Pid>,
}

impl Scratch {
    /// `write` gets the folder. A signal waits for it, so that nothing is written after the folder has been removed.
    pub fn write<T>(&self, write: impl FnOnce(&Path) -> io::Result<T>) -> Result<T, String> {
        let mut state = self.0.lock();
        let written = self.folder(&mut state).and_then(write);
        written.map_err(|error| state.fail(format!("cannot write to {}: {error}", std::env::temp_dir().display())))
    }

    /// The child that `spawn` starts has to lead a process group.
    pub fn spawn(&self, spawn: impl FnOnce() -> io::Result<Child>) -> Result<(Child, Group<'_>), String> {
        let mut state = self.0.lock();
        let child = spawn().map_err(|error| state.fail(format!("cannot start a build: {error}")))?;
        let leader = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        state.groups.extend(leader);
        Ok((child, Group { scratch: self, leader }))
    }

    /// The first thing that failed here. That is forecheck's own failure, and not the repository's.
    pub fn failure(&self) -> Option<String> {
        self.0.lock().failure.clone()
    }

    fn folder<'s>(&self, state: &'s mut State) -> io::Result<&'s Path> {
        if let Some(failure) = &state.failure {
            return Err(io::Error::other(failure.clone()));
        }
        let folder = match state.folder.take() {
            Some(folder) => folder,
            None => {
                self.clear_at_signal()?;
                let mut builder = tempfile::Builder::new();
                builder.prefix("forecheck-").permissions(Permissions::from_mode(0o700));
                builder.tempdir_in(std::env::temp_dir().canonicalize()?)?.keep()
            }
        };
        Ok(state.folder.insert(folder))
    }

    /// This takes a thread, since the main one may be parsing or be blocked on a pipe.
    fn clear_at_signal(&self) -> io::Result<()> {
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        let state = self.0.clone();
        let wait = move || {
            for signal in signals.forever() {
                let mut state = state.lock();
                state.clear();
                signal_hook::low_level::emulate_default_handler(signal).ok();
            }
        };
        std::thread::Builder::new().spawn(wait).map(drop)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.0.lock().clear();
    }
}

impl State {
    fn fail(&mut self, failure: String) -> String {
        self.failure.get_or_insert(failure).clone()
    }

    fn clear(&mut self) {
        for leader in self.groups.drain(..) {
            kill_process_group(leader, Signal::KILL).ok();
        }
        let Some(folder) = self.folder.take() else { return };
        for _ in 0..REMOVAL_ATTEMPTS {
            if std::fs::remove_dir_all(&folder).is_ok() {
                break;
            }
            // A process that was killed may still finish a write.
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Group<'_> {
    fn drop(&mut self) {
        let Some(leader) = self.leader else { return };
        let mut state = self.scratch.0.lock();
        kill_process_group(leader, Signal::KILL).ok();
        state.groups.retain(|other| *other != leader);
    }
}

pub fn create_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn create_file(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(true).mode(0o600).open(path)
}
