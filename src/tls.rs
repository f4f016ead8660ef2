//! The one cryptography provider.

use rustls::crypto::CryptoProvider;

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but kube and rcgen use it too and it builds in seconds"
)]
pub fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}
