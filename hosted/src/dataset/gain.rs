//! Rough costs, to tell whether h5slab would be faster than the host. They are from HDF5 2.2 on AMD
//! Zen 3, with the file in the page cache. Only their ratios matter.

use super::Sides;
use h5slab_engine::datatype::{Class, Datatype, Packed};

pub type Picoseconds = u64;

/// To look at a call and start its transfer.
pub const START: Picoseconds = 9_000_000;
/// A call of `H5Dread` or `H5Dwrite` that h5slab makes itself.
pub const HOST_CALL: Picoseconds = 8_000_000;
pub const SYSTEM_CALL: Picoseconds = 700_000;
/// To copy a byte from the page cache, and from a buffer that has just been filled.
pub const BYTE_READ: Picoseconds = 80;
pub const BYTE_COPIED: Picoseconds = 40;

// How much longer the host takes than h5slab:
/// To inflate a byte.
pub const BYTE_INFLATED: Picoseconds = 1000;
/// For a chunk that is in its cache, and for one that is not.
pub const CACHED_CHUNK: Picoseconds = 300_000;
pub const CHUNK: Picoseconds = 2_000_000;
/// To move a run.
pub const RUN: Picoseconds = 6000;
/// To find an element's chunk, as it does for each unless the two selections have one shape.
pub const ELEMENT_SORTED: Picoseconds = 40_000;

/// How much longer the host takes for one pair of types, not counting their parts.
pub fn in_converting(src: &Datatype, dst: &Datatype) -> Picoseconds {
    let number = |datatype: &Datatype| match Packed::of(datatype)? {
        Packed::Machine(machine) => Some((Ok(machine.number), machine.swapped)),
        Packed::Half(half, swapped) => Some((Err(half), swapped)),
    };
    match (src.class(), number(src).zip(number(dst))) {
        (_, Some(((Ok(_), false), (Ok(_), false)))) => 300,
        (_, Some(((from, _), (to, _)))) if from == to => 700,
        // It goes bit by bit.
        (_, Some(_)) => 30_000,
        (Class::Compound(compound), _) => 2000 * compound.members().len() as u64,
        _ => 5000,
    }
}

/// How much longer the host takes to select and convert elements that it has at hand.
pub fn in_moving(sides: &Sides, converting: Picoseconds) -> Picoseconds {
    let runs = sides.file.runs().max(sides.memory.runs());
    plus((runs - 1).saturating_mul(RUN), sides.file.count(), converting)
}

/// What it costs to have the host read so many boxes, of `bytes` in all, for us to select from.
pub fn cost_of_boxes(boxes: u64, bytes: u64) -> Picoseconds {
    plus(boxes.saturating_mul(HOST_CALL), bytes, BYTE_COPIED)
}

/// Saturates, as a selection's counts may be of any size.
pub fn plus(sum: Picoseconds, count: u64, each: Picoseconds) -> Picoseconds {
    sum.saturating_add(count.saturating_mul(each))
}
