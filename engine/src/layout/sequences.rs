//! Lists a layout's contiguous runs in bytes, a bounded number at a time.

use super::{Batch, Layout, Leaf, Loop, Offsets};
use crate::kernel::Simd;
use crate::space::SpaceError;
use std::ops::Range;

/// A position in a layout.
#[derive(Clone, Debug)]
pub struct Sequences {
    layout: Layout,
    element_size: u64,
    rising: bool,
    position: u64,
}

/// How much one call listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Listed {
    pub runs: usize,
    pub elements: u64,
}

impl Sequences {
    /// If `rising`, a list stops before a run that starts below the end of the one before it.
    pub fn new(layout: Layout, element_size: usize, rising: bool) -> Result<Self, SpaceError> {
        let (elements, size) = (layout.bounds().end, element_size);
        if usize::try_from(elements).ok().and_then(|end| end.checked_mul(size)).is_none() {
            return Err(SpaceError::BytesOverflow { elements, size });
        }
        Ok(Self { layout, element_size: size as u64, rising, position: 0 })
    }

    /// Goes to the start of `layout`.
    pub fn restart(&mut self, layout: Layout) -> Result<(), SpaceError> {
        *self = Self::new(layout, self.element_size as usize, self.rising)?;
        Ok(())
    }

    /// Moves on, giving `put` each run's place in the list, its offset and its length.
    pub fn list(
        &mut self,
        max_runs: usize,
        max_elements: u64,
        mut put: impl FnMut(usize, u64, usize),
    ) -> Listed {
        let count = max_elements.min(self.layout.count() - self.position);
        let Self { element_size, rising, position, .. } = *self;
        let put = move |index, offset, len| put(index, offset, len as usize);
        let listed =
            List::new(put, element_size, rising, max_runs).of(&self.layout, position, count);
        self.position += listed.elements;
        listed
    }
}

/// How many runs [`Layout::each_run`] lists before it visits them.
const AT_ONCE: usize = 256;

impl Layout {
    /// Calls `visit` with the offset and length of each longest contiguous run among the selected
    /// `elements`, in order, until it fails.
    ///
    /// # Panics
    /// If `elements` reaches past [`Self::count`].
    #[inline(always)]
    pub fn each_run<E>(
        &self,
        mut elements: Range<u64>,
        mut visit: impl FnMut(u64, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        assert!(elements.end <= self.count(), "the range lies within the selection");
        // Listing first leaves `visit` in one plain loop, with its state in registers.
        let mut runs = [[0; 2]; AT_ONCE];
        while !elements.is_empty() {
            let listed = self.list_into(&mut runs, &elements);
            elements.start += listed.elements;
            for &[offset, len] in &runs[..listed.runs] {
                visit(offset, len)?;
            }
        }
        Ok(())
    }

    /// The offset of the first element, if the others follow it in the array as in the selection.
    pub fn contiguous_from(&self) -> Option<u64> {
        let (bounds, count) = (self.bounds(), self.count());
        // Points that fill their bounds in order have become a run.
        (bounds.end - bounds.start == count && !self.has_points()).then_some(bounds.start)
    }

    fn list_into(&self, runs: &mut [[u64; 2]; AT_ONCE], elements: &Range<u64>) -> Listed {
        let put = move |index: usize, offset, len| runs[index % AT_ONCE] = [offset, len];
        List::new(put, 1, false, AT_ONCE).of(self, elements.start, elements.end - elements.start)
    }
}

/// Hands out the longest runs among some of a layout's elements, in parts of any length.
pub struct RunReader<'a> {
    layout: &'a Layout,
    unlisted: Range<u64>,
    /// Offsets and lengths, of which the `waiting` are still to be handed out.
    runs: Box<[[u64; 2]; AT_ONCE]>,
    waiting: Range<usize>,
}

impl<'a> RunReader<'a> {
    pub fn new(layout: &'a Layout, elements: Range<u64>) -> Self {
        Self { layout, unlisted: elements, runs: Box::new([[0; 2]; _]), waiting: 0..0 }
    }

    /// The offset and length of what is left of the run. There is an element left.
    #[inline(always)]
    pub fn peek(&mut self) -> [u64; 2] {
        if self.waiting.is_empty() {
            let listed = self.layout.list_into(&mut self.runs, &self.unlisted);
            self.waiting = 0..listed.runs;
            self.unlisted.start += listed.elements;
        }
        self.runs[self.waiting.start]
    }

    /// As [`Self::peek`] for at most so many elements, which it passes.
    #[inline(always)]
    pub fn take(&mut self, most: u64) -> (u64, u64) {
        let [offset, left] = self.peek();
        let len = most.min(left);
        self.runs[self.waiting.start] = [offset + len, left - len];
        self.waiting.start += usize::from(len == left);
        (offset, len)
    }
}

/// The list takes no more, and its last run is closed.
struct Full;

struct List<F> {
    put: F,
    element_size: u64,
    rising: bool,
    max_runs: usize,
    done: Listed,
    /// The run that may still grow. There is room for it.
    open: Range<u64>,
}

