//! Numbers of every layout, and their exceptions, against exact arithmetic.

mod model;

use std::sync::{Arc, Mutex};

use h5slab_engine::convert::{
    Conversion, ConvertError, Exception, ExceptionHandler, Hooks, Malloc, Stopped, Verdict,
};
use h5slab_engine::datatype::ByteOrder::{self, Big, Little, Vax};
use h5slab_engine::datatype::{
    Bits, Class, Datatype, Field, Float, Integer, Normalization, Padding,
};
use h5slab_engine::kernel::Simd;
use num_bigint::BigUint;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::guarded::Guarded;

const OLD: u8 = 0xa5;
const HANDLED: u8 = 0x3c;

struct Dice(TestRng);

impl Dice {
    fn new() -> Dice {
        Dice(TestRng::deterministic_rng(RngAlgorithm::ChaCha))
    }

    fn below(&mut self, limit: u16) -> u16 {
        (self.0.next_u32() % u32::from(limit)) as u16
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.below(choices.len() as u16))]
    }

    fn padding(&mut self) -> Padding {
        self.pick(&[Padding::Zero, Padding::One, Padding::Background])
    }

    fn bits(&mut self) -> (usize, Bits) {
        let size: u16 = self.pick(&[2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 24, 42]);
        let order = self.pick(&[Little, Big, if size.is_multiple_of(2) { Vax } else { Big }]);
        let precision = (8 * size).min(12 + self.below(12 * size));
        let offset = self.below(8 * size - precision + 1);
        (
            size.into(),
            Bits { order, offset, precision, below: self.padding(), above: self.padding() },
        )
    }

    /// One of up to 8 bytes whose padding is constant, as the kernels for odd widths take.
    fn odd_integer(&mut self, size: u16) -> Datatype {
        let precision = 1 + self.below(8 * size);
        let (order, offset) = (self.pick(&[Little, Big]), self.below(8 * size - precision + 1));
        let [below, above] = [(); 2].map(|()| self.pick(&[Padding::Zero, Padding::One]));
        let (bits, signed) = (Bits { order, offset, precision, below, above }, self.below(2) == 0);
        Datatype::atomic(size.into(), Class::Integer(Integer { bits, signed })).unwrap()
    }

    fn number(&mut self) -> Datatype {
        let (size, bits) = self.bits();
        if self.below(2) == 0 {
            let signed = self.below(2) == 0;
            return Datatype::atomic(size, Class::Integer(Integer { bits, signed })).unwrap();
        }
        let (width, gap) = (2 + self.below(6), self.below(3));
        let digits = bits.precision - 1 - width - gap;
        let places = self.pick(&[[digits + width + gap, digits, 0], [0, 1, 1 + width + gap]]);
        let float = Float {
            bits,
            sign_position: bits.offset + places[0],
            exponent: Field { position: bits.offset + places[1], width },
            mantissa: Field { position: bits.offset + places[2], width: digits },
            bias: self.below(1 << width).into(),
            normalization: self.pick(&[
                Normalization::Implied,
                Normalization::LeadingBitSet,
                Normalization::None,
            ]),
            inside: self.padding(),
        };
        Datatype::atomic(size, Class::Float(float)).unwrap()
    }

    /// Long runs of equal bits make ties, carries and limits.
    fn samples(&mut self, datatype: &Datatype, count: usize) -> Vec<u8> {
        let width = 8 * datatype.size() as u16;
        let mut sample = |_| {
            let mut word = BigUint::ZERO;
            for _ in 0..self.pick(&[1, 2, 3, 4, 5, 6, 40]) {
                word ^= model::ones(self.below(width + 1));
            }
            if let Class::Float(Float { exponent, bias, .. }) = *datatype.class() {
                let top = (1 << exponent.width) - 1;
                let near = (bias + u64::from(self.below(100))).saturating_sub(30).min(top);
                let any = self.0.next_u64() & top;
                let field = model::ones(exponent.width) << exponent.position;
                let chosen = self.pick(&[near, near, near, near, any, any, 0, top]);
                word = (word | &field) ^ field | BigUint::from(chosen) << exponent.position;
            }
            model::pack(&word, datatype)
        };
        (0..count).flat_map(&mut sample).collect()
    }
}

