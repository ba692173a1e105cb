//! Jobs on threads of this process.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use super::worker::{Collect, Worker};

impl Worker<'_> {
    pub(super) fn run_locally(&self, threads: usize, collect: &mut Collect) {
        let next = AtomicUsize::new(0);
        let (sender, results) = mpsc::sync_channel(0);
        std::thread::scope(|scope| {
            for _ in 0..threads.clamp(1, self.jobs.len()) {
                let (sender, next) = (sender.clone(), &next);
                scope.spawn(move || {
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
}
