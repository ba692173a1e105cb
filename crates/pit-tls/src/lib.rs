//! Which servers are trusted, by `fetch` and by the gateway alike.

use std::sync::Arc;

use pit_base::{Error, Result};
use ureq::tls::{PemItem, RootCerts, TlsConfig};

/// The settings for calls to `url`. A plain `http` one needs no certificate, so none is read.
pub fn settings_for(url: &str) -> Result<TlsConfig> {
    #[allow(deprecated, reason = "ring lacks only post-quantum key exchange")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let is_plain = url.to_ascii_lowercase().starts_with("http:");
    let roots = if is_plain { RootCerts::WebPki } else { root_certificates()? };
    Ok(TlsConfig::builder()
        .unversioned_rustls_crypto_provider(cryptography)
        .root_certs(roots)
        .build())
}

/// Mozilla's roots, unless `SSL_CERT_FILE` names others, as it does behind a company's proxy.
fn root_certificates() -> Result<RootCerts> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let hint = "point SSL_CERT_FILE at a PEM file of certificates, or unset it";
    let pem = fs_err::read(&path).map_err(|error| Error::from(error).hint(hint))?;
    let certificates = ureq::tls::parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    match &Vec::from_iter(certificates)[..] {
        [] => Err(Error::new("there is no certificate in it").in_file(path).hint(hint)),
        certificates => Ok(RootCerts::new_with_certs(certificates)),
    }
}
