//! A dataspace as the list of its selected coordinates.

use super::Dice;
use super::c::*;
use super::unlimited::Unlimited;

pub const MOST_RANK: usize = 5;

/// Coordinates past the rank are 0.
pub type Cell = [u64; MOST_RANK];
/// A cell moved by an offset.
pub type Place = [i128; MOST_RANK];

#[derive(Clone, Debug)]
pub struct Space {
    pub class: H5S_class_t,
    pub dims: Vec<u64>,
    pub max_dims: Vec<u64>,
    pub kind: H5S_sel_type,
    /// In the order of the selection.
    pub cells: Vec<Cell>,
    /// The selection, if it has no end. `cells` is then empty.
    pub unlimited: Option<Unlimited>,
    pub offset: [i64; MOST_RANK],
}

/// The arguments of `H5Sselect_hyperslab`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slab {
    pub start: Cell,
    pub stride: Cell,
    pub count: Cell,
    pub block: Cell,
}

/// Every combination of one coordinate from each axis, in row-major order.
pub fn product(axes: impl Iterator<Item = Vec<u64>>) -> Vec<Cell> {
    let mut cells = vec![Cell::default()];
    for (d, axis) in axes.enumerate() {
        let mut longer = Vec::with_capacity(cells.len() * axis.len());
        for mut cell in cells {
            longer.extend(axis.iter().map(|&at| {
                cell[d] = at;
                cell
            }));
        }
        cells = longer;
    }
    cells
}

/// The row-major position of a cell that lies within `dims`.
pub fn position(cell: &[u64], dims: &[u64]) -> u64 {
    cell.iter().zip(dims).fold(0, |position, (&at, &size)| {
        assert!(at < size, "{cell:?} lies outside {dims:?}");
        position * size + at
    })
}

impl Slab {
    /// Mostly within the extent; now and then outside it, unlimited, empty or invalid.
    pub fn random(dice: &mut Dice, dims: &[u64]) -> Self {
        let mut slab = Self::default();
        for (d, &size) in dims.iter().enumerate() {
            let start = if dice.one_in(3) { 0 } else { dice.below(size as usize) as u64 };
            let room = size - start;
            let longest = dice.pick(&[1, 3, room, room]).min(room);
            let block = dice.within(1, longest);
            let stride = block + dice.pick(&[1, 0, 2, 3, 7, room / 3]);
            let most = room.saturating_sub(block) / stride + 1;
            let count = if dice.one_in(2) { most } else { dice.within(1, most) };
            (slab.start[d], slab.stride[d]) = (start, stride);
            (slab.count[d], slab.block[d]) = (count, block);
        }
        if dice.one_in(8) {
            let d = dice.below(dims.len());
            match dice.below(8) {
                0..4 => slab.count[d] = H5S_UNLIMITED,
                4..6 => (slab.count[d], slab.block[d]) = (1, H5S_UNLIMITED),
                6 => slab.block[d] = H5S_UNLIMITED,
                _ => (slab.count[0], slab.count[d]) = (H5S_UNLIMITED, H5S_UNLIMITED),
            }
        }
        if dice.one_in(12) {
            let (d, value) = (dice.below(dims.len()), dice.within(0, 4));
            match dice.below(5) {
                0 => slab.start[d] += value,
                1 => slab.stride[d] = value,
                2 => slab.count[d] = value,
                3 => slab.block[d] = value,
                _ => slab.start[d] = u64::MAX - 4 * value,
            }
        }
        slab
    }

    /// What `H5Sget_regular_hyperslab` gives.
    pub fn of(id: hid_t) -> (herr_t, Self) {
        let mut slab = Self::default();
        let [start, stride, count, block] =
            [&mut slab.start, &mut slab.stride, &mut slab.count, &mut slab.block]
                .map(|values| values.as_mut_ptr());
        (call!(H5Sget_regular_hyperslab(id, start, stride, count, block)), slab)
    }

    pub fn is_well_formed(&self, rank: usize) -> bool {
        let Self { stride, count, block, .. } = *self;
        rank > 0 && (0..rank).all(|d| stride[d] > 0 && (count[d] <= 1 || stride[d] >= block[d]))
    }

