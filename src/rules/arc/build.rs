//! The version that a controller was built as, and which runner sets such a build keeps.
//!
//! The true version is compiled in and published nowhere, so it has to be inferred.

use serde_json::Value;

use super::Settings;
use super::runner_set::VERSION_LABEL;
use crate::formats::Version;
use crate::formats::json::Json;
use crate::k8s::{Image, Object, names};

/// The variable from which a controller takes its listeners' image.
pub const LISTENER_IMAGE: &str = "CONTROLLER_MANAGER_CONTAINER_IMAGE";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Build {
    pub version: String,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    ImageTag,
    Config,
    UnofficialTag,
    ListenerImage,
    Label,
}

impl Build {
    pub fn of(deployment: &Object, container: &Value, settings: &Settings) -> Option<Self> {
        let tag = Image::parse(container["image"].text()).tag.unwrap_or_default();
        let label = deployment.label(VERSION_LABEL);
        // ARC is at 0.x: a higher tag that the chart's label does not repeat is a mirror's own numbering.
        let official = official_version(tag).filter(|version| version.starts_with("0.") || *version == label);
        let (version, evidence) = if let Some(version) = official {
            (version.to_owned(), Evidence::ImageTag)
        } else if let Some(version) = &settings.controller_version {
            (version.clone(), Evidence::Config)
        } else if let Some(version) = version_in_tag(tag) {
            (version, Evidence::UnofficialTag)
        } else if let Some(version) = listener_tag(container).and_then(version_in_tag) {
            (version, Evidence::ListenerImage)
        } else if !label.is_empty() && names::is_label_value(label) {
            (label.to_owned(), Evidence::Label)
        } else {
            return None;
        };
        Some(Self { version, evidence })
    }

    /// The build in the image that a chart of that version installs.
    pub fn published(version: Version) -> Self {
        Self { version: version.to_string(), evidence: Evidence::ImageTag }
    }

    /// The build in an image with that tag, if ARC publishes such tags.
    pub fn of_official_tag(tag: &str) -> Option<Self> {
        let version = official_version(tag).filter(|version| version.starts_with("0."))?;
        Some(Self { version: version.to_owned(), evidence: Evidence::ImageTag })
    }

    /// Only a certain version may deny or overwrite: a wrong guess would kill a working set.
    pub fn is_certain(&self) -> bool {
        matches!(self.evidence, Evidence::ImageTag | Evidence::Config)
    }

    pub fn release(&self) -> Option<Version> {
        Version::parse(&self.version)
    }

    /// Whether this build leaves a set with that label alone. Mirrors ARC's `IsVersionAllowed`.
    pub fn keeps(&self, label: &str) -> bool {
        label == self.version
            || is_development(&self.version)
            || match self.release() {
                Some(release) if release < Version(0, 5, 0) => true,
                Some(release) if release < Version(0, 12, 0) => false,
                _ => major_minor(label).is_some_and(|wanted| Some(wanted) == major_minor(&self.version)),
            }
    }

    /// The labels that this build keeps, in words.
    pub fn demand(&self) -> String {
        match self.release() {
            Some(release) if release >= Version(0, 12, 0) => format!("{}.{}.*", release.0, release.1),
            _ => format!("exactly {}", self.version),
        }
    }
}

impl Evidence {
    /// Says where the version comes from.
    pub fn name(self) -> &'static str {
        match self {
            Self::ImageTag => "from its image tag",
            Self::Config => "from arc.controllerVersion in forecheck's config",
            Self::UnofficialTag => "guessed from its image tag",
            Self::ListenerImage => "guessed from its listener image",
            Self::Label => "guessed from its version label",
        }
    }
}

/// Builds from a working tree or from the main branch keep every set.
pub fn is_development(version: &str) -> bool {
    version == "dev" || version == "canary" || version.starts_with("canary-")
}

/// The ARC version in a tag such as `v0.13.1-fips`.
fn version_in_tag(tag: &str) -> Option<String> {
    Version::parse(tag).filter(|version| version.0 == 0).map(|version| version.to_string())
}

