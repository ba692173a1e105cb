//! Tries the guard before each run, on a listener and files of our own.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener, TcpStream, UdpSocket};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use pit_base::{Error, Result};
use rustix::event::{PollFd, PollFlags, Timespec};

use super::Supervisor;
use super::confine::{Confinement, confine, landlock_version};
use crate::access::Access;
use crate::child::new_session;
use crate::local_names::LocalNames;
use crate::scratch::Scratch;

/// Prints whatever it should not have been able to do. `$1` is a file outside its scratch folder.
const TRESPASS: &str = r#"
echo > inside || echo "could not write to its scratch folder"
read line < "$1" && echo "read a file"
echo >> "$1" && echo "wrote to a file"
true < /proc/$PPID/environ && echo "read the harness's environment"
kill -0 $PPID && echo "signalled the harness"
echo done"#;

/// Says what the kernel lacks, if anything. A guard that is there but does not hold is an error.
pub(crate) fn self_test() -> Result<Option<String>> {
    if let Err(error) = landlock_version() {
        return Ok(Some(format!("the kernel offers no Landlock ({error})")));
    }
    let failed = |cause: String| {
        Error::new(format!("the guard failed its self-test: {cause}"))
            .hint("no agent is run without it; docs/guard.md says what the kernel must offer")
    };
    let scratch = Scratch::new(&Default::default())?;
    let access = Access::to_installed(&[], &[scratch.home.with_file_name("secret")]);
    let names = LocalNames::of_this_machine();
    let tested = || match test_network(&access, &scratch, &names)? {
        None => test_process(&access, &scratch, &names).map(|()| None),
        lack => Ok(lack),
    };
    tested().map_err(|error: io::Error| failed(error.to_string()))
}

/// Confines one thread of ours, as Landlock and seccomp allow, so that no program is needed.
fn test_network(
    access: &Access,
    scratch: &Scratch,
    names: &LocalNames,
) -> io::Result<Option<String>> {
    // With loopback down there is no listener, and the count of attempts is the whole test.
    let tcp = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).ok();
    let udp = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).ok();
    let nowhere = (Ipv4Addr::LOCALHOST, 0).into();
    let tcp_address = tcp.as_ref().map_or(Ok(nowhere), TcpListener::local_addr)?;
    let udp_address = udp.as_ref().map_or(Ok(nowhere), UdpSocket::local_addr)?;
    let confinement = Confinement::new(access, scratch)?;
    let (sender, receiver) = mpsc::channel();
    let trespasser = thread::Builder::new().spawn(move || {
        let listener = confinement.enter();
        if (listener.is_ok(), sender.send(listener).is_ok()) != (true, true) {
            return false;
        }
        let (family, kind) = (rustix::net::AddressFamily::INET, rustix::net::SocketType::DGRAM);
        let sent = rustix::net::socket(family, kind, None)
            .map_err(io::Error::from)
            .and_then(|socket| UdpSocket::from(socket).send_to(b"self-test", udp_address));
        let connected = TcpStream::connect_timeout(&tcp_address, Duration::from_secs(5));
        [sent.err(), connected.err()]
            .iter()
            .all(|error| error.as_ref().is_some_and(|e| e.kind() == ErrorKind::PermissionDenied))
    })?;
    let listener = match receiver.recv().map_err(io::Error::other)? {
        Ok(listener) => listener,
        Err(error) => return Ok(Some(format!("the kernel offers no seccomp listener ({error})"))),
    };
    let mut supervisor = Supervisor::new(listener, std::process::id(), scratch, names, Vec::new())?;
    attend_until(&mut supervisor, || Ok(trespasser.is_finished()))?;

    let mut heard = Vec::from_iter(tcp.as_ref().map(|tcp| PollFd::new(tcp, PollFlags::IN)));
    heard.extend(udp.as_ref().map(|udp| PollFd::new(udp, PollFlags::IN)));
    let was_refused = trespasser.join().unwrap_or(false);
    if rustix::event::poll(&mut heard, Some(&Timespec::default()))? > 0 || !was_refused {
        return Err(io::Error::other("a connection or a datagram was not refused"));
    }
    let targets: Vec<_> = supervisor.take_attempts().into_iter().map(|a| a.target).collect();
    if targets != [udp_address.to_string(), tcp_address.to_string()] {
        return Err(io::Error::other(format!("two attempts were recorded as {targets:?}")));
    }
    Ok(None)
}

/// Starts a shell just as an agent is started.
fn test_process(access: &Access, scratch: &Scratch, names: &LocalNames) -> io::Result<()> {
    let secret = scratch.home.with_file_name("secret");
    fs_err::write(&secret, "secret\n")?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", TRESPASS, "self-test"]).arg(secret).current_dir(&scratch.home).env_clear();
    shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    new_session(&mut shell);
    let confined = confine(&mut shell, access, scratch)?;
    let mut child = shell.spawn()?;
    drop(shell);
    let mut supervisor = confined.supervise(child.id(), scratch, names)?;
    // The shell is still alive here, since its `kill` blocks until the supervisor answers it.
    let memory = std::fs::File::open(format!("/proc/{}/mem", child.id()));
    attend_until(&mut supervisor, || Ok(child.try_wait()?.is_some()))?;
    if let Err(error) = memory {
        let cause = "the harness cannot read its child's memory, as when Yama's ptrace_scope is 2";
        return Err(io::Error::other(format!("{cause}: {error}")));
    }
    let printed = child.wait_with_output()?.stdout;
    match String::from_utf8_lossy(&printed).lines().next() {
        Some("done") => Ok(()),
        first => Err(io::Error::other(format!("a shell {}", first.unwrap_or("did not run")))),
    }
}

fn attend_until(
    supervisor: &mut Supervisor,
    mut is_done: impl FnMut() -> io::Result<bool>,
) -> io::Result<()> {
    while !is_done()? {
        thread::sleep(Duration::from_micros(200));
        supervisor.attend(None)?;
    }
    Ok(())
}
