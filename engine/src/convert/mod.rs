//! A pair of types compiled to the steps that turn one into the other.
//!
//! Integers saturate. A float becomes an integer by truncation, and NaN gives 0. Everything else
//! rounds once, to nearest even.

mod compile;
mod composite;
mod describe;
mod foreign;
pub(crate) mod handle;
mod hooks;
mod in_place;
mod scalar;

pub use compile::Delegate;
pub(crate) use composite::spells_out_complex;
pub use foreign::Foreign;
pub use hooks::{Allocator, Exception, ExceptionHandler, Hooks, Malloc, Verdict};

use crate::datatype::{Kind, Name, printable};
use crate::kernel::number::NumberKernel;
use crate::kernel::{DefaultFloats, Stage};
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
    #[error(
        "the {} types have no name in common, and are matched by name: the source has {}, and the \
         destination {}", .0.kind, quoted(&.0.src), quoted(&.0.dst)
    )]
    Unrelated(Box<Unrelated>),
    #[error("member \"{}\": {}", .0.0, .0.1)]
    InMember(Box<(String, ConvertError)>),
    #[error("the exception callback aborted the conversion")]
    Aborted,
    #[error("out of memory: the exception callback could not be given its arguments")]
    HandlerOutOfMemory,
    #[error("the conversion, which is HDF5's own, failed or was aborted")]
    Foreign,
    #[error("the conversion is HDF5's own, and H5close has ended it; make the plan again")]
    ForeignEnded,
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// Two enumerations or two compounds of which nothing would come through, with a name from each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unrelated {
    kind: Kind,
    src: Option<String>,
    dst: Option<String>,
}

fn quoted(name: &Option<String>) -> String {
    name.as_ref().map_or("none".into(), |name| format!("\"{name}\""))
}

impl ConvertError {
    fn unrelated(kind: Kind, src: Option<&Name>, dst: Option<&Name>) -> Self {
        let [src, dst] = [src, dst].map(|name| name.map(|name| printable(name)));
        Self::Unrelated(Box::new(Unrelated { kind, src, dst }))
    }

    /// Whether the types, or parts of them, have no name in common. Another library's conversion
    /// would then succeed, but lose the values.
    pub fn is_unrelated(&self) -> bool {
        match self {
            Self::InMember(inner) => inner.1.is_unrelated(),
            _ => matches!(self, Self::Unrelated(_)),
        }
    }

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

    /// Whether both are one copy or one kernel. Other steps are not compared.
    #[inline]
    pub fn is_plainly(&self, other: &Self) -> bool {
        match (&self.steps, &other.steps) {
            (Steps::Copy, Steps::Copy) => self.src_size == other.src_size,
            (Steps::Number(own), Steps::Number(other)) => own == other,
            _ => false,
        }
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

    /// Whether destination elements may get something of their own, such as variable-length data.
    #[inline]
    pub fn allocates(&self) -> bool {
        match &self.steps {
            Steps::Composite(composite) => composite.allocates(),
            steps => matches!(steps, Steps::Foreign(_)),
        }
    }

    /// Whether a run may fail, or call the user's code.
    #[inline]
    pub fn may_stop(&self, hooks: &Hooks) -> bool {
        !self.is_copy() && (self.allocates() || hooks.handler().is_some())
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

    /// Frees what `count` packed destination elements own, and empties them.
    ///
    /// # Safety
    /// The elements are writable, and own data that came from the allocator of `hooks`.
    pub unsafe fn discard(&self, dst: *mut u8, count: usize, hooks: &Hooks) {
        // SAFETY: the same contract.
        unsafe {
            match &self.steps {
                Steps::Composite(composite) => composite.discard(dst, count, hooks),
                Steps::Foreign(foreign) => foreign.discard(dst, count, hooks),
                Steps::Copy | Steps::Number(_) | Steps::Scalar(_) => {}
            }
        }
    }

    /// Converts `count` packed elements, at any alignment. If it stops, the elements that it has not
    /// finished are as they were.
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
        // SAFETY: the same contract.
        unsafe {
            match self.as_composite() {
                Some(composite) if composite.has_parts() && self.may_stop(hooks) => {
                    self.run_with_undo(src, dst, count, hooks)
                }
                _ => self.run_parts(src, dst, count, hooks),
            }
        }
    }

    /// Keeps the old bytes of each block, to put back those of an element that is left half done.
    ///
    /// # Safety
    /// As for [`Self::run`].
    #[inline(never)]
    unsafe fn run_with_undo(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), Stopped> {
        let (size, mut stage, mut heap) = (self.dst_size, Stage::new(), Vec::new());
        let old = stage.or_heap(size, &mut heap);
        let old = old.map_err(|error| Stopped { done: 0, error: error.into() })?;
        let per_block = Stage::elements(size).max(1) as usize;
        for first in (0..count).step_by(per_block) {
            let len = per_block.min(count - first);
            // SAFETY: the block's elements are among the caller's, and `old` has room for them.
            unsafe {
                let (src, dst) = (src.add(first * self.src_size), dst.add(first * size));
                old.copy_from_nonoverlapping(dst, len * size);
                if let Err(Stopped { done, error }) = self.run_parts(src, dst, len, hooks) {
                    dst.add(done * size).copy_from_nonoverlapping(old.add(done * size), size);
                    return Err(Stopped { done: first + done, error });
                }
            }
        }
        Ok(())
    }

    /// [`Self::run`], but the element at which it stops may be partly written, and owns nothing.
    ///
    /// # Safety
    /// As for that.
    #[inline]
    unsafe fn run_parts(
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
                    None => kernel.run(&DefaultFloats::enter(), src, dst, count),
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
