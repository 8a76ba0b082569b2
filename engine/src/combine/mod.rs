//! An operation and a type, compiled to the steps that combine one element into another.
//!
//! Integers wrap. Floats round to nearest even, and a NaN beats every number in a minimum or a
//! maximum. Arrays and compounds are combined member by member.

mod compile;
mod locator;
mod widened;

pub use crate::kernel::combine::Operation;
pub use locator::Locator;

use crate::convert::ConvertError;
use crate::datatype::{Datatype, Kind, TypeError};
use crate::kernel::combine::{CombineKernel, Located};
use crate::kernel::{Block, DefaultFloats, Simd, StageOf, Step};
use crate::memory::OutOfMemory;
use std::sync::Arc;
use widened::Widened;

/// Both sides of a block of records stay in the first-level cache while its fields take turns.
const BLOCK_BYTES: usize = 8192;

/// The partial results of a reduction. Their number decides how its floats are rounded.
pub(crate) type Partials = StageOf<8192>;

#[derive(Debug, thiserror::Error)]
pub enum CombineError {
    #[error("the operation {0} is not defined for {1} types")]
    Undefined(Operation, Kind),
    #[error("the operation {0} is arithmetic, which is not defined for logicals")]
    Logicals(Operation),
    #[error("the operation {0} cannot be computed: the {1} type is too wide")]
    TooWide(Operation, Kind),
    #[error(
        "the operation {0} needs pairs of a value and a location, as compounds or arrays of two \
         real numbers, but found a lone {1}"
    )]
    NotPairs(Operation, Kind),
    #[error("the source lacks the member \"{0}\", which the operation needs")]
    HalfAPair(String),
    #[error("member \"{}\": {}", .0.0, .0.1)]
    InMember(Box<(String, CombineError)>),
    #[error(transparent)]
    Convert(#[from] ConvertError),
    #[error(transparent)]
    Type(#[from] TypeError),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// Combines elements of one type into others of that type. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Combiner {
    operation: Operation,
    size: usize,
    root: Node,
}

/// What is done to each unit of a run. An array needs no node: it is a longer run.
#[derive(Clone, Debug)]
enum Node {
    Numbers(CombineKernel),
    Pairs(Located),
    Widened(Arc<Widened>),
    Records { size: usize, fields: Arc<Vec<Field>> },
}

#[derive(Debug)]
struct Field {
    offset: usize,
    bytes: usize,
    node: Node,
}

impl Combiner {
    /// For elements of `dst`, into which those of `src` have been converted. Members that `src`
    /// lacks are left alone.
    pub fn new(
        operation: Operation,
        src: &Datatype,
        dst: &Datatype,
        simd: Simd,
    ) -> Result<Self, CombineError> {
        let root = compile::Compiler { operation, simd }.node(src, dst)?;
        Ok(Self { operation, size: dst.size(), root })
    }

    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// The bytes in an element.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The kernel that does all of [`Self::run_block`], if there is one.
    #[inline]
    pub(crate) fn as_kernel(&self) -> Option<CombineKernel> {
        if let Node::Numbers(kernel) = self.root { Some(kernel) } else { None }
    }

    /// Combines `count` packed elements, at least one.
    ///
    /// # Safety
    /// As for [`Self::run_block`].
    #[inline]
    pub unsafe fn run(&self, _: &DefaultFloats, src: *const u8, dst: *mut u8, count: usize) {
        // SAFETY: the same contract.
        unsafe { self.root.run(src, dst, &Block::one_run(count * self.size)) }
    }

    /// # Safety
    /// The block's runs are whole elements that hold values. They are readable in `src` and
    /// writable in `dst`, and no two of those in `dst` share a byte with each other or with `src`.
    #[inline]
    pub unsafe fn run_block(&self, _: &DefaultFloats, src: *const u8, dst: *mut u8, block: &Block) {
        // SAFETY: the same contract.
        unsafe { self.root.run(src, dst, block) }
    }

    /// Gives the members that are combined the value that a reduction starts from.
    ///
    /// # Safety
    /// `dst` is a writable element.
    pub unsafe fn write_identity(&self, dst: *mut u8) {
        // SAFETY: the same contract.
        unsafe { self.root.write_identity(dst, self.size) }
    }
}

impl Node {
    /// # Safety
    /// As for [`Combiner::run_block`], with runs of the node's units.
    #[inline]
    unsafe fn run(&self, src: *const u8, dst: *mut u8, block: &Block) {
        // SAFETY: the same contract.
        unsafe {
            match self {
                Node::Numbers(kernel) => kernel.run(src, dst, block),
                Node::Pairs(kernel) => kernel.run(src, dst, block),
                Node::Widened(widened) => widened.run(src, dst, block),
                Node::Records { size, fields } => run_records(*size, fields, src, dst, block),
            }
        }
    }

    /// # Safety
    /// `bytes` at `dst` are writable, and a whole number of the node's units.
    unsafe fn write_identity(&self, dst: *mut u8, bytes: usize) {
        // SAFETY: the same contract, and each field lies within its record.
        unsafe {
            match self {
                Node::Numbers(kernel) => kernel.write_identity(dst, bytes),
                Node::Pairs(kernel) => kernel.write_identity(dst, bytes),
                Node::Widened(widened) => widened.write_identity(dst, bytes),
                Node::Records { size, fields } => (0..bytes).step_by(*size).for_each(|at| {
                    for field in fields.iter() {
                        field.node.write_identity(dst.add(at + field.offset), field.bytes);
                    }
                }),
            }
        }
    }
}

/// # Safety
/// As for [`Node::run`].
unsafe fn run_records(size: usize, fields: &[Field], src: *const u8, dst: *mut u8, block: &Block) {
    each_block(src, dst, block, (BLOCK_BYTES / size).max(1) * size, |src, dst, run, runs| {
        let within = Step { count: run / size, src: size as isize, dst: size as isize };
        let (inner, outer) = if run == size { (runs, Step::ONCE) } else { (within, runs) };
        for Field { offset, bytes, node } in fields {
            // SAFETY: the field lies within each record of the block.
            unsafe {
                node.run(src.add(*offset), dst.add(*offset), &Block { run: *bytes, inner, outer })
            }
        }
    })
}

/// Cuts a block into rows of at most `most` bytes, which is a whole number of its units. `visit`
/// gets a row's two addresses, the bytes in its runs, and its loop.
#[inline(always)]
fn each_block(
    src: *const u8,
    dst: *mut u8,
    block: &Block,
    most: usize,
    mut visit: impl FnMut(*const u8, *mut u8, usize, Step),
) {
    let Block { run, inner, outer } = *block;
    let together = (most / run).max(1);
    for row in 0..outer.count {
        let (src, dst) = outer.advance(src, dst, row);
        for turn in (0..inner.count).step_by(together) {
            let (src, dst) = inner.advance(src, dst, turn);
            let runs = Step { count: together.min(inner.count - turn), ..inner };
            for at in (0..run).step_by(most) {
                visit(src.wrapping_add(at), dst.wrapping_add(at), most.min(run - at), runs);
            }
        }
    }
}
