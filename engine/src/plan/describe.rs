//! A transfer and its schedule in words, so that a user can see why it is slow.

use super::element::Element;
use super::schedule::{Rest, Schedule, Way};
use super::walk::Walk;
use super::{Transfer, parallel};
use crate::kernel::Kernel;
use std::fmt::{Display, Formatter, Result};
use std::ptr::{null, null_mut};

impl Display for Transfer<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Element { sizes, conversion, combiner, simd, .. } = self.element;
        writeln!(out, "elements: {}", self.count)?;
        for (name, layout, size) in
            [("source", self.src, sizes.0), ("destination", self.dst, sizes.1)]
        {
            let layout = layout.map_or(&"packed" as &dyn Display, |layout| layout);
            writeln!(out, "{name}: {layout}; {size} bytes an element")?;
        }
        let steps = conversion.map_or(&"none, bytes are copied" as &dyn Display, |steps| steps);
        writeln!(out, "conversion: {steps}")?;
        combiner.map_or(Ok(()), |combiner| writeln!(out, "operation: {}", combiner.operation()))?;
        if self.count == 0 {
            return Ok(());
        }
        self.scheduled(|transfer| {
            let ((src, dst), mut kernels) = (&self.ends(null(), null_mut(), 0), Vec::new());
            let walk @ Walk { schedule, .. } = transfer.walker((src, dst), self.count, false);
            write!(out, "schedule: ")?;
            if walk.is_large && walk.can_stream() {
                write!(out, "run by run, with stores that bypass the cache")?;
                kernels.extend(conversion.map(|_| "convert").into_iter().chain(["stream"]));
            } else {
                schedule.describe(&self.element, out, &mut kernels)?;
            }
            writeln!(out, "\nkernels: {} ({})", kernels.join(", "), simd.level().name())?;
            writeln!(out, "threads: {}", parallel::threads_for(self, self.count))
        })
    }
}

impl Schedule {
    /// The way of a whole transfer. A kernel is called what its counter is.
    fn describe(&self, element: &Element, out: &mut Formatter, kernels: &mut Vec<&str>) -> Result {
        let mut name = |kernel: Option<&Kernel>, copy| {
            let other =
                element.conversion.map(|_| "convert").or(element.combiner.map(|_| "combine"));
            let own =
                kernel.map(|kernel| kernel.counter().info().name.trim_start_matches("bytes_"));
            kernels.push(own.or(other).unwrap_or(copy));
        };
        let pass = match (&self.passes[0], &self.rest) {
            (Some(pass), _) => pass,
            (_, Rest::RunByRun) => return write!(out, "run by run").map(|()| name(None, "memcpy")),
            (_, Rest::Listed) => {
                return write!(out, "by its own tables").map(|()| name(None, "listed"));
            }
            (_, Rest::Staged(per_block, ways)) => {
                write!(out, "staged in blocks of {per_block}")?;
                if let Way::Through(gather) = &ways[0] {
                    write!(out, "\n  in: ")
                        .and_then(|()| gather.describe(&element.gathered(), out, kernels))?;
                }
                kernels.extend(element.conversion.map(|_| "convert"));
                let Way::Through(scatter) = &ways[2] else { return Ok(()) };
                return write!(out, "\n  out: ")
                    .and_then(|()| scatter.describe(&element.converted(), out, kernels));
            }
        };
        name(pass.kernel.as_ref(), "");
        for step in self.nest.steps[pass.depth..].iter().rev() {
            write!(out, "{} times by {} and {} bytes: ", step.count, step.src, step.dst)?;
        }
        let unit =
            pass.kernel.as_ref().and_then(Kernel::own_run).map_or("a run", |_| "a pattern of runs");
        write!(out, "{unit} of {} bytes", pass.block.run)?;
        pass.tile.map_or(Ok(()), |[rows, columns]| write!(out, ", in tiles of {columns} by {rows}"))
    }
}
