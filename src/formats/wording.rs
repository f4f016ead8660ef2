//! Helpers that keep messages short, uniform and safe to print.

use std::fmt::Display;

const MAX_QUOTED: usize = 100;
const MAX_RELAYED: usize = 800;
const MAX_LISTED: usize = 10;
/// For one search for a near miss. The steps are enough for that many names of twenty characters.
const MAX_CANDIDATES: usize = 500;
const MAX_COMPARISON_STEPS: usize = 200_000;
/// How the tokens of GitHub and GitLab begin. People paste them where a Secret's name belongs.
pub const TOKEN_PREFIXES: [&str; 7] = ["ghp_", "gho_", "ghr_", "ghs_", "ghu_", "github_pat_", "glpat-"];
/// Every prefix starts with this, so one scan of a text finds them all.
const TOKEN_INITIAL: char = 'g';
/// With fewer characters after its prefix, a word is an ordinary name, such as `glpat-token`.
const MIN_TOKEN_LENGTH: usize = 8;
/// Inside a word, as in `highs_and_lows`, a prefix counts only before as many characters as a real token has.
const MIN_EMBEDDED_TOKEN_LENGTH: usize = 20;
/// The runners of GitHub Actions and Azure Pipelines obey these anywhere in a line of output.
const LOG_COMMANDS: [&str; 2] = ["##[", "##vso["];

/// Quotes, escapes and shortens a value, and hides any token and a URL's credentials and query.
pub fn quote(value: &str) -> String {
    format!("{:?}", shortened(without_token(without_credentials(value)), MAX_QUOTED))
}

/// Another program's message, shortened, and with any token and a URL's credentials and query hidden.
pub fn relayed(message: &str) -> String {
    let words = message.split_whitespace().take(MAX_RELAYED).map(|word| without_token(without_credentials(word)));
    shortened(one_line(&words.collect::<Vec<_>>().join(" ")), MAX_RELAYED)
}

pub fn shortened(mut text: String, characters: usize) -> String {
    if let Some((cut, _)) = text.char_indices().nth(characters) {
        text.replace_range(cut.., "...");
    }
    text
}

fn without_token(mut text: String) -> String {
    let token =
        text.match_indices(TOKEN_INITIAL).find_map(|(start, _)| Some(start + token_prefix(&text[start..])?.len()));
    let query = text.find('?').filter(|_| text.contains("://")).map(|mark| mark + 1);
    if let Some(start) = token.into_iter().chain(query).min() {
        text.replace_range(start.., "***");
    }
    text
}

fn token_prefix(text: &str) -> Option<&'static str> {
    TOKEN_PREFIXES.into_iter().find(|prefix| text.starts_with(prefix))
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
///
/// The search gives up on a long word among many long candidates, since comparing two takes the product of their lengths.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(MAX_QUOTED).collect::<String>().to_lowercase();
    let mut steps_left = MAX_COMPARISON_STEPS;
    let mut scored = Vec::new();
    for candidate in candidates.into_iter().take(MAX_CANDIDATES).filter(|it| it.len() <= 2 * word.len()) {
        let Some(rest) = steps_left.checked_sub(word.len() * candidate.len()) else { break };
        steps_left = rest;
        let longer = word.chars().count().max(candidate.chars().count()).max(1);
        let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
        scored.push((1.0 - distance as f64 / longer as f64, candidate));
    }
    let close = scored.into_iter().filter(|(score, _)| *score >= 0.6);
    close.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// Returns ` Did you mean "x"?`, or an empty string.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map(|candidate| format!(" Did you mean {}?", quote(candidate))).unwrap_or_default()
}

/// Makes any text safe to show as one line: it holds no token, and nothing that a terminal or a CI runner would obey.
///
/// Every output passes its text through here. The API server would also drop a warning with a control character.
pub fn one_line(text: &str) -> String {
    let line = escape_controls(&mask_tokens(text));
    // The Actions runner takes a line that starts with two colons for a command.
    if line.trim_start().starts_with("::") { format!("\\{line}") } else { line }
}

/// Like [`one_line`], but each `• item` and each step from `(1)` on starts an indented line.
pub fn in_lines(text: &str) -> String {
    let marks = std::iter::once("•".to_owned()).chain((1..=9).map(|step| format!("({step})")));
    marks.fold(one_line(text), |text, mark| text.replace(&format!(" {mark} "), &format!("\n  {mark} ")))
}

