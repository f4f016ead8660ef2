//! The input as it was at the revision of `--base`. It is a copy, so the user's repository is only read.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow, bail, ensure};

use super::build::process;
use super::build::scratch::create_file;
use super::discover::revisions::{ask_git, write_out};
use super::{Input, Tools};
use crate::formats::wording::quote;
use crate::input::{FileCache, root};

pub struct BaseCopy {
    /// As [`Input`] has them.
    paths: [Vec<PathBuf>; 3],
    /// Each path in the copy with its name in the working tree, the longest first.
    names: Vec<(String, String)>,
}

impl BaseCopy {
    /// `None` before the first commit, when all is new.
    pub fn of(revision: &str, input: &Input<'_>, tools: &Tools<'_>) -> anyhow::Result<Option<Self>> {
        ensure!(input.paths.iter().all(|path| path != Path::new("-")), "--base cannot be used with standard input");
        ensure!(process::on_path("git").is_some(), "--base needs git on the PATH");
        let first =
            input.paths.iter().chain(input.values).next().and_then(|path| root::folder_of(path)).unwrap_or_default();
        let top = first.ancestors().find(|above| above.join(".git").exists());
        let top = top.context("--base needs the input to be in a Git repository")?;
        let Some(commit) = commit_of(revision, top)? else { return Ok(None) };
        let copy =
            write_out(&commit, top, tools).map_err(|cause| anyhow!("cannot read {revision}, because {cause}"))?;
        // With this, the copy has the same remotes and tags.
        let pointer = format!("gitdir: {}\n", ask_git(top, &["rev-parse", "--absolute-git-dir"]).unwrap_or_default());
        let written = tools.scratch.write(|_| create_file(&copy.join(".git"))?.write_all(pointer.as_bytes()));
        written.map_err(anyhow::Error::msg)?;

        let mut names = vec![(copy.display().to_string(), FileCache::new(input.paths).name(top))];
        let mut in_copy = |path: &PathBuf| {
            let whole = path.canonicalize().unwrap_or_default();
            let Ok(rest) = whole.strip_prefix(top) else { return Some(path.clone()) };
            // The base may have a link where the working tree has none.
            let old = copy.join(rest).canonicalize().ok().filter(|old| old.starts_with(&copy))?;
            names.push((old.display().to_string(), path.components().collect::<PathBuf>().display().to_string()));
            Some(old)
        };
        let paths = [input.paths, input.with, input.values].map(|all| all.iter().filter_map(&mut in_copy).collect());
        names.reverse();
        names.sort_by_key(|(old, _)| std::cmp::Reverse(old.len()));
        Ok(Some(Self { paths, names }))
    }

    pub fn input(&self) -> Input<'_> {
        let [paths, with, values] = &self.paths;
        Input { paths, with, values }
    }

    /// Makes a text about the copy and the same text about the working tree equal.
    pub fn renamed(&self, text: &str) -> String {
        self.names.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new)).replace("./", "")
    }
}

/// What has happened on the base's branch since this one left it is not this change's doing.
fn commit_of(revision: &str, top: &Path) -> anyhow::Result<Option<String>> {
    let resolve = |name: &str| {
        ask_git(top, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
    };
    if let Some(commit) = resolve(revision) {
        return Ok(Some(ask_git(top, &["merge-base", &commit, "HEAD"]).unwrap_or(commit)));
    }
    let name = quote(revision);
    match ask_git(top, &["rev-parse", "--is-shallow-repository"]).as_deref() {
        Some("false") if revision == "HEAD" => Ok(None),
        Some("false") => {
            bail!("Git does not know the revision {name} of --base. Fetch it, or try origin/ before a branch's name")
        }
        Some(_) => bail!(
            "this shallow clone lacks the revision {name} of --base. Run `git fetch --unshallow`, or check out with \
             fetch-depth: 0 in GitHub Actions or GIT_DEPTH: 0 in GitLab CI"
        ),
        None => bail!("Git cannot read {}. If another user owns it, add it to Git's safe.directory", top.display()),
    }
}
