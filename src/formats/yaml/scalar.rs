//! What an unquoted scalar means to go-yaml, which follows YAML 1.1 for the most part.

use serde_json::{Number, Value};

pub fn resolve(plain: &str) -> Value {
    match plain {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => false.into(),
        _ => number(plain).map_or_else(|| plain.into(), Value::Number),
    }
}

fn number(plain: &str) -> Option<Number> {
    match plain.as_bytes().first()? {
        b'.' => float(plain),
        b'0'..=b'9' | b'+' | b'-' => {
            let digits = plain.replace('_', "");
            integer(&digits).or_else(|| float(&digits))
        }
        _ => None,
    }
}

/// Parses like Go's `ParseInt` with base 0.
fn integer(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Number::from_i128(if text.starts_with('-') { -magnitude } else { magnitude })
}

fn float(text: &str) -> Option<Number> {
    // Rust would also accept `inf` and `nan`.
    if !text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) {
        return None;
    }
    let value: f64 = text.parse().ok()?;
    // On its way through JSON, `1e3` becomes the integer 1000.
    if value.fract() == 0.0 && value.abs() < 9e18 { Some((value as i64).into()) } else { Number::from_f64(value) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn scalars_follow_go_yaml() {
        let table = json!({
            "yes": true, "n": false, "Off": false, "yEs": "yEs", "tRUE": "tRUE", "0755": 493, "089": 89, "0x1F": 31,
            "1_000": 1000, "1e3": 1000, "1.10": 1.1, "12:30": "12:30", "2024-01-01": "2024-01-01", "0.14.2": "0.14.2",
            "-": "-", "+inf": "+inf", ".5": 0.5, "1e999": "1e999", "~": null, "-0b11": -3,
        });
        for (plain, meaning) in table.as_object().unwrap() {
            assert_eq!(&resolve(plain), meaning, "{plain}");
        }
    }
}
