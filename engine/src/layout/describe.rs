//! A layout in words.

use super::Layout;
use super::node::{Body, Node};
use crate::notation::Notation;
use std::fmt::{Display, Formatter, Result};

impl Display for Layout {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Self { root, origin, dims, .. } = self;
        let notation = Notation::current();
        let origin = *origin as u128 + u128::from(notation == Notation::Fortran);
        write!(out, "{root}, from element {origin} of an array of {}", notation.list(dims.iter()))?;
        let Some(placement) = &self.placement else { return Ok(()) };
        let strides = placement.nest.steps.iter().rev().map(|step| step.src);
        write!(out, ", at strides of {} bytes", notation.list(strides))
    }
}

impl Display for Node {
    fn fmt(&self, out: &mut Formatter) -> Result {
        for turns in self.loops.iter().rev() {
            write!(out, "{} times at stride {}: ", turns.count, turns.stride)?;
        }
        match &self.body {
            Body::Run(len) => write!(out, "a run of {len}"),
            Body::Points(table) if table.run == 1 => {
                write!(out, "a table of {} points", self.count)
            }
            Body::Points(table) => write!(out, "a table of {} runs of {}", self.runs, table.run),
            Body::Runs(table) => {
                write!(out, "a table of {} runs of up to {}", table.runs.len(), table.longest)
            }
            Body::Parts(parts) => {
                let runs: u64 = parts.iter().map(|part| part.node.runs).sum();
                write!(out, "{} parts with {runs} runs in all", parts.len())
            }
        }
    }
}