fn halves() -> Vec<Datatype> {
    let both = |order: ByteOrder| [Datatype::ieee(2, order), Datatype::binary_float(8, 7, order)];
    [both(Little), both(Big)].concat()
}

fn with_kernels() -> Vec<Datatype> {
    let machine = crate::numbers::Type::all().map(|number| {
        let swapped = !number.1.is_native();
        h5slab_engine::datatype::Machine { number: number.0, swapped }.datatype()
    });
    machine.chain(halves()).collect()
}

fn tiny() -> [Datatype; 5] {
    [(4, 3), (5, 2), (2, 3), (3, 2), (2, 1)].map(|(e, m)| Datatype::binary_float(e, m, Little))
}

fn run(conversion: &Conversion, input: &[u8], hooks: &Hooks) -> (Vec<u8>, Result<(), Stopped>) {
    let count = input.len() / conversion.src_size();
    let mut output = vec![OLD; count * conversion.dst_size()];
    // SAFETY: both hold `count` elements.
    let result = unsafe { conversion.run(input.as_ptr(), output.as_mut_ptr(), count, hooks) };
    (output, result)
}

type Calls = Vec<(Exception, Vec<u8>)>;

struct Recorder(Arc<Mutex<Calls>>, Verdict);

impl ExceptionHandler for Recorder {
    fn handle(
        &self,
        exception: Exception,
        src: (&Datatype, &mut [u8]),
        dst: (&Datatype, &mut [u8]),
    ) -> Verdict {
        assert_eq!((src.0.size(), dst.0.size()), (src.1.len(), dst.1.len()));
        self.0.lock().unwrap().push((exception, src.1.to_vec()));
        src.1.fill(HANDLED);
        dst.1.fill(HANDLED);
        self.1
    }
}

fn record(
    conversion: &Conversion,
    input: &[u8],
    verdict: Verdict,
) -> (Vec<u8>, Result<(), Stopped>, Calls) {
    let calls = Arc::default();
    let hooks = Hooks::new(Some(Box::new(Recorder(Arc::clone(&calls), verdict))), Box::new(Malloc));
    let (output, result) = run(conversion, input, &hooks);
    (output, result, std::mem::take(&mut calls.lock().unwrap()))
}

/// Checks values on every instruction set, and exceptions under every verdict.
fn check(src: &Datatype, dst: &Datatype, input: &[u8]) {
    if src == dst {
        return;
    }
    let conversion = Conversion::new(src, dst, Simd::PORTABLE).unwrap();
    let (output, _) = run(&conversion, input, &Hooks::default());
    let (mut calls, mut handled, mut first) = (Calls::new(), output.clone(), None);
    let size = dst.size();
    for (index, (given, got)) in input.chunks(src.size()).zip(output.chunks(size)).enumerate() {
        let (right, exception) = model::convert(given, src, &vec![OLD; size], dst);
        let same = got == right || model::is_nan(got, dst) && model::is_nan(&right, dst);
        assert!(same, "{given:02x?} gave {got:02x?}, not {right:02x?}: {src:?} to {dst:?}");
        if let Some(exception) = exception {
            calls.push((exception, given.to_vec()));
            handled[index * size..][..size].fill(HANDLED);
            first.get_or_insert(index);
        }
    }
    let mut aborted = output.clone();
    aborted[first.map_or(output.len(), |first| first * size)..].fill(OLD);
    let stopped = first.map_or(Ok(()), |done| Err(Stopped { done, error: ConvertError::Aborted }));
    let answers = [
        (Verdict::Unhandled, (output.clone(), Ok(()), calls.clone())),
        (Verdict::Handled, (handled, Ok(()), calls.clone())),
        (Verdict::Abort, (aborted, stopped, calls.into_iter().take(1).collect())),
    ];
    for (verdict, right) in answers {
        assert!(record(&conversion, input, verdict) == right, "{verdict:?}: {src:?} to {dst:?}");
    }
    for simd in Simd::available() {
        let conversion = Conversion::new(src, dst, simd).unwrap();
        assert!(
            run(&conversion, input, &Hooks::default()).0 == output,
            "{simd:?}: {src:?} to {dst:?}"
        );
    }
}

