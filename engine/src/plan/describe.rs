//! A transfer in words, so that a user can see why it is slow.

use super::bytes::Copier;
use super::end::End;
use super::route::Route;
use super::{Transfer, parallel};
use crate::kernel::copy::{Direction, Gather, Scatter};
use std::fmt::{Display, Formatter, Result};
use std::ptr::null_mut;

impl Display for Transfer<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let ends = self.ends(null_mut(), null_mut());
        writeln!(out, "elements: {}", self.count())?;
        for (name, end) in [("source", ends.0), ("destination", ends.1)] {
            match end.layout {
                Some(layout) => writeln!(out, "{name}: {layout}; {} bytes an element", end.size)?,
                None => writeln!(out, "{name}: packed; {} bytes an element", end.size)?,
            }
        }
        let conversion = self.conversion();
        let piece = self.piece(&conversion, ends, 0, self.count());
        writeln!(out, "conversion: {}", piece.conversion)?;
        if let Some(combiner) = piece.combiner {
            writeln!(out, "operation: {}", combiner.operation())?;
        }
        if piece.count == 0 {
            return Ok(());
        }
        if piece.combiner.is_some() {
            let route = match piece.direct_nest() {
                Some(_) => "combined where the elements lie",
                None => "combined block by block",
            };
            writeln!(out, "route: {route}")?;
            writeln!(out, "kernels: combine ({})", piece.simd.level().name())?;
            return writeln!(out, "threads: {}", parallel::threads_for(&piece));
        }

        let route = Route::of(&piece);
        writeln!(out, "route: {}", route.describe())?;
        let copier = |end: End| Copier { simd: piece.simd, size: end.size };
        let mut kernels = Vec::new();
        match &route {
            Route::Lockstep(both) if piece.conversion.is_copy() => {
                kernels.extend(
                    both.walk(0, piece.count, |_, batch| {
                        Err(copier(piece.src).kernel::<Gather>(batch))
                    })
                    .err(),
                );
            }
            #[cfg(target_arch = "x86_64")]
            Route::Spaced { streams, .. } => {
                let permutes = piece.simd.level() == crate::kernel::Level::Avx512;
                kernels.push(if permutes { "permute" } else { "strided" });
                kernels.extend(streams.then_some("stream"));
            }
            Route::Nested(_) => kernels.push("strided"),
            Route::RunByRun if piece.conversion.is_copy() => kernels.push("memcpy"),
            Route::Lockstep(_) | Route::RunByRun | Route::StreamedRuns => {}
            _ => kernels.extend(
                [
                    first_kernel::<Gather>(copier(piece.src), piece.src),
                    first_kernel::<Scatter>(copier(piece.dst), piece.dst),
                ]
                .into_iter()
                .flatten(),
            ),
        }
        kernels.extend((!piece.conversion.is_copy()).then_some("convert"));
        kernels.extend(
            matches!(route, Route::StreamedRuns | Route::StreamedBlocks).then_some("stream"),
        );
        writeln!(out, "kernels: {} ({})", kernels.join(", "), piece.simd.level().name())?;
        writeln!(out, "threads: {}", parallel::threads_for(&piece))
    }
}

/// The kernel that copies the start of `end`, unless it is packed.
fn first_kernel<D: Direction>(copier: Copier, end: End) -> Option<&'static str> {
    let layout = end.layout?;
    if layout.placement().is_some() {
        return Some("strided");
    }
    layout.walk(0, layout.count(), |_, batch| Err(copier.kernel::<D>(batch))).err()
}
