//! Keeps builds and pinned charts between runs. It never changes a result, so whatever fails here is passed over.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::Value;

use super::digest::Digest;
use super::scratch::create_folder;
use crate::formats::json::Json;
use crate::input;

const MAX_BYTES: u64 = 512 << 20;
const BLOCK_BYTES: u64 = 4 << 10;

/// Each entry is a file that starts with a checksum, and that comes into place in one step.
pub struct Cache {
    folder: Option<PathBuf>,
    max_bytes: u64,
    has_grown: Cell<bool>,
}

impl Cache {
    pub fn of_user() -> Self {
        let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let of_home = || Some(std::env::home_dir().filter(|home| home.is_dir())?.join(usual));
        let given = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let folder = given.or_else(of_home).map(|folder| folder.join("forecheck"));
        Self { folder, max_bytes: MAX_BYTES, has_grown: Cell::new(false) }
    }

    pub fn get(&self, key: Digest) -> Option<Vec<u8>> {
        let path = Some(self.folder.as_ref()?.join(key.to_string())).filter(|path| path.is_file())?;
        let mut file = File::open(path).ok()?;
        let (mut checksum, mut content) = (Digest::default(), Vec::new());
        file.read_exact(&mut checksum.0).ok()?;
        (&file).take(self.max_bytes).read_to_end(&mut content).ok()?;
        // The entries that were used last stay longest.
        file.set_modified(SystemTime::now()).ok();
        (key.and(&content) == checksum).then_some(content)
    }

    pub fn put(&self, key: Digest, content: &[u8]) {
        let Some(folder) = &self.folder else { return };
        let write = || -> io::Result<File> {
            create_folder(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&key.and(content).0)?;
            file.write_all(content)?;
            Ok(file.persist(folder.join(key.to_string()))?)
        };
        self.has_grown.update(|has_grown| write().is_ok() || has_grown);
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let folder = self.folder.as_ref().filter(|_| self.has_grown.get());
        let entries = folder.into_iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let described = |entry: std::fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len().next_multiple_of(BLOCK_BYTES), entry.path()))
        };
        let mut entries: Vec<_> = entries.filter_map(described).collect();
        entries.sort();
        let mut kept = 0;
        for (_, bytes, path) in entries.into_iter().rev() {
            kept += bytes;
            if kept > self.max_bytes {
                std::fs::remove_file(path).ok();
            }
        }
    }
}

/// Whether a build's output has a Secret with a value that SOPS has not encrypted, or cannot be read.
pub fn may_have_secret(output: &str) -> bool {
    fn has_secret(value: &Value) -> bool {
        let is_plain = |(_, value): (&String, &Value)| value.is_truthy() && !value.text().starts_with("ENC[");
        (value["kind"] == "Secret" && ["data", "stringData"].iter().any(|field| value[field].entries().any(is_plain)))
            || value.entries().map(|(_, inner)| inner).chain(value.items()).any(has_secret)
    }
    let mut is_found = false;
    output.contains("Secret")
        && (input::documents(output, |document| is_found |= has_secret(&document.value)).is_err() || is_found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entries_that_were_used_last_stay_and_a_damaged_one_is_not_used() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Cache { folder: Some(folder.path().into()), max_bytes: 2 * BLOCK_BYTES, has_grown: false.into() };
        let keys = ["a", "b", "c"].map(Digest::of);
        let cache = open();
        for key in keys {
            cache.put(key, b"built");
            File::open(folder.path().join(key.to_string())).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        assert!(cache.get(keys[0]).is_some() && cache.get(keys[2]).is_some());
        drop(cache);
        assert_eq!(keys.map(|key| open().get(key).is_some()), [true, false, true]);

        let [first, _, last] = keys.map(|key| folder.path().join(key.to_string()));
        std::fs::copy(&first, last).unwrap();
        File::options().append(true).open(first).unwrap().write_all(b"!").unwrap();
        assert_eq!(keys.map(|key| open().get(key)), [None, None, None]);
    }
}
