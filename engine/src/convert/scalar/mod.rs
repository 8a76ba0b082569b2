//! Conversion between integers, bitfields, floats and complex numbers of any layout.
//!
//! An element raises at most one [`super::Exception`], whatever the byte orders:
//! - to an integer: a NaN or an infinity, else a value out of range, else a fraction;
//! - to a float: a value that rounds past the largest, else an integer that changes; an infinity if
//!   the range shrinks or there is none to become, and a NaN if there is none to become;
//! - to a bitfield: a set bit that is dropped.

mod exact;
mod format;
mod screen;

use std::mem::MaybeUninit;
use std::slice;

use smallvec::SmallVec;

use super::{ConvertError, Exception, ExceptionHandler, Stopped, Verdict};
use crate::datatype::{Class, Datatype, Machine, Number, Packed, Padding};
use crate::kernel::number::{Chain, Form, Limbs, NanMarker, NumberKernel, Word};
use crate::kernel::{DefaultFloats, Simd};
use crate::memory::OutOfMemory;
use exact::Registers;
use format::{Coding, Format};
use screen::Screen;

/// How many numbers are screened at a time.
const BLOCK: usize = 256;
/// How many numbers are converted before their NaNs are marked, from the first-level cache.
const MARKED_BLOCK: usize = 1024;

#[derive(Debug)]
pub(super) struct Scalar {
    src_type: Datatype,
    dst_type: Datatype,
    src: Format,
    dst: Format,
    kernels: Option<Kernels>,
    /// The bits to add to what a NaN becomes.
    nan: Option<NanMarker>,
}

#[derive(Debug)]
struct Kernels {
    convert: Chain,
    /// How many of the kernels' numbers an element is.
    parts: usize,
    exceptions: Exceptions,
}

/// How to find the elements that a handler must see.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would cost each conversion an allocation")]
enum Exceptions {
    Never,
    /// With the kernel that makes doubles of the source.
    Screened(Screen, Chain),
    /// Only the exact arithmetic tells.
    Anywhere,
}

impl Kernels {
    fn new(src: (&Datatype, &Format), dst: (&Datatype, &Format), simd: Simd) -> Option<Kernels> {
        let (from, to) = (Form::of(src.0)?, Form::of(dst.0)?);
        // The kernels saturate, where a bitfield is cut.
        if matches!(dst.1.coding, Coding::Bitfield) && dst.1.size < src.1.size {
            return None;
        }
        let convert = Chain::new((from, src.1.parts), (to, dst.1.parts), simd)?;
        let doubles = Form::Packed(Packed::Machine(Machine::native(Number::F64)));
        let exceptions = match (from, to) {
            (Form::Packed(_), Form::Packed(_)) if src.1.parts == dst.1.parts => {
                match Screen::new(src.1, dst.1) {
                    None => Exceptions::Never,
                    Some(screen) => {
                        Exceptions::Screened(screen, Chain::new((from, 1), (doubles, 1), simd)?)
                    }
                }
            }
            _ => Exceptions::Anywhere,
        };
        Some(Kernels { convert, parts: src.1.parts.min(dst.1.parts), exceptions })
    }
}

/// [`NumberKernel::run`] with a handler.
///
/// # Safety
/// As for that.
#[inline(never)]
pub(super) unsafe fn run_machine(
    kernel: &NumberKernel,
    src: *const u8,
    dst: *mut u8,
    count: usize,
    handler: &dyn ExceptionHandler,
) -> Result<(), Stopped> {
    let (from, to, simd) = kernel.made_for();
    let scalar = Scalar::new(&from.datatype(), &to.datatype(), simd);
    // SAFETY: the caller's promise, for the same two types.
    unsafe { scalar.expect("machine numbers convert").run(src, dst, count, Some(handler)) }
}

impl Scalar {
    /// `None` unless both are numbers, or both are bitfields.
    pub(super) fn new(src_type: &Datatype, dst_type: &Datatype, simd: Simd) -> Option<Scalar> {
        let (src, dst) = (Format::of(src_type)?, Format::of(dst_type)?);
        if matches!(src.coding, Coding::Bitfield) != matches!(dst.coding, Coding::Bitfield) {
            return None;
        }
        let kernels = Kernels::new((src_type, &src), (dst_type, &dst), simd);
        let (src_type, dst_type) = (src_type.clone(), dst_type.clone());
        Some(Scalar { src_type, dst_type, src, dst, kernels, nan: None })
    }

