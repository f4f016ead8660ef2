//! The parser's events with their places in the text. This is also where the parser is kept from input that it panics on.

use std::borrow::Cow;
use std::io::{BufReader, Chain, Cursor, Read};
use std::ops::Range;

use libyaml_safer::{Encoding, EventData, Mark, Parser, ScalarStyle};

use super::{Error, line_of};
use crate::formats::json::tree::MAX_DEPTH;

/// The parser holds four bytes for each character that it has been given.
const BUFFER_BYTES: usize = 4096;
const NO_VALUE: &str = "did not find expected node content";
const BAD_START: &str = "found character that cannot start any token";
const BAD_COLON: &str = "found unexpected ':'";
const BAD_ESCAPE: &str = "found unknown escape character";
/// Each place at which kubectl is more lenient than the parser costs one more pass over the document.
const MAX_TRIAL_BYTES: usize = 32 << 20;
const MAX_TRIALS: usize = 200;

type Input<'a> = BufReader<Chain<Cursor<Cow<'a, [u8]>>, &'static [u8]>>;

pub struct Events<'a> {
    parser: Parser<Input<'a>>,
    /// Whether the parser reads a copy in which some bytes are replaced.
    is_patched: bool,
    text: &'a str,
    bytes: Range<usize>,
    /// Where each list and map starts that is still open.
    openings: Vec<usize>,
    count: usize,
    /// After how many events the parser must not be asked again, with the position and the cause.
    stop: Option<(usize, Failure)>,
}

#[derive(Clone)]
struct Failure {
    position: usize,
    problem: &'static str,
    /// Where the enclosing quote, list or map starts.
    opening: usize,
}

impl<'a> Events<'a> {
    /// Parses `text[bytes]`. Positions and lines are those of `text`.
    pub fn new(text: &'a str, bytes: Range<usize>) -> Self {
        let part = text[bytes.clone()].trim_start_matches('\u{feff}');
        let bytes = bytes.end - part.len()..bytes.end;
        let mut patched = Cow::Borrowed(part.as_bytes());
        let mut stop = None;
        let may_need_patch = ["\\'", ":,", ":]", ":}"].iter().any(|mark| part.contains(mark));
        for trials_left in (0..=MAX_TRIALS.min(MAX_TRIAL_BYTES / part.len().max(1))).rev() {
            let masked = without_tags_before_commas(&patched);
            if masked.is_none() && !may_need_patch {
                break;
            }
            let mut trial = Events::over(Cow::Borrowed(masked.as_deref().unwrap_or(&patched)), text, bytes.clone());
            stop = loop {
                match trial.parse() {
                    Ok((EventData::StreamEnd, _)) => break None,
                    Ok(_) => {}
                    Err(failure) => break Some((trial.count, failure)),
                }
            };
            drop(trial);
            let Some((_, failure)) = stop.as_ref().filter(|_| trials_left > 0) else { break };
            if !patch(patched.to_mut(), failure.position - bytes.start, failure.problem) {
                break;
            }
            stop = None;
        }
        Self { stop, ..Self::over(patched, text, bytes) }
    }

    fn over(part: Cow<'a, [u8]>, text: &'a str, bytes: Range<usize>) -> Self {
        // kubectl ends the last line too. Without that, the parser panics in a block scalar or after a backslash.
        let ending: &[u8] = if part.ends_with(b"\n") { b"" } else { b"\n" };
        let is_patched = matches!(part, Cow::Owned(_));
        let mut parser = Parser::new();
        parser.set_encoding(Encoding::Utf8);
        parser.set_input(BufReader::with_capacity(BUFFER_BYTES, Cursor::new(part).chain(ending)));
        Self { parser, is_patched, text, bytes, openings: Vec::new(), count: 0, stop: None }
    }

    /// A node's span starts after its anchor and its tag.
    pub fn next(&mut self) -> Result<(EventData, Range<usize>), Error> {
        let (mut event, mut span) = self.parse().map_err(|failure| self.explain(&failure))?;
        if let EventData::Scalar { anchor, tag, .. }
        | EventData::SequenceStart { anchor, tag, .. }
        | EventData::MappingStart { anchor, tag, .. } = &event
        {
            for _ in anchor.iter().chain(tag) {
                span.start = span.end - after_property(&self.text[span.clone()]).len();
            }
        }
        if let EventData::Scalar { value, style, .. } = &mut event
            && self.is_patched
        {
            restore(value, *style, &self.text[span.clone()]);
        }
        Ok((event, span))
    }

