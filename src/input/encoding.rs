//! Text as editors and shells save it, and back to the same bytes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    unit: Unit,
    has_mark: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Unit {
    Utf8,
    Utf16Little,
    Utf16Big,
}

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The error is the line on which the text stops being valid.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), usize> {
    let unit = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Unit::Utf16Little,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Unit::Utf16Big,
        _ => Unit::Utf8,
    };
    let line_after = |valid: &[u8]| valid.iter().filter(|byte| **byte == b'\n').count() + 1;
    let mut text = String::new();
    if unit == Unit::Utf8 {
        text = str::from_utf8(bytes).map_err(|error| line_after(&bytes[..error.valid_up_to()]))?.to_owned();
    } else {
        let (pairs, odd) = bytes.as_chunks();
        let read = if unit == Unit::Utf16Little { u16::from_le_bytes } else { u16::from_be_bytes };
        for character in char::decode_utf16(pairs.iter().copied().map(read)) {
            text.push(character.map_err(|_| line_after(text.as_bytes()))?);
        }
        if !odd.is_empty() {
            return Err(line_after(text.as_bytes()));
        }
    }
    // The parser takes a NUL for the end of the text.
    if let Some(position) = text.find('\0') {
        return Err(line_after(&text.as_bytes()[..position]));
    }
    let has_mark = text.starts_with(BYTE_ORDER_MARK);
    text.drain(..if has_mark { BYTE_ORDER_MARK.len() } else { 0 });
    Ok((text, Encoding { unit, has_mark }))
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = format!("{}{text}", if self.has_mark { BYTE_ORDER_MARK } else { "" });
        match self.unit {
            Unit::Utf8 => text.into_bytes(),
            Unit::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Unit::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
