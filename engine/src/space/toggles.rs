//! Small changes to a large tree, each at the cost of the part that it touches.

use super::algebra::{Outcome, operate};
use super::levels::{Common, Levels, SHORT_AXIS, join};
use super::{SetOp, SpaceError, Spans};
use std::sync::Arc;

/// An operand is small if the tree is this many times as heavy.
const SMALL: u64 = 16;

/// A selection as the XOR of a tree and of the elements that each change added or took away.
#[derive(Clone, Debug)]
pub(super) struct Toggles {
    levels: Levels,
    pub common: Common,
    count: u64,
    /// No XOR of any of the levels has more elements.
    count_at_most: u64,
}

impl Toggles {
    pub fn new(tree: Arc<Spans>) -> Self {
        let (count, common) = (tree.count(), Common::default());
        Self { count, count_at_most: count, levels: Levels(vec![tree]), common }
    }

    /// About how many spans it has.
    pub fn weight(&self) -> u64 {
        self.levels.0[0].weight
    }

    /// Applies an OR, XOR or NOTB, and changes nothing if it fails. Declines an operand that is not
    /// small, or that may pass a limit, because the call that brings it should be the one that fails.
    pub fn offer(&mut self, op: SetOp, operand: &Arc<Spans>) -> Result<bool, SpaceError> {
        let heaviest = &self.levels.0[0];
        let count_at_most = self.count_at_most.saturating_add(operand.count());
        let is_long = heaviest.most_blocks.max(operand.most_blocks) > SHORT_AXIS;
        if operand.weight > heaviest.weight / SMALL || is_long || count_at_most == u64::MAX {
            return Ok(false);
        }
        let mut held = None;
        for level in self.levels.0.iter().rev() {
            if let Some(part) = operate(SetOp::And, level, operand)? {
                held = join(SetOp::Xor, &part, held)?;
            }
        }
        let both = held.as_ref().map_or(0, |held| held.count());
        let (toggled, added, taken) = match op {
            SetOp::Or => (join(SetOp::Xor, operand, held)?, operand.count() - both, 0),
            SetOp::Xor => (Some(operand.clone()), operand.count() - both, both),
            _ => (held, 0, both),
        };
        self.common.leave();
        toggled.map_or(Ok(()), |toggled| self.levels.add(SetOp::Xor, toggled))?;
        (self.count, self.count_at_most) = (self.count - taken + added, count_at_most);
        Ok(true)
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether the changes have been merged into the tree, so that there is nothing to put off.
    pub fn is_merged(&self) -> bool {
        self.levels.0.len() <= 1
    }

    pub fn merged(&self) -> Outcome {
        self.common.merged(|| self.levels.merged(SetOp::Xor, None))
    }
}
