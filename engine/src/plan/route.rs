//! Chooses how a piece travels.

use super::end::End;
use super::piece::Piece;
use crate::kernel::Stage;
use crate::kernel::copy::transposes;
use crate::layout::{Lockstep, Nest};

/// Runs of this many elements are converted where they lie; shorter ones are packed first.
const LONG_RUN: u64 = 32;

/// Runs of this many bytes are worth a search in the other side's layout, or a stream of their own.
const VERY_LONG_RUN_BYTES: usize = 1024;

/// Reading a block and streaming it out overlap in time only if blocks are this small.
pub const STREAMED_BLOCK_BYTES: usize = 2048;

pub enum Route {
    /// Through the copy kernels, into a packed buffer.
    Pack,
    /// Through the copy kernels, out of a packed buffer.
    Unpack,
    /// Two regular layouts as one loop nest.
    Lockstep(Lockstep),
    /// Two arrays with strides of their own as one loop nest, in any order.
    Nested(Nest),
    /// Each run is converted or copied where it lies.
    RunByRun,
    /// Packed, converted and unpacked in blocks that stay in the first-level cache.
    Staged,
    /// Numbers a few bytes apart are picked, converted and packed in one pass.
    #[cfg(target_arch = "x86_64")]
    Spaced { kernel: crate::kernel::number::NumberKernel, streams: bool },
    /// Each run is copied past the cache.
    StreamedRuns,
    /// Between packed buffers, blocks are converted in the first-level cache and streamed out.
    StreamedBlocks,
}

impl Route {
    /// The ends of `piece` are simplified.
    #[inline(always)]
    pub fn of(piece: &Piece) -> Route {
        let Piece { src, dst, conversion, .. } = piece;
        let is_copy = conversion.is_copy();
        let largest = src.size.max(dst.size);
        let has_very_long_runs = |end: &End| {
            end.layout.is_none_or(|layout| layout.has_runs_of_bytes(largest, VERY_LONG_RUN_BYTES))
        };
        let has_long_runs = |end: &End| {
            has_very_long_runs(end)
                || end.layout.is_some_and(|layout| layout.has_runs_of_bytes(1, LONG_RUN as usize))
        };

        if src.placed().is_some() || dst.placed().is_some() {
            return Self::placed(piece);
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(route) = Self::spaced(piece) {
            return route;
        }
        if piece.streams {
            if is_copy && has_very_long_runs(src) && has_very_long_runs(dst) {
                return Route::StreamedRuns;
            }
            // From a selection, blocks this small cost more to start than streaming saves.
            if src.layout.is_none()
                && dst.layout.is_none()
                && dst.size <= STREAMED_BLOCK_BYTES / 4
                && !conversion.keeps_destination()
            {
                return Route::StreamedBlocks;
            }
        }
        // An element that a stage cannot hold is a very long run, so it is never staged.
        const { assert!(VERY_LONG_RUN_BYTES <= Stage::BYTES) };
        match (src.layout, dst.layout) {
            (Some(_), None) if is_copy => Route::Pack,
            (None, Some(_)) if is_copy => Route::Unpack,
            (Some(from), Some(to)) => match Lockstep::of(from, to) {
                Some(both) if is_copy || both.run() >= LONG_RUN => Route::Lockstep(both),
                _ if has_very_long_runs(src) && has_long_runs(dst) => Route::RunByRun,
                _ => Route::Staged,
            },
            _ if has_long_runs(src) && has_long_runs(dst) => Route::RunByRun,
            _ => Route::Staged,
        }
    }

    #[inline(never)]
    fn placed(piece: &Piece) -> Route {
        let Piece { src, dst, first, conversion, hooks, .. } = *piece;
        let count = src.layout.or(dst.layout).map_or(0, |layout| layout.count());
        let largest = src.size.max(dst.size);
        let in_any_order = !conversion.may_stop(hooks) && !conversion.keeps_destination();
        match (|| src.nest(first, count)?.paired_with(&dst.nest(first, count)?))() {
            Some(both) if conversion.is_copy() => Route::Nested(both),
            Some(both) if in_any_order && transposes(&both.steps, largest) => Route::Nested(both),
            _ if largest >= VERY_LONG_RUN_BYTES => Route::RunByRun,
            _ => Route::Staged,
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn spaced(piece: &Piece) -> Option<Route> {
        use crate::datatype::{Machine, Number};
        use crate::kernel::number::NumberKernel;
        let Piece { src, dst, conversion, .. } = piece;
        let row = src.layout.filter(|_| dst.layout.is_none())?.row_of_single_elements()?;
        let streams = piece.streams && NumberKernel::streams_spaced(piece.simd, src.size, dst.size);
        // The copy kernels are as fast, but cannot bypass the cache.
        let kernel = if conversion.is_copy() && streams {
            let bits = Machine::native(Number::ALL.into_iter().find(|n| n.size() == src.size)?);
            NumberKernel::new(bits, bits, piece.simd)
        } else {
            conversion.as_kernel(piece.hooks)?
        };
        let stride = row.stride * src.size as u64;
        kernel.takes_spaced(row.count, stride).then_some(Route::Spaced { kernel, streams })
    }

    pub fn describe(&self) -> &'static str {
        match self {
            Route::Pack => "gathered straight into the packed buffer",
            Route::Unpack => "scattered straight from the packed buffer",
            Route::Lockstep(_) => "one loop nest over both arrays",
            Route::Nested(both) if transposes(&both.steps, 1) => "transposed in tiles",
            Route::Nested(_) => "one loop nest over both arrays",
            Route::RunByRun => "run by run",
            Route::Staged => "staged through small blocks",
            #[cfg(target_arch = "x86_64")]
            Route::Spaced { streams: false, .. } => "picked and packed in one pass",
            #[cfg(target_arch = "x86_64")]
            Route::Spaced { .. } => "picked in one pass, with stores that bypass the cache",
            Route::StreamedRuns => "run by run, with stores that bypass the cache",
            Route::StreamedBlocks => "in small blocks, with stores that bypass the cache",
        }
    }
}
