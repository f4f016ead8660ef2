//! The line that a finding is about, and whether it may be shown.

use std::ops::Range;

use super::File;
use crate::formats::wording::{TOKEN_PREFIXES, escape_controls};
use crate::formats::yaml::outline::{line_end, line_start};

const MAX_EXCERPT_BYTES: usize = 300;

#[derive(Clone, Debug)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// `None` if the line may hold a secret, or holds something that a terminal or a CI runner would obey.
    pub excerpt: Option<Excerpt>,
}

#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: String,
    pub underlined: Range<usize>,
}

impl Place {
    pub fn unread(file: &str, line: usize) -> Self {
        Self { file: file.to_owned(), line, column: 1, excerpt: None }
    }
}

impl File {
    /// Lines count from 1.
    pub fn place_of_line(&self, number: usize) -> Option<Place> {
        let start = *self.line_starts().get(number.saturating_sub(1))?;
        Some(self.place(start..line_end(&self.text, start), true))
    }

    pub fn place(&self, span: Range<usize>, may_show: bool) -> Place {
        let text = &self.text;
        let line_starts = self.line_starts();
        let line = line_starts.partition_point(|start| *start <= span.start);
        let start = line_starts[line - 1];
        // Minified JSON is one line of megabytes, which must not be scanned for each finding.
        let is_short = line_starts.get(line).unwrap_or(&text.len()) - start <= MAX_EXCERPT_BYTES;
        let excerpt = (may_show && is_short).then(|| &text[line_start(text, span.start)..line_end(text, span.start)]);
        Place {
            file: self.name.clone(),
            line,
            column: if is_short { text[start..span.start].chars().count() } else { span.start - start } + 1,
            excerpt: excerpt.filter(|line| is_plain(line) && !may_hold_secret(line)).map(|line| Excerpt {
                text: line.to_owned(),
                underlined: span.start - start..(span.end - start).min(line.len()),
            }),
        }
    }

    fn line_starts(&self) -> &[usize] {
        let ends_line = |&(position, end): &(usize, &str)| end == "\n" || !self.text[position + 1..].starts_with('\n');
        let breaks = self.text.match_indices(['\n', '\r']).filter(ends_line).map(|(position, _)| position + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(breaks).collect())
    }
}

fn is_plain(line: &str) -> bool {
    escape_controls(line) == line.replace('\t', " ")
}

/// Errs on the side of hiding: a hidden line costs a look at the file, a shown one may cost a token.
fn may_hold_secret(line: &str) -> bool {
    const SECRET_WORDS: [&str; 8] = ["token", "passw", "secret", "private", "credential", "apikey", "api_key", "value"];
    const PEM_STARTS: [&str; 2] = ["ls0tls1", "-----begin"];
    let line = line.to_lowercase();
    let is_secret_key = |key: &str| {
        let names_an_object = key.ends_with("ref") || key.ends_with("configsecret") || key.ends_with("secretname");
        !names_an_object && SECRET_WORDS.iter().any(|word| key.contains(word))
    };
    let assigns_secret = line.match_indices([':', '=']).any(|(position, _)| {
        let key =
            line[..position].trim_end_matches(['"', '\'', ' ']).rsplit([' ', '{', ',', '"']).next().unwrap_or_default();
        let value = line[position + 1..].trim();
        let is_requirement = key == "secret" && value.starts_with("{name:");
        is_secret_key(key) && !value.is_empty() && !is_requirement
    });
    let comments_on_secret = line.split_once('#').is_some_and(|(_, comment)| is_secret_key(comment));
    let has_login = line.contains('@') && !line.contains("@sha256:") && !line.contains(" git@");
    // In a wrapped flow map, the line can start with the value of a key on the line before.
    let starts_with_value =
        line.split(": ").next().is_some_and(|start| start.contains(',') && start.len() < line.len());
    let has_query = line.contains("://") && line.contains('?');
    let has_prefix = TOKEN_PREFIXES.iter().chain(&PEM_STARTS).any(|prefix| line.contains(prefix));
    assigns_secret || comments_on_secret || has_login || starts_with_value || has_query || has_prefix
}

#[cfg(test)]
mod tests {
    use super::may_hold_secret;

    #[test]
    fn lines_with_secrets_are_told_from_lines_that_only_name_one() {
        for line in [
            "token: abc",
            "server: {svc: a, auth: {password: b}}",
            r#"{"github_token":"x"}"#,
            "url: https://me:pw@host",
            "  value: abc",
            "  abc}, svc: argocd}",
            "url: https://host/?sig=abc",
            "a: b # the token is abc",
        ] {
            assert!(may_hold_secret(line), "{line}");
        }
        for line in [
            "githubConfigSecret: github-token",
            "userToken:",
            "secretKeyRef: {name: user-token, key: token}",
            "svc: argocd",
            "- secret: {name: db, keys: [password]}",
        ] {
            assert!(!may_hold_secret(line), "{line}");
        }
    }
}
