//! One guarded process and its descendants.
//!
//! The thread that waits for a reply also answers their system calls and reads their output. So
//! every attempt made before a reply has been seen by the time that the reply is read.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, Signal};

use crate::child::{new_session, pass};
use crate::keeper::Keeper;
use crate::kernel::{self, Supervisor};
use crate::launch::Launch;
use crate::lines::{Lines, MAX_LINE_BYTES};
use crate::model_link::ModelLink;
use crate::output::Output;
use crate::scratch::Scratch;
use crate::{Egress, Isolation, ModelChannel, environment};

/// How often a wait looks at the clock and the interrupt flag.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
const SHORT_TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 2_000_000 };

const CHUNK_BYTES: usize = 64 << 10;

// Fields are dropped in this order, after the group has been killed.
pub(crate) struct Process {
    child: Child,
    requests: Option<PipeWriter>,
    unsent: Vec<u8>,
    messages: Inlet,
    reports: Inlet,
    printed: Inlet,
    pub(crate) lines: Lines,
    report_lines: Lines,
    pub(crate) output: Output,
    attempts: Vec<Egress>,
    supervisor: Option<Supervisor>,
    model: Option<ModelLink>,
    keeper: Keeper,
    pub(crate) scratch: Scratch,
    status: Option<ExitStatus>,
}

impl Process {
    pub(crate) fn start(launch: &Launch, model: Option<Arc<dyn ModelChannel>>) -> io::Result<Self> {
        let has_kernel = launch.isolation == Isolation::Kernel;
        let scratch = Scratch::new(&launch.links)?;
        let keeper = Keeper::start(scratch.root(), launch.runtime.path())?;
        let model = model.map(|channel| ModelLink::new(channel, !has_kernel)).transpose()?;
        let (their_requests, requests) = io::pipe()?;
        let (messages, their_messages) = io::pipe()?;
        let (reports, their_reports) = io::pipe()?;
        let (printed, their_output) = io::pipe()?;
        for ours in [requests.as_fd(), messages.as_fd(), reports.as_fd(), printed.as_fd()] {
            rustix::io::ioctl_fionbio(ours, true)?;
        }

        let mut command = Command::new(&launch.program.executable);
        command.args(&launch.program.arguments).current_dir(&scratch.home);
        command.env_clear().envs(launch.environment.iter().cloned());
        command.envs(environment::SCRATCH.map(|name| (name, &scratch.home)));
        if let Some(model) = &model {
            command.envs(environment::of_gateway(model.address()?));
        }
        command.stdin(Stdio::null()).stdout(their_output.try_clone()?).stderr(their_output);
        new_session(&mut command);
        let confined = has_kernel
            .then(|| kernel::confine(&mut command, &launch.access, &scratch))
            .transpose()?;
        pass(&mut command, [their_requests.into(), their_messages.into(), their_reports.into()])?;
        let child = command.spawn()?;
        drop(command);

        let mut process = Self {
            child,
            requests: Some(requests),
            unsent: Vec::new(),
            messages: Inlet::new(messages),
            reports: Inlet::new(reports),
            printed: Inlet::new(printed),
            lines: Lines::default(),
            report_lines: Lines::default(),
            output: Output::default(),
            attempts: Vec::new(),
            supervisor: None,
            model,
            keeper,
            scratch,
            status: None,
        };
        let group = process.child.id();
        process.keeper.watch(group)?;
        let supervise =
            |c: kernel::Confined| c.supervise(group, &process.scratch, &launch.local_names);
        process.supervisor = confined.map(supervise).transpose()?;
        Ok(process)
    }

    /// Sends a line. What the pipe has no room for goes during later waits.
    pub(crate) fn send(&mut self, line: &str) {
        self.unsent.extend_from_slice(line.as_bytes());
        self.unsent.push(b'\n');
        self.flush();
    }

    fn flush(&mut self) {
        match self.requests.as_mut().map(|pipe| pipe.write(&self.unsent)) {
            Some(Ok(written)) => drop(self.unsent.drain(..written)),
            Some(Err(error)) if error.kind() != ErrorKind::BrokenPipe => {}
            _ => self.close_requests(),
        }
    }

    /// Tells the agent that no request will follow.
    pub(crate) fn close_requests(&mut self) {
        self.requests = None;
        self.unsent.clear();
    }

    pub(crate) fn unsent_bytes(&self) -> usize {
        self.unsent.len()
    }

