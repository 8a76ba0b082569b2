//! What a kernel is given: equal runs under two loops, and perhaps a list of where they lie.

/// A loop of at least one turn, and how many bytes each turn advances on either side.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct Step {
    pub count: usize,
    pub src: isize,
    pub dst: isize,
}

impl Step {
    pub const ONCE: Step = Step { count: 1, src: 0, dst: 0 };

    /// How many of the first turns touch in the source, if the destination is packed.
    #[inline(always)]
    pub(crate) fn contiguous(&self) -> usize {
        if self.src == self.dst { self.count } else { 1 }
    }

    #[inline(always)]
    pub(crate) fn advance(
        &self,
        src: *const u8,
        dst: *mut u8,
        turns: usize,
    ) -> (*const u8, *mut u8) {
        let turns = turns as isize;
        // Wrapping, because the turn after the last one may point outside the buffers.
        (
            src.wrapping_offset(self.src.wrapping_mul(turns)),
            dst.wrapping_offset(self.dst.wrapping_mul(turns)),
        )
    }

    /// Cuts the loop into stretches of at most `most` turns. None is left with fewer than `least`,
    /// which is at most half of `most`, rounded up.
    #[inline(always)]
    pub(crate) fn each_stretch(
        &self,
        (mut src, mut dst): (*const u8, *mut u8),
        (least, most): (usize, usize),
        mut visit: impl FnMut(*const u8, *mut u8, usize),
    ) {
        let mut left = self.count;
        while left > 0 {
            let turns = if left > most { most.min(left - least) } else { left };
            visit(src, dst, turns);
            ((src, dst), left) = (self.advance(src, dst, turns), left - turns);
        }
    }
}

/// Each turn of `outer` is a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The destination's bytes in a run, at least one.
    pub run: usize,
    pub inner: Step,
    pub outer: Step,
}

impl Block {
    #[inline(always)]
    pub const fn one_run(bytes: usize) -> Block {
        Block { run: bytes, inner: Step::ONCE, outer: Step::ONCE }
    }

    #[inline(always)]
    pub const fn one_row(run: usize, inner: Step) -> Block {
        Block { run, inner, outer: Step::ONCE }
    }

    /// For elements of `size` bytes, which are one run if they follow each other on both sides.
    #[inline(always)]
    pub fn of_row(size: usize, row: Step) -> Block {
        let is_run = row.src == size as isize && row.dst == size as isize;
        if is_run { Block::one_run(row.count * size) } else { Block::one_row(size, row) }
    }

    /// Visits tiles of at most so many inner and outer turns, and at least half as many where the
    /// block has them. Each comes with its two offsets.
    #[inline(always)]
    pub(crate) fn each_tile<E>(
        &self,
        [rows, columns]: [usize; 2],
        mut visit: impl FnMut((isize, isize), &Block) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut tile, mut outcome, origin) =
            (*self, Ok(()), (std::ptr::null(), std::ptr::null_mut()));
        self.outer.each_stretch(origin, (columns.div_ceil(2), columns), |src, dst, width| {
            self.inner.each_stretch((src, dst), (rows.div_ceil(2), rows), |src, dst, height| {
                (tile.inner.count, tile.outer.count) = (height, width);
                if outcome.is_ok()
                    && let Err(error) = visit((src.addr() as isize, dst.addr() as isize), &tile)
                {
                    outcome = Err(error);
                }
            })
        });
        outcome
    }

    /// Calls `visit` with the two addresses of each row.
    #[inline(always)]
    pub(crate) fn each_row(
        &self,
        mut src: *const u8,
        mut dst: *mut u8,
        mut visit: impl FnMut(*const u8, *mut u8),
    ) {
        let outer = self.outer;
        for _ in 0..outer.count {
            visit(src, dst);
            (src, dst) = outer.advance(src, dst, 1);
        }
    }

    /// Calls `visit` with the two addresses of each run.
    #[inline(always)]
    pub(crate) fn each_run(
        &self,
        src: *const u8,
        dst: *mut u8,
        mut visit: impl FnMut(*const u8, *mut u8),
    ) {
        let inner = self.inner;
        self.each_row(
            src,
            dst,
            #[inline(always)]
            |mut src, mut dst| {
                for _ in 0..inner.count {
                    visit(src, dst);
                    (src, dst) = inner.advance(src, dst, 1);
                }
            },
        )
    }
}

/// Where the runs lie in the first `turns` turns of a block's inner loop, each of which has
/// `per_turn` of them. They are taken in order, so the last of a repeated destination wins.
#[derive(Clone, Copy, Debug)]
pub struct List<'a> {
    /// Empty for a side whose runs follow each other.
    pub src: &'a [u32],
    pub dst: &'a [u32],
    /// The bytes in a unit of the offsets. It is 1 if both sides are listed, or in a conversion.
    pub scale: usize,
    pub per_turn: usize,
    pub turns: usize,
    /// The fewest turns that the kernel takes.
    pub least: usize,
}

impl<'a> List<'a> {
    /// Runs that no loop repeats.
    pub fn once((src, dst): (&'a [u32], &'a [u32]), scale: usize) -> Self {
        Self { src, dst, scale, per_turn: src.len().max(dst.len()), turns: 1, least: 0 }
    }

    /// Calls `visit` with each place in `block` at which the list starts, and how many runs count.
    #[inline(always)]
    pub(super) fn each_start(
        &self,
        (src, dst): (*const u8, *mut u8),
        block: &Block,
        mut visit: impl FnMut(*const u8, *mut u8, usize),
    ) {
        let (Self { per_turn, turns, least, .. }, inner) = (*self, block.inner);
        block.each_row(
            src,
            dst,
            #[inline(always)]
            |src, dst| {
                inner.each_stretch(
                    (src, dst),
                    (least, turns),
                    #[inline(always)]
                    |src, dst, turns| visit(src, dst, turns * per_turn),
                )
            },
        )
    }
}
