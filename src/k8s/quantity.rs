//! Kubernetes resource quantities.

use serde_json::Value;

/// `500m`, `2Gi` or `1e3` in thousandths, rounded up as Kubernetes does.
pub fn millis(value: &Value) -> Option<i128> {
    let text = crate::json::Json::printed(value);
    let (number, suffix) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().zip(1..).find(|(unit, _)| **unit == suffix);
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().zip(-3..).find(|(unit, _)| **unit == suffix);
    let scale =
        binary.map(|(_, power)| 1024_f64.powi(power) * 1e3).or(decimal.map(|(_, power)| 1000_f64.powi(power + 1)))?;
    let exact = number.parse::<f64>().ok().filter(|number| number.abs() < 1e19)? * scale;
    // 1.1 is not exact as a float, and must still equal 1100m.
    Some(if (exact - exact.round()).abs() < 1e-4 { exact.round() } else { exact.ceil() }.clamp(-1e25, 1e25) as i128)
}

/// An amount of `resource` as people write it.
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
    use serde_json::json;

    use super::*;

    #[test]
    fn every_spelling_of_an_amount_is_equal() {
        for pair in [
            json!([1.1, "1100m"]),
            json!(["1.5Gi", "1536Mi"]),
            json!(["1e3", "1k"]),
            json!(["0.2", "200m"]),
            json!(["1u", "1m"]),
        ] {
            assert!(millis(&pair[0]).is_some() && millis(&pair[0]) == millis(&pair[1]), "{pair}");
        }
        assert_eq!(["", "1GB", "Gi", "1e400"].map(|text| millis(&text.into())), [None; 4]);
    }
}
