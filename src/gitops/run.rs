//! What all builds of one run share.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Inventory;
use super::build::tools::Tools;
use crate::collect::files::{self, Omission, Options};
use crate::collect::items::Item;
use crate::input::{self, File, FileCache};

pub struct Run<'a> {
    pub options: &'a Options<'a>,
    pub cache: &'a FileCache,
    pub tools: &'a Tools<'a>,
    /// Why files that were read as they stand gave no items, or not all.
    pub omissions: RefCell<BTreeMap<PathBuf, Omission>>,
    /// The links that were found in folders and not followed, each with the reason.
    pub refused_links: RefCell<BTreeMap<PathBuf, String>>,
    /// The canonical paths of the folders on the command line.
    given: Vec<PathBuf>,
    files: &'a BTreeSet<PathBuf>,
    has_lenient_flux: OnceCell<bool>,
}

impl<'a> Run<'a> {
    pub fn new(
        paths: &[PathBuf],
        inventory: &'a Inventory,
        options: &'a Options<'a>,
        cache: &'a FileCache,
        tools: &'a Tools<'a>,
    ) -> Self {
        let given = paths.iter().filter(|path| path.is_dir()).filter_map(|path| path.canonicalize().ok()).collect();
        Self {
            options,
            cache,
            tools,
            omissions: RefCell::default(),
            refused_links: RefCell::default(),
            given,
            files: &inventory.all,
            has_lenient_flux: OnceCell::new(),
        }
    }

    pub fn read(&self, path: &Path, file: &Rc<File>) -> Vec<Item> {
        let mut items = Vec::new();
        if let Err(omission) = files::read(file, self.options, &mut items) {
            self.omissions.borrow_mut().insert(path.to_owned(), omission);
        }
        items
    }

    pub fn is_in_input(&self, path: &Path) -> bool {
        self.files.contains(path)
    }

    /// Whether the repository shows a Flux that takes a variable which nothing defines for empty, as before 2.9.
    pub fn has_lenient_flux(&self) -> bool {
        *self.has_lenient_flux.get_or_init(|| {
            let files = self.files.iter().filter_map(|path| self.cache.file(path));
            files.into_iter().any(|file| super::flux::variables::shows_lenient_flux(&file.text))
        })
    }

    pub fn given_folder_of<'p>(&'p self, folder: &'p Path) -> &'p Path {
        self.given.iter().find(|given| folder.starts_with(given)).map_or(folder, PathBuf::as_path)
    }

    /// The YAML and JSON files at any depth below `folder`, which need not be in the input.
    pub fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        let is_hidden = |rest: &Path| rest.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        if self.given.iter().any(|given| folder.strip_prefix(given).is_ok_and(|rest| !is_hidden(rest))) {
            return self
                .files
                .range(folder.to_owned()..)
                .take_while(|path| path.starts_with(folder))
                .cloned()
                .collect();
        }
        let confined = |path: PathBuf| {
            let refuse = |reason| self.refused_links.borrow_mut().insert(path.clone(), reason);
            self.cache.confine(&path).map_err(refuse).ok()?
        };
        input::paths_in(folder).filter_map(confined).collect()
    }

    /// A program's message, with each path as reports show it.
    pub fn with_short_paths(&self, message: &str) -> String {
        let mut message = message.to_owned();
        for given in &self.given {
            let name = format!("{}/", self.cache.name(given));
            let short = name.trim_start_matches("./");
            message = message.replace(&format!("{}/", given.display()), short);
        }
        message
    }
}
