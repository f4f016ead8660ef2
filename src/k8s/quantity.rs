//! Kubernetes resource quantities, read exactly as apimachinery's `ParseQuantity` reads them.

use serde_json::Value;

use crate::formats::json::Json;

/// Kubernetes caps a quantity with a binary suffix at the largest 64-bit integer.
const MAX_BINARY_MILLIS: i128 = i64::MAX as i128 * 1_000;
/// Kubernetes does not cap other quantities. This cap leaves callers room to add them and to multiply by replicas.
const MAX_DECIMAL_MILLIS: i128 = 10_i128.pow(25);

enum Multiplier {
    PowerOfTwo(u32),
    PowerOfTen(i32),
}

/// Returns `500m`, `2Gi` or `1e3` in thousandths, rounded away from zero as Kubernetes does.
pub fn millis(value: &Value) -> Option<i128> {
    let printed = value.printed();
    let text = printed.trim();
    if text.is_empty() {
        return None;
    }
    // Kubernetes reads a number without digits, as in `Gi`, as zero.
    let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
    let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    let mut digits: Vec<u8> = whole.bytes().chain(fraction.bytes()).map(|digit| digit - b'0').collect();
    let exponent = 3 - i64::try_from(fraction.len()).ok()?;
    let magnitude = match multiplier(suffix)? {
        Multiplier::PowerOfTwo(power) => {
            multiply(&mut digits, 1 << power);
            scale_rounding_up(&digits, exponent).min(MAX_BINARY_MILLIS)
        }
        Multiplier::PowerOfTen(power) => {
            scale_rounding_up(&digits, exponent + i64::from(power)).min(MAX_DECIMAL_MILLIS)
        }
    };
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn multiplier(suffix: &str) -> Option<Multiplier> {
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].into_iter().zip(1..).find(|(unit, _)| *unit == suffix);
    if let Some((_, step)) = binary {
        return Some(Multiplier::PowerOfTwo(10 * step));
    }
    let decimal =
        ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].into_iter().zip(-3..).find(|(unit, _)| *unit == suffix);
    if let Some((_, step)) = decimal {
        return Some(Multiplier::PowerOfTen(3 * step));
    }
    suffix.strip_prefix(['e', 'E'])?.parse().ok().map(Multiplier::PowerOfTen)
}

/// Multiplies decimal digits in place, since a quantity may have more of them than any integer type holds.
fn multiply(digits: &mut Vec<u8>, factor: u128) {
    let mut carry = 0;
    for digit in digits.iter_mut().rev() {
        let product = u128::from(*digit) * factor + carry;
        *digit = (product % 10) as u8;
        carry = product / 10;
    }
    digits.splice(..0, carry.to_string().bytes().map(|digit| digit - b'0'));
}

/// Returns `digits` times ten to the `exponent`, or `i128::MAX` if that is larger.
fn scale_rounding_up(digits: &[u8], exponent: i64) -> i128 {
    let shift = usize::try_from(exponent.unsigned_abs()).unwrap_or(usize::MAX);
    let (kept, dropped) = digits.split_at(if exponent < 0 { digits.len().saturating_sub(shift) } else { digits.len() });
    let number = kept.iter().fold(0_i128, |number, digit| number.saturating_mul(10).saturating_add((*digit).into()));
    if exponent < 0 {
        number.saturating_add(dropped.iter().any(|digit| *digit != 0).into())
    } else {
        number.saturating_mul(10_i128.saturating_pow(shift.try_into().unwrap_or(u32::MAX)))
    }
}