    fn parse(&mut self) -> Result<(EventData, Range<usize>), Failure> {
        if let Some((_, failure)) = self.stop.as_ref().filter(|(count, _)| *count == self.count) {
            return Err(failure.clone());
        }
        let event = self.parser.parse().map_err(|error| self.failure(&error))?;
        let span = self.position(event.start_mark)..self.position(event.end_mark);
        match event.data {
            EventData::SequenceStart { .. } | EventData::MappingStart { .. } => self.openings.push(span.start),
            EventData::SequenceEnd | EventData::MappingEnd => drop(self.openings.pop()),
            _ => {}
        }
        // The parser's work for each token grows with the depth.
        if self.openings.len() > MAX_DEPTH {
            return Err(Failure { position: span.start, problem: "too deep", opening: span.start });
        }
        self.count += 1;
        Ok((event.data, span))
    }

    fn position(&self, mark: Mark) -> usize {
        (self.bytes.start + mark.index as usize).min(self.bytes.end)
    }

    fn failure(&self, error: &libyaml_safer::Error) -> Failure {
        // Only a character that YAML forbids is reported without a mark.
        let is_forbidden = |c: char| (c.is_control() && !"\t\n\r\u{85}".contains(c)) || "\u{fffe}\u{ffff}".contains(c);
        let forbidden = || self.bytes.start + self.text[self.bytes.clone()].find(is_forbidden).unwrap_or(0);
        let position = error.problem_mark().map_or_else(forbidden, |mark| self.position(mark));
        let opening = match error.problem() {
            NO_VALUE => self.openings.last().copied().unwrap_or(position),
            _ => error.context_mark().map_or(position, |mark| self.position(mark)),
        };
        Failure { position, problem: error.problem(), opening }
    }

    /// libyaml says what its grammar expected, and often notices a mistake some lines after it.
    fn explain(&self, &Failure { position, problem, opening }: &Failure) -> Error {
        let here = |cause: &str| Error::at(self.text, position, cause);
        let at_opening = |cause: &str| Error::at(self.text, opening, cause);
        let opened = line_of(self.text, opening);
        match problem {
            "too deep" => here(&format!("the document is nested more than {MAX_DEPTH} levels deep")),
            "could not find expected ':'" => at_opening("this line has no `key: value`, or is not indented enough"),
            "found unexpected end of stream" | "found unexpected document indicator" => {
                at_opening("a quote that opens on this line is never closed")
            }
            "did not find expected ',' or ']'" => here(&format!("the `[` of line {opened} lacks a `,` or its `]`")),
            "did not find expected ',' or '}'" => here(&format!("the `{{` of line {opened} lacks a `,` or its `}}`")),
            "did not find expected key" => here(&format!(
                "a key of the map that starts on line {opened} is expected; check indentation and quotes"
            )),
            "did not find expected '-' indicator" => {
                here(&format!("an item of the list that starts on line {opened} is expected; check the indentation"))
            }
            "mapping values are not allowed in this context" => {
                here("a `: ` is not allowed here; check the indentation, or quote the value")
            }
            NO_VALUE => match self.text[opening..].chars().next() {
                Some(bracket @ ('[' | '{')) => {
                    here(&format!("the `{bracket}` of line {opened} lacks a value or is never closed"))
                }
                _ => here("a value is expected here; quote one that starts with punctuation"),
            },
            BAD_COLON => here("inside brackets, put a space after a key's `:`, and quote a value that ends in one"),
            BAD_ESCAPE => here("a backslash in double quotes starts no known escape; remove or double it"),
            BAD_START => match self.text[position..].chars().next() {
                Some('\t') => here("a tab cannot indent YAML; use spaces"),
                Some('`') => here("a backtick cannot start a value; quote it, or remove the Markdown fence"),
                first => here(&format!("a value that starts with `{}` needs quotes", first.unwrap_or(' '))),
            },
            _ => here(problem),
        }
    }
}

/// Replaces bytes at `position`, where the parser refuses what kubectl reads. Returns whether it is such a place.
fn patch(text: &mut [u8], position: usize, problem: &str) -> bool {
    match (problem, text.get_mut(position..).unwrap_or_default()) {
        (BAD_ESCAPE, [b'\\', quote @ b'\'', ..]) => *quote = b'/',
        (BAD_COLON, [colon @ b':', b',' | b']' | b'}', ..]) => *colon = b'x',
        // To kubectl, the commas are a part of the tag.
        (BAD_START, tag @ [b'!', ..]) => {
            let word = tag.iter_mut().take_while(|byte| !byte.is_ascii_whitespace());
            return word.filter(|byte| **byte == b',').map(|comma| *comma = b'x').count() > 0;
        }
        _ => return false,
    }
    true
}

