//! Joins an agent's connections to the harness's gateway.

use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, SocketAddrV4, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use pit_base::interrupt;

/// Under the kernel's guard nothing listens here: a connect is answered with a socket pair.
pub(crate) const RESERVED_ADDRESS: SocketAddr =
    SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::new(127, 80, 73, 84), 8080));

const MAX_CONNECTIONS: usize = 1024;

/// The one way out of the guard: the harness's gateway to the declared models.
pub trait ModelChannel: Send + Sync {
    /// Serves HTTP on a connection that the agent made to the reserved address, until it closes.
    /// The guard calls this on a thread for each connection.
    fn serve(&self, connection: UnixStream);

    /// The time so far during which some call was waiting on the model, calls under way included.
    /// It does not count against the agent's time limit.
    fn time_waited(&self) -> Duration;
}

pub(crate) struct ModelLink {
    channel: Arc<dyn ModelChannel>,
    /// Without the kernel's help, the way to the gateway is a real port on loopback.
    pub(crate) listener: Option<TcpListener>,
    serving: Vec<JoinHandle<()>>,
}

impl ModelLink {
    pub(crate) fn new(channel: Arc<dyn ModelChannel>, needs_port: bool) -> io::Result<Self> {
        let listener =
            needs_port.then(|| TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).transpose()?;
        listener.iter().try_for_each(|listener| listener.set_nonblocking(true))?;
        Ok(Self { channel, listener, serving: Vec::new() })
    }

    /// Where the agent finds the gateway.
    pub(crate) fn address(&self) -> io::Result<SocketAddr> {
        self.listener.as_ref().map_or(Ok(RESERVED_ADDRESS), TcpListener::local_addr)
    }

    pub(crate) fn time_waited(&self) -> Duration {
        self.channel.time_waited()
    }

    pub(crate) fn connect(&mut self) -> io::Result<UnixStream> {
        self.serving.retain(|thread| !thread.is_finished());
        if self.serving.len() >= MAX_CONNECTIONS {
            return Err(io::Error::from_raw_os_error(libc::ECONNREFUSED));
        }
        let (near, far) = UnixStream::pair()?;
        let channel = Arc::clone(&self.channel);
        self.serving.push(thread::Builder::new().spawn(move || channel.serve(far))?);
        Ok(near)
    }

    /// Takes the next connection from the port, and relays it.
    pub(crate) fn accept(&mut self) -> io::Result<()> {
        let Some(Ok((agent, _))) = self.listener.as_ref().map(TcpListener::accept) else {
            return Ok(());
        };
        agent.set_nonblocking(false)?;
        agent.set_nodelay(true)?;
        let both: Arc<(TcpStream, UnixStream)> = Arc::new((agent, self.connect()?));
        let back = Arc::clone(&both);
        // Either side may hang up at any time, which the other then sees as the end.
        thread::Builder::new().spawn(move || {
            let _ = io::copy(&mut &both.0, &mut &both.1);
            let _ = both.1.shutdown(Shutdown::Write);
        })?;
        thread::Builder::new().spawn(move || {
            let _ = io::copy(&mut &back.1, &mut &back.0);
            let _ = back.0.shutdown(Shutdown::Write);
        })?;
        Ok(())
    }
}

impl Drop for ModelLink {
    /// Waits for calls under way, so that each is in the recording before its cell ends.
    fn drop(&mut self) {
        while !self.serving.iter().all(JoinHandle::is_finished) && !interrupt::is_raised() {
            thread::sleep(Duration::from_millis(2));
        }
    }
}
