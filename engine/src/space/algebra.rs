//! Set operations on trees: a sweep along each dimension, from one span's edge to the next.

use super::builder::{Builder, PairMemo};
use super::overlap::Overlap;
use super::spans::Below;
use super::{SpaceError, Span, Spans};
use std::sync::Arc;

/// How a new selection B acts on the present one, A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetOp {
    /// B alone.
    Set,
    /// What is in either.
    Or,
    /// What is in both.
    And,
    /// What is in just one.
    Xor,
    /// A without B.
    NotB,
    /// B without A.
    NotA,
}

impl SetOp {
    /// Whether the result holds what only A holds.
    pub(super) fn keeps_a(self) -> bool {
        matches!(self, Self::Or | Self::Xor | Self::NotB)
    }

    /// Whether the result holds what only B holds.
    pub(super) fn keeps_b(self) -> bool {
        matches!(self, Self::Set | Self::Or | Self::Xor | Self::NotA)
    }

    pub(super) fn keeps_both(self) -> bool {
        matches!(self, Self::Set | Self::Or | Self::And)
    }
}

/// A tree, or `None` for the empty set.
pub(super) type Outcome = Result<Option<Arc<Spans>>, SpaceError>;

/// Applies `op` to two trees of one rank.
pub(super) fn operate(op: SetOp, a: &Arc<Spans>, b: &Arc<Spans>) -> Outcome {
    Merger { op, builder: Builder::new(), results: PairMemo::new() }.sweep(a, b)
}

pub(super) struct Merger {
    pub op: SetOp,
    pub builder: Builder,
    results: PairMemo<Option<Arc<Spans>>>,
}

impl Merger {
    /// What lies under a coordinate that both operands hold; `None` if the result lacks it.
    pub fn under_both(&mut self, a: &Below, b: &Below) -> Result<Option<Below>, SpaceError> {
        let (Some(left), Some(right)) = (a, b) else {
            return Ok(self.op.keeps_both().then_some(None));
        };
        if self.builder.same(a, b) {
            return Ok(self.op.keeps_both().then(|| a.clone()));
        }
        if let Some(known) = self.results.get(left, right) {
            return Ok(known.clone().map(Some));
        }
        let may_recur = Arc::strong_count(left) > 1 || Arc::strong_count(right) > 1;
        let result = self.sweep(left, right)?;
        if may_recur {
            self.builder.spend_on_node()?;
            self.results.insert(left, right, result.clone())?;
        }
        Ok(result.map(Some))
    }

    fn sweep(&mut self, a: &Spans, b: &Spans) -> Outcome {
        let (keeps_a, keeps_b) = (self.op.keeps_a(), self.op.keeps_b());
        let (mut a, mut b) = (a.spans(), b.spans());
        let node = self.builder.open();
        let mut position = 0;
        loop {
            (a, b) = (ending_after(a, position), ending_after(b, position));
            // No span holds the last coordinate, so it stands for "never".
            let next = |spans: &[Span]| spans.first().map_or(u64::MAX, |span| span.axis.start);
            let (next_a, next_b) = (next(a).max(position), next(b).max(position));
            if next_a == next_b {
                let (Some(a), Some(b)) = (a.first(), b.first()) else { break };
                let skip =
                    |kept: bool, own, other| if kept { None } else { gap_past(other, own, next_a) };
                if let Some(end) = skip(keeps_a, a, b).or_else(|| skip(keeps_b, b, a)) {
                    position = end;
                    continue;
                }
                position = a.axis.end().min(b.axis.end());
                Overlap::new(self, a, b).add(node, next_a, position)?;
                continue;
            }
            let (alone, kept) = if next_a < next_b { (a, keeps_a) } else { (b, keeps_b) };
            let stretch = (position, next_a.max(next_b));
            if kept {
                for span in alone.iter().take_while(|span| span.axis.start < stretch.1) {
                    self.builder.clipped(node, span.axis, stretch, &span.below)?;
                }
            }
            position = stretch.1;
        }
        self.builder.finish(node)
    }
}

/// Where `span` goes on, if it has a gap from `position` to the end of `other` or beyond. A few
/// blocks that lie far apart then do not visit all the spans between them.
fn gap_past(Span { axis, .. }: &Span, other: &Span, position: u64) -> Option<u64> {
    let length = other.axis.end() - position;
    let phase = (length <= axis.stride - axis.block).then(|| axis.phase(position))?;
    (phase >= axis.block && length <= axis.stride - phase).then(|| position + (axis.stride - phase))
}

/// Drops the spans that end by `position`, in time logarithmic in their number.
pub(super) fn ending_after(spans: &[Span], position: u64) -> &[Span] {
    let is_past = |span: &Span| span.axis.end() <= position;
    let mut reach = 1;
    while spans.get(reach - 1).is_some_and(is_past) {
        reach *= 2;
    }
    let unsure = &spans[reach / 2..spans.len().min(reach - 1)];
    &spans[reach / 2 + unsure.partition_point(is_past)..]
}
