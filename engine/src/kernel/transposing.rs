//! Converts or combines while transposing. A tile is transposed in registers, and stays in the
//! first-level cache between the two steps.

use super::choice::{Floats, Kernel, Work};
use super::{Block, StageOf, Step, copy};
use crate::counter::Counter;
use std::sync::Arc;

type Stage = StageOf<8192>;

#[derive(Debug)]
pub struct Transposing {
    pub(super) work: Work,
    transpose: copy::Choice,
    sizes: (usize, usize),
    /// The smaller numbers take fewer shuffles.
    converts_first: bool,
}

impl Work {
    /// A kernel for blocks that are contiguous along the inner loop in the destination and along the
    /// outer in the source, with the most turns of each that it takes.
    pub fn transposing(
        &self,
        block: &Block,
        sizes: (usize, usize),
    ) -> Option<(Kernel, [usize; 2])> {
        let Block { run, inner, outer } = *block;
        if matches!(self, Work::Copy(_))
            || (run, inner.dst as usize, outer.src as usize) != (sizes.1, sizes.1, sizes.0)
        {
            return None;
        }
        let has_long_rows = outer.count >= 16 || inner.src as usize == outer.count * sizes.0;
        let converts_first = sizes.1 < sizes.0 && has_long_rows;
        let room = Stage::elements(if converts_first { sizes.1 } else { sizes.0 }) as usize;
        let rows = inner.count.min(1 << (room / outer.count.min(1 << (room.ilog2() / 2))).ilog2());
        let tile = [rows, outer.count.min(room / rows)];
        let full = Block {
            run,
            inner: Step { count: tile[0], ..inner },
            outer: Step { count: tile[1], ..outer },
        };
        let transpose = copy::choose(self.simd(), &steps(&full, sizes, converts_first).0);
        let kernel = Transposing { work: *self, transpose, sizes, converts_first };
        (transpose.counter == Counter::Permute)
            .then(|| (Kernel::Transposing(Arc::new(kernel)), tile))
    }
}

/// The block that is transposed, and the rows that are worked on. The stage is packed.
#[inline(always)]
fn steps(
    &Block { inner, outer, .. }: &Block,
    (src, dst): (usize, usize),
    converts_first: bool,
) -> (Block, Block) {
    let bytes = |count: usize, size: usize| (count * size) as isize;
    let (transposed, row, rows) = if converts_first {
        let pitch = bytes(outer.count, dst);
        let (rows, inner, outer) = (
            Step { dst: pitch, ..inner },
            Step { src: pitch, ..inner },
            Step { src: bytes(1, dst), ..outer },
        );
        (Block { run: dst, inner, outer }, outer.count, rows)
    } else {
        let pitch = bytes(inner.count, src);
        let (rows, inner, outer) = (
            Step { src: pitch, ..outer },
            Step { dst: bytes(1, src), ..inner },
            Step { dst: pitch, ..outer },
        );
        (Block { run: src, inner, outer }, inner.count, rows)
    };
    match (rows.src, rows.dst) == (bytes(row, src), bytes(row, dst)) {
        true => (transposed, Block::one_run(rows.count * row * dst)),
        false => (transposed, Block::one_row(row * dst, rows)),
    }
}

impl Transposing {
    /// # Safety
    /// As for [`Kernel::run`], for a block within its tile.
    #[inline(never)]
    pub(super) unsafe fn run(&self, floats: Floats, src: *const u8, dst: *mut u8, block: &Block) {
        let (mut stage, (transposed, rows)) =
            (Stage::new(), &steps(block, self.sizes, self.converts_first));
        let (stage, work, transpose) = (stage.start(), self.work.kernel(rows), self.transpose.copy);
        // SAFETY: the stage holds the tile, and the second step reads what the first has written.
        unsafe {
            if self.converts_first {
                work.run(floats, src, stage, rows);
                transpose(stage, dst, transposed);
            } else {
                transpose(src, stage, transposed);
                work.run(floats, stage, dst, rows);
            }
        }
    }
}
