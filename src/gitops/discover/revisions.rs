//! Reads the files of a pinned revision from Git. No filter, hook or fetch is run.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::formats::json::tree::Budget;
use crate::gitops::build::process;
use crate::gitops::build::scratch::{create_file, create_folder};
use crate::gitops::{Run, Tools};

/// What all revisions of a run may take together. Each file counts with `FILE_COST` besides its size.
const MAX_BYTES: usize = 512 << 20;
const FILE_COST: usize = 4 << 10;
const MAX_LISTING_BYTES: u64 = 32 << 20;
/// GitHub Actions and GitLab CI name the target of a pull request in these.
const TARGET_BRANCH_VARIABLES: [&str; 2] = ["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"];

/// The folder of each revision, or `None` for one that the working tree stands for. The error completes "because ...".
type Outcome = Result<Option<PathBuf>, String>;

pub struct Revisions {
    known: RefCell<HashMap<(PathBuf, String), Outcome>>,
    budget: Budget,
}

impl Default for Revisions {
    fn default() -> Self {
        Self { known: RefCell::default(), budget: Budget::of(MAX_BYTES) }
    }
}

/// `top` is the top of the Git working tree, if there is one.
pub fn folder_of(revision: &str, top: Option<&Path>, run: &Run<'_>) -> Outcome {
    let name = revision.trim_start_matches("refs/heads/");
    let is_target = |variable: &&str| run.options.environment.get(*variable).is_some_and(|target| target == name);
    // A pull request is merged into its target, so its working tree is what that will be.
    if matches!(name, "" | "HEAD")
        || TARGET_BRANCH_VARIABLES.iter().any(is_target)
        || (top.is_none() && is_usual_default(name))
    {
        return Ok(None);
    }
    let top = top.ok_or("the input is not in a Git repository")?;
    let copy = |commit: String| {
        write_out(&commit, top, run.tools).inspect(|folder| run.cache.root.add_revision(folder, top, name))
    };
    let read = || commit_of(name, top)?.map(copy).transpose();
    run.tools.revisions.known.borrow_mut().entry((top.to_owned(), name.to_owned())).or_insert_with(read).clone()
}

fn is_usual_default(branch: &str) -> bool {
    matches!(branch, "main" | "master")
}

/// What Git prints, if it succeeds.
pub fn ask_git(top: &Path, arguments: &[&str]) -> Option<String> {
    let output = git(top, arguments)?.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn commit_of(name: &str, top: &Path) -> Result<Option<String>, String> {
    let answer = |arguments: &[&str]| ask_git(top, arguments);
    let is_hash = name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let pinned = if is_hash { name.to_owned() } else { format!("refs/tags/{}", name.trim_start_matches("refs/tags/")) };
    if let Some(commit) = answer(&["rev-parse", "--verify", "--quiet", &format!("{pinned}^{{commit}}")]) {
        return Ok(Some(commit));
    }
    let current = answer(&["symbolic-ref", "-q", "HEAD"]) == Some(format!("refs/heads/{name}"));
    let default = answer(&["symbolic-ref", "-q", "refs/remotes/origin/HEAD"]);
    if current || default.map_or(is_usual_default(name), |default| default == format!("refs/remotes/origin/{name}")) {
        return Ok(None);
    }
    Err("it is neither a tag or commit of this clone, nor the branch that the working tree is meant for".to_owned())
}

/// Copies the files of a commit to the scratch space. The error completes "because ...".
pub fn write_out(commit: &str, top: &Path, tools: &Tools<'_>) -> Result<PathBuf, String> {
    let unreadable = || "Git could not read it".to_owned();
    let listing = with_output(git(top, &["ls-tree", "-r", "-l", "-z", commit]), |output| {
        let mut listing = Vec::new();
        output.take(MAX_LISTING_BYTES).read_to_end(&mut listing).map(|_| listing)
    });
    let listing = listing.map_err(|_| unreadable())?;
    let listing = String::from_utf8_lossy(&listing);
    let mut blobs: Vec<Blob<'_>> = listing.split('\0').filter_map(Blob::parse).collect();
    let cost = blobs.iter().map(|blob| blob.size.saturating_add(FILE_COST)).fold(0, usize::saturating_add);
    if tools.revisions.budget.spend(cost).is_err() {
        return Err(format!("all revisions together have more than the limit of {} MiB", MAX_BYTES >> 20));
    }
    // Links come last, so that nothing is written through one.
    blobs.sort_by_key(|blob| blob.is_link);
    let written = tools.scratch.write(|scratch| {
        let folder = scratch.join(format!("revision-{}", tools.stage.next_number()));
        let requests = folder.with_extension("list");
        create_file(&requests)?
            .write_all(blobs.iter().map(|blob| format!("{}\n", blob.id)).collect::<String>().as_bytes())?;
        create_folder(&folder)?;
        let mut command = git(top, &["cat-file", "--batch"]);
        let requests = std::fs::File::open(requests)?;
        command.as_mut().map(|command| command.stdin(requests));
        let outcome = with_output(command, |output| blobs.iter().try_for_each(|blob| blob.write(output, &folder)));
        Ok(outcome.map(|()| folder))
    });
    written?.map_err(|_| unreadable())
}

struct Blob<'a> {
    id: &'a str,
    size: usize,
    path: &'a Path,
    is_link: bool,
}

impl<'a> Blob<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (fields, path) = line.split_once('\t')?;
        let [mode, "blob", id, size] = fields.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let path = Path::new(path);
        let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        is_inside.then_some(Self { id, size: size.parse().ok()?, path, is_link: mode == "120000" })
    }

    /// `batch` is at a header line, which the content and a line break follow.
    fn write(&self, batch: &mut dyn BufRead, folder: &Path) -> io::Result<()> {
        let mut header = String::new();
        batch.read_line(&mut header)?;
        let place = folder.join(self.path);
        let is_below_link = place.ancestors().skip(1).take_while(|above| *above != folder).any(Path::is_symlink);
        if !header.ends_with(&format!(" blob {}\n", self.size)) || is_below_link {
            return Err(io::ErrorKind::InvalidData.into());
        }
        create_folder(place.parent().unwrap_or(folder))?;
        let mut content = batch.take(self.size as u64);
        if self.is_link {
            symlink(io::read_to_string(&mut content)?, place)?;
        } else {
            io::copy(&mut content, &mut create_file(&place)?)?;
        }
        batch.read_exact(&mut [0])
    }
}

/// It gets none of the caller's Git variables, which a hook would have.
fn git(top: &Path, arguments: &[&str]) -> Option<Command> {
    let mut command = Command::new(process::on_path("git")?);
    command
        .env_clear()
        .envs(["HOME", "XDG_CONFIG_HOME"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    command.current_dir(top).args(["-c", "protocol.allow=never"]).args(arguments);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    Some(command)
}

fn with_output<T>(command: Option<Command>, read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>) -> io::Result<T> {
    let mut child = command.ok_or(io::ErrorKind::NotFound)?.spawn()?;
    // Git ends once its output is closed.
    let result = read(&mut BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?));
    if child.wait()?.success() { result } else { Err(io::ErrorKind::Other.into()) }
}
