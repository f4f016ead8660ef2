//! Container image references.

/// The parts of a reference such as `registry:5000/path/name:tag@sha256:...`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image<'a> {
    pub repository: &'a str,
    pub tag: Option<&'a str>,
}

impl<'a> Image<'a> {
    pub fn parse(reference: &'a str) -> Self {
        let named = reference.split_once('@').map_or(reference, |(named, _digest)| named);
        match named.rsplit_once(':') {
            // A colon before the last slash belongs to the registry's port.
            Some((repository, tag)) if !tag.contains('/') => Self { repository, tag: Some(tag) },
            _ => Self { repository: named, tag: None },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ports_and_digests_are_not_tags() {
        let tag = |reference| Image::parse(reference).tag;
        assert_eq!(tag("mirror:5000/arc/controller:0.13.1@sha256:abc"), Some("0.13.1"));
        assert_eq!(tag("mirror:5000/arc/controller@sha256:abc"), None);
        assert_eq!(tag("mirror:5000/controller"), None);
        assert_eq!(tag("controller:0.9.2"), Some("0.9.2"));
    }
}
