//! Turns row-major offsets back into coordinates.

use super::node::Body;
use super::{Layout, Loops};
use crate::space::MAX_RANK;
use std::ops::Range;

type Point = [u64; MAX_RANK];

/// Along a loop of this many runs, coordinates are counted up rather than worked out.
const LONG_LOOP: u64 = 8;

impl Layout {
    /// As [`Self::each_run`] over the whole selection, with coordinates in place of offsets.
    /// `visit` may overwrite them.
    #[inline(always)]
    pub fn each_run_by_coordinates<E>(
        &self,
        visit: impl Fn(&mut Point, u64) -> Result<(), E> + Copy,
    ) -> Result<(), E> {
        let (mut coordinates, mut point) = (Coordinates::new(self.dims()), [0; MAX_RANK]);
        let has_long_loop = self.root.loops.first().is_some_and(|inner| inner.count >= LONG_LOOP);
        let (&Body::Run(run), true) = (&self.root.body, has_long_loop) else {
            return self.each_run(0..self.count(), |offset, len| {
                coordinates.write(offset, &mut point);
                visit(&mut point, len)
            });
        };
        let mut visit_each =
            |starts, stride, len| coordinates.each(starts, stride, &mut point, len, visit);
        // The runs of one loop do not touch, but its last may touch the first of the next.
        let mut open = 0..0;
        let (inner, rows) = (self.root.loops[0], Loops::of(&self.root.loops[1..]));
        rows.each_turn(self.origin, &mut |mut first| {
            let last = first + (inner.count - 1) * inner.stride;
            if !open.is_empty() {
                if open.end == first {
                    (open.end, first) = (first + run, first + inner.stride);
                }
                visit_each(open.start..open.start + 1, 1, open.end - open.start)?;
            }
            visit_each(first..last, inner.stride, run)?;
            open = last..last + run;
            Ok(())
        })?;
        visit_each(open.start..open.start + 1, 1, open.end - open.start)
    }
}

/// Remembers the last position: a step within a row or to the next needs no division, and one
/// within the plane of the last two dimensions needs one.
pub struct Coordinates<'a> {
    dims: &'a [u64],
    width: u64,
    height: u64,
    row: u64,
    row_start: u64,
    plane_start: u64,
    /// The coordinates before the last two.
    plane: [u64; MAX_RANK],
}

impl<'a> Coordinates<'a> {
    pub fn new(dims: &'a [u64]) -> Self {
        let from_end = |index| dims.iter().rev().nth(index).copied().unwrap_or(1);
        Self {
            dims,
            width: from_end(0),
            height: from_end(1),
            row: 0,
            row_start: 0,
            plane_start: 0,
            plane: [0; MAX_RANK],
        }
    }

    /// Puts the coordinates of `offset`, which lies within the extent, at the start of `out`.
    #[inline(always)]
    pub fn write(&mut self, offset: u64, out: &mut Point) {
        let column = self.seek(offset);
        self.put(self.row, column, out);
    }

    /// Visits runs of `len` elements that start at every `stride`th of `starts`.
    #[inline(always)]
    fn each<E>(
        &mut self,
        mut starts: Range<u64>,
        stride: u64,
        out: &mut Point,
        len: u64,
        visit: impl Fn(&mut Point, u64) -> Result<(), E> + Copy,
    ) -> Result<(), E> {
        while !starts.is_empty() {
            let column = self.seek(starts.start);
            let left = starts.end - starts.start;
            let passed =
                if left <= stride || stride >= self.width && !stride.is_multiple_of(self.width) {
                    self.put(self.row, column, out);
                    visit(out, len)?;
                    stride
                } else if stride < self.width {
                    let columns = column..column + left.min(self.width - column);
                    self.along::<false, E>(columns, stride, self.row, out, len, visit)?
                } else {
                    let rows =
                        self.row..self.row + left.div_ceil(self.width).min(self.height - self.row);
                    self.along::<true, E>(rows, stride / self.width, column, out, len, visit)?
                        * self.width
                };
            starts.start = starts.start.saturating_add(passed);
        }
        Ok(())
    }

    /// Visits every `step`th of some columns of the `fixed` row or, if `DOWN`, of some rows of that
    /// column, and gives the distance to the next. Never inlined, to keep its state in registers.
    #[inline(never)]
    fn along<const DOWN: bool, E>(
        &self,
        range: Range<u64>,
        step: u64,
        fixed: u64,
        out: &mut Point,
        len: u64,
        visit: impl Fn(&mut Point, u64) -> Result<(), E>,
    ) -> Result<u64, E> {
        let (rank, mut at) = (self.dims.len(), range.start);
        let place = |at| if DOWN { (at, fixed) } else { (fixed, at) };
        // The commonest rank has a loop without branches.
        while rank == 2 && at < range.end {
            (out[0], out[1]) = place(at);
            visit(out, len)?;
            at += step;
        }
        while at < range.end {
            let (row, column) = place(at);
            self.put(row, column, out);
            visit(out, len)?;
            at += step;
        }
        Ok(at - range.start)
    }

    /// Moves to the row of `offset`, and gives its column.
    #[inline(always)]
    fn seek(&mut self, offset: u64) -> u64 {
        let mut column = offset.wrapping_sub(self.row_start);
        if column >= self.width {
            column -= self.width;
            self.row += 1;
            if column >= self.width || self.row == self.height {
                (self.row, column) = self.search(offset);
            }
            self.row_start = offset - column;
        }
        column
    }

    #[inline(always)]
    fn put(&self, row: u64, column: u64, out: &mut Point) {
        let rank = self.dims.len();
        if rank == 2 {
            (out[0], out[1]) = (row, column);
        } else if rank < 2 {
            out[0] = column;
        } else {
            // A copy of a fixed size is no call.
            out[..2].copy_from_slice(&self.plane[..2]);
            if rank > 4 {
                out[..rank].copy_from_slice(&self.plane[..rank]);
            }
            (out[rank - 2], out[rank - 1]) = (row, column);
        }
    }

    /// Moves to the plane of `offset`, and gives its row and column.
    #[inline(always)]
    fn search(&mut self, offset: u64) -> (u64, u64) {
        let plane_elements = self.width * self.height;
        if offset.wrapping_sub(self.plane_start) >= plane_elements {
            let mut rest = offset / plane_elements;
            self.plane_start = rest * plane_elements;
            let outer = &self.dims[..self.dims.len() - 2];
            for (at, dim) in self.plane.iter_mut().zip(outer).skip(1).rev() {
                (rest, *at) = (rest / dim, rest % dim);
            }
            self.plane[0] = rest;
        }
        let within = offset - self.plane_start;
        (within / self.width, within % self.width)
    }
}
