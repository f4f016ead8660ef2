//! Go's `AppendCertsFromPEM`, which skips in silence whatever it cannot read.

use super::Der;
use crate::formats::base64;

pub fn load(pem: &[u8]) -> Vec<Der> {
    let (mut certificates, mut body) = (Vec::new(), None::<String>);
    for line in String::from_utf8_lossy(pem).split('\n') {
        match line.trim_end_matches([' ', '\t', '\r']) {
            "-----BEGIN CERTIFICATE-----" => body = Some(String::new()),
            "-----END CERTIFICATE-----" => {
                certificates.extend(
                    body.take().and_then(|body| base64::decode(&body)).filter(|der| super::parse(der).is_some()),
                );
            }
            line => body.iter_mut().for_each(|body| body.extend(line.split([' ', '\t']))),
        }
    }
    certificates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_loads_what_go_loads() {
        let pem = rcgen::generate_simple_self_signed(["a.test".to_owned()]).unwrap().cert.pem();
        let broken = pem.replace("MI", "!!");
        for good in
            [pem.replace('\n', "\r\n"), format!("text\n{pem}"), pem.trim_end().to_owned(), format!("{broken}{pem}")]
        {
            assert_eq!(load(good.as_bytes()).len(), 1, "{good}");
        }
        let indented = format!("  {}", pem.replace('\n', "\n  "));
        let trusted = pem.replace("CERTIFICATE", "TRUSTED CERTIFICATE");
        for bad in
            [format!("\u{feff}{pem}"), indented, pem.replace('\n', " "), trusted, format!("{}{pem}", pem.trim_end())]
        {
            assert_eq!(load(bad.as_bytes()).len(), 0, "{bad}");
        }
    }
}
