//! Repeats a node at those places of some loops that lie in a chunk.

use crate::layout::irregular::Sequence;
use crate::layout::lower::Placed;
use crate::layout::{Loop, Part, cut};
use crate::memory::OutOfMemory;
use std::ops::Range;

/// Nodes in rising order, at least one. A lone one stays as it is.
#[derive(Default)]
pub struct Joined {
    first: Option<Placed>,
    several: Option<Sequence>,
}

impl Joined {
    #[inline]
    fn push(&mut self, next: Placed) -> Result<(), OutOfMemory> {
        if self.first.is_none() && self.several.is_none() {
            self.first = Some(next);
            return Ok(());
        }
        let several = self.several.get_or_insert_default();
        self.first
            .take()
            .into_iter()
            .chain([next])
            .try_for_each(|(at, node)| several.push(at, node))
    }

    #[inline]
    pub fn finish(self) -> Result<Placed, OutOfMemory> {
        self.first.map_or_else(|| self.several.unwrap_or_default().finish(), Ok)
    }
}

/// Adds `inner` at `some` of the `places` of `loops`, whose strides count `pitch` elements. Offsets
/// wrap, as the places before the chunk have none in it.
#[inline]
pub fn repeat_some(
    inner: Placed,
    (loops, places): (&[Loop], u64),
    some: Range<u64>,
    pitch: u64,
    joined: &mut Joined,
) -> Result<(), OutOfMemory> {
    let (mut inner, mut left) = (Some(inner), some.end - some.start);
    cut((loops, places), 0, some, |at, part| {
        let Part::Whole(loops, count) = part else { unreachable!("a place has no parts") };
        left -= count;
        let next = if left == 0 { inner.take() } else { inner.clone() };
        let (offset, mut node) = next.expect("only the last part takes it");
        loops.iter().for_each(|turns| node.repeat(turns.count, turns.stride.wrapping_mul(pitch)));
        joined.push((offset.wrapping_add(at.wrapping_mul(pitch)), node))
    })
}