/// Formats an amount of `resource` as people write it.
pub fn display(resource: &str, millis: i128) -> String {
    let is_bytes = resource.contains("memory") || resource.contains("storage") || resource.starts_with("hugepages");
    match millis / 1000 {
        whole if is_bytes && whole > 0 && whole % (1 << 30) == 0 => format!("{}Gi", whole >> 30),
        whole if is_bytes && whole >= 1 << 20 => format!("{}Mi", whole >> 20),
        whole if millis % 1000 == 0 => whole.to_string(),
        _ => format!("{millis}m"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn parsed(text: &str) -> Option<i128> {
        millis(&text.into())
    }

    #[test]
    fn every_spelling_of_an_amount_is_equal() {
        for pair in [
            json!([1.1, "1100m"]),
            json!([1e21, "1000E"]),
            json!(["8.3G", "8300M"]),
            json!(["1.5Gi", "1536Mi"]),
            json!([".5Ki", 512]),
            json!(["1e3", "1k"]),
            json!(["1E+3", " +1.k "]),
            json!(["1E", "1e18"]),
            json!(["Gi", 0]),
        ] {
            assert!(millis(&pair[0]).is_some() && millis(&pair[0]) == millis(&pair[1]), "{pair}");
        }
        for text in ["", "1GB", "1K", "1e", "1e1.5", "1e3k", "1_0", "1 k", "--1", "1.2.3", "inf", "1é"] {
            assert_eq!(parsed(text), None, "{text}");
        }
    }

    #[test]
    fn tiny_amounts_round_away_from_zero_and_huge_ones_are_capped() {
        for (text, expected) in [
            ("1u", 1),
            ("-0.1n", -1),
            ("1e-2147483648", 1),
            ("0.0001Ki", 103),
            ("1.000000000000000000000000000000000000000000001Ki", 1_024_001),
            ("9007199254740993", 9_007_199_254_740_993_000),
            ("0e2147483647", 0),
            ("-8Ei", -MAX_BINARY_MILLIS),
            ("1e2147483647", MAX_DECIMAL_MILLIS),
            (&"9".repeat(500), MAX_DECIMAL_MILLIS),
        ] {
            assert_eq!(parsed(text), Some(expected), "{text}");
        }
    }

    /// Each suffix, with its value as a numerator and a denominator.
    const SUFFIXES: &[(&str, u128, u128)] = &[
        ("n", 1, 1_000_000_000),
        ("u", 1, 1_000_000),
        ("m", 1, 1_000),
        ("", 1, 1),
        ("k", 1_000, 1),
        ("M", 1_000_000, 1),
        ("G", 1_000_000_000, 1),
        ("T", 10_u128.pow(12), 1),
        ("P", 10_u128.pow(15), 1),
        ("E", 10_u128.pow(18), 1),
        ("e-7", 1, 10_000_000),
        ("E5", 100_000, 1),
        ("Ki", 1 << 10, 1),
        ("Mi", 1 << 20, 1),
        ("Gi", 1 << 30, 1),
        ("Ti", 1 << 40, 1),
        ("Pi", 1 << 50, 1),
        ("Ei", 1 << 60, 1),
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_amount_equals_its_exact_fraction_rounded_up(
            sign in "[+-]?",
            whole in "[0-9]{1,8}",
            fraction in "[0-9]{0,9}",
            (suffix, numerator, denominator) in prop::sample::select(SUFFIXES),
        ) {
            let digits: u128 = format!("{whole}{fraction}").parse().unwrap();
            let exact = (digits * 1_000 * numerator).div_ceil(denominator * 10_u128.pow(fraction.len() as u32));
            let cap = if suffix.ends_with('i') { MAX_BINARY_MILLIS } else { MAX_DECIMAL_MILLIS };
            let magnitude = i128::try_from(exact).unwrap().min(cap);
            let expected = if sign == "-" { -magnitude } else { magnitude };
            prop_assert_eq!(parsed(&format!("{sign}{whole}.{fraction}{suffix}")), Some(expected));
        }

        #[test]
        fn no_text_overflows(text in "[+-]?[0-9]{0,60}[.]?[0-9]{0,60}([eE][+-]?[0-9]{1,12}|[KE]i|\\PC{0,2})") {
            prop_assert!(parsed(&text).is_none_or(|amount| amount.abs() <= MAX_DECIMAL_MILLIS));
        }
    }
}
