//! Conversions in several passes. The floats of 16 bits or fewer go by way of `f32`, the x87's by
//! way of the widest machine numbers, and odd integers by way of the nearest.
//!
//! A value that `f32` cannot hold is first rounded to odd. That keeps it off the ties of the
//! shorter format, so the result is as if it had been rounded once.

use smallvec::SmallVec;

use super::odd::OddInteger;
use super::passes::{self, Loops, Pass};
use super::{DefaultFloats, NumberKernel, Simd, tiny};
use crate::datatype::{ByteOrder, Class, Datatype, Half, Machine, Number, Packed};
use crate::kernel::StageOf;

type Stage = StageOf<2048>;

#[derive(Clone, Copy, Debug)]
enum Step {
    Number(NumberKernel),
    /// With whether its 16-bit side is swapped.
    Pass(Pass, bool),
    Unpack(OddInteger, Simd),
    Pack(OddInteger, Simd),
}

/// A real number that has passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Packed(Packed),
    /// By its place in [`tiny::WIDTHS`].
    Tiny(usize),
    Extended,
    Odd(OddInteger),
}

impl Form {
    /// A complex number gives its part, and a bitfield the unsigned integer.
    pub fn of(datatype: &Datatype) -> Option<Form> {
        if let Some(packed) = Packed::of(datatype) {
            return Some(Form::Packed(packed));
        }
        let (size, float) = match *datatype.class() {
            Class::Float(float) => (datatype.size(), float),
            Class::Complex(float) => (datatype.size() / 2, float),
            _ => return OddInteger::of(datatype).map(Form::Odd),
        };
        let like = |model: Datatype| *model.class() == Class::Float(float) && model.size() == size;
        let is_tiny = |&(e, m): &(u8, u8)| like(Datatype::binary_float(e, m, ByteOrder::Little));
        if cfg!(target_arch = "x86_64") && size == 16 && like(Datatype::LONG_DOUBLE) {
            return Some(Form::Extended);
        }
        tiny::WIDTHS.iter().position(is_tiny).map(Form::Tiny)
    }

    fn size(self) -> usize {
        match self {
            Form::Packed(packed) => packed.size(),
            Form::Tiny(_) => 1,
            Form::Extended => 16,
            Form::Odd(integer) => integer.size,
        }
    }
}

/// The loops between two numbers.
#[derive(Clone, Debug)]
pub struct Chain {
    steps: SmallVec<[Step; 5]>,
    src_size: usize,
    dst_size: usize,
}

impl Chain {
    /// Each side comes with its number of parts. If both are complex, each part counts as a number.
    /// `None` for the few pairs that the passes would get wrong.
    pub fn new(
        (src, src_parts): (Form, usize),
        (dst, dst_parts): (Form, usize),
        simd: Simd,
    ) -> Option<Chain> {
        let loops = passes::for_level(simd);
        let mut steps = Steps { list: SmallVec::new(), loops, simd };
        let (mut src_size, mut dst_size) = (src.size(), dst.size());
        if src_parts > dst_parts {
            steps.pass(loops.complex[src_size.ilog2() as usize][0]);
            src_size *= 2;
        }
        steps.real(src, dst)?;
        if src_parts < dst_parts {
            steps.pass(loops.complex[dst_size.ilog2() as usize][1]);
            dst_size *= 2;
        }
        Some(Chain { steps: steps.list, src_size, dst_size })
    }

    /// # Safety
    /// As for [`NumberKernel::run`].
    #[inline(never)]
    pub unsafe fn run(&self, floats: &DefaultFloats, src: *const u8, dst: *mut u8, count: usize) {
        let mut stages = [Stage::new(), Stage::new()];
        let stages = stages.each_mut().map(Stage::start);
        // SAFETY: the caller's promise. Steps alternate between the stages, which hold a block at
        // its widest, and each reads what the one before it wrote.
        unsafe {
            let Some((last, staged)) = self.steps.split_last() else {
                return dst.copy_from_nonoverlapping(src, count * self.src_size);
            };
            if staged.is_empty() {
                return last.run(floats, src, dst, count);
            }
            let block = Stage::elements(self.src_size.max(self.dst_size).max(8)) as usize;
            for first in (0..count).step_by(block) {
                let len = block.min(count - first);
                let mut from = src.add(first * self.src_size);
                for (index, step) in staged.iter().enumerate() {
                    let to = stages[index % 2];
                    step.run(floats, from, to, len);
                    from = to;
                }
                last.run(floats, from, dst.add(first * self.dst_size), len);
            }
        }
    }
}