    /// Waits a moment for anything to happen, and deals with all that has.
    pub(crate) fn attend(&mut self) -> io::Result<()> {
        let wanted = [
            self.messages.fd().filter(|_| self.lines.waiting() <= MAX_LINE_BYTES),
            self.printed.fd(),
            self.reports.fd(),
            self.model.as_ref().and_then(|model| model.listener.as_ref()).map(AsFd::as_fd),
            self.supervisor.as_ref().and_then(Supervisor::fd),
        ];
        let writable = self.requests.as_ref().filter(|_| !self.unsent.is_empty());
        let mut polled: Vec<_> =
            wanted.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
        polled.extend(writable.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        let datagrams = self.supervisor.iter().flat_map(Supervisor::datagram_fds);
        polled.extend(datagrams.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
        // With its pipes closed the process is about to end, which no descriptor will announce.
        let tick = if self.messages.fd().is_some() { TICK } else { SHORT_TICK };
        match rustix::event::poll(&mut polled, Some(&tick)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let mut events = polled.iter().map(|fd| !fd.revents().is_empty());
        let [messages, printed, reports, port, calls] =
            wanted.map(|fd| fd.is_some() && events.next() == Some(true));
        let others = events.any(|happened| happened);

        if messages {
            self.lines.add(self.messages.read());
        }
        if printed {
            self.output.add(self.printed.read());
        }
        if reports {
            self.read_reports();
        }
        if let Some(model) = self.model.as_mut().filter(|_| port) {
            model.accept()?;
        }
        if let Some(supervisor) = self.supervisor.as_mut().filter(|_| calls || others) {
            supervisor.attend(self.model.as_mut())?;
        }
        if !self.unsent.is_empty() {
            self.flush();
        }
        Ok(())
    }

    fn read_reports(&mut self) {
        self.report_lines.add(self.reports.read());
        loop {
            match self.report_lines.take() {
                Ok(Some(line)) => self.attempts.extend(serde_json::from_slice(line)),
                Ok(None) => return,
                Err(_) => self.report_lines = Lines::default(),
            }
        }
    }

    /// How the first process ended, once it has and all its messages have been read.
    pub(crate) fn exit_status(&mut self) -> io::Result<Option<ExitStatus>> {
        let Some(status) = self.child.try_wait()? else { return Ok(None) };
        let last_words = self.messages.read();
        self.lines.add(last_words);
        Ok(last_words.is_empty().then_some(status))
    }

    pub(crate) fn has_exited(&mut self) -> io::Result<bool> {
        Ok(self.child.try_wait()?.is_some())
    }

    /// Aborts a hung process, upon which Python prints where each of its threads is.
    pub(crate) fn ask_for_traceback(&mut self) -> io::Result<()> {
        if !self.has_exited()? {
            rustix::process::kill_process(Pid::from_child(&self.child), Signal::ABORT)?;
        }
        let started = Instant::now();
        while !self.has_exited()? && started.elapsed() < Duration::from_secs(2) {
            self.attend()?;
        }
        Ok(())
    }

    pub(crate) fn time_waited_on_model(&self) -> Duration {
        self.model.as_ref().map_or(Duration::ZERO, ModelLink::time_waited)
    }

    pub(crate) fn attempt_count(&self) -> usize {
        self.attempts.len() + self.supervisor.as_ref().map_or(0, Supervisor::attempt_count)
    }

    /// All attempts since they were last taken, after a last look at the pipes.
    pub(crate) fn attempts(&mut self) -> &mut Vec<Egress> {
        self.output.add(self.printed.read());
        self.read_reports();
        self.attempts.extend(self.supervisor.iter_mut().flat_map(Supervisor::take_attempts));
        &mut self.attempts
    }

    /// Kills every process of the agent, and waits until they are gone.
    pub(crate) fn kill(&mut self) {
        if self.status.is_some() {
            return;
        }
        // This fails only if the whole group has ended already.
        let _ = rustix::process::kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        self.status = Some(self.child.wait().unwrap_or_default());
        let started = Instant::now();
        while self.supervisor.as_ref().is_some_and(|supervisor| !supervisor.is_deserted())
            && started.elapsed() < Duration::from_secs(1)
        {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A pipe from the agent that is read without blocking, until it ends.
struct Inlet {
    pipe: Option<PipeReader>,
    chunk: Vec<u8>,
}

impl Inlet {
    fn new(pipe: PipeReader) -> Self {
        Self { pipe: Some(pipe), chunk: vec![0; CHUNK_BYTES] }
    }

    fn fd(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    fn read(&mut self) -> &[u8] {
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut self.chunk)) {
            Some(Ok(0)) => self.pipe = None,
            Some(Ok(count)) => return &self.chunk[..count],
            _ => {}
        }
        &[]
    }
}
