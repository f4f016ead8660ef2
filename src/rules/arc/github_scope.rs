//! What a `githubConfigUrl` points at, as ARC's `ParseGitHubConfigFromURL` reads it.

use crate::formats::json::Json;
use crate::formats::url::Url;
use crate::k8s::Object;

pub const URL_FIELD: &str = "spec.githubConfigUrl";

pub struct GitHubScope<'a> {
    pub url: Url<'a>,
    /// An organisation, or the word `enterprises`.
    pub first: &'a str,
    /// A repository or an enterprise.
    pub second: Option<&'a str>,
}

impl<'a> GitHubScope<'a> {
    /// The error completes the sentence "The URL ...".
    pub fn of(set: &'a Object) -> Result<Self, &'static str> {
        let url = Url::parse(set.at(URL_FIELD).text().trim_matches('/'))?;
        let mut segments = url.path.trim_matches('/').split('/');
        match (segments.next(), segments.next(), segments.next()) {
            (None | Some(""), ..) => Err("does not name an organisation, repository or enterprise"),
            (Some(first), second, None) => Ok(Self { url, first, second }),
            _ => Err("has more than two path segments"),
        }
    }
}