/// C's own, unless its format is not known.
fn long_double() -> Datatype {
    match Datatype::LONG_DOUBLE.class() {
        Class::Float(_) => Datatype::LONG_DOUBLE,
        _ => Datatype::ieee(16, Little),
    }
}

#[test]
fn a_long_double_that_may_be_two_doubles_is_only_copied() {
    let is_power = cfg!(any(target_arch = "powerpc", target_arch = "powerpc64"));
    let is_refused = is_power && cfg!(target_env = "gnu");
    let (long, double) = (Datatype::LONG_DOUBLE, Datatype::ieee(8, Little));
    assert!(Conversion::new(&long, &long, Simd::current()).unwrap().is_copy());
    assert_eq!(Conversion::new(&long, &double, Simd::current()).is_err(), is_refused);
    assert_eq!(Conversion::new(&double, &long, Simd::current()).is_err(), is_refused);
    assert_eq!(Datatype::ieee(16, Big).native().is_err(), is_refused);
}

#[test]
fn named_types_convert_exactly() {
    let mut dice = Dice::new();
    let wide = [long_double(), Datatype::ieee(16, Big), Datatype::vax(4), Datatype::vax(8)];
    let all =
        [&with_kernels()[..], &tiny(), &wide, &[Datatype::integer(16, true, Little)]].concat();
    for src in &all {
        for dst in &all {
            let count = if src.size().max(dst.size()) > 8 { 40 } else { 280 };
            check(src, dst, &dice.samples(src, count));
        }
    }
}

#[test]
fn random_layouts_convert_exactly() {
    let mut dice = Dice::new();
    for _ in 0..600 {
        let (src, dst) = (dice.number(), dice.number());
        check(&src, &dst, &dice.samples(&src, 40));
        let [src, dst] = [dice.bits(), dice.bits()]
            .map(|(size, bits)| Datatype::atomic(size, Class::Bitfield(bits)).unwrap());
        check(&src, &dst, &dice.samples(&src, 8));
    }
}

#[test]
fn integers_of_odd_widths_convert_exactly() {
    let (mut dice, machine) = (Dice::new(), with_kernels());
    for round in 0..320 {
        let (odd, size) = (dice.odd_integer(1 + round % 8), 1 + dice.below(8));
        let plain = machine[usize::from(dice.below(machine.len() as u16))].clone();
        for other in [plain, dice.odd_integer(size)] {
            let count = dice.pick(&[1, 7, 70, 300]);
            check(&odd, &other, &dice.samples(&odd, count));
            check(&other, &odd, &dice.samples(&other, count));
        }
    }
}

