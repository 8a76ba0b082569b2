//! Numbers that the CPU does not compute with are converted, combined and converted back.

use super::{CombineError, Node, each_block};
use crate::convert::{Conversion, Hooks};
use crate::datatype::{Class, Datatype, Integer};
use crate::kernel::copy::copy_block;
use crate::kernel::{Block, Simd, StageOf, Step};

type Stage = StageOf<2048>;

#[derive(Debug)]
pub struct Widened {
    widen: Conversion,
    narrow: Conversion,
    /// For the working type.
    node: Node,
    /// The stored integer, if results must be wrapped to its precision: narrowing would saturate.
    wrapped: Option<Integer>,
    simd: Simd,
}

impl Widened {
    /// A stage holds an element of the working type.
    pub(super) fn new(
        stored: &Datatype,
        working: &Datatype,
        node: Node,
        simd: Simd,
    ) -> Result<Self, CombineError> {
        let wrapped = match *stored.class() {
            Class::Integer(integer) if stored.machine().is_none() => Some(integer),
            _ => None,
        };
        Ok(Self {
            widen: Conversion::new(stored, working, simd)?,
            narrow: Conversion::new(working, stored, simd)?,
            node,
            wrapped,
            simd,
        })
    }

    /// # Safety
    /// As for [`Node::run`].
    #[inline(never)]
    pub unsafe fn run(&self, src: *const u8, dst: *mut u8, block: &Block) {
        let (size, wide) = (self.widen.src_size(), self.widen.dst_size());
        let mut stages = [Stage::new(), Stage::new(), Stage::new()];
        let [packed, new, old] = stages.each_mut().map(Stage::start);
        let most = Stage::elements(size.max(wide)).max(1) as usize * size;
        each_block(src, dst, block, most, |src, dst, run, runs| {
            let count = run / size * runs.count;
            // SAFETY: each stage holds the block, unless that is one run, which is not packed.
            unsafe {
                let copy = |from: *const u8, src: isize, to: *mut u8, dst: isize| {
                    let inner = Step { src, dst, ..runs };
                    copy_block(self.simd, from, to, &Block::one_row(run, inner));
                    to
                };
                let together = |side: *mut u8, stride: isize| match runs.count {
                    1 => side,
                    _ => copy(side, stride, packed, run as isize),
                };
                convert(&self.widen, together(src.cast_mut(), runs.src), new, count);
                let stored = together(dst, runs.dst);
                convert(&self.widen, stored, old, count);
                self.node.run(new, old, &Block::one_run(count * wide));
                if let Some(integer) = self.wrapped {
                    wrap(old, wide, count, integer);
                }
                convert(&self.narrow, old, stored, count);
                if stored != dst {
                    copy(stored, run as isize, dst, runs.dst);
                }
            }
        })
    }

    /// # Safety
    /// As for [`Node::write_identity`].
    pub unsafe fn write_identity(&self, dst: *mut u8, bytes: usize) {
        let mut stage = Stage::new();
        // SAFETY: the stage holds a working element. Narrowing saturates, as an identity needs.
        unsafe {
            self.node.write_identity(stage.start(), self.widen.dst_size());
            for at in (0..bytes).step_by(self.widen.src_size()) {
                convert(&self.narrow, stage.start(), dst.add(at), 1);
            }
        }
    }
}

/// # Safety
/// As for [`Conversion::run`].
pub unsafe fn convert(conversion: &Conversion, src: *const u8, dst: *mut u8, count: usize) {
    // SAFETY: the same contract.
    unsafe { conversion.run(src, dst, count, Hooks::none()) }.expect("numbers always convert")
}

/// # Safety
/// `words` holds `count` aligned integers of `size` bytes, which is 8 or 16.
unsafe fn wrap(words: *mut u8, size: usize, count: usize, integer: Integer) {
    let unused = 128 - u32::from(integer.bits.precision);
    let wrapped = |word: u128| match integer.signed {
        true => ((word << unused) as i128 >> unused) as u128,
        false => word << unused >> unused,
    };
    for at in 0..count {
        // SAFETY: the same contract.
        unsafe {
            let word = words.add(at * size);
            match size {
                8 => *word.cast::<u64>() = wrapped((*word.cast::<u64>()).into()) as u64,
                _ => *word.cast::<u128>() = wrapped(*word.cast::<u128>()),
            }
        }
    }
}
