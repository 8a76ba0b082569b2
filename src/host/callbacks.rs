//! The C callbacks of a transfer property list, as the engine's hooks.

use super::Host;
use crate::Library;
use crate::abi::*;
use crate::failure::{Cause, Result};
use core::ffi::c_void;
use h5slab_engine::convert::{Allocator, Exception, ExceptionHandler, Hooks, Malloc, Verdict};
use h5slab_engine::datatype::Datatype;
use std::marker::PhantomData;

/// A pointer that is only ever handed back to the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct UserData(pub *mut c_void);

impl UserData {
    pub const NULL: Self = Self(std::ptr::null_mut());
}

// SAFETY: the library never reads or writes through it.
unsafe impl Send for UserData {}
// SAFETY: as for `Send`.
unsafe impl Sync for UserData {}

/// Each function with its data. Whoever sets one vouches for both, in any thread that uses the list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Callbacks {
    pub exception: (H5T_conv_except_func_t, UserData),
    pub allocate: (H5MM_allocate_t, UserData),
    pub free: (H5MM_free_t, UserData),
}

impl Callbacks {
    pub const NONE: Self = Self {
        exception: (None, UserData::NULL),
        allocate: (None, UserData::NULL),
        free: (None, UserData::NULL),
    };

    /// Those of a transfer property list.
    #[inline(never)]
    pub fn of(dxpl: hid_t) -> Result<Self> {
        match dxpl {
            H5P_DEFAULT => Ok(Self::NONE),
            _ => Library::callbacks(dxpl).map_err(|failure| failure.about("dxpl")),
        }
    }

    /// The hooks for a conversion between two types of the host `H`.
    pub fn hooks<H: Host + 'static>(self, src_type: hid_t, dst_type: hid_t) -> Hooks {
        if self == Self::NONE {
            return Hooks::default();
        }
        let handler = self.exception.0.map(|_| -> Box<dyn ExceptionHandler> {
            Box::new(Handler::<H> { callbacks: self, src_type, dst_type, host: PhantomData })
        });
        Hooks::new(handler, Box::new(self))
    }
}

/// What a transfer property list asks of a conversion between these two types.
#[inline(always)]
pub fn hooks(dxpl: hid_t, src_type: hid_t, dst_type: hid_t) -> Result<Hooks> {
    if dxpl == H5P_DEFAULT {
        return Ok(Hooks::default());
    }
    Ok(Callbacks::of(dxpl)?.hooks::<Library>(src_type, dst_type))
}

// SAFETY: the program's function promises what `malloc` does.
unsafe impl Allocator for Callbacks {
    fn allocate(&self, bytes: usize) -> *mut u8 {
        match self.allocate {
            // SAFETY: whoever set it vouched for it and its data.
            (Some(allocate), data) => unsafe { allocate(bytes, data.0).cast() },
            (None, _) => Malloc.allocate(bytes),
        }
    }

    unsafe fn free(&self, memory: *mut u8) {
        // SAFETY: the memory came from `allocate`, and the program vouched that the two match.
        unsafe {
            match self.free {
                (Some(free), data) => free(memory.cast(), data.0),
                (None, _) => Malloc.free(memory),
            }
        }
    }
}

struct Handler<H> {
    callbacks: Callbacks,
    src_type: hid_t,
    dst_type: hid_t,
    host: PhantomData<fn() -> H>,
}

impl<H: Host> ExceptionHandler for Handler<H> {
    fn handle(
        &self,
        exception: Exception,
        (src_type, src): (&Datatype, &mut [u8]),
        (dst_type, dst): (&Datatype, &mut [u8]),
    ) -> Verdict {
        let (Some(callback), data) = self.callbacks.exception else { return Verdict::Unhandled };
        let (src, dst) = (src.as_mut_ptr().cast(), dst.as_mut_ptr().cast());
        let returned = H::lend_type_id(src_type, self.src_type, |src_id| {
            H::lend_type_id(dst_type, self.dst_type, |dst_id| {
                // SAFETY: whoever set it vouched for it, and each buffer holds one element.
                Ok(unsafe { callback(code(exception), src_id, dst_id, src, dst, data.0) })
            })
        });
        match returned {
            Ok(returned) => verdict(returned),
            Err(failure) if failure.cause() == Cause::OutOfMemory => Verdict::OutOfMemory,
            Err(_) => Verdict::Abort,
        }
    }
}

pub fn verdict(returned: H5T_conv_ret_t) -> Verdict {
    match returned {
        H5T_CONV_UNHANDLED => Verdict::Unhandled,
        H5T_CONV_ABORT => Verdict::Abort,
        // HDF5 reads any other value so too.
        _ => Verdict::Handled,
    }
}

pub fn code(exception: Exception) -> H5T_conv_except_t {
    match exception {
        Exception::TooHigh => H5T_CONV_EXCEPT_RANGE_HI,
        Exception::TooLow => H5T_CONV_EXCEPT_RANGE_LOW,
        Exception::Precision => H5T_CONV_EXCEPT_PRECISION,
        Exception::Truncation => H5T_CONV_EXCEPT_TRUNCATE,
        Exception::PositiveInfinity => H5T_CONV_EXCEPT_PINF,
        Exception::NegativeInfinity => H5T_CONV_EXCEPT_NINF,
        Exception::NotANumber => H5T_CONV_EXCEPT_NAN,
    }
}
