//! A transfer as a list of stretches, for callers that move the bytes themselves.

use super::Transfer;
use super::end::End;
use std::collections::VecDeque;
use std::ops::Range;
use std::ptr::null_mut;

/// How many runs of a side are found with one search.
const AT_ONCE: usize = 256;

/// Elements that are contiguous on both sides. The offsets are bytes from the buffers' starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairedRun {
    pub src_offset: i64,
    pub dst_offset: i64,
    pub count: u64,
}

impl Transfer<'_> {
    /// The longest such stretches among `elements`, in order. A packed side counts from the
    /// transfer's first element.
    ///
    /// # Panics
    /// If `elements` reaches past [`Self::count`].
    pub fn paired_runs(&self, elements: Range<u64>) -> impl Iterator<Item = PairedRun> {
        assert!(elements.end <= self.count, "the range lies within the transfer");
        let (src, dst) = self.ends(null_mut(), null_mut(), 0);
        let runs = |end| Runs { end, unlisted: elements.clone(), listed: VecDeque::new() };
        let (mut src, mut dst) = (runs(src), runs(dst));
        std::iter::from_fn(move || {
            let count = src.peek()?.min(dst.peek()?);
            Some(PairedRun { src_offset: src.take(count), dst_offset: dst.take(count), count })
        })
    }
}

/// The longest runs of one side, each as a byte offset and a count.
struct Runs<'a> {
    end: End<'a>,
    unlisted: Range<u64>,
    listed: VecDeque<(i64, u64)>,
}

impl Runs<'_> {
    /// How many elements the next run has.
    fn peek(&mut self) -> Option<u64> {
        if self.listed.is_empty() && !self.unlisted.is_empty() {
            let Self { end, unlisted: Range { start: first, end: last }, listed } = self;
            let _ = end.each_run(*first..*last, |at, len| {
                let (offset, is_full) = (at.addr() as i64, listed.len() == AT_ONCE);
                match listed.back_mut() {
                    Some((start, count))
                        if *start + (*count * end.size as u64) as i64 == offset =>
                    {
                        *count += len
                    }
                    _ if is_full => return Err(()),
                    _ => listed.push_back((offset, len)),
                }
                *first += len;
                Ok(())
            });
        }
        self.listed.front().map(|&(_, count)| count)
    }

    /// Passes `count` elements of that run, and gives the offset of the first.
    fn take(&mut self, count: u64) -> i64 {
        let (offset, len) = self.listed[0];
        self.listed[0] = (offset + (count * self.end.size as u64) as i64, len - count);
        if len == count {
            self.listed.pop_front();
        }
        offset
    }
}