/// Each kind of batch has a function that is not inlined. As an argument, the list is known to lie
/// apart from what `put` writes, which keeps it in registers.
impl<F: FnMut(usize, u64, u64)> List<F> {
    fn new(put: F, element_size: u64, rising: bool, max_runs: usize) -> Self {
        List { put, element_size, rising, max_runs, done: Listed::default(), open: 0..0 }
    }

    /// Lists up to `count` elements, from the `first`.
    fn of(mut self, layout: &Layout, first: u64, count: u64) -> Listed {
        if count == 0 || self.max_runs == 0 {
            return Listed::default();
        }
        let walked = layout.walk(first..first + count, |Batch { at, leaf, loops }| match leaf {
            Leaf::Run(run) => loops.each_plane(at, |at| self.add_plane(at, run, loops.plane())),
            Leaf::Points(Offsets::Narrow(offsets), 1) => {
                loops.each_turn(at, &mut |at| self.add_points(at, offsets))
            }
            _ => loops.each_turn(at, &mut |at| self.add_leaf(at, leaf)),
        });
        if walked.is_ok() {
            self.close();
        }
        self.done
    }

    #[inline(never)]
    fn add_leaf(&mut self, at: u64, leaf: Leaf) -> Result<(), Full> {
        leaf.each_run(at, |at, len| self.add(at, len))
    }

    #[inline(never)]
    fn add_points(&mut self, origin: u64, mut offsets: &[u32]) -> Result<(), Full> {
        while let [first, rest @ ..] = offsets {
            let mut last = origin + u64::from(*first);
            self.add(last, 1)?;
            offsets = rest;
            if self.open.start != last {
                continue;
            }
            // Points that are runs of their own, as most are, take a shorter loop.
            let (Listed { runs, elements }, size) = (self.done, self.element_size);
            let mut count = 0;
            for &next in &rest[..rest.len().min(self.max_runs - runs - 1)] {
                let next = origin + u64::from(next);
                if next == last + 1 || self.rising && next <= last {
                    break;
                }
                (self.put)(runs + count, last * size, size);
                (last, count) = (next, count + 1);
            }
            self.done = Listed { runs: runs + count, elements: elements + count as u64 };
            self.open = last..last + 1;
            offsets = &rest[count..];
        }
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self) {
        let len = self.open.end - self.open.start;
        (self.put)(self.done.runs, self.open.start * self.element_size, len * self.element_size);
        self.done = Listed { runs: self.done.runs + 1, elements: self.done.elements + len };
    }

    #[inline(always)]
    fn add(&mut self, start: u64, len: u64) -> Result<(), Full> {
        if start != self.open.end {
            if !self.open.is_empty() {
                self.close();
                if self.done.runs == self.max_runs || self.rising && start < self.open.end {
                    return Err(Full);
                }
            }
            self.open.start = start;
        }
        self.open.end = start + len;
        Ok(())
    }

    /// If no row touches the next, those between the first and last need no checks while they fit.
    #[inline(never)]
    fn add_plane(&mut self, start: u64, run: u64, [inner, outer]: [Loop; 2]) -> Result<(), Full> {
        let mut row = 0;
        while row < outer.count {
            self.add_row(start + row * outer.stride, run, inner)?;
            row += 1;
            if row == 1 && outer.count > 2 && outer.stride > (inner.count - 1) * inner.stride + run
            {
                self.close();
                let room = (self.max_runs - self.done.runs) as u64;
                for _ in 0..(outer.count - 2).min(room / inner.count) {
                    self.put_apart(start + row * outer.stride, run, inner.stride, inner.count);
                    row += 1;
                }
                if self.done.runs == self.max_runs {
                    return Err(Full);
                }
                self.open = 0..0;
            }
        }
        Ok(())
    }

    /// Lists `count` runs that touch no other, and for which there is room.
    #[inline(always)]
    fn put_apart(&mut self, start: u64, run: u64, stride: u64, count: u64) {
        let (Listed { runs, elements }, size) = (self.done, self.element_size);
        let (mut offset, step, len) = (start * size, stride * size, run * size);
        let put = &mut self.put;
        let mut write = move |put: &mut F| {
            for index in runs..runs + count as usize {
                put(index, offset, len);
                offset = offset.wrapping_add(step);
            }
        };
        if count < 32 {
            write(put)
        } else {
            Simd::current().vectorised(put, write)
        }
        self.done = Listed { runs: runs + count as usize, elements: elements + count * run };
    }

    /// The runs of one loop do not touch, so those between its first and last need no checks.
    #[inline(always)]
    fn add_row(&mut self, start: u64, run: u64, turns: Loop) -> Result<(), Full> {
        self.add(start, run)?;
        if turns.count == 1 {
            return Ok(());
        }
        self.close();
        let between = (turns.count - 2).min((self.max_runs - self.done.runs) as u64);
        self.put_apart(start + turns.stride, run, turns.stride, between);
        if self.done.runs == self.max_runs {
            return Err(Full);
        }
        let last = start + (turns.count - 1) * turns.stride;
        self.open = last..last + run;
        Ok(())
    }
}
