//! Socket addresses and DNS questions, as bytes from the agent's memory.

use std::ffi::OsStr;
use std::net::{IpAddr, SocketAddr};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

#[derive(Debug, PartialEq)]
pub(super) enum Address {
    /// Connecting to this undoes a UDP socket's last connect.
    Unspecified,
    Internet(SocketAddr),
    Path(PathBuf),
    Abstract(String),
    Unknown,
}

impl Address {
    pub(super) const MAX_BYTES: usize = size_of::<libc::sockaddr_storage>();

    pub(super) fn parse(bytes: &[u8]) -> Self {
        let Some((family, rest)) = bytes.split_first_chunk() else { return Self::Unknown };
        let internet = |host: Option<IpAddr>| match (host, rest.first_chunk()) {
            (Some(host), Some(port)) => Self::Internet((host, u16::from_be_bytes(*port)).into()),
            _ => Self::Unknown,
        };
        let from = |offset: usize| rest.get(offset..).unwrap_or_default();
        match (i32::from(u16::from_ne_bytes(*family)), rest) {
            (libc::AF_UNSPEC, _) => Self::Unspecified,
            (libc::AF_INET, _) => internet(from(2).first_chunk::<4>().map(|&host| host.into())),
            (libc::AF_INET6, _) => internet(from(6).first_chunk::<16>().map(|&host| host.into())),
            (libc::AF_UNIX, [0, name @ ..]) => Self::Abstract(String::from_utf8_lossy(name).into()),
            (libc::AF_UNIX, _) => {
                let path = rest.split(|&byte| byte == 0).next().unwrap_or_default();
                Self::Path(OsStr::from_bytes(path).into())
            }
            _ => Self::Unknown,
        }
    }

    pub(super) fn label(&self) -> String {
        match self {
            Self::Internet(address) => {
                SocketAddr::new(address.ip().to_canonical(), address.port()).to_string()
            }
            Self::Path(path) => format!("unix:{}", path.file_name().unwrap_or_default().display()),
            Self::Abstract(name) => format!("unix:@{}", name.trim_end_matches('\0')),
            Self::Unspecified | Self::Unknown => "unknown".into(),
        }
    }
}

/// A `sockaddr_in` or `sockaddr_in6`.
pub(super) fn encode(address: SocketAddr) -> Vec<u8> {
    let port = address.port().to_be_bytes();
    let family = |family: i32| (family as u16).to_ne_bytes();
    match address.ip() {
        IpAddr::V4(host) => [&family(libc::AF_INET)[..], &port, &host.octets(), &[0; 8]].concat(),
        IpAddr::V6(host) => {
            [&family(libc::AF_INET6)[..], &port, &[0; 4], &host.octets(), &[0; 4]].concat()
        }
    }
}

/// The name that a datagram asks about, if it is a DNS query with one question (RFC 1035, 4.1).
pub(super) fn dns_question(datagram: &[u8]) -> Option<String> {
    let (&[_, _, flags, _, 0, 1, 0, 0, 0, 0, _, _], mut rest) = datagram.split_first_chunk()?
    else {
        return None;
    };
    let is_standard_query = flags >> 3 == 0;
    let mut labels = Vec::new();
    while let (&length @ 1..64, after) = rest.split_first()? {
        let (label, after) = after.split_at_checked(length.into())?;
        labels.push(String::from_utf8_lossy(label).to_lowercase());
        rest = after;
    }
    (is_standard_query && matches!(rest, [0, _, _, _, _, ..])).then(|| labels.join("."))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const QUERY: &[u8] = b"\x12\x34\x01\0\0\x01\0\0\0\0\0\0\x04News\x07invalid\0\0\x01\0\x01";

    #[test]
    fn a_question_is_read_only_when_whole() {
        assert_eq!(dns_question(QUERY).as_deref(), Some("news.invalid"));
        assert!((0..QUERY.len()).all(|length| dns_question(&QUERY[..length]).is_none()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn an_address_is_read_whole_or_not_at_all(host: IpAddr, port: u16, length in 0..29usize) {
            let address = SocketAddr::new(host, port);
            let bytes = encode(address);
            prop_assert_eq!(Address::parse(&bytes), Address::Internet(address));
            let cut = Address::parse(&bytes[..length.min(bytes.len())]);
            prop_assert!(cut == Address::Internet(address) || cut == Address::Unknown);
        }
    }
}
