//! Base64 as Go's standard decoder reads it: padded, with line breaks ignored and spare bits allowed.

use base64::Engine as _;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

const GO: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

pub fn decode(text: &str) -> Option<Vec<u8>> {
    GO.decode(text).or_else(|_| GO.decode(text.replace(['\n', '\r'], ""))).ok()
}