/// Items for [`in_lines`], with a count in place of a long tail.
pub fn bullets(items: impl ExactSizeIterator<Item: Display>) -> String {
    const MAX_BULLETS: usize = 20;
    let rest = items.len().checked_sub(MAX_BULLETS).filter(|rest| *rest > 0).map(|rest| format!("• and {rest} more"));
    let shown = items.take(MAX_BULLETS).map(|item| format!("• {item}"));
    shown.chain(rest).collect::<Vec<_>>().join(" ")
}

/// Turns line breaks and tabs into spaces, spells out other control characters, and breaks up CI runners' commands.
pub fn escape_controls(text: &str) -> String {
    // Most text is printable ASCII, and every log command has a `#`.
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'#');
    if is_plain {
        return text.to_owned();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if !is_control(character) {
            escaped.push(character);
        } else if character.is_whitespace() {
            escaped.push(' ');
        } else {
            escaped.extend(character.escape_unicode());
        }
    }
    break_log_commands(escaped, " [")
}

/// Does for serialised JSON what [`escape_controls`] does for text, without changing what a parser reads from it.
pub fn escape_controls_in_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        // A line break lies between values, since serde has escaped those in strings.
        if is_control(character) && character != '\n' {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    break_log_commands(escaped, "\\u005b")
}

fn break_log_commands(mut text: String, bracket: &str) -> String {
    for command in LOG_COMMANDS {
        if text.contains(command) {
            text = text.replace(command, &command.replace('[', bracket));
        }
    }
    text
}

/// Besides Unicode's control characters, these are its line separators and the marks that reorder text.
fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Hides each token in `text` but for its prefix, and keeps the text around it.
pub fn mask_tokens(text: &str) -> String {
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(TOKEN_INITIAL) {
        masked += &rest[..start];
        rest = &rest[start..];
        let is_embedded = masked.ends_with(|character: char| character.is_ascii_alphanumeric());
        let prefix = token_prefix(rest);
        let (kept, body) = rest.split_at(prefix.map_or(1, str::len));
        masked += kept;
        rest = body;
        let least = if is_embedded { MIN_EMBEDDED_TOKEN_LENGTH } else { MIN_TOKEN_LENGTH };
        if prefix.is_some() && body.chars().take(least).take_while(|character| is_in_word(*character)).count() == least
        {
            // Newer tokens have several parts with dots between them, but a final dot ends the sentence.
            let end = body.find(|character| !is_in_word(character) && character != '.').unwrap_or(body.len());
            rest = &body[body[..end].trim_end_matches('.').len()..];
            masked += "***";
        }
    }
    masked + rest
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
    fn a_line_keeps_ordinary_text_and_loses_tokens_and_commands() {
        for ordinary in ["Secret ci/glpat-token", "highs_and_lows.yaml", "It starts with ghp_.", "[::1]:80", "é 日本"]
        {
            assert_eq!(one_line(ordinary), ordinary);
        }
        for (text, expected) in [
            ("Secret ci/ghp_0123456789: not in the input", "Secret ci/ghp_***: not in the input"),
            ("glpat-0123456789.01.abc. Or ghs_0123456789", "glpat-***. Or ghs_***"),
            ("a\r\n\u{1b}[2J\u{202e}", r"a  \u{1b}[2J\u{202e}"),
            ("\n::error::a ##[error]b", r"\ ::error::a ## [error]b"),
        ] {
            assert_eq!(one_line(text), expected);
            assert_eq!(one_line(expected), expected);
        }
    }

    #[test]
    fn every_listed_token_and_log_command_is_caught() {
        for prefix in TOKEN_PREFIXES {
            let text = format!("a {prefix}0123456789");
            assert_eq!(quote(&text), format!(r#""a {prefix}***""#));
            assert_eq!(mask_tokens(&text), format!("a {prefix}***"));
        }
        for command in LOG_COMMANDS {
            assert!(!escape_controls(command).contains(command), "{command}");
        }
    }

    #[test]
    fn the_search_for_a_near_miss_is_bounded() {
        let [word, near, far] =
            ["a", "b", "z"].map(|last| last.repeat(if last == "z" { 99 } else { 1 }) + &"a".repeat(99));
        let after = |others| nearest(&word, std::iter::repeat_n(far.as_str(), others).chain([near.as_str()]));
        assert_eq!([after(3), after(30)], [Some(near.as_str()), None]);
        assert_eq!(nearest("pasword", ["user", "PASSWORD"]), Some("PASSWORD"));
    }

    #[test]
    fn long_lists_end_in_a_count() {
        assert_eq!(list(["a", "b", "c"]), "a, b and c");
        assert!(list(0..25).ends_with("8, 9 and 15 more"));
    }
}
