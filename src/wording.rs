//! Helpers that keep messages short, uniform and safe to print.

use std::fmt::Display;

const MAX_QUOTED: usize = 100;
const MAX_LISTED: usize = 10;
/// How the tokens of GitHub and GitLab begin. People paste them where a Secret's name belongs.
pub const TOKEN_PREFIXES: [&str; 6] = ["ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-"];

/// Quotes, escapes and shortens a value, and hides any token and a URL's credentials and query.
pub fn quote(value: &str) -> String {
    format!("{:?}", shortened(without_token(without_credentials(value)), MAX_QUOTED))
}

pub fn shortened(mut text: String, characters: usize) -> String {
    if let Some((cut, _)) = text.char_indices().nth(characters) {
        text.replace_range(cut.., "...");
    }
    text
}

fn without_token(mut text: String) -> String {
    let token = TOKEN_PREFIXES.iter().filter_map(|prefix| Some(text.find(prefix)? + prefix.len()));
    let query = text.find('?').filter(|_| text.contains("://")).map(|mark| mark + 1);
    if let Some(start) = token.chain(query).min() {
        text.replace_range(start.., "***");
    }
    text
}

fn without_credentials(value: &str) -> String {
    let start = value.find("://").map_or(0, |scheme| scheme + 3);
    match value[start..].rfind('@').map(|at| start + at) {
        // `git@host` names an account and `image@sha256` a digest; neither is secret.
        Some(at) if &value[start..at] != "git" && !value[at..].starts_with("@sha256:") => {
            format!("{}***{}", &value[..start], &value[at..])
        }
        _ => value.to_owned(),
    }
}

/// Joins items as `a, b and c`, with a count in place of a long tail.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MAX_LISTED + 1 {
        let rest = items.split_off(MAX_LISTED).len();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        None => "none".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// Returns `1 file` or `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Returns the candidate of which `word` is probably a misspelling.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(MAX_QUOTED).collect::<String>().to_lowercase();
    let scored = candidates
        .into_iter()
        .map(|candidate| (strsim::normalized_damerau_levenshtein(&word, &candidate.to_lowercase()), candidate));
    scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// Returns ` Did you mean "x"?`, or an empty string.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map(|candidate| format!(" Did you mean {}?", quote(candidate))).unwrap_or_default()
}

/// Replaces control characters: the API server drops a warning that holds one, and a terminal would obey it.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_hides_credentials_and_control_characters() {
        assert_eq!(quote("https://me:hu/sh@github.com/org"), r#""https://***@github.com/org""#);
        assert_eq!(quote("git@github.com:org/repo"), r#""git@github.com:org/repo""#);
        assert_eq!(quote("https://github.com/org?token=hush"), r#""https://github.com/org?***""#);
        assert_eq!(quote("ghp_hush"), r#""ghp_***""#);
        assert_eq!(quote("a\n\u{1b}b"), r#""a\n\u{1b}b""#);
        assert_eq!(quote(&"é".repeat(500)).chars().count(), 105);
    }

    #[test]
    fn long_lists_end_in_a_count() {
        assert_eq!(list(["a", "b", "c"]), "a, b and c");
        assert!(list(0..25).ends_with("8, 9 and 15 more"));
    }
}
