//! The limits on a type, and the running totals that enforce them.

use super::TypeError;

/// The most bytes in an element.
pub const MAX_SIZE: usize = isize::MAX as usize;
/// The most bytes in an integer, float, bitfield or time.
pub const MAX_NUMBER_SIZE: usize = u16::MAX as usize / 8;
/// The most arrays, sequences, enumerations and compounds that may lie one inside the other.
pub const MAX_DEPTH: usize = 64;
/// The most types and constants in a type, with a shared part counted at each use, and one more
/// for every 64 bytes of a name or value. It bounds the work of any walk over a type.
pub const MAX_NODES: usize = 1 << 21;
pub const MAX_ARRAY_RANK: usize = 32;
/// The most bytes in the tag of an opaque type.
pub const MAX_TAG_LEN: usize = 255;

const BYTES_IN_A_NODE: usize = 64;

/// Totals over a type and all its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Tally {
    nodes: u32,
    depth: u8,
    pub pointers: bool,
}

impl Tally {
    pub const fn leaf(pointers: bool) -> Tally {
        Tally { nodes: 1, depth: 0, pointers }
    }

    /// The totals after adding a `part` with `label_bytes` of name and value.
    pub fn with(self, part: Tally, label_bytes: usize) -> Result<Tally, TypeError> {
        let nodes = self.nodes as usize + part.nodes as usize + label_bytes / BYTES_IN_A_NODE;
        let depth = self.depth.max(part.depth + 1);
        if usize::from(depth) > MAX_DEPTH {
            return Err(TypeError::TooDeep);
        }
        if nodes > MAX_NODES {
            return Err(TypeError::TooManyNodes);
        }
        Ok(Tally { nodes: nodes as u32, depth, pointers: self.pointers || part.pointers })
    }
}

pub(super) fn check_size(size: usize) -> Result<(), TypeError> {
    match size {
        0 => Err(TypeError::ZeroSize),
        1..=MAX_SIZE => Ok(()),
        _ => Err(TypeError::TooLarge),
    }
}
