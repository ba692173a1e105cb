//! The curves of a sweep, which share one block of memory.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use memmap2::MmapMut;
use pit_base::Result;

/// The equity at each session's close, as a slice of numbers.
#[derive(Clone)]
pub struct Equity {
    block: Arc<MmapMut>,
    range: Range<usize>,
}

/// Room for many curves. Page faults on 4 kB pages are a large part of a sweep's time, so this
/// asks the kernel for huge pages.
pub(crate) struct CurveBuffer {
    block: MmapMut,
    count: usize,
    stride: usize,
}

impl CurveBuffer {
    /// Room for `count` curves of `stride` numbers each.
    pub(crate) fn new(count: usize, stride: usize) -> Result<Self> {
        const HUGE_PAGE: usize = 2 << 20;
        let bytes = (count * stride * size_of::<f64>()).next_multiple_of(HUGE_PAGE);
        let block = MmapMut::map_anon(bytes)?;
        // It is only advice: where it is refused, the pages are small.
        #[cfg(target_os = "linux")]
        let _ = block.advise(memmap2::Advice::HugePage);
        Ok(Self { block, count, stride })
    }

    /// Every curve, end to end.
    pub(crate) fn numbers(&mut self) -> &mut [f64] {
        &mut bytemuck::cast_slice_mut(&mut self.block[..])[..self.count * self.stride]
    }

    /// The first `length` numbers of each curve.
    pub(crate) fn share(self, length: usize) -> impl Iterator<Item = Equity> {
        let block = Arc::new(self.block);
        let starts = (0..self.count).map(move |index| index * self.stride);
        starts.map(move |start| Equity { block: Arc::clone(&block), range: start..start + length })
    }
}

impl Deref for Equity {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &bytemuck::cast_slice(&self.block[..])[self.range.clone()]
    }
}

impl fmt::Debug for Equity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