    pub fn is_empty(&self, rank: usize) -> bool {
        (0..rank).any(|d| self.count[d] == 0 || self.block[d] == 0)
    }

    /// `None` if the hyperslab is refused or has no end.
    pub fn cells(&self, rank: usize) -> Option<Vec<Cell>> {
        let Self { start, stride, count, block } = *self;
        if !self.is_well_formed(rank) {
            return None;
        }
        if self.is_empty(rank) {
            return Some(vec![]);
        }
        let axis = |d: usize| {
            (count[d].max(block[d]) < H5S_UNLIMITED).then_some(())?;
            start[d].checked_add((count[d] - 1) * stride[d] + block[d])?;
            let firsts = (0..count[d]).map(|index| start[d] + index * stride[d]);
            Some(firsts.flat_map(|first| first..first + block[d]).collect())
        };
        Some(product((0..rank).map(axis).collect::<Option<Vec<_>>>()?.into_iter()))
    }
}

impl Space {
    pub fn new(dims: &[u64], max_dims: &[u64]) -> Self {
        let class = if dims.is_empty() { H5S_SCALAR } else { H5S_SIMPLE };
        let (dims, max_dims) = (dims.to_vec(), max_dims.to_vec());
        Self { class, dims, max_dims, kind: 0, cells: vec![], unlimited: None, offset: [0; _] }
            .with_all()
    }

    pub fn without_dims(class: H5S_class_t) -> Self {
        Self { class, ..Self::new(&[], &[]) }.with_all()
    }

    pub fn rank(&self) -> usize {
        self.dims.len()
    }

    pub fn elements(&self) -> u64 {
        if self.rank() == 0 {
            (self.class == H5S_SCALAR).into()
        } else {
            self.dims.iter().product()
        }
    }

    /// With another selection, which is none if it is empty.
    pub fn with(&self, kind: H5S_sel_type, cells: Vec<Cell>) -> Self {
        let kind = if cells.is_empty() && kind != H5S_SEL_ALL { H5S_SEL_NONE } else { kind };
        let (dims, max_dims) = (self.dims.clone(), self.max_dims.clone());
        Self { kind, cells, unlimited: None, dims, max_dims, ..*self }
    }

    pub fn with_unlimited(&self, unlimited: Unlimited) -> Self {
        let none = self.with(H5S_SEL_NONE, vec![]);
        Self { kind: H5S_SEL_HYPERSLABS, unlimited: Some(unlimited), ..none }
    }

    pub fn with_selection_of(&self, other: &Self) -> Self {
        match other.unlimited {
            Some(unlimited) => self.with_unlimited(unlimited),
            None => self.with(other.kind, other.cells.clone()),
        }
    }

    /// With a limited selection that has the same bounds, but for the end of an unlimited axis.
    pub fn bounded(&self) -> Self {
        let Some(unlimited) = self.unlimited else { return self.clone() };
        self.with(self.kind, vec![unlimited.slab.start, unlimited.last().unwrap()])
    }

    /// What `H5Sget_select_npoints` gives.
    pub fn count(&self) -> i64 {
        self.unlimited.map_or(self.cells.len() as i64, |_| H5S_UNLIMITED as i64)
    }

    pub fn with_all(&self) -> Self {
        let mut cells = product(self.dims.iter().map(|&size| (0..size).collect()));
        cells.truncate(self.elements() as usize);
        self.with(H5S_SEL_ALL, cells)
    }

    pub fn with_extent_of(&self, other: &Self) -> Self {
        let same_rank = self.rank() == other.rank();
        let resized = Self {
            offset: if same_rank { self.offset } else { [0; _] },
            ..other.with_selection_of(self)
        };
        let stays = self.kind == H5S_SEL_NONE || same_rank && self.kind != H5S_SEL_ALL;
        if stays { resized } else { resized.with_all() }
    }