/// Undoes in a scalar's value what [`patch`] has done to the text that it is `written` as.
fn restore(value: &mut String, style: ScalarStyle, written: &str) {
    if style == ScalarStyle::Plain && written.ends_with(':') && value.pop().is_some() {
        value.push(':');
    } else if style == ScalarStyle::DoubleQuoted && written.contains("\\'") {
        let pieces: Vec<String> = written.split("\\\\").map(|piece| piece.replace("\\'", "'")).collect();
        let plain = pieces.join("\\\\");
        let mut events = Events::over(Cow::Borrowed(plain.as_bytes()), &plain, 0..plain.len());
        // The stream and the document start first.
        if let Some(Ok((EventData::Scalar { value: read, .. }, _))) = (0..3)
            .map(|_| events.parse())
            .find(|event| !matches!(event, Ok((EventData::StreamStart { .. } | EventData::DocumentStart { .. }, _))))
        {
            *value = read;
        }
    }
}

/// Skips an anchor or a tag, and the white space and comments after it.
fn after_property(text: &str) -> &str {
    let mut rest = text.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
    while rest.starts_with('#') {
        rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
    }
    rest
}

/// The parser panics on a tag that a comma follows, as in `[!a, b]`. This turns each `!` that may start one into `@`,
/// which is as harmless in text but is refused where a tag would start. Returns `None` if there is no such `!`.
fn without_tags_before_commas(bytes: &[u8]) -> Option<Vec<u8>> {
    memchr::memchr(b'!', bytes)?;
    let mut masked = None;
    let (mut is_before_comma, mut is_before_bracket_and_comma) = (false, false);
    for (at, byte) in bytes.iter().enumerate().rev() {
        let next = bytes.get(at + 1);
        match byte {
            b' ' | b'\t' | b'\r' | b'\n' => (is_before_comma, is_before_bracket_and_comma) = (false, false),
            b',' => is_before_comma = true,
            b'>' if next == Some(&b',') => is_before_bracket_and_comma = true,
            // A tag in angle brackets may hold commas.
            b'!' if is_before_bracket_and_comma || (is_before_comma && next != Some(&b'<')) => {
                masked.get_or_insert_with(|| bytes.to_vec())[at] = b'@';
            }
            _ => {}
        }
    }
    masked
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use crate::formats::yaml::outline::outline;
    use crate::formats::yaml::{documents, values};

    #[test]
    fn a_mistake_is_explained_on_its_own_line() {
        for (text, expected) in [
            ("a: 1\nb\n\nc: 2\n", "line 2: this line has no `key: value`, or is not indented enough"),
            ("a: 1\n---\nb: \"x\nc: 2\n", "line 3: a quote that opens on this line is never closed"),
            ("a: \"x\\", "line 1: a quote that opens on this line is never closed"),
            ("a: [1,\n  2\nb: 3\n", "line 3: the `[` of line 1 lacks a `,` or its `]`"),
            ("a: [1,\n", "line 1: the `[` of line 1 lacks a value or is never closed"),
            ("a:\r\n\tb: 1\r\n", "line 2: a tab cannot indent YAML; use spaces"),
            ("a: '\u{2028}'\nb: @x\n", "line 2: a value that starts with `@` needs quotes"),
            ("a: 1\nb: \u{1b}\n", "line 2: control characters are not allowed"),
            ("a: 1\nb: *c\n", "line 2: no anchor is defined for this alias; quote a value that starts with `*`"),
        ] {
            assert_eq!(values(text).unwrap_err().to_string(), expected);
        }
    }

    #[test]
    fn what_only_kubectl_s_parser_allows_is_read_as_it_reads_it() {
        let text = "a: \"it\\'s \\\\' \\/ \\'\"\nb: [x:, {c: y:}, z:]\nd: [!t, e]\nf: hi!, it\\'s a:, b\n";
        let expected =
            json!({"a": "it's \\' / '", "b": ["x:", {"c": "y:"}, "z:"], "d": ["e"], "f": "hi!, it\\'s a:, b"});
        assert_eq!(values(text).unwrap(), expected);
    }

    #[test]
    fn deep_nesting_is_refused() {
        for opening in ["[", "{a: ", "- ", "? ", "[a!,"] {
            assert!(values(&opening.repeat(200_000)).unwrap_err().cause.contains("100 levels"), "{opening}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(20_000) })]

        #[test]
        fn no_run_of_indicators_panics(
            text in "(---|\\.\\.\\.|: |- |\n|\n |[\\[\\]{},!]|[-<>|&*?:#%'\"\\\\ a1\t\r\u{85}\u{2028}\u{feff}é]){0,14}"
        ) {
            let _ = values(&text);
            let _ = outline(&text, 0..text.len());
            let _ = documents(&text, |document| drop(outline(&text, document.bytes)));
        }
    }
}
