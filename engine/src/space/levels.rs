//! Many trees, merged in batches so that n of them cost n log n.

use super::algebra::{Outcome, operate};
use super::{SetOp, SpaceError, Spans};
use once_cell::race::OnceBox;
use std::sync::Arc;

/// An axis with at most this many coordinates cannot cut another into more pieces than fit.
pub(super) const SHORT_AXIS: u64 = 1 << 16;

/// Trees that are to be ORed, or else XORed. Each is over twice as heavy as the next, so they are few.
#[derive(Clone, Debug, Default)]
pub(super) struct Levels(pub Vec<Arc<Spans>>);

impl Levels {
    /// Changes nothing if it fails.
    pub fn add(&mut self, op: SetOp, tree: Arc<Spans>) -> Result<(), SpaceError> {
        let (mut kept, mut merged) = (self.0.len(), Some(tree));
        while let Some(tree) = &merged
            && kept > 0
            && self.0[kept - 1].weight / 2 <= tree.weight
        {
            kept -= 1;
            merged = operate(op, &self.0[kept], tree)?;
        }
        self.0.truncate(kept);
        self.0.extend(merged);
        Ok(())
    }

    /// All of them and `tree`, as one.
    pub fn merged(&self, op: SetOp, tree: Option<Arc<Spans>>) -> Outcome {
        self.0.iter().rev().try_fold(tree, |tree, level| join(op, level, tree))
    }
}

/// The merged form of work that copies have in common. The first to need it makes it for all.
#[derive(Clone, Debug, Default)]
pub(super) struct Common(Option<Arc<OnceBox<Option<Arc<Spans>>>>>);

impl Common {
    /// Comes before the owner is cloned.
    pub fn share(&mut self) {
        self.0.get_or_insert_default();
    }

    /// Comes before the owner's set changes.
    #[inline]
    pub fn leave(&mut self) {
        self.0 = None;
    }

    pub fn merged(&self, merge: impl FnOnce() -> Outcome) -> Outcome {
        let Some(known) = &self.0 else { return merge() };
        known.get_or_try_init(|| merge().map(Box::new)).cloned()
    }
}

/// OR or XOR with a set that may be empty.
pub(super) fn join(op: SetOp, a: &Arc<Spans>, b: Option<Arc<Spans>>) -> Outcome {
    b.map_or_else(|| Ok(Some(a.clone())), |b| operate(op, a, &b))
}