    /// A set operation with rising `cells`. `None` if it is refused.
    pub fn combined(&self, op: H5S_seloper_t, cells: &[Cell]) -> Option<Self> {
        let keeps: fn(bool, bool) -> bool = match op {
            H5S_SELECT_SET => return Some(self.with(H5S_SEL_HYPERSLABS, cells.to_vec())),
            H5S_SELECT_OR => |a, b| a || b,
            H5S_SELECT_AND => |a, b| a && b,
            H5S_SELECT_XOR => |a, b| a != b,
            H5S_SELECT_NOTB => |a, b| a && !b,
            H5S_SELECT_NOTA => |a, b| b && !a,
            _ => return None,
        };
        if cells.is_empty() {
            let is_kept = keeps(true, false);
            return Some(if is_kept { self.clone() } else { self.with(H5S_SEL_NONE, vec![]) });
        }
        if self.kind == H5S_SEL_POINTS {
            return None;
        }
        if let Some(unlimited) = self.unlimited {
            let kept = cells.iter().filter(|cell| keeps(unlimited.has(cell), true)).copied();
            let has_end = op == H5S_SELECT_AND || op == H5S_SELECT_NOTA;
            return has_end.then(|| self.with(H5S_SEL_HYPERSLABS, kept.collect()));
        }
        let tagged = self.cells.iter().map(|&cell| (cell, true));
        let mut both = Vec::from_iter(tagged.chain(cells.iter().map(|&cell| (cell, false))));
        both.sort_by_key(|&(cell, _)| cell);
        let same = both.chunk_by(|a, b| a.0 == b.0);
        let kept = same.filter(|same| keeps(same[0].1, !same[same.len() - 1].1));
        let cells = Vec::from_iter(kept.map(|same| same[0].0));
        // An irregular operand makes a hyperslab of "all", so the caller settles which it is.
        let is_all = self.kind == H5S_SEL_ALL && op == H5S_SELECT_OR && cells == self.cells;
        Some(self.with(if is_all { H5S_SEL_ALL } else { H5S_SEL_HYPERSLABS }, cells))
    }

    /// The cells with the offset, which does not move a selection of all.
    pub fn places(&self) -> impl Iterator<Item = Place> + Clone {
        let offset = if self.kind == H5S_SEL_ALL { [0; _] } else { self.offset };
        let moved = move |cell: &Cell, d: usize| i128::from(cell[d]) + i128::from(offset[d]);
        self.cells.iter().map(move |cell| std::array::from_fn(|d| moved(cell, d)))
    }

    /// The row-major positions, or `None` if one lies outside the extent.
    pub fn positions(&self) -> Option<Vec<u64>> {
        if self.unlimited.is_some() {
            return None;
        }
        let position = |place: Place| {
            self.dims.iter().zip(place).try_fold(0, |position, (&size, at)| {
                (0..size.into()).contains(&at).then(|| position * size + at as u64)
            })
        };
        self.places().map(position).collect()
    }

    /// The same for an iterator, which also takes rows past the last.
    pub fn positions_in_any_row(&self) -> Option<Vec<u64>> {
        let mut grown = self.clone();
        if let Some(last) = self.places().map(|place| place[0]).max()
            && let Some(rows) = grown.dims.first_mut()
        {
            *rows = u64::try_from(last + 1).ok()?;
            let elements = grown.dims.iter().fold(1u64, |all, &size| all.saturating_mul(size));
            (elements < H5S_UNLIMITED).then_some(())?;
        }
        grown.positions()
    }

    pub fn has_extent(&self) -> bool {
        self.class != H5S_SIMPLE || self.rank() > 0
    }

    /// Whether one hyperslab selects just these cells, which rise.
    pub fn is_regular(&self) -> bool {
        let mut elements = 1;
        let are_even = (0..self.rank()).all(|d| {
            let mut axis = Vec::from_iter(self.cells.iter().map(|cell| cell[d]));
            axis.sort_unstable();
            axis.dedup();
            elements *= axis.len();
            let runs = Vec::from_iter(axis.chunk_by(|a, b| a + 1 == *b));
            runs.iter().all(|run| run.len() == runs[0].len())
                && runs.windows(2).all(|pair| pair[1][0] - pair[0][0] == runs[1][0] - runs[0][0])
        });
        are_even && elements == self.cells.len()
    }
}
