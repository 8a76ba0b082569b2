//! A pair of types compiled to the steps that turn one into the other.
//!
//! Integers saturate. A float becomes an integer by truncation, and NaN gives 0. Everything else
//! rounds once, to nearest even.

mod composite;
mod describe;
mod foreign;
mod hooks;
mod in_place;
mod scalar;

pub(crate) use composite::spells_out_complex;
pub use foreign::Foreign;
pub use hooks::{Allocator, Exception, ExceptionHandler, Hooks, Malloc, Verdict};

use crate::datatype::{Datatype, Kind, printable};
use crate::kernel::Simd;
use crate::kernel::number::NumberKernel;
use crate::memory::OutOfMemory;
use composite::Composite;
use scalar::Scalar;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConvertError {
    #[error("there is no conversion from the source {src} type to the destination {dst} type")]
    Unsupported { src: Kind, dst: Kind },
    #[error("the source and destination arrays differ in shape")]
    ArrayShapes,
    #[error("there is no conversion from a UTF-8 string to an ASCII one")]
    Utf8ToAscii,
    #[error("member \"{}\": {}", .0.0, .0.1)]
    InMember(Box<(String, ConvertError)>),
    #[error("the exception callback aborted the conversion")]
    Aborted,
    #[error("out of memory: the exception callback could not be given its arguments")]
    HandlerOutOfMemory,
    #[error("the conversion, which is HDF5's own, failed or was aborted")]
    Foreign,
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl ConvertError {
    fn in_member(self, name: &[u8]) -> Self {
        match self {
            // The member is not to blame.
            Self::OutOfMemory(_) => self,
            _ => Self::InMember(Box::new((printable(name), self))),
        }
    }
}

/// A conversion that ended early.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the conversion stopped after {done} elements: {error}")]
pub struct Stopped {
    /// How many elements were finished.
    pub done: usize,
    pub error: ConvertError,
}

/// Turns packed elements of one type into packed elements of another.
#[derive(Clone, Debug)]
pub struct Conversion {
    src_size: usize,
    dst_size: usize,
    steps: Steps,
}

#[derive(Clone, Debug)]
enum Steps {
    Copy,
    Number(NumberKernel),
    Scalar(Arc<Scalar>),
    Composite(Arc<Composite>),
    Foreign(Arc<Arc<dyn Foreign>>),
}

impl Conversion {
    #[inline]
    pub fn new(src: &Datatype, dst: &Datatype, simd: Simd) -> Result<Conversion, ConvertError> {
        let steps = match (src.machine(), dst.machine()) {
            (Some(from), Some(to)) if from == to => Steps::Copy,
            (Some(from), Some(to)) => Steps::Number(NumberKernel::new(from, to, simd)),
            _ if !src.holds_pointers() && src == dst => Steps::Copy,
            _ if composite::applies(src, dst) => return composite::compile(src, dst, simd),
            _ => match Scalar::new(src, dst, simd) {
                Some(scalar) => Steps::Scalar(Arc::new(scalar)),
                None => {
                    let (src, dst) = (src.class().kind(), dst.class().kind());
                    return Err(ConvertError::Unsupported { src, dst });
                }
            },
        };
        Ok(Conversion { src_size: src.size(), dst_size: dst.size(), steps })
    }

    /// Leaves elements of `size` bytes as they are.
    #[inline]
    pub const fn copy(size: usize) -> Conversion {
        Conversion { src_size: size, dst_size: size, steps: Steps::Copy }
    }

    #[inline]
    pub fn src_size(&self) -> usize {
        self.src_size
    }

    #[inline]
    pub fn dst_size(&self) -> usize {
        self.dst_size
    }

    #[inline]
    pub fn is_copy(&self) -> bool {
        matches!(self.steps, Steps::Copy)
    }

    /// Whether some bytes of a destination element keep their old value.
    #[inline]
    pub fn keeps_destination(&self) -> bool {
        match &self.steps {
            Steps::Copy | Steps::Number(_) => false,
            Steps::Scalar(scalar) => scalar.keeps_destination(),
            Steps::Composite(composite) => composite.keeps_destination(),
            Steps::Foreign(foreign) => foreign.keeps_destination(),
        }
    }

    /// Whether destination elements get variable-length data of their own.
    #[inline]
    pub fn allocates(&self) -> bool {
        self.as_composite().is_some_and(Composite::allocates)
    }

    /// Whether a run may fail, or call the user's code.
    #[inline]
    pub fn may_stop(&self, hooks: &Hooks) -> bool {
        let is_foreign = matches!(self.steps, Steps::Foreign(_));
        !self.is_copy() && (is_foreign || self.allocates() || hooks.handler().is_some())
    }

    /// The kernel that does all of [`Self::run`], if there is one.
    #[inline]
    pub(crate) fn as_kernel(&self, hooks: &Hooks) -> Option<NumberKernel> {
        match self.steps {
            Steps::Number(kernel) if hooks.handler().is_none() => Some(kernel),
            _ => None,
        }
    }

    fn as_composite(&self) -> Option<&Composite> {
        if let Steps::Composite(composite) = &self.steps { Some(composite) } else { None }
    }

    /// Frees the variable-length data of `count` packed destination elements, and empties them.
    ///
    /// # Safety
    /// The elements are writable, and own data that came from the allocator of `hooks`.
    pub unsafe fn discard(&self, dst: *mut u8, count: usize, hooks: &Hooks) {
        if let Some(composite) = self.as_composite() {
            // SAFETY: the same contract.
            unsafe { composite.discard(dst, count, hooks) }
        }
    }

    /// Converts `count` packed elements, at any alignment.
    ///
    /// # Safety
    /// `src` is readable for `count` source elements, `dst` is writable for `count` destination
    /// elements, and the two do not overlap. Pointers in the source lead to their data.
    #[inline]
    pub unsafe fn run(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), Stopped> {
        match &self.steps {
            // SAFETY: the caller's promise, with both sizes equal.
            Steps::Copy => unsafe { dst.copy_from_nonoverlapping(src, count * self.src_size) },
            // SAFETY: the caller's promise; the kernel was chosen for these two types.
            Steps::Number(kernel) => unsafe {
                match hooks.handler() {
                    None => kernel.run(src, dst, count),
                    Some(handler) => scalar::run_machine(kernel, src, dst, count, handler)?,
                }
            },
            // SAFETY: likewise.
            Steps::Scalar(scalar) => unsafe { scalar.run(src, dst, count, hooks.handler())? },
            // SAFETY: the caller's promise.
            Steps::Composite(composite) => return unsafe { composite.run(src, dst, count, hooks) },
            // SAFETY: likewise.
            Steps::Foreign(foreign) => return unsafe { foreign.run(src, dst, count, hooks) },
        }
        Ok(())
    }
}
