//! A large table, read on several cores into one value, with the result of reading it whole.

use std::collections::btree_map::Entry;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;

use pit_base::{Error, Result};

use super::cells::Table;
use super::decode::Decoding;
use super::pieces::{self, Cutting, MOST_GIB, Piece};
use super::spelling::Spelling;

/// Each thread holds several times the bytes of a piece.
const MOST_THREADS: usize = 4;
const PIECE_BYTES: usize = 2 << 20;
const LONG_PIECE_BYTES: usize = 16 << 20;
const MOST_THREADS_FOR_LONG_PIECES: usize = 2;

/// What a reader wants after a piece.
pub(crate) enum Next {
    Piece,
    /// The same, but fewer and longer ones, since each costs it much. Only the first can ask so.
    LongPiece,
    /// To begin again, with all the file as one piece.
    WholeFile,
}

impl Table {
    /// Gives `add` the pieces of a file, several at a time but for the first. All have the same
    /// columns. Each may change the value in its turn, and the error is that of the first to fail.
    pub(crate) fn gather<T: Default + Send>(
        path: &Path,
        known: &[&str],
        decoding: Decoding,
        add: impl Fn(Self, &Turn<T>) -> Result<Next> + Sync,
    ) -> Result<T> {
        let pass = |spelling| Pass::new(path, known, &add, spelling);
        // A pipe cannot be read twice.
        if decoding == Decoding::CURRENT && path.is_file() {
            let mut outcome = pass(None).in_pieces();
            if let Err(Stop::Unusual) = outcome {
                outcome = pass(Some(survey(path, known))).in_pieces();
            }
            match outcome {
                Ok(value) => return Ok(value),
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::Unusual | Stop::WholeFile) => {}
            }
        }
        let (table, queue) = (Self::read_with(path, known, decoding)?, Queue::default());
        add(table, &Turn { queue: &queue, place: 0 })?;
        Ok(std::mem::take(&mut queue.lock().value))
    }
}

/// A piece's place among those that wait to change the value. It passes on when it is dropped.
pub(crate) struct Turn<'a, T> {
    queue: &'a Queue<T>,
    place: usize,
}

impl<'a, T> Turn<'a, T> {
    pub(crate) fn is_first(&self) -> bool {
        self.place == 0
    }

    /// Waits until all earlier pieces are done.
    pub(crate) fn with<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        change(&mut self.wait().value)
    }

    fn wait(&self) -> MutexGuard<'a, Head<T>> {
        let head = self.queue.moved.wait_while(self.queue.lock(), |it| it.place != self.place);
        head.unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        self.wait().place += 1;
        self.queue.moved.notify_all();
    }
}

#[derive(Default)]
struct Queue<T> {
    head: Mutex<Head<T>>,
    moved: Condvar,
}

#[derive(Default)]
struct Head<T> {
    place: usize,
    value: T,
}

impl<T> Queue<T> {
    /// A thread's panic is raised when it is joined, and must not leave the others waiting.
    fn lock(&self) -> MutexGuard<'_, Head<T>> {
        self.head.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

enum Stop {
    Failed(Error),
    /// Some column must be judged with the proofs of the whole table.
    Unusual,
    WholeFile,
}

/// One reading of a file.
struct Pass<'a, T, Add> {
    path: &'a Path,
    known: &'a [&'a str],
    add: &'a Add,
    spelling: Arc<Spelling>,
    has_proofs: bool,
    headers: OnceLock<Vec<String>>,
    queue: Queue<T>,
    stop: OnceLock<Stop>,
    wants_long_pieces: AtomicBool,
}

impl<'a, T: Default + Send, Add: Fn(Table, &Turn<T>) -> Result<Next> + Sync> Pass<'a, T, Add> {
    fn new(path: &'a Path, known: &'a [&str], add: &'a Add, proofs: Option<Spelling>) -> Self {
        let (has_proofs, spelling) = (proofs.is_some(), Arc::new(proofs.unwrap_or_default()));
        let (headers, queue, stop, wants_long_pieces) = Default::default();
        Self { path, known, add, spelling, has_proofs, headers, queue, stop, wants_long_pieces }
    }