    /// See [`super::Conversion::marking_nan`].
    pub(super) fn marking_nan(src: &Datatype, dst: &Datatype, marker: &[u8], simd: Simd) -> Scalar {
        let Class::Float(float) = src.class() else { panic!("only a float can be NaN") };
        assert!(Packed::of(src).and(Packed::of(dst)).is_some() && dst.size() == marker.len());
        let nan = Some(NanMarker::new(float, src.size(), marker, simd));
        Scalar { nan, ..Scalar::new(src, dst, simd).expect("numbers convert") }
    }

    pub(super) fn keeps_destination(&self) -> bool {
        self.kernels.is_none() && self.dst.has_padding(Padding::Background)
    }

    /// # Safety
    /// As for [`super::Conversion::run`].
    pub(super) unsafe fn run(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
        handler: Option<&dyn ExceptionHandler>,
    ) -> Result<(), Stopped> {
        let run = Run { scalar: self, src, dst, handler };
        // SAFETY: the caller's promise; each word holds a part of either type.
        unsafe {
            match (&self.kernels, self.src.size.max(self.dst.size)) {
                (Some(Kernels { convert, parts, exceptions }), _)
                    if handler.is_none() || matches!(exceptions, Exceptions::Never) =>
                {
                    run.unscreened(convert, count * parts);
                    Ok(())
                }
                (
                    Some(Kernels {
                        convert,
                        exceptions: Exceptions::Screened(screen, to_doubles),
                        ..
                    }),
                    _,
                ) => run.screened(convert, screen, to_doubles, count),
                (_, ..=8) => run.exactly::<u64>(0, count),
                (_, ..=16) => run.exactly::<u128>(0, count),
                _ => run.exactly::<Limbs>(0, count),
            }
        }
    }
}

/// Its methods need the elements that they are given to be valid as [`Scalar::run`] says.
struct Run<'a> {
    scalar: &'a Scalar,
    src: *const u8,
    dst: *mut u8,
    handler: Option<&'a dyn ExceptionHandler>,
}

/// An element that a handler may see, aligned for any number.
struct Aligned(SmallVec<[u128; 2]>);

impl Aligned {
    fn new(bytes: usize) -> Result<Aligned, OutOfMemory> {
        let mut words = SmallVec::new();
        words.try_reserve_exact(bytes.div_ceil(16)).map_err(|_| OutOfMemory { bytes })?;
        words.resize(bytes.div_ceil(16), 0);
        Ok(Aligned(words))
    }

    fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }

    /// # Safety
    /// `src` is readable for `bytes`, which is at most the room asked for.
    unsafe fn holding(&mut self, src: *const u8, bytes: usize) -> &mut [u8] {
        // SAFETY: the caller's promise.
        unsafe {
            self.start().copy_from_nonoverlapping(src, bytes);
            slice::from_raw_parts_mut(self.start(), bytes)
        }
    }
}

