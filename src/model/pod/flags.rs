//! A container's command line, read as Go's flag packages read it.

use serde_json::Value;

use crate::formats::json::Json;

/// No real command line has more, and any tenant can store one that has.
const MAX_WORDS: usize = 10_000;

/// The words of `command` and `args`, including those inside a `sh -c` script.
pub fn words(container: &Value) -> impl Iterator<Item = &str> {
    let arguments = container["command"].items().iter().chain(container["args"].items());
    arguments.flat_map(|argument| argument.text().split([' '])).take(MAX_WORDS).map(|word| word.trim_end_matches('\n'))
}

/// The value of `--name=value` or `--name value`. The last one wins.
pub fn flag<'a>(container: &'a Value, name: &str) -> Option<&'a str> {
    flags(container, name).last()
}

/// Every value of a flag that may be repeated.
pub fn flags<'a>(container: &'a Value, name: &str) -> impl Iterator<Item = &'a str> {
    let mut words = words(container);
    std::iter::from_fn(move || {
        let rest =
            words.find_map(|word| after_name(word, name).filter(|rest| rest.is_empty() || rest.starts_with('=')))?;
        Some(rest.strip_prefix('=').or_else(|| words.next())?.trim_matches(['"', '\'']))
    })
}

/// Whether a boolean flag is on.
pub fn has_switch(container: &Value, name: &str) -> bool {
    let is_on = |rest: &str| matches!(rest, "" | "=1" | "=t" | "=T" | "=true" | "=True" | "=TRUE");
    words(container).filter_map(|word| after_name(word, name)).any(is_on)
}

fn after_name<'a>(word: &'a str, name: &str) -> Option<&'a str> {
    word.strip_prefix('-')?.trim_start_matches('-').strip_prefix(name)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_spelling_of_a_flag_is_read() {
        let container = json!({
            "command": ["sh", "-c", "exec server --rootpath /old -quiet"],
            "args": ["--rootpath=/new", "--rootpath-extra=x", "--empty", "", "--insecure=false"],
        });
        assert_eq!(flag(&container, "rootpath"), Some("/new"));
        assert_eq!(flag(&container, "empty"), Some(""));
        assert_eq!(flag(&container, "missing"), None);
        assert!(has_switch(&container, "quiet") && !has_switch(&container, "insecure"));
    }
}