    fn in_pieces(self) -> Result<T, Stop> {
        // Among the files of a folder, each core has its own.
        let mut threads = match rayon::current_thread_index() {
            Some(_) => 1,
            None => rayon::current_num_threads().min(MOST_THREADS),
        };
        let (this, (sender, receiver)) = (&self, mpsc::sync_channel(1));
        let read = thread::scope(|scope| {
            let (sender, mut receiver) = (sender, Some(Arc::new(Mutex::new(receiver))));
            // The first piece waits until it is known whether there is a second.
            let (mut first, mut count, cutting) = (None, 0, cutting());
            let read = pieces::cut(this.path, this.known, &cutting, &mut |piece| {
                count += 1;
                if count == 1 {
                    first = Some(piece);
                    return Ok(ControlFlow::Continue(()));
                }
                if let Some(first) = first.take() {
                    this.add(first, 0, false);
                    if this.wants_long_pieces.load(Relaxed) {
                        cutting.piece_bytes.set(LONG_PIECE_BYTES);
                        threads = threads.min(MOST_THREADS_FOR_LONG_PIECES);
                    }
                }
                for receiver in receiver.take().into_iter().flat_map(|it| vec![it; threads]) {
                    scope.spawn(move || {
                        let next = || receiver.lock().ok()?.recv().ok();
                        std::iter::from_fn(next).for_each(|(it, place)| this.add(it, place, false));
                    });
                }
                let goes_on = this.stop.get().is_none() && sender.send((piece, count - 1)).is_ok();
                Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            });
            first.into_iter().filter(|_| read.is_ok()).for_each(|only| this.add(only, 0, true));
            read
        });
        match self.stop.into_inner() {
            Some(stop) => Err(stop),
            None => {
                read.map(|()| std::mem::take(&mut self.queue.lock().value)).map_err(Stop::Failed)
            }
        }
    }

    fn add(&self, piece: Piece, place: usize, is_only: bool) {
        let turn = Turn { queue: &self.queue, place };
        if self.stop.get().is_some() {
            return;
        }
        let next = piece.into_table(self.path, self.known).and_then(|table| {
            // The columns of JSONL are the keys that occur.
            if *self.headers.get_or_init(|| table.headers.clone()) != table.headers {
                return Ok(Next::WholeFile);
            }
            (self.add)(Table { spelling: Arc::clone(&self.spelling), ..table }, &turn)
        });
        let stop = match next {
            _ if self.spelling.is_unusual() && !self.has_proofs && !is_only => Stop::Unusual,
            Ok(Next::Piece) => return,
            Ok(Next::LongPiece) => return self.wants_long_pieces.store(true, Relaxed),
            Ok(Next::WholeFile) => Stop::WholeFile,
            Err(error) => Stop::Failed(error),
        };
        turn.with(|_| _ = self.stop.set(stop));
    }
}

fn cutting() -> Cutting {
    Cutting { piece_bytes: PIECE_BYTES.into(), most_gib: MOST_GIB, is_of_bars: true }
}

/// The proofs of a whole file, as far as it can be read. The next pass meets any fault again.
fn survey(path: &Path, known: &[&str]) -> Spelling {
    let mut spelling = Spelling::default();
    let _ = pieces::cut(path, known, &cutting(), &mut |piece| {
        let table = piece.into_table(path, known)?;
        for column in table.columns() {
            if let Entry::Vacant(entry) = spelling.decimal_marks.entry(column.place_from_right()) {
                column.proof_of_mark().map(|proof| entry.insert(proof));
            }
            if let Entry::Vacant(entry) = spelling.date_orders.entry(column.place_from_right()) {
                column.proof_of_order().map(|proof| entry.insert(proof));
            }
        }
        Ok(ControlFlow::Continue(()))
    });
    spelling
}