impl Run<'_> {
    /// # Safety
    /// See [`Run`]. The kernel is that of the conversion, and `count` is in its numbers.
    #[inline(always)]
    unsafe fn unscreened(&self, convert: &Chain, count: usize) {
        let (Scalar { src: from, dst: to, nan, .. }, floats) =
            (self.scalar, DefaultFloats::enter());
        // SAFETY: the same contract, and with a marker each number is an element.
        unsafe {
            let Some(nan) = nan else { return convert.run(&floats, self.src, self.dst, count) };
            for first in (0..count).step_by(MARKED_BLOCK) {
                let (src, dst) = (self.src.add(first * from.size), self.dst.add(first * to.size));
                let len = MARKED_BLOCK.min(count - first);
                convert.run(&floats, src, dst, len);
                nan.run(src, dst, len);
            }
        }
    }

    /// # Safety
    /// See [`Run`]. The kernels are those of the conversion.
    #[inline(never)]
    unsafe fn screened(
        &self,
        convert: &Chain,
        screen: &Screen,
        to_doubles: &Chain,
        count: usize,
    ) -> Result<(), Stopped> {
        let Scalar { src: from, dst: to, .. } = self.scalar;
        let (parts, mut floats) = (from.parts, DefaultFloats::enter());
        let mut doubles = MaybeUninit::<[f64; BLOCK]>::uninit();
        let doubles = doubles.as_mut_ptr().cast::<f64>();
        for first in (0..count).step_by(BLOCK / parts) {
            let len = (BLOCK / parts).min(count - first);
            // SAFETY: all are elements of the block, whose parts fit in `doubles` and are written
            // there before they are read. A number with kernels fits in `u64`.
            unsafe {
                let src = |index: usize| self.src.add((first + index) * from.element_size());
                let dst = |index: usize| self.dst.add((first + index) * to.element_size());
                to_doubles.run(&floats, src(0), doubles.cast(), len * parts);
                let values = slice::from_raw_parts(doubles, len * parts);
                let suspect = |index: usize| {
                    values[index * parts..][..parts].iter().any(|&part| screen.suspects(part))
                };
                let mut done = 0;
                while done < len && screen.suspects_any(&values[done * parts..]) {
                    let start = (done..len).find(|&index| suspect(index)).unwrap_or(len);
                    convert.run(&floats, src(done), dst(done), (start - done) * parts);
                    // Short gaps between suspects are not worth a kernel's call.
                    done = start;
                    while (done..len.min(done + 8)).any(suspect) {
                        done = len.min(done + 8);
                    }
                    floats.suspended(|| self.exactly::<u64>(first + start, first + done))?;
                }
                convert.run(&floats, src(done), dst(done), (len - done) * parts);
            }
        }
        Ok(())
    }

    /// Converts the elements from `first` up to `end`, one at a time. It computes with integers
    /// alone, so it runs in the program's floating-point environment, as the handler must.
    ///
    /// # Safety
    /// See [`Run`].
    #[inline(never)]
    unsafe fn exactly<W: Word>(&self, first: usize, end: usize) -> Result<(), Stopped> {
        let (from, to) = (self.scalar.src, self.scalar.dst);
        let no_memory = |error: OutOfMemory| Stopped { done: first, error: error.into() };
        let bytes = from.size.max(to.size);
        let mut words = Registers::<W>::new(bytes).map_err(no_memory)?;
        let mut ones = W::new(bytes).map_err(no_memory)?;
        let mut kept = W::new(bytes).map_err(no_memory)?;
        to.mark_padding(Padding::One, &mut ones, &mut words.spare);
        to.mark_padding(Padding::Background, &mut kept, &mut words.spare);
        let keeps = kept.length() > 0;
        let room = |format: Format| Aligned::new(self.handler.map_or(0, |_| format.element_size()));
        let mut given = room(from).map_err(no_memory)?;
        let mut offered = room(to).map_err(no_memory)?;
        let mut result = room(to).map_err(no_memory)?;
        for index in first..end {
            // SAFETY: the element is in both buffers, and its parts are in the element. With a
            // handler, the aligned copies have room for one. `Datatype` checked sizes and orders.
            unsafe {
                let src = self.src.add(index * from.element_size());
                let dst = self.dst.add(index * to.element_size());
                let out = if self.handler.is_some() { result.start() } else { dst };
                let mut exception = None;
                for part in 0..to.parts {
                    if part < from.parts {
                        words.element.load(src.add(part * from.size), from.size, from.bits.order);
                        exception = exception.or(words.convert(&from, &to));
                    } else {
                        words.element.set(0);
                    }
                    words.element.or(&ones);
                    if keeps {
                        words.spare.load(dst.add(part * to.size), to.size, to.bits.order);
                        words.spare.and(&kept);
                        words.element.or(&words.spare);
                    }
                    words.element.store(out.add(part * to.size), to.size, to.bits.order);
                }
                if let (Some(Exception::NotANumber), Some(nan)) = (exception, &self.scalar.nan) {
                    out.copy_from_nonoverlapping(nan.marker.as_ptr(), to.size);
                }
                let Some(handler) = self.handler else { continue };
                let mut chosen = out.cast_const();
                if let Some(exception) = exception {
                    let given = given.holding(src, from.element_size());
                    let offered = offered.holding(out, to.element_size());
                    let Scalar { src_type, dst_type, .. } = self.scalar;
                    let stopped = |error| Err(Stopped { done: index, error });
                    match handler.handle(exception, (src_type, given), (dst_type, offered)) {
                        Verdict::Abort => return stopped(ConvertError::Aborted),
                        Verdict::OutOfMemory => return stopped(ConvertError::HandlerOutOfMemory),
                        Verdict::Handled => chosen = offered.as_ptr(),
                        Verdict::Unhandled => {}
                    }
                }
                dst.copy_from_nonoverlapping(chosen, to.element_size());
            }
        }
        Ok(())
    }
}