#[test]
fn every_short_float_converts_exactly() {
    let bytes: Vec<u8> = (0..=u8::MAX).collect();
    for src in tiny() {
        with_kernels().iter().chain(&tiny()).for_each(|dst| check(&src, dst, &bytes));
    }
    let pairs: Vec<u8> = (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
    let short = Datatype::integer(2, true, Big);
    let [half, brain, ..] = &halves()[..] else { unreachable!() };
    for (src, other) in [(half, brain), (brain, half)] {
        for dst in [other, &short, &tiny()[0], &Datatype::ieee(4, Little)] {
            check(src, dst, &pairs);
        }
        check(&short, src, &pairs);
    }
}

/// With a handler these pairs take the exact arithmetic, so `check` also compares NaNs' bits.
#[test]
fn long_doubles_and_tiny_floats_round_as_the_model_does() {
    let mut dice = Dice::new();
    let long = long_double();
    let numbers = [4, 8].map(|size| Datatype::ieee(size, Little));
    let integers = [true, false].map(|signed| Datatype::integer(8, signed, Little));
    let mut input = dice.samples(&long, 2000);
    if long.size() == 16 && cfg!(target_arch = "x86_64") {
        // Around the subnormals and the overflow of each destination.
        for edge in [-1074, -1022, -149, -126, 0, 63, 127, 1023] {
            for mut sample in dice.samples(&long, 200).chunks(16).map(<[u8]>::to_vec) {
                let exponent = (16383 + edge - 3) as u16 + dice.below(7);
                sample[7] |= 0x80;
                sample[8..10].copy_from_slice(&(exponent | dice.below(2) << 15).to_le_bytes());
                input.extend(sample);
            }
        }
    }
    for other in numbers.iter().chain(&integers) {
        check(&long, other, &input);
        check(other, &long, &dice.samples(other, 2000));
    }
    let pairs: Vec<u8> = (0..=u16::MAX).step_by(16).flat_map(u16::to_le_bytes).collect();
    for tiny in tiny() {
        check(&halves()[0], &tiny, &pairs);
        check(&tiny, &long, &(0..=u8::MAX).collect::<Vec<_>>());
    }
}

#[test]
fn staged_kernels_stay_between_the_guards() {
    let mut dice = Dice::new();
    let (mut from, mut to) = (Guarded::new(32768), Guarded::new(32768));
    let complex = Datatype::complex_ieee(8, Little);
    let odd = [2, 3, 6].map(|size| dice.odd_integer(size)).to_vec();
    let staged = [halves(), odd, vec![tiny()[0].clone(), long_double(), complex]].concat();
    for (half, other) in
        staged.iter().flat_map(|half| with_kernels().into_iter().map(move |other| (half, other)))
    {
        for (src, dst) in [(half, &other), (&other, half)] {
            let samples = dice.samples(src, 1100);
            for count in (0..70).chain([511, 512, 513, 1100]) {
                let input = &samples[..count * src.size()];
                let portable = Conversion::new(src, dst, Simd::PORTABLE).unwrap();
                let (right, _) = run(&portable, input, &Hooks::default());
                for (simd, high) in Simd::available().flat_map(|simd| [(simd, false), (simd, true)])
                {
                    let place = |len| if high { 32768 - len..32768 } else { 0..len };
                    let from = &mut if high { from.high() } else { from.low() }[place(input.len())];
                    let to = &mut if high { to.high() } else { to.low() }[place(right.len())];
                    from.copy_from_slice(input);
                    to.fill(OLD);
                    crate::numbers::run(&Conversion::new(src, dst, simd).unwrap(), from, to);
                    assert!(*to == right, "{count} on {simd:?}: {src:?} to {dst:?}");
                }
            }
        }
    }
}

#[test]
fn complex_numbers_convert_by_parts() {
    let mut dice = Dice::new();
    let parts =
        [Datatype::ieee(2, Big), Datatype::ieee(4, Little), Datatype::ieee(8, Big), long_double()];
    let new = |src: &Datatype, dst: &Datatype| Conversion::new(src, dst, Simd::current()).unwrap();
    let plain = |conversion, input: &[u8]| run(&conversion, input, &Hooks::default()).0;
    for (src, dst) in parts.iter().flat_map(|src| parts.iter().map(move |dst| (src, dst))) {
        let (from, to) = (Datatype::complex(src).unwrap(), Datatype::complex(dst).unwrap());
        let input = dice.samples(src, 1200);
        for mixed in [new(&from, dst), new(src, &to)] {
            assert_eq!(record(&mixed, &input, Verdict::Unhandled).0, plain(mixed, &input));
        }
        if src == dst {
            continue;
        }
        let each = plain(new(src, dst), &input);
        assert_eq!(plain(new(&from, &to), &input), each);
        let real = each.chunks(dst.size()).step_by(2).flatten().copied();
        assert_eq!(plain(new(&from, dst), &input), real.collect::<Vec<_>>());
        let widened =
            each.chunks(dst.size()).flat_map(|real| [real, &vec![0; dst.size()]].concat());
        assert_eq!(plain(new(src, &to), &input), widened.collect::<Vec<_>>());
        let calls = input.chunks(from.size()).filter_map(|element| {
            let exception = |part| model::convert(part, src, &vec![OLD; dst.size()], dst).1;
            Some((element.chunks(src.size()).find_map(exception)?, element.to_vec()))
        });
        assert_eq!(
            record(&new(&from, &to), &input, Verdict::Unhandled),
            (each, Ok(()), calls.collect())
        );
    }
}
