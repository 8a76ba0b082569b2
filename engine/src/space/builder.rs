//! Builds nodes in canonical form, within the memory limit.

use super::spans::{Below, fingerprint};
use super::{Axis, SpaceError, Span, Spans};
use crate::control::SELECTION_BYTES;
use crate::memory::{OutOfMemory, TryGrow, vec_for, with_room};
use std::collections::HashMap;
use std::sync::Arc;

/// The memory limit, in spans.
#[inline]
pub(super) fn max_spans() -> u64 {
    SELECTION_BYTES.get() / size_of::<Span>() as u64
}

/// What a node or a remembered pair takes, in spans.
const NODE_COST: u64 = (size_of::<Spans>() / size_of::<Span>() + 2) as u64;
const RECENT_BITS: u32 = 5;

/// Answers about pairs of nodes. It keeps the nodes alive, so that no address is reused.
pub(super) struct PairMemo<T>(HashMap<[*const Spans; 2], (T, [Arc<Spans>; 2])>);

impl<T> PairMemo<T> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    pub fn get(&self, a: &Arc<Spans>, b: &Arc<Spans>) -> Option<&T> {
        self.0.get(&[a, b].map(Arc::as_ptr)).map(|(answer, _)| answer)
    }

    pub fn insert(&mut self, a: &Arc<Spans>, b: &Arc<Spans>, answer: T) -> Result<(), OutOfMemory> {
        with_room(&mut self.0)?.insert([a, b].map(Arc::as_ptr), (answer, [a, b].map(Arc::clone)));
        Ok(())
    }
}

/// Where a node under construction starts on the builder's stack.
#[derive(Clone, Copy)]
pub(super) struct Open(usize);

/// Takes blocks in rising order. Nodes nest: an inner one is finished before the outer one goes on.
pub(super) struct Builder {
    stack: Vec<Span>,
    /// Finished nodes by fingerprint, so that one that comes up again is shared.
    recent: [Below; 1 << RECENT_BITS],
    equal: PairMemo<()>,
    /// The memory outside `stack`, in spans.
    spent: u64,
}

impl Builder {
    pub fn new() -> Self {
        Self { stack: Vec::new(), recent: Default::default(), equal: PairMemo::new(), spent: 0 }
    }

    pub fn open(&self) -> Open {
        Open(self.stack.len())
    }

    /// The end of the last block in `node`, or 0.
    #[inline]
    pub fn end(&self, node: Open) -> u64 {
        self.stack[node.0..].last().map_or(0, |span| span.axis.end())
    }

    /// Refuses if `more` spans would pass the limit.
    #[inline]
    pub fn afford(&self, more: u64) -> Result<(), SpaceError> {
        let total = (self.spent + self.stack.len() as u64).saturating_add(more);
        if total > max_spans() { Err(SpaceError::TooIntricate) } else { Ok(()) }
    }

    pub fn spend_on_node(&mut self) -> Result<(), SpaceError> {
        self.spent += NODE_COST;
        self.afford(0)
    }

    /// Removes the spans of `node`.
    pub fn take(&mut self, node: Open) -> Result<Vec<Span>, OutOfMemory> {
        const WORTH_NOT_COPYING: usize = 1 << 16;
        if node.0 == 0 && self.stack.len() >= WORTH_NOT_COPYING {
            self.stack.shrink_to_fit();
            return Ok(std::mem::take(&mut self.stack));
        }
        let mut spans = vec_for(self.stack.len() - node.0)?;
        spans.extend(self.stack.drain(node.0..));
        Ok(spans)
    }

    /// The finished node, unless it is empty.
    pub fn finish(&mut self, node: Open) -> Result<Option<Arc<Spans>>, SpaceError> {
        let spans = &self.stack[node.0..];
        if spans.is_empty() {
            return Ok(None);
        }
        let fingerprint = fingerprint(spans);
        let slot = (fingerprint >> (u64::BITS - RECENT_BITS)) as usize;
        if let Some(known) = &self.recent[slot]
            && known.fingerprint == fingerprint
            && same_spans(&mut self.equal, known.spans(), spans)
        {
            self.stack.truncate(node.0);
        } else {
            let spans = self.take(node)?;
            self.spent += spans.len() as u64;
            self.spend_on_node()?;
            self.recent[slot] = Some(Arc::new(Spans::new(spans, fingerprint)?));
        }
        Ok(self.recent[slot].clone())
    }

    /// Whether two subtrees describe the same set.
    pub fn same(&mut self, a: &Below, b: &Below) -> bool {
        same(&mut self.equal, a, b)
    }

