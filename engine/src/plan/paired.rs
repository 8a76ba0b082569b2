//! A transfer as a list of stretches, for callers that move the bytes themselves.

use super::Transfer;
use crate::kernel::Block;
use crate::layout::{Layout, Nest, Part, RunReader, Turns, cut, split_run};
use std::ops::Range;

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
        let (sizes, mut left) = (self.sizes(), elements.clone());
        let side = |layout: Option<_>| layout.map(|it| (it, RunReader::new(it, elements.clone())));
        let mut sides = [side(self.src), side(self.dst)];
        let stretches = std::iter::from_fn(move || {
            (!left.is_empty()).then_some(())?;
            let (src_offset, src_count) = next_run(&mut sides[0], sizes.0, &left);
            let (dst_offset, dst_count) = next_run(&mut sides[1], sizes.1, &left);
            let count = src_count.min(dst_count);
            sides.iter_mut().flatten().for_each(|(_, runs)| _ = runs.take(count));
            left.start += count;
            Some(PairedRun { src_offset, dst_offset, count })
        });
        let mut stretches = stretches.peekable();
        std::iter::from_fn(move || {
            let mut run = stretches.next()?;
            while let Some(next) = stretches.next_if(|next| {
                next.src_offset - run.src_offset == (run.count * sizes.0 as u64) as i64
                    && next.dst_offset - run.dst_offset == (run.count * sizes.1 as u64) as i64
            }) {
                run.count += next.count;
            }
            Some(run)
        })
    }

    /// Calls `visit` with the two offsets of each block that `elements` make up, in order, until it
    /// gives `None`. So does this, unless the transfer is a plan's and copies between regular sides.
    pub(crate) fn each_block(
        &self,
        elements: Range<u64>,
        mut visit: impl FnMut((isize, isize), Block) -> Option<()>,
    ) -> Option<()> {
        let schedule = self.schedule.filter(|it| it.is_paired && self.element.is_copied())?;
        let Nest { src, dst, ref steps } = *schedule.in_order.as_deref().unwrap_or(&schedule.nest);
        let ((run, loops), size) = (split_run(steps, self.sizes()), self.sizes().0);
        let visited = cut((loops, self.count), (src, dst), elements, |at, part| match part {
            Part::Whole(loops, _) => {
                let [inner, outer] = loops.plane();
                loops.each_plane(at, |at| {
                    visit(at, Block { run: run * size, inner, outer }).ok_or(())
                })
            }
            Part::Within(Range { start, end }) => {
                let block = Block::one_run((end - start) as usize * size);
                visit(steps[0].after(at, start), block).ok_or(())
            }
        });
        visited.ok()
    }
}

/// The offset of the first element that is `left`, and how many are known to follow it.
fn next_run(side: &mut Option<(&Layout, RunReader)>, size: usize, left: &Range<u64>) -> (i64, u64) {
    let [at, len] = side.as_mut().map_or([left.start, left.end - left.start], |side| side.1.peek());
    match side.as_ref().and_then(|side| Some(side.0.placement()?.locate(at))) {
        Some((offset, row)) => (offset as i64, len.min(row.contiguous() as u64)),
        None => ((at * size as u64) as i64, len),
    }
}
