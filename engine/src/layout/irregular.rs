//! Lowers an irregular selection. What repeats stays a loop over a shared node, and what does not
//! is collected in tables of runs, so the layout's size follows the selection's description.

use super::lower::{Placed, along};
use super::node::{Body, Node, Part, RunTable};
use crate::kernel::copy::Run;
use crate::memory::{OutOfMemory, TryGrow, with_room};
use crate::space::Spans;
use std::collections::HashMap;
use std::sync::Arc;

/// A node of at most this many runs is spelled out, as a table serves it faster than a loop.
const FEW_RUNS: u64 = 12;

pub fn lower(spans: &Spans, dims: &[u64]) -> Result<Placed, OutOfMemory> {
    Lowering::default().node(spans, dims)
}

#[derive(Default)]
struct Lowering {
    /// By subtree and the number of dimensions that it covers.
    shared: HashMap<(*const Spans, usize), Placed>,
}

impl Lowering {
    fn node(&mut self, spans: &Spans, dims: &[u64]) -> Result<Placed, OutOfMemory> {
        let mut sequence = Sequence::default();
        self.append(&mut sequence, 0, spans, dims)?;
        sequence.finish()
    }

    fn append(
        &mut self,
        sequence: &mut Sequence,
        base: u64,
        spans: &Spans,
        dims: &[u64],
    ) -> Result<(), OutOfMemory> {
        let dims_below = &dims[1..];
        let pitch: u64 = dims_below.iter().product();
        for span in spans.spans() {
            let axis = &span.axis;
            let start = base.wrapping_add(axis.start.wrapping_mul(pitch));
            let mut placed = match &span.below {
                None if axis.count == 1 => {
                    sequence.push_run(start, axis.block)?;
                    continue;
                }
                None => (0, Node::run(1)),
                Some(below) if Arc::strong_count(below) > 1 => {
                    self.shared_node(below, dims_below)?
                }
                Some(below) if axis.count == 1 && axis.block == 1 => {
                    self.append(sequence, start, below, dims_below)?;
                    continue;
                }
                Some(below) => self.node(below, dims_below)?,
            };
            along(&mut placed, axis, pitch);
            sequence.push(base.wrapping_add(placed.0), placed.1)?;
        }
        Ok(())
    }

    fn shared_node(&mut self, spans: &Spans, dims: &[u64]) -> Result<Placed, OutOfMemory> {
        let key = (std::ptr::from_ref(spans), dims.len());
        if let Some(placed) = self.shared.get(&key) {
            return Ok(placed.clone());
        }
        let placed = self.node(spans, dims)?;
        with_room(&mut self.shared)?.insert(key, placed.clone());
        Ok(placed)
    }
}

/// Joins runs and nodes that arrive in rising order.
#[derive(Default)]
pub struct Sequence {
    parts: Vec<Part>,
    /// The runs since the last part, and the offset of the first of them.
    table: RunTable,
    table_offset: u64,
}

impl Sequence {
    pub fn push(&mut self, offset: u64, node: Node) -> Result<(), OutOfMemory> {
        if node.runs > FEW_RUNS {
            self.close_table()?;
            return self.push_part(offset, node);
        }
        node.walk(offset, 0..node.count, &mut |batch| {
            batch.each_run(|at, len| self.push_run(at, len))
        })
    }

    #[inline(always)]
    pub fn push_run(&mut self, offset: u64, len: u64) -> Result<(), OutOfMemory> {
        let (table, relative) = (&mut self.table, offset.wrapping_sub(self.table_offset));
        let fits = relative.saturating_add(len) <= u64::from(u32::MAX);
        let Some(last) = table.runs.len().checked_sub(1).filter(|_| fits) else {
            return self.open_table(offset, len);
        };
        let (span, end) = (table.span(last), table.runs[last].end + len as u32);
        if span.end == relative {
            table.runs[last].end = end;
            table.longest = table.longest.max((relative + len - span.start) as u32);
            return Ok(());
        }
        table.longest = table.longest.max(len as u32);
        table.runs.try_push(Run { offset: relative as u32, end })
    }

    /// Starts a table with this run, unless it is too long for one.
    #[cold]
    fn open_table(&mut self, offset: u64, len: u64) -> Result<(), OutOfMemory> {
        self.close_table()?;
        let Ok(end) = u32::try_from(len) else { return self.push_part(offset, Node::run(len)) };
        (self.table_offset, self.table.longest) = (offset, end);
        self.table.runs.try_push(Run { offset: 0, end })
    }

    /// [`Self::push_run`] for each. If they are `apart`, no two touch, and a tight loop will do.
    #[inline(always)]
    pub fn push_runs(
        &mut self,
        offsets: &[u64],
        lengths: &[usize],
        apart: bool,
    ) -> Result<(), OutOfMemory> {
        let mut runs = offsets.iter().zip(lengths).map(|(&offset, &len)| (offset, len as u64));
        let Some((first, len)) = runs.next() else { return Ok(()) };
        self.push_run(first, len)?;
        let (base, table) = (self.table_offset, &mut self.table);
        let fits = |(offset, len)| u32::try_from(offset + len - base).is_ok();
        match table.runs.last() {
            Some(&Run { mut end, .. }) if apart && runs.clone().next_back().is_some_and(fits) => {
                let longest = lengths.iter().map(|&len| len as u32).fold(table.longest, u32::max);
                table.longest = longest;
                table.runs.make_room(runs.len())?;
                table.runs.extend(runs.map(move |(offset, len)| {
                    end += len as u32;
                    Run { offset: (offset - base) as u32, end }
                }));
                Ok(())
            }
            _ => runs.try_for_each(|(offset, len)| self.push_run(offset, len)),
        }
    }

    fn close_table(&mut self) -> Result<(), OutOfMemory> {
        let table = std::mem::take(&mut self.table);
        let node = match table.runs[..] {
            [] => return Ok(()),
            [only] => Node::run(only.end.into()),
            [.., last] => {
                let runs = table.runs.len() as u64;
                Node::of(Body::Runs(Arc::new(table)), last.end.into(), runs)
            }
        };
        self.push_part(self.table_offset, node)
    }

    fn push_part(&mut self, offset: u64, node: Node) -> Result<(), OutOfMemory> {
        let before = self.parts.last().map_or(0, |last| last.before + last.node.count);
        self.parts.try_push(Part { offset, before, node })
    }

    pub fn finish(mut self) -> Result<Placed, OutOfMemory> {
        self.close_table()?;
        let mut parts = self.parts;
        let start = parts[0].offset;
        if parts.len() == 1 {
            return Ok((start, parts.remove(0).node));
        }
        let (mut count, mut runs) = (0, 0);
        for part in &mut parts {
            part.offset = part.offset.wrapping_sub(start);
            count += part.node.count;
            runs += part.node.runs;
        }
        Ok((start, Node::of(Body::Parts(Arc::new(parts)), count, runs)))
    }
}