    /// Adds the coordinates from `start` up to `end`, of which there is at least one.
    #[inline]
    pub fn interval(
        &mut self,
        node: Open,
        mut start: u64,
        end: u64,
        below: &Below,
    ) -> Result<(), SpaceError> {
        if let Some(last) = self.stack[node.0..].last_mut()
            && last.axis.end() == start
            && same(&mut self.equal, &last.below, below)
        {
            start -= last.axis.block;
            if last.axis.count == 1 {
                self.stack.pop();
            } else {
                last.axis = Axis { count: last.axis.count - 1, ..last.axis }.simplified();
            }
        }
        if let Some(Span { axis, below: last_below }) = self.stack[node.0..].last_mut()
            && axis.block == end - start
            && (axis.count == 1 || start - (axis.end() - axis.block) == axis.stride)
            && same(&mut self.equal, last_below, below)
        {
            axis.stride = start - (axis.end() - axis.block);
            axis.count += 1;
            return Ok(());
        }
        self.afford(1)?;
        let axis = Axis::interval(start, end - start);
        Ok(self.stack.try_push(Span { axis, below: below.clone() })?)
    }

    /// Adds blocks that do not touch each other, in constant time.
    #[inline]
    pub fn blocks(&mut self, node: Open, axis: Axis, below: &Below) -> Result<(), SpaceError> {
        // The first few may join what came before; after them the last span is this progression.
        for index in 0..axis.count {
            let start = axis.start + index * axis.stride;
            self.interval(node, start, start + axis.block, below)?;
            if let Some(Span { axis: last, .. }) = self.stack.last_mut()
                && last.count > 1
                && (last.stride, last.block) == (axis.stride, axis.block)
            {
                last.count += axis.count - index - 1;
                break;
            }
        }
        Ok(())
    }

    /// Adds `periods` copies of `pattern`, which is not empty, `period` apart.
    pub fn repeat(
        &mut self,
        node: Open,
        pattern: &[Span],
        period: u64,
        periods: u64,
    ) -> Result<(), SpaceError> {
        if let [Span { axis, below }] = pattern {
            let stride = if axis.count == 1 { period } else { axis.stride };
            if axis.count.checked_mul(stride) == Some(period) {
                let count = axis.count * periods;
                return self.blocks(node, Axis { stride, count, ..*axis }, below);
            }
        }
        // Where periods meet, two spans may become one.
        self.afford(periods.saturating_mul((pattern.len() as u64 - 1).max(1)))?;
        for shift in (0..periods).map(|index| index * period) {
            for Span { axis, below } in pattern {
                self.blocks(node, Axis { start: axis.start + shift, ..*axis }, below)?;
            }
        }
        Ok(())
    }

    /// Adds the part of `axis` from `from` up to `to`.
    pub fn clipped(
        &mut self,
        node: Open,
        axis: Axis,
        (from, to): (u64, u64),
        below: &Below,
    ) -> Result<(), SpaceError> {
        if from <= axis.start && axis.end() <= to {
            return self.blocks(node, axis, below);
        }
        let (mut start, to) = (from.max(axis.start), to.min(axis.end()));
        if start >= to {
            return Ok(());
        }
        let phase = axis.phase(start);
        if phase > 0 {
            if phase < axis.block {
                self.interval(node, start, to.min(start - phase + axis.block), below)?;
            }
            start = (start - phase).saturating_add(axis.stride);
        }
        if to.saturating_sub(start) >= axis.block {
            let count = (to - start - axis.block) / axis.stride + 1;
            self.blocks(node, Axis { start, count, ..axis }, below)?;
            start = start.saturating_add(count.saturating_mul(axis.stride));
        }
        if start < to { self.interval(node, start, to, below) } else { Ok(()) }
    }
}

#[inline]
fn same(equal: &mut PairMemo<()>, a: &Below, b: &Below) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return a.is_none() && b.is_none() };
    Arc::ptr_eq(a, b) || a.fingerprint == b.fingerprint && same_nodes(equal, a, b)
}

fn same_nodes(equal: &mut PairMemo<()>, a: &Arc<Spans>, b: &Arc<Spans>) -> bool {
    const WORTH_REMEMBERING: u64 = 16;
    if a.weight < WORTH_REMEMBERING {
        return same_spans(equal, a.spans(), b.spans());
    }
    if equal.get(a, b).is_some() {
        return true;
    }
    let same = same_spans(equal, a.spans(), b.spans());
    if same {
        // Without memory for the answer, it is worked out again.
        equal.insert(a, b, ()).ok();
    }
    same
}

fn same_spans(equal: &mut PairMemo<()>, a: &[Span], b: &[Span]) -> bool {
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| a.axis == b.axis && same(equal, &a.below, &b.below))
}
