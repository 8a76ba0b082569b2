//! Checks that a run writes nothing that it reads. Copying the source first, as a transfer does,
//! would need memory without bound.

use super::routes::{Area, Local, Routes};
use super::{ExchangeError, Result};
use crate::layout::placed_overlap;
use crate::memory::TryGrow;

/// The addresses of the parts that are had, and of those that are wanted.
pub type Buffers = [Vec<*mut u8>; 2];

/// Gives the numbers of the local copies to make: those whose elements are not already in place.
pub fn needed_locals(routes: &Routes, buffers: &Buffers) -> Result<Vec<usize>> {
    let mut needed = Vec::new();
    for (number, local) in routes.locals.iter().enumerate() {
        if !is_in_place(local, buffers) {
            needed.try_push(number)?;
        }
    }
    let overlap = |read: &Area, written: &Area| {
        placed_overlap(
            (&read.layout, buffers[0][read.part].addr(), read.size),
            (&written.layout, buffers[1][written.part].addr(), written.size),
        )
    };
    let used = |side: usize, part: usize| {
        let locals = needed.iter().map(move |&number| &routes.locals[number].areas[side]);
        routes.legs[side].iter().map(|leg| &leg.area).chain(locals).filter(move |a| a.part == part)
    };
    let parts = |side: usize| routes.parts[side].iter().filter(|area| area.layout.count() > 0);
    for (have, want) in parts(0).flat_map(|have| parts(1).map(move |want| (have, want))) {
        if !overlap(have, want)? {
            continue;
        }
        for read in used(0, have.part) {
            for written in used(1, want.part) {
                if overlap(read, written)? {
                    return Err(ExchangeError::Overwrites { have: have.part, want: want.part });
                }
            }
        }
    }
    Ok(needed)
}

/// True of the interior, when a rank wants its whole block with the halo around it.
fn is_in_place(local: &Local, buffers: &Buffers) -> bool {
    let address = |side: usize, offset: i64| {
        buffers[side][local.areas[side].part].wrapping_offset(offset as isize)
    };
    let transfer = local.plan.transfer();
    let mut runs = transfer.paired_runs(0..transfer.count());
    !local.converts && runs.all(|run| address(0, run.src_offset) == address(1, run.dst_offset))
}
