//! The buffers of the calls that encode and decode.

use crate::argument::{buffer, null};
use crate::failure::{Failure, Result};
use core::ffi::c_void;
use h5slab_engine::wire::Source;
use std::ops::Range;

/// A caller's encoding. It is never seen as one slice, because its size may be unknown.
pub(crate) struct Encoded {
    start: *const u8,
    size: usize,
}

impl Encoded {
    /// The `size` to give for a call that takes none.
    pub const UNKNOWN_SIZE: usize = usize::MAX;

    /// # Safety
    /// While the result lives, `buf` is null, has `size` bytes, or starts with a whole encoding.
    pub unsafe fn new(buf: *const c_void, size: usize) -> Result<Self> {
        Ok(Self { start: buffer(buf, "buf")?, size })
    }
}

impl Source for Encoded {
    fn size(&self) -> usize {
        self.size
    }

    fn bytes(&self, range: Range<usize>) -> &[u8] {
        // SAFETY: a decoder stays within both the size and the encoding, and `new` was promised
        // one of the two.
        unsafe { std::slice::from_raw_parts(self.start.add(range.start), range.len()) }
    }
}

/// Fills `buf` with the `size` bytes that `make` returns or, if they do not fit, sets `*nalloc`.
///
/// # Safety
/// `nalloc` is null or valid, and `buf` is null or has room for `*nalloc` bytes.
pub(crate) unsafe fn deliver<E: Into<Failure>>(
    buf: *mut c_void,
    nalloc: *mut usize,
    size: usize,
    make: impl FnOnce() -> std::result::Result<Vec<u8>, E>,
) -> Result<()> {
    if nalloc.is_null() {
        return Err(null("nalloc"));
    }
    // SAFETY: `*nalloc` is read only beside a buffer, and no more than that many bytes are written.
    unsafe {
        if buf.is_null() || nalloc.read() < size {
            nalloc.write(size);
        } else {
            let bytes = make().map_err(Into::into)?;
            buf.cast::<u8>().copy_from_nonoverlapping(bytes[..size].as_ptr(), size);
        }
    }
    Ok(())
}
