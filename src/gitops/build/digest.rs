//! Names a build, or a file, by its content.

use std::fmt;

use ring::digest::{Context, SHA256};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::default().and(bytes)
    }

    /// The digest of all that went into this one, and then of `bytes`.
    pub fn and(self, bytes: impl AsRef<[u8]>) -> Self {
        let mut context = Context::new(&SHA256);
        context.update(&self.0);
        context.update(bytes.as_ref());
        Self(context.finish().as_ref().try_into().unwrap_or_default())
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}
