//! Conversion within one buffer.

use super::{Conversion, ConvertError, Hooks};
use crate::counter::{self, Counter};
use crate::kernel::copy::copy_block;
use crate::kernel::{Block, DefaultFloats, Simd, Stage, Step};
use crate::memory::filled;
use std::mem::MaybeUninit;

/// Up to so many source bytes, cutting a buffer into blocks costs more than converting it.
const FEW_BYTES: usize = 256;

impl Conversion {
    /// Replaces the `count` packed source elements at the start of `buffer` by as many packed
    /// destination elements. Bytes past the last of those keep their values. After a failure the
    /// buffer is as it was.
    ///
    /// What the conversion leaves of a destination element comes from `background`, where the
    /// result is then built, or is zero without one.
    ///
    /// # Safety
    /// `buffer` is readable and writable for `count` elements of the larger type, and `background`
    /// for `count` destination elements, apart from it.
    #[inline]
    pub unsafe fn run_in_place(
        &self,
        buffer: *mut u8,
        background: Option<*mut u8>,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), ConvertError> {
        if self.is_copy() {
            return Ok(());
        }
        let bytes = count * self.dst_size;
        counter::add_to_each([Counter::Convert, Counter::BytesMoved], bytes as u64);
        let src_bytes = count * self.src_size;
        // SAFETY: the caller's promise, and `source` holds the bytes that are copied to it.
        unsafe {
            match self.as_kernel(hooks) {
                Some(kernel) if src_bytes <= FEW_BYTES => {
                    let mut source = MaybeUninit::<[u8; FEW_BYTES]>::uninit();
                    let source = source.as_mut_ptr().cast::<u8>();
                    source.copy_from_nonoverlapping(buffer, src_bytes);
                    kernel.run(&DefaultFloats::enter(), source, buffer, count);
                    Ok(())
                }
                _ => self.through_memory(buffer, background, count, hooks),
            }
        }
    }

    /// Replaces each of `count` source elements, `stride` bytes apart, by a destination element
    /// at the same address, and writes no other byte. A failure leaves some of them converted.
    ///
    /// # Panics
    /// Unless the conversion is between numbers whose every bit it sets.
    ///
    /// # Safety
    /// Each place is readable and writable for an element of the larger type, and `stride` is at
    /// least that size.
    pub unsafe fn run_spaced_in_place(
        &self,
        buffer: *mut u8,
        stride: usize,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), ConvertError> {
        let per_block = Stage::elements(self.src_size.max(self.dst_size)) as usize;
        assert!(per_block > 0 && !self.keeps_destination() && !self.allocates());
        let bytes = count * self.dst_size;
        counter::add_to_each([Counter::Convert, Counter::BytesMoved], bytes as u64);
        let (mut packed, mut converted) = (Stage::new(), Stage::new());
        let simd = Simd::current();
        for first in (0..count).step_by(per_block) {
            let len = per_block.min(count - first);
            let block = |run: usize, src: usize, dst: usize| {
                let inner = Step { count: len, src: src as isize, dst: dst as isize };
                Block::one_row(run, inner)
            };
            let pack = block(self.src_size, stride, self.src_size);
            let unpack = block(self.dst_size, self.dst_size, stride);
            // SAFETY: the block's places are in the buffer, and its elements fit either stage.
            unsafe {
                let block = buffer.add(first * stride);
                copy_block(simd, block, packed.start(), &pack);
                self.run(packed.start(), converted.start(), len, hooks)
                    .map_err(|stopped| stopped.error)?;
                copy_block(simd, converted.start(), block, &unpack);
            }
        }
        Ok(())
    }

    /// # Safety
    /// As for [`Conversion::run_in_place`].
    #[inline(never)]
    unsafe fn through_memory(
        &self,
        buffer: *mut u8,
        background: Option<*mut u8>,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), ConvertError> {
        let bytes = count * self.dst_size;
        let may_stop = self.may_stop(hooks);
        let mut own_memory;
        // SAFETY: the caller's promise. `result` has `bytes` bytes, and lies apart from `buffer`.
        unsafe {
            let result = match background {
                Some(background) if self.keeps_destination() => background,
                _ if may_stop
                    || self.keeps_destination()
                    || Stage::elements(self.src_size) == 0 =>
                {
                    own_memory = filled(0u8, bytes)?;
                    own_memory.as_mut_ptr()
                }
                _ => return self.block_by_block(buffer, count, hooks),
            };
            if let Err(stopped) = self.run(buffer, result, count, hooks) {
                self.discard(result, stopped.done, hooks);
                return Err(stopped.error);
            }
            buffer.copy_from(result, bytes);
        }
        Ok(())
    }

    /// # Safety
    /// As for [`Conversion::run_in_place`], and a stage holds a source element.
    unsafe fn block_by_block(
        &self,
        buffer: *mut u8,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), ConvertError> {
        let mut stage = Stage::new();
        let per_block = Stage::elements(self.src_size) as usize;
        let blocks = count.div_ceil(per_block);
        for step in 0..blocks {
            // Elements that grow are taken from the end, so that none lands on one not yet read.
            let block = if self.dst_size > self.src_size { blocks - 1 - step } else { step };
            let first = block * per_block;
            let len = per_block.min(count - first);
            let src = first * self.src_size..(first + len) * self.src_size;
            let dst = first * self.dst_size..(first + len) * self.dst_size;
            // SAFETY: both ranges are in the buffer, a block fits the stage, and the conversion
            // reads from the buffer only where it does not write.
            unsafe {
                let mut from = buffer.add(src.start);
                if src.start < dst.end && dst.start < src.end {
                    stage.start().copy_from_nonoverlapping(from, src.len());
                    from = stage.start();
                }
                self.run(from, buffer.add(dst.start), len, hooks)
                    .map_err(|stopped| stopped.error)?;
            }
        }
        Ok(())
    }
}
