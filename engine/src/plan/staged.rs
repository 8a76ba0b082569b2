//! The route that suits any piece: block by block, it is packed, converted and unpacked.

use super::PlanError;
use super::piece::Piece;
use crate::counter::Counter;
use crate::kernel::Stage;

impl Piece<'_> {
    /// # Safety
    /// See [`Piece`].
    #[inline(never)]
    pub(super) unsafe fn staged(&self) -> Result<(), PlanError> {
        if !self.conversion.is_copy() {
            self.count_output(Counter::Convert);
        }
        let (mut packed_src, mut packed_dst) = (Stage::new(), Stage::new());
        let per_block = Stage::elements(self.src.size.max(self.dst.size));
        for done in (0..self.count).step_by(per_block as usize) {
            let block = self.part(done, per_block.min(self.count - done));
            // SAFETY: the block is part of the piece, and fits in either stage.
            unsafe { block.through(packed_src.start(), packed_dst.start(), done)? };
        }
        Ok(())
    }

    #[inline(always)]
    unsafe fn through(
        &self,
        src_stage: *mut u8,
        dst_stage: *mut u8,
        before: u64,
    ) -> Result<(), PlanError> {
        // SAFETY: the caller vouches for the piece, and that the stages have room for it.
        unsafe {
            let mut from = self.src.base;
            if self.src.layout.is_some() {
                self.pack(self.src, src_stage);
                from = src_stage;
            }
            if self.conversion.is_copy() {
                self.unpack(from, self.dst);
                return Ok(());
            }
            if self.dst.layout.is_none() {
                return self.convert(from, self.dst.base, before, self.count);
            }
            if self.conversion.keeps_destination() {
                self.pack(self.dst, dst_stage);
            }
            let outcome = self.convert(from, dst_stage, before, self.count);
            let count = outcome
                .as_ref()
                .map_or_else(|error| error.finished_elements() - before, |()| self.count);
            if count > 0 {
                self.part(0, count).unpack(dst_stage, self.dst);
            }
            outcome
        }
    }
}
