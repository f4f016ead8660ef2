//! The formats of strings in a CRD. Go's parsers take odd spellings, so only what none of them takes counts as broken.

use crate::formats::base64;

pub fn is_broken(format: &str, text: &str) -> bool {
    let is_address = |text: &str| text.chars().all(|c| c.is_ascii_hexdigit() || ".:".contains(c));
    match format {
        "byte" => base64::decode(text).is_none(),
        "cidr" => !text.split_once('/').is_some_and(|(address, _)| is_address(address)),
        "date" => text.len() != "2006-01-02".len(),
        "date-time" | "datetime" => !text.contains(['T', 't']),
        "duration" => !text.contains(|c: char| c.is_ascii_digit()),
        "email" => !text.contains('@'),
        "hostname" => {
            text.contains([' ', '_', '/', ':']) || text.split('.').any(|label| !(1..=63).contains(&label.len()))
        }
        "ipv4" => !is_address(text) || !text.contains('.'),
        "ipv6" => !is_address(text) || !text.contains(':'),
        "uri" => !text.contains([':', '/', '*']),
        "uuid" => text.chars().filter(char::is_ascii_hexdigit).count() != 32,
        _ => false,
    }
}
