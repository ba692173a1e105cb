//! Jobs on threads of this process.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use pit_base::{fork, open_files};

use super::worker::{Collect, Worker};
use crate::Progress;

/// The files that a job may have open: its lines, an agent's pipes and guard, and a few model calls.
const FILES_OF_JOB: u64 = 32;
/// Those of the run itself, and of the program that it is part of.
const FILES_OF_RUN: u64 = 64;

impl Worker<'_> {
    pub(super) fn run_locally(&self, threads: usize, collect: &mut Collect) {
        let threads = self.within_file_limit(threads.clamp(1, self.jobs.len()));
        let next = AtomicUsize::new(0);
        let (sender, results) = mpsc::sync_channel(0);
        std::thread::scope(|scope| {
            for _ in 0..threads {
                let (sender, next) = (sender.clone(), &next);
                scope.spawn(move || {
                    fork::prepare_thread();
                    let jobs = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    for index in jobs.take_while(|index| self.is_wanted(*index)) {
                        let result = self.run_job(index);
                        let has_failed = result.is_err();
                        if sender.send((index, result)).is_err() || has_failed {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            results.iter().for_each(|(index, result)| collect(index, result));
        });
    }

    /// How many of so many jobs can run at once.
    fn within_file_limit(&self, wanted: usize) -> usize {
        let limit = open_files::allow(FILES_OF_RUN + FILES_OF_JOB * wanted as u64);
        let possible = (limit.saturating_sub(FILES_OF_RUN) / FILES_OF_JOB).max(1) as usize;
        if possible < wanted {
            (self.observer)(Progress::Note(format!(
                "cells run {possible} at a time and not {wanted}, since a process may have only \
                 {limit} files open here; `ulimit -n` sets that"
            )));
        }
        possible.min(wanted)
    }
}