impl Step {
    /// # Safety
    /// As for [`NumberKernel::run`].
    unsafe fn run(&self, floats: &DefaultFloats, src: *const u8, dst: *mut u8, count: usize) {
        match self {
            // SAFETY: the caller's promise.
            Step::Number(kernel) => unsafe { kernel.run(floats, src, dst, count) },
            // SAFETY: the caller's promise, and a `Simd` showed that the CPU runs it.
            Step::Pass(pass, swapped) => unsafe { pass(src, dst, count, *swapped) },
            // SAFETY: the caller's promise.
            Step::Unpack(integer, simd) => unsafe { integer.unpack(*simd, src, dst, count) },
            // SAFETY: the caller's promise.
            Step::Pack(integer, simd) => unsafe { integer.pack(*simd, src, dst, count) },
        }
    }
}

struct Steps {
    list: SmallVec<[Step; 5]>,
    loops: &'static Loops,
    simd: Simd,
}

impl Steps {
    fn number(&mut self, src: Machine, dst: Machine) {
        if src != dst {
            self.list.push(Step::Number(NumberKernel::new(src, dst, self.simd)));
        }
    }

    fn pass(&mut self, pass: Pass) {
        self.list.push(Step::Pass(pass, false));
    }

    fn real(&mut self, src: Form, dst: Form) -> Option<()> {
        let single = Machine::native(Number::F32);
        match (src, dst) {
            (Form::Packed(Packed::Machine(from)), _) => self.finish(from, dst),
            (
                Form::Packed(Packed::Half(from, src_swapped)),
                Form::Packed(Packed::Half(to, dst_swapped)),
            ) if from == to => {
                let bits = |swapped| Machine { number: Number::U16, swapped };
                self.number(bits(src_swapped), bits(dst_swapped));
            }
            (Form::Packed(Packed::Half(from, swapped)), _) => {
                self.list.push(Step::Pass(self.loops.widen[from as usize], swapped));
                self.finish(single, dst);
            }
            // It would make a signalling NaN quiet.
            (Form::Tiny(_), _) if src == dst => return None,
            (Form::Tiny(index), _) => {
                self.pass(self.loops.tiny[index][0]);
                self.finish(single, dst);
            }
            (Form::Odd(from), _) => {
                self.list.push(Step::Unpack(from, self.simd));
                self.finish(from.machine(), dst);
            }
            (Form::Extended, Form::Extended) => self.pass(self.loops.from_extended[4]),
            (Form::Extended, Form::Packed(Packed::Machine(to))) => {
                let (index, via) = match to.number {
                    Number::F32 => (3, Number::F32),
                    Number::F64 => (2, Number::F64),
                    Number::U64 => (0, Number::U64),
                    _ => (1, Number::I64),
                };
                self.pass(self.loops.from_extended[index]);
                self.number(Machine::native(via), to);
            }
            // It would round twice.
            (Form::Extended, _) => return None,
        }
        Some(())
    }

    fn finish(&mut self, src: Machine, dst: Form) {
        match dst {
            Form::Packed(Packed::Machine(dst)) => self.number(src, dst),
            Form::Packed(Packed::Half(half, swapped)) => {
                self.make_single(src, half == Half::Brain);
                self.list.push(Step::Pass(self.loops.narrow[half as usize], swapped));
            }
            Form::Tiny(index) => {
                self.make_single(src, false);
                self.pass(self.loops.tiny[index][1]);
            }
            Form::Odd(to) => {
                self.number(src, to.machine());
                self.list.push(Step::Pack(to, self.simd));
            }
            Form::Extended => {
                let (index, via) = match src.number {
                    Number::U64 => (0, Number::U64),
                    Number::I64 => (1, Number::I64),
                    _ => (2, Number::F64),
                };
                self.number(src, Machine::native(via));
                self.pass(self.loops.to_extended[index]);
            }
        }
    }

    /// Makes an `f32` that a shorter format can round.
    fn make_single(&mut self, mut src: Machine, for_brain: bool) {
        // The integers that `f32` rounds overflow the other formats either way.
        let long = !src.number.is_float() && src.number.size() > 2 && for_brain;
        if long && src.number.size() == 8 {
            self.number(src, Machine::native(src.number));
            self.pass(self.loops.shorten[usize::from(src.number.is_signed())]);
            src = Machine::native(src.number);
        }
        if long || src.number == Number::F64 {
            self.number(src, Machine::native(Number::F64));
            self.pass(self.loops.to_odd_f32);
        } else {
            self.number(src, Machine::native(Number::F32));
        }
    }
}