/// The chart sets the listener's image to the controller's, and tools that pin digests often leave it alone.
fn listener_tag(container: &Value) -> Option<&str> {
    let (_, variable) = container["env"].named(LISTENER_IMAGE)?;
    Image::parse(variable["value"].text()).tag
}

/// ARC publishes `X.Y.Z` and `X.Y.Z-<short sha>`, both built as `X.Y.Z`.
fn official_version(tag: &str) -> Option<&str> {
    let is_sha = |text: &str| (7..=40).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let version = tag.split_once('-').filter(|(_, suffix)| is_sha(suffix)).map_or(tag, |(version, _)| version);
    let is_number = |part: &str| part.len() < 10 && leading_number(part).is_some_and(|(_, rest)| rest.is_empty());
    (version.split('.').count() == 3 && version.split('.').all(is_number)).then_some(version)
}

/// ARC ignores whatever follows the patch digits and refuses leading zeros, unlike any semver library.
fn major_minor(version: &str) -> Option<(&str, &str)> {
    let (major, rest) = leading_number(version)?;
    if rest.is_empty() {
        return Some((major, "0"));
    }
    let (minor, rest) = leading_number(rest.strip_prefix('.')?)?;
    if !rest.is_empty() {
        leading_number(rest.strip_prefix('.')?)?;
    }
    Some((major, minor))
}

fn leading_number(text: &str) -> Option<(&str, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (digits == "0" || digits.starts_with(|first| first != '0')).then_some((digits, rest))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn keeps(version: &str, label: &str) -> bool {
        Build { version: version.to_owned(), evidence: Evidence::ImageTag }.keeps(label)
    }

    fn infer(image: &str, listener: &str, configured: Option<&str>) -> (String, Evidence) {
        let deployment = Object::new(json!({"metadata": {"labels": {VERSION_LABEL: "0.14.2"}}}), "");
        let container =
            json!({"image": image, "env": [{"name": "CONTROLLER_MANAGER_CONTAINER_IMAGE", "value": listener}]});
        let settings = Settings { controller_version: configured.map(str::to_owned) };
        Build::of(&deployment, &container, &settings).map(|build| (build.version, build.evidence)).unwrap()
    }

    #[test]
    fn each_release_compares_in_its_own_way() {
        for label in ["0.14.2", "0.14.0", "0.14", "0.14.9-rc1", "0.14.2_abc"] {
            assert!(keeps("0.14.2", label), "{label}");
        }
        for label in ["", "v0.14.2", "0.14.x", "0.14-rc1", "0.014.2", "0.14.02", "0.13.1", "latest"] {
            assert!(!keeps("0.14.2", label), "{label}");
        }
        assert!(keeps("0.11.0", "0.11.0") && !keeps("0.11.0", "0.11.1") && !keeps("0.9.2", "0.9"));
        assert!(keeps("0.4.0", "") && keeps("dev", "") && keeps("canary-1a2b3c4", "anything"));
        assert!(keeps("NA", "NA") && !keeps("NA", "0.14.2") && !keeps("v0.14.2", "0.14.2"));
    }

    #[test]
    fn the_image_tag_comes_first_and_guesses_come_last() {
        let is = |version: &str, evidence| (version.to_owned(), evidence);
        assert_eq!(infer("m:5000/c:0.13.1@sha256:ab", "", Some("0.9.2")), is("0.13.1", Evidence::ImageTag));
        assert_eq!(infer("c:0.13.1-1a2b3c4", "", None), is("0.13.1", Evidence::ImageTag));
        assert_eq!(infer("c:latest", "c:0.12.1", Some("0.9.2")), is("0.9.2", Evidence::Config));
        assert_eq!(infer("c:v0.13.1-fips", "", None), is("0.13.1", Evidence::UnofficialTag));
        assert_eq!(infer("m:5000/c@sha256:ab", "c:0.12.1", None), is("0.12.1", Evidence::ListenerImage));
        assert_eq!(infer("c:2026.1.5", "c:2026.1.5", None), is("0.14.2", Evidence::Label));
    }
}
