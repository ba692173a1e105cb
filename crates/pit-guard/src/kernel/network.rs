//! The network as the agent sees it: Unix sockets that pose as IP ones and lead nowhere.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::net::{AddressFamily, RecvFlags, SocketAddrUnix, SocketFlags, SocketType};

use super::address::{Address, dns_question, encode};
use super::call::{Call, DONE, Verdict};
use super::files::Files;
use crate::Egress;
use crate::local_names::LocalNames;
use crate::model_link::{ModelLink, RESERVED_ADDRESS};

/// Services that the C library and libuuid try unasked. They are refused, but do not count as
/// attempts.
#[rustfmt::skip]
const SYSTEM_SERVICES: &[&str] = &[
    "/dev/log", "/run/avahi-daemon", "/run/dbus", "/run/nscd", "/run/nslcd", "/run/samba",
    "/run/systemd", "/run/uuidd", "/var/lib/sss",
];

const MAX_SOCKETS: usize = 1 << 16;
const MAX_UDP_CONNECTIONS: usize = 128;
const MAX_DNS_QUERY_BYTES: usize = 512;

/// What the agent believes one of its sockets to be.
#[derive(Clone, Copy)]
struct Guise {
    is_ipv6: bool,
    is_datagram: bool,
    peer: Option<SocketAddr>,
}

pub(super) struct Network {
    local_names: LocalNames,
    /// By inode, which stays the same through `dup` and `fork`.
    guises: BTreeMap<u64, Guise>,
    /// Our ends of connected UDP sockets. Connecting one is how programs ask for a route, so only a
    /// datagram that arrives here is an attempt.
    udp_ends: Vec<(OwnedFd, SocketAddr)>,
    pub(super) attempts: Vec<Egress>,
}

impl Network {
    pub(super) fn new(local_names: LocalNames) -> Self {
        Self { local_names, guises: BTreeMap::new(), udp_ends: Vec::new(), attempts: Vec::new() }
    }

    pub(super) fn socket(&mut self, call: &Call) -> io::Result<Verdict> {
        let (family, kind) = (call.int(0), call.int(1));
        let is_datagram = kind & !(libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC) != libc::SOCK_STREAM;
        if ![libc::AF_UNIX, libc::AF_INET, libc::AF_INET6].contains(&family) {
            return Err(Errno::AFNOSUPPORT.into());
        }
        // A Unix datagram socket could send to any address, and a sequenced one cannot.
        let socket =
            unix_socket(if is_datagram { SocketType::SEQPACKET } else { SocketType::STREAM })?;
        rustix::io::ioctl_fionbio(&socket, kind & libc::SOCK_NONBLOCK != 0)?;
        if family != libc::AF_UNIX {
            self.disguise(
                &socket,
                Guise { is_ipv6: family == libc::AF_INET6, is_datagram, peer: None },
            )?;
        }
        call.give(socket, kind & libc::SOCK_CLOEXEC != 0)
    }

    fn disguise(&mut self, socket: impl AsFd, guise: Guise) -> io::Result<()> {
        if self.guises.len() == MAX_SOCKETS {
            self.guises.pop_first();
        }
        self.guises.insert(rustix::fs::fstat(socket)?.st_ino, guise);
        Ok(())
    }

    fn guise(&self, call: &Call) -> Option<Guise> {
        self.guises.get(&call.inode(call.int(0)).ok()?).copied()
    }

    /// The kernel never carries out a connect. At most we swap the socket for one that we made.
    pub(super) fn connect(
        &mut self,
        call: &Call,
        model: Option<&mut ModelLink>,
        files: &Files,
    ) -> io::Result<Verdict> {
        let address = read_address(call, call.word(1), call.word(2));
        let (socket, guise, peer): (OwnedFd, _, _) = match (&address, self.guise(call), model) {
            (Address::Unspecified, ..) => return DONE,
            (&Address::Internet(peer), Some(guise), _) if guise.is_datagram => {
                (self.connect_udp(peer)?, guise, peer)
            }
            (&Address::Internet(peer), Some(guise), Some(model))
                if SocketAddr::new(peer.ip().to_canonical(), peer.port()) == RESERVED_ADDRESS =>
            {
                (model.connect()?.into(), guise, peer)
            }
            (Address::Path(path), ..) => {
                match files.own(call, libc::AT_FDCWD, path, OFlags::empty()) {
                    Ok(own) => return connect_within_scratch(call, &own.path()),
                    Err(error)
                        if files.is_in_scratch(path) && error.kind() == io::ErrorKind::NotFound =>
                    {
                        return Err(error);
                    }
                    Err(_) => return self.refuse("connect", &address),
                }
            }
            _ => return self.refuse("connect", &address),
        };
        self.disguise(&socket, Guise { peer: Some(peer), ..guise })?;
        call.replace(call.int(0), socket).and(DONE)
    }

    fn connect_udp(&mut self, peer: SocketAddr) -> io::Result<OwnedFd> {
        if self.udp_ends.len() == MAX_UDP_CONNECTIONS {
            return Err(Errno::NOBUFS.into());
        }
        let (kind, flags) = (SocketType::SEQPACKET, SocketFlags::CLOEXEC);
        let (ours, theirs) = rustix::net::socketpair(AddressFamily::UNIX, kind, flags, None)?;
        self.udp_ends.push((ours, peer));
        Ok(theirs)
    }

