//! The regular expressions of a CRD, which are in Go's dialect.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use regex::{Regex, RegexBuilder};

/// A tenant's release can bring a CRD, so both the patterns that are kept and the size of each are bounded.
const MAX_KEPT: usize = 64;
const MAX_COMPILED_BYTES: usize = 128 << 10;
const MAX_PATTERN_BYTES: usize = 4 << 10;
const COMPILE_STEPS: usize = 5_000;

static KEPT: LazyLock<Mutex<HashMap<String, Option<Arc<Regex>>>>> = LazyLock::new(Mutex::default);

/// `None` if this library may read the pattern otherwise than Go does. The work is added to `steps`.
pub fn matches(pattern: &str, text: &str, steps: &mut usize) -> Option<bool> {
    if pattern.is_empty() {
        return Some(true);
    }
    *steps += text.len() * 10;
    if pattern.len() > MAX_PATTERN_BYTES || *steps > super::MAX_STEPS {
        return None;
    }
    let kept = KEPT.lock().get(pattern).cloned();
    let regex = kept.unwrap_or_else(|| {
        *steps += COMPILE_STEPS;
        let compiled = compile(pattern).map(Arc::new);
        let mut all = KEPT.lock();
        if all.len() >= MAX_KEPT {
            all.clear();
        }
        all.insert(pattern.to_owned(), compiled.clone());
        compiled
    });
    Some(regex?.is_match(text))
}

fn compile(pattern: &str) -> Option<Regex> {
    let mut builder = RegexBuilder::new(&translated(pattern)?);
    builder.size_limit(MAX_COMPILED_BYTES).dfa_size_limit(MAX_COMPILED_BYTES).build().ok()
}

/// Go's classes such as `\d` are ASCII, and within a class it gives no meaning to `[`, `&&`, `~~` and `--`.
fn translated(pattern: &str) -> Option<String> {
    let mut rust = String::new();
    let mut class_start = None;
    let mut characters = pattern.char_indices();
    while let Some((at, character)) = characters.next() {
        let rest = &pattern[at..];
        match (character, class_start) {
            ('\\', _) => match characters.next()?.1 {
                'd' => rust += "[0-9]",
                'D' => rust += "[^0-9]",
                'w' => rust += "[0-9A-Za-z_]",
                'W' => rust += "[^0-9A-Za-z_]",
                's' => rust += r"[\t\n\f\r ]",
                'S' => rust += r"[^\t\n\f\r ]",
                'b' => rust += r"(?-u:\b)",
                'B' => return None,
                plain @ ('<' | '>') => rust.push(plain),
                other => rust.extend(['\\', other]),
            },
            ('[', None) => {
                class_start = Some(at + if rest.starts_with("[^") { 2 } else { 1 });
                rust.push('[');
            }
            ('[', Some(_)) if rest.starts_with("[:") => {
                let name = &rest[..rest.find(":]")? + 2];
                rust += name;
                characters.nth(name.chars().count() - 2);
            }
            (']', Some(start)) if at > start => {
                class_start = None;
                rust.push(']');
            }
            ('[' | ']' | '&' | '~', Some(_)) => rust.extend(['\\', character]),
            ('-', Some(_)) if rest.starts_with("--") => return None,
            // Go reads braces with a space in them as plain text.
            ('{', None) if rest.split('}').next()?.contains(' ') => return None,
            _ => rust.push(character),
        }
    }
    Some(rust)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_means_what_it_means_in_go_or_is_passed_over() {
        for (pattern, text, expected) in [
            ("^[0-9]+s$", "15sec", Some(false)),
            ("[0-9]+s", "15sec", Some(true)),
            (r"^\d$", "٣", Some(false)),
            (r"^\S+$", "a\u{a0}b", Some(true)),
            (r"^[\w.]+$", "a_b.c", Some(true)),
            ("^[a&&b]$", "&", Some(true)),
            ("^[^[]+$", "a[", Some(false)),
            ("^[]a]+$", "]a", Some(true)),
            ("^[[:alpha:]-]+$", "a-b", Some(true)),
            (r"^\<a\>$", "<a>", Some(true)),
            ("^[+--]$", ",", None),
            ("^{a}$", "{a}", None),
            ("^a{1, 2}$", "a", None),
            (r"^\Qa.b\E$", "a.b", None),
        ] {
            assert_eq!(matches(pattern, text, &mut 0), expected, "{pattern}");
        }
    }
}
