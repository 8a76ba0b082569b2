//! Hyperslabs without end. Their cells cannot be listed, so each question is put to one axis.

use super::c::*;
use super::space::{Cell, MOST_RANK, Slab, Space};
use super::succeeds;

/// A hyperslab that is accepted and not empty.
#[derive(Clone, Copy, Debug)]
pub struct Unlimited {
    pub slab: Slab,
    rank: usize,
    /// The dimension that has no end.
    pub axis: usize,
}

impl Unlimited {
    pub fn new(slab: &Slab, rank: usize) -> Option<Self> {
        let values = (0..rank).flat_map(|d| [(d, slab.count[d]), (d, slab.block[d])]);
        let [(axis, _)] = Vec::from_iter(values.filter(|value| value.1 == H5S_UNLIMITED))[..]
        else {
            return None;
        };
        let this = Self { slab: *slab, rank, axis };
        (slab.is_well_formed(rank) && !slab.is_empty(rank) && this.last().is_some()).then_some(this)
    }

    /// The last corner, but with the start of the unlimited axis. `None` if it lies too far.
    pub fn last(&self) -> Option<Cell> {
        let mut last = self.slab.start;
        for (d, last) in last.iter_mut().enumerate().take(self.rank) {
            let at = if d == self.axis { (*last).into() } else { self.coordinates(d).last()? };
            *last = u64::try_from(at).ok().filter(|&at| at < u64::MAX)?;
        }
        Some(last)
    }

    fn coordinates(&self, d: usize) -> impl Iterator<Item = i128> {
        let [start, stride, count, block] = self.numbers(d);
        (0..count).flat_map(move |index| start + index * stride..start + index * stride + block)
    }

    fn numbers(&self, d: usize) -> [i128; 4] {
        let Slab { start, stride, count, block } = self.slab;
        [start[d], stride[d], count[d], block[d]].map(i128::from)
    }

    fn has_along(&self, d: usize, at: i128) -> bool {
        let [start, stride, count, block] = self.numbers(d);
        let index = ((at - start) / stride).min(count - 1);
        at >= start && at < start + index * stride + block
    }

    pub fn has(&self, cell: &Cell) -> bool {
        (0..self.rank).all(|d| self.has_along(d, cell[d].into()))
    }

    /// Whether it has a cell from `low` to `high` once it is moved by `offset`.
    pub fn meets(&self, offset: [i64; MOST_RANK], low: Cell, high: Cell) -> bool {
        (0..self.rank).all(|d| {
            let [start, stride, ..] = self.numbers(d);
            let [low, high] = [low[d], high[d]].map(|at| i128::from(at) - i128::from(offset[d]));
            (low.max(start)..=high).take(stride as usize).any(|at| self.has_along(d, at))
        })
    }

    /// The first steps from the start along the dimension that is `back` before the last.
    fn steps(&self, back: usize, count: usize) -> Vec<i128> {
        let Some(d) = self.rank.checked_sub(back + 1) else { return vec![0] };
        self.coordinates(d).take(count).map(|at| at - i128::from(self.slab.start[d])).collect()
    }

    /// How many coordinates it takes to pass the end of any limited axis or block.
    fn telling(&self) -> usize {
        let limited = |value: u64| if value == H5S_UNLIMITED { 1 } else { value as usize };
        let lengths =
            (0..self.rank).map(|d| limited(self.slab.count[d]) * limited(self.slab.block[d]));
        lengths.max().unwrap() + 1
    }

    pub fn has_shape_of(&self, other: &Self) -> bool {
        let count = self.telling().max(other.telling());
        (0..MOST_RANK).all(|back| self.steps(back, count) == other.steps(back, count))
    }

    /// `space` combined with this by `op`. `None` if that is refused.
    pub fn applied_to(&self, space: &Space, op: H5S_seloper_t) -> Option<Space> {
        // As in HDF5, "all" has no end along the unlimited axis, if the others lie within it.
        let last = self.last()?;
        let is_in_all = space.kind == H5S_SEL_ALL
            && (0..self.rank).all(|d| d == self.axis || last[d] < space.dims[d]);
        let kept = |is_shared| {
            let cells = space.cells.iter().filter(|cell| self.has(cell) == is_shared);
            space.with(H5S_SEL_HYPERSLABS, cells.copied().collect())
        };
        Some(match op {
            H5S_SELECT_SET => space.with_unlimited(*self),
            _ if space.kind == H5S_SEL_POINTS || space.unlimited.is_some() => return None,
            H5S_SELECT_OR if is_in_all => space.clone(),
            H5S_SELECT_AND if is_in_all => space.with_unlimited(*self),
            H5S_SELECT_NOTA if is_in_all => space.with(H5S_SEL_NONE, vec![]),
            H5S_SELECT_AND => kept(true),
            H5S_SELECT_NOTB => kept(false),
            H5S_SELECT_OR | H5S_SELECT_XOR | H5S_SELECT_NOTA if space.cells.is_empty() => {
                space.with_unlimited(*self)
            }
            _ => return None,
        })
    }

    /// It is regular, and has no list of blocks.
    pub fn check_contents(&self, id: hid_t) {
        succeeds(call!(H5Sget_select_hyper_nblocks(id)), false);
        let mut corners = [0; 2 * MOST_RANK];
        succeeds(call!(H5Sget_select_hyper_blocklist(id, 0, 1, corners.as_mut_ptr())), false);
        assert_eq!(call!(H5Sis_regular_hyperslab(id)), 1);
        let (status, slab) = Slab::of(id);
        succeeds(status, true);
        let found = Self::new(&slab, self.rank).expect("a limited hyperslab");
        assert!(slab.start == self.slab.start && found.has_shape_of(self), "{slab:?}");
    }
}
