//! One loop nest that walks two regular layouts together, so that nothing is staged between them.

use super::Layout;
use super::node::{Body, Loop, Node};
use super::walk::{Batch, Place};

/// A layout of the source whose partner is the destination array.
#[derive(Clone, Debug)]
pub struct Lockstep {
    origin: Place,
    root: Node,
}

impl Lockstep {
    /// `None` unless both are regular and their loops can be split to the same counts. The layouts
    /// hold equally many elements.
    pub fn of(src: &Layout, dst: &Layout) -> Option<Self> {
        let mut root = Node::run(1);
        let (from, to) = (counts_and_strides(&src.root)?, counts_and_strides(&dst.root)?);
        split_alike(from, to, |count, stride, partner_stride| {
            if root.count == 1 && (stride, partner_stride) == (1, 1) {
                root = Node::run(count);
            } else {
                root.loops.push(Loop { count, each: root.count, stride, partner_stride });
                root.count *= count;
                root.runs *= count;
            }
        })?;
        Some(Self { origin: Place { array: src.origin, partner: dst.origin }, root })
    }

    /// How many elements are contiguous on both sides.
    pub fn run(&self) -> u64 {
        self.root.count / self.root.runs
    }

    /// Visits `count` elements, at least one, from the `first`.
    #[inline(always)]
    pub(crate) fn walk<E>(
        &self,
        first: u64,
        count: u64,
        visit: impl FnMut(Place, Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        self.root.walk(self.origin, first, count, visit)
    }
}

/// A regular node's loops from the innermost out, with its run as a loop of stride 1.
pub(super) fn counts_and_strides(node: &Node) -> Option<impl Iterator<Item = (u64, u64)>> {
    let Body::Run(len) = node.body else { return None };
    let run = (len > 1).then_some((len, 1));
    Some(run.into_iter().chain(node.loops.iter().map(|turns| (turns.count, turns.stride))))
}

/// Splits two lists of loops to the same counts, and gives `both` each count with its two strides.
/// The strides may be signed.
pub(super) fn split_alike(
    mut src_loops: impl Iterator<Item = (u64, u64)>,
    mut dst_loops: impl Iterator<Item = (u64, u64)>,
    mut both: impl FnMut(u64, u64, u64),
) -> Option<()> {
    let (mut src_rest, mut dst_rest) = (src_loops.next(), dst_loops.next());
    while let (Some((src_count, src_stride)), Some((dst_count, dst_stride))) = (src_rest, dst_rest)
    {
        let count = src_count.min(dst_count);
        src_count.max(dst_count).is_multiple_of(count).then_some(())?;
        both(count, src_stride, dst_stride);
        let rest = |total: u64, stride: u64| {
            (total > count).then(|| (total / count, stride.wrapping_mul(count)))
        };
        src_rest = rest(src_count, src_stride).or_else(|| src_loops.next());
        dst_rest = rest(dst_count, dst_stride).or_else(|| dst_loops.next());
    }
    Some(())
}
