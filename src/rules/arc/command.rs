//! Guards the commands that remedies print, since users paste them into a shell.

use crate::formats::wording::quote;
use crate::k8s::names;

/// Whether each of `words` is a valid Kubernetes name, which no shell interprets, and none is a pasted token.
pub fn can_hold(words: &[&str]) -> bool {
    words.iter().all(|word| names::is_dns_name(word) && quote(word).trim_matches('"') == *word)
}
