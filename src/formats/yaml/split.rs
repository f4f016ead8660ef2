//! Cuts a stream at its `---` lines, as kubectl and Helm do before they parse it.

use std::ops::Range;

/// Returns the text between the separators. Each part is parsed alone, so each may start with a byte order mark.
pub fn parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut separators = text.match_indices("---").map(|(at, _)| at).filter(|at| is_separator(text, *at));
    let mut next_start = Some(0);
    std::iter::from_fn(move || {
        let start = next_start?;
        let mut end = separators.next();
        if end.is_some_and(|end| holds_only_directives(&text[start..end])) {
            end = separators.next();
        }
        next_start = end.map(|end| text.len() - after_separator(&text[end + 3..]).len());
        Some(start..end.unwrap_or(text.len()))
    })
}

fn is_separator(text: &str, at: usize) -> bool {
    let starts_line = at == 0 || text[..at].ends_with(['\n', '\r']);
    starts_line && text[at + 3..].chars().next().is_none_or(|next| " \t\r\n#".contains(next))
}

/// kubectl allows only a comment on the separator's line. Helm also lets the document start there.
fn after_separator(rest: &str) -> &str {
    let rest = rest.trim_start_matches([' ', '\t']);
    if !rest.starts_with(['#', '\r', '\n']) {
        return rest;
    }
    let line_break = rest.trim_start_matches(|c| c != '\r' && c != '\n');
    line_break.strip_prefix("\r\n").or(line_break.get(1..)).unwrap_or_default()
}

/// A directive such as `%YAML 1.1` belongs to the document after the separator.
fn holds_only_directives(part: &str) -> bool {
    let is_content = |line: &&str| !line.trim_start().is_empty() && !line.trim_start().starts_with('#');
    let mut lines = part.lines().filter(is_content).peekable();
    lines.peek().is_some() && lines.all(|line| line.starts_with('%'))
}
