//! A certificate that someone else issues and renews.

use std::path::PathBuf;

use anyhow::anyhow;

use super::{Flaw, Serving, read};

pub struct Files {
    certificate: PathBuf,
    key: PathBuf,
    /// Contents are compared, since a Secret volume changes by swapping a link.
    loaded: [Vec<u8>; 3],
}

impl Files {
    pub fn new(certificate: PathBuf, key: PathBuf) -> Self {
        Self { certificate, key, loaded: Default::default() }
    }

    /// Returns whether there was a new pair. On an error the last good one stays.
    pub fn refresh(&mut self, serving: &Serving) -> anyhow::Result<bool> {
        let authority = read(&self.certificate.with_file_name("ca.crt")).unwrap_or_default();
        let found = [read(&self.certificate)?, read(&self.key)?, authority];
        if found == self.loaded && serving.is_loaded() {
            return Ok(false);
        }
        let (certificate, key) = (self.certificate.display(), self.key.display());
        serving.load(&found[0], &found[1], &found[2]).map_err(|flaw| match flaw {
            Flaw::Certificate | Flaw::Expired(_) => anyhow!("{certificate}: {flaw}"),
            Flaw::Key => anyhow!("{key}: {flaw}"),
            Flaw::Pair(_) => anyhow!("{certificate} and {key}: {flaw}"),
        })?;
        self.loaded = found;
        Ok(true)
    }
}
