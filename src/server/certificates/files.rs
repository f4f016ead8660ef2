//! A certificate that someone else issues and renews.

use std::path::PathBuf;

use anyhow::anyhow;

use super::{LoadError, Serving, read};

pub struct Files {
    certificate: PathBuf,
    key: PathBuf,
    /// Contents are compared instead of timestamps, because a Secret volume changes by swapping a link.
    loaded: Contents,
}

#[derive(Default, PartialEq)]
struct Contents {
    certificate: Vec<u8>,
    key: Vec<u8>,
    authority: Vec<u8>,
}

impl Files {
    pub fn new(certificate: PathBuf, key: PathBuf) -> Self {
        Self { certificate, key, loaded: Contents::default() }
    }

    /// Returns whether there was a new pair. On an error the last good pair stays in use.
    pub fn refresh(&mut self, serving: &Serving) -> anyhow::Result<bool> {
        let found = Contents {
            certificate: read(&self.certificate)?,
            key: read(&self.key)?,
            authority: read(&self.certificate.with_file_name("ca.crt")).unwrap_or_default(),
        };
        if found == self.loaded && serving.is_loaded() {
            return Ok(false);
        }
        serving.load(&found.certificate, &found.key, &found.authority).map_err(|error| match error {
            LoadError::NoCertificate | LoadError::Expired(_) => anyhow!("{}: {error}", self.certificate.display()),
            LoadError::NoKey => anyhow!("{}: {error}", self.key.display()),
            LoadError::UnusablePair(_) => anyhow!("{} and {}: {error}", self.certificate.display(), self.key.display()),
        })?;
        self.loaded = found;
        Ok(true)
    }
}