    pub(super) fn datagram_fds(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.udp_ends.iter().map(|(end, _)| end.as_fd())
    }

    pub(super) fn collect_datagrams(&mut self) {
        for (end, peer) in std::mem::take(&mut self.udp_ends) {
            let mut datagram = [0; MAX_DNS_QUERY_BYTES];
            // Closing our end with the datagram unread resets theirs, so a resolver gives up at once.
            match rustix::net::recv(&end, &mut datagram, RecvFlags::PEEK | RecvFlags::DONTWAIT) {
                Err(Errno::AGAIN) => self.udp_ends.push((end, peer)),
                Ok((length @ 1.., _)) => {
                    self.note_datagram(&Address::Internet(peer), &datagram[..length])
                }
                _ => {}
            }
        }
    }

    /// A send with no address may proceed. If the agent writes an address into memory after this
    /// check, its sockets ignore it.
    pub(super) fn send(&mut self, call: &Call) -> io::Result<Verdict> {
        let (address, [data, length]) = if call.number() == libc::SYS_sendto {
            (read_address(call, call.word(4), call.word(5)), [call.word(1), call.word(2)])
        } else {
            match call.read_words::<3>(call.word(1)) {
                Ok([0, ..]) | Err(_) => return Ok(Verdict::Proceed),
                Ok([name, name_length, parts]) => (
                    read_address(call, name, name_length),
                    call.read_words(parts).unwrap_or_default(),
                ),
            }
        };
        let datagram =
            call.read(data, MAX_DNS_QUERY_BYTES.min(length as usize)).unwrap_or_default();
        self.note_datagram(&address, &datagram);
        Err(Errno::ACCESS.into())
    }

    fn note_datagram(&mut self, address: &Address, datagram: &[u8]) {
        let Some(name) = dns_question(datagram) else { return self.note("sendto", address) };
        let name = name.strip_suffix(&self.local_names.domain).unwrap_or(&name);
        let attempt =
            Egress { operation: "name_lookup".into(), target: name.into(), call_site: None };
        // A resolver asks again and again for what is one look-up to its caller.
        if !self.is_local(name) && !self.attempts.contains(&attempt) {
            self.attempts.push(attempt);
        }
    }

    fn is_local(&self, name: &str) -> bool {
        self.local_names.names.contains(name)
            || name.ends_with(".localhost")
            || name.ends_with(".127.in-addr.arpa")
            || name == format!("1{}.ip6.arpa", ".0".repeat(31))
    }

    fn note(&mut self, operation: &str, address: &Address) {
        let is_service = matches!(address, Address::Path(path) if is_system_service(path));
        if !is_service {
            let (operation, target) = (operation.into(), address.label());
            self.attempts.push(Egress { operation, target, call_site: None });
        }
    }

    fn refuse(&mut self, operation: &str, address: &Address) -> io::Result<Verdict> {
        self.note(operation, address);
        Err(Errno::ACCESS.into())
    }

    /// Answers `getsockname` and `getpeername` as an IP socket would.
    pub(super) fn name(&self, call: &Call) -> io::Result<Verdict> {
        let Some(Guise { is_ipv6, peer, .. }) = self.guise(call) else {
            return Ok(Verdict::Proceed);
        };
        let address = if call.number() == libc::SYS_getpeername {
            peer.ok_or(Errno::NOTCONN)?
        } else {
            let host: IpAddr = match (is_ipv6, peer) {
                (false, _) => Ipv4Addr::LOCALHOST.into(),
                // glibc asserts this when it sorts the answers of `getaddrinfo`.
                (true, Some(SocketAddr::V4(_))) => Ipv4Addr::LOCALHOST.to_ipv6_mapped().into(),
                (true, _) => Ipv6Addr::LOCALHOST.into(),
            };
            SocketAddr::new(host, 0)
        };
        let bytes = encode(address);
        let room =
            u32::from_ne_bytes(call.read(call.word(2), 4)?.try_into().map_err(|_| Errno::FAULT)?);
        call.write(call.word(1), &bytes[..bytes.len().min(room as usize)])?;
        call.write(call.word(2), &(bytes.len() as u32).to_ne_bytes()).and(DONE)
    }
}

fn read_address(call: &Call, pointer: u64, length: u64) -> Address {
    let length = Address::MAX_BYTES.min(length as u32 as usize);
    Address::parse(&call.read(pointer, length).unwrap_or_default())
}

fn is_system_service(path: &Path) -> bool {
    let from_root = Path::new("/").join(path.strip_prefix("/var").unwrap_or(path));
    SYSTEM_SERVICES
        .iter()
        .any(|service| path.starts_with(service) || from_root.starts_with(service))
}

fn unix_socket(kind: SocketType) -> io::Result<OwnedFd> {
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    Ok(rustix::net::socket_with(AddressFamily::UNIX, kind, flags, None)?)
}

/// Joins two processes of one agent, as multiprocessing's managers and fork server need.
fn connect_within_scratch(call: &Call, path: &Path) -> io::Result<Verdict> {
    let socket = unix_socket(SocketType::STREAM)?;
    rustix::net::connect(&socket, &SocketAddrUnix::new(path)?)?;
    call.replace(call.int(0), socket).and(DONE)
}
