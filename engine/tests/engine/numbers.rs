//! Number types, values worth converting, and their conversion in exact integer arithmetic.

use h5slab_engine::convert::{Conversion, Hooks};
use h5slab_engine::datatype::{ByteOrder, Datatype, Number};
use h5slab_engine::kernel::Simd;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type(pub Number, pub ByteOrder);

#[derive(Clone, Copy)]
enum Magnitude {
    /// `digits` times 2 to the `power`.
    Finite {
        digits: u128,
        power: i32,
    },
    Infinite,
    /// The mantissa, moved to the top of the word.
    Nan(u64),
}

impl Type {
    pub fn all() -> impl Iterator<Item = Type> {
        let orders = |number| [Type(number, ByteOrder::Little), Type(number, ByteOrder::Big)];
        Number::ALL.into_iter().flat_map(orders)
    }

    pub fn pairs() -> impl Iterator<Item = (Type, Type)> {
        Type::all().flat_map(|src| Type::all().map(move |dst| (src, dst)))
    }

    pub fn size(self) -> usize {
        self.0.size()
    }

    pub fn to(self, dst: Type, simd: Simd) -> Conversion {
        Conversion::new(&self.datatype(), &dst.datatype(), simd).unwrap()
    }

    fn datatype(self) -> Datatype {
        match self.0.is_float() {
            true => Datatype::ieee(self.size(), self.1),
            false => Datatype::integer(self.size(), self.0.is_signed(), self.1),
        }
    }

    /// The low bytes of each word, in this type's order.
    pub fn pack(self, words: impl IntoIterator<Item = u64>) -> Vec<u8> {
        let mut bytes = Vec::new();
        for word in words {
            match self.1 {
                ByteOrder::Little => bytes.extend(&word.to_le_bytes()[..self.size()]),
                _ => bytes.extend(&word.to_be_bytes()[8 - self.size()..]),
            }
        }
        bytes
    }

    /// Bit patterns: the edges of every range, the ties of every rounding, and seeded random ones.
    pub fn samples(self) -> Vec<u64> {
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
        let mut whole = vec![0u64];
        for top in 0..64 {
            // Half of the last place of a float and of a double, beside an even and an odd digit.
            let ties = [24, 53].map(|digits| (1u64 << top) >> digits);
            let offsets = [0, ties[0], 3 * ties[0], ties[1], 3 * ties[1]];
            whole.extend(offsets.map(|offset| (1 << top) + offset));
            whole.extend((0..4).map(|_| random.next_u64() >> top));
        }
        let sign = 1 << (8 * self.size() - 1);
        let edges = [
            0.5,
            0.05,
            127.5,
            255.5,
            32767.5,
            65535.5,
            2f64.powi(31) - 0.5,
            2f64.powi(32) - 0.5,
            2f64.powi(64),
            2f64.powi(128) - 2f64.powi(103),
            f32::MAX.into(),
            f32::MIN_POSITIVE.into(),
            2f64.powi(-149) * 1.5,
            2f64.powi(-150),
            f64::INFINITY,
            f64::NAN,
        ];
        let floats = whole.iter().map(|&value| value as f64).chain(edges);
        let centres: Vec<u64> = match self.0 {
            Number::F32 => floats.map(|value| (value as f32).to_bits().into()).collect(),
            Number::F64 => floats.map(f64::to_bits).collect(),
            _ => whole,
        };
        let negate = |word: u64| if self.0.is_float() { word ^ sign } else { word.wrapping_neg() };
        let mut words: Vec<u64> = centres
            .into_iter()
            .flat_map(|word| [word.wrapping_sub(1), word, word.wrapping_add(1)])
            .flat_map(|word| [word, negate(word)])
            .chain((0..2000).map(|_| random.next_u64()))
            .map(|word| word & (sign | (sign - 1)))
            .collect();
        // Mixed, so that any short stretch has all sorts.
        words.sort_by_cached_key(|_| random.next_u64());
        words
    }
}

/// Runs a conversion over the whole of both slices.
pub fn run(conversion: &Conversion, src: &[u8], dst: &mut [u8]) {
    let count = src.len() / conversion.src_size();
    assert_eq!(dst.len(), count * conversion.dst_size());
    // SAFETY: each slice holds `count` elements, and one of them is borrowed exclusively.
    unsafe { conversion.run(src.as_ptr(), dst.as_mut_ptr(), count, &Hooks::default()) }.unwrap();
}

/// The right bits for `word`, found without the CPU's floats.
pub fn exact(word: u64, src: Number, dst: Number) -> u64 {
    if src == dst {
        return word;
    }
    let (negative, magnitude) = decode(word, src);
    let bits = 8 * dst.size() as u32;
    if dst.is_float() {
        return u64::from(negative) << (bits - 1) | encode_float(magnitude, dst);
    }
    let whole = match magnitude {
        Magnitude::Nan(_) => 0,
        Magnitude::Infinite | Magnitude::Finite { power: 64.., .. } => i128::MAX,
        Magnitude::Finite { digits, power: power @ 0.. } => (digits << power) as i128,
        Magnitude::Finite { digits, power } => digits.unbounded_shr(-power as u32) as i128,
    };
    let low = if dst.is_signed() { -1 << (bits - 1) } else { 0 };
    (if negative { -whole } else { whole }).clamp(low, low + (1 << bits) - 1) as u64
}

/// The stored bits of the mantissa, the exponent of infinity, and the power of the least value.
fn format(float: Number) -> (u32, u64, i32) {
    if float == Number::F32 { (23, 0xff, -149) } else { (52, 0x7ff, -1074) }
}

fn decode(word: u64, number: Number) -> (bool, Magnitude) {
    let bits = 8 * number.size();
    let negative = number.is_signed() && word >> (bits - 1) == 1;
    if !number.is_float() {
        let digits = if negative { (1 << bits) - u128::from(word) } else { word.into() };
        return (negative, Magnitude::Finite { digits, power: 0 });
    }
    let (width, infinite, least) = format(number);
    let (exponent, mantissa) = ((word >> width) & infinite, word & ((1 << width) - 1));
    let magnitude = match exponent {
        0 => Magnitude::Finite { digits: mantissa.into(), power: least },
        _ if exponent < infinite => Magnitude::Finite {
            digits: (mantissa | 1 << width).into(),
            power: least + exponent as i32 - 1,
        },
        _ if mantissa == 0 => Magnitude::Infinite,
        _ => Magnitude::Nan(mantissa << (64 - width)),
    };
    (negative, magnitude)
}

fn encode_float(magnitude: Magnitude, float: Number) -> u64 {
    let (width, infinite, least) = format(float);
    match magnitude {
        Magnitude::Infinite => infinite << width,
        Magnitude::Nan(payload) => infinite << width | (payload | 1 << 63) >> (64 - width),
        Magnitude::Finite { digits: 0, .. } => 0,
        Magnitude::Finite { digits, power } => {
            let last_place = least.max(power + digits.ilog2() as i32 - width as i32);
            let rounded = match (last_place - power).min(100) {
                dropped @ ..=0 => digits << -dropped,
                dropped => {
                    let (kept, rest) = (digits >> dropped, digits & ((1 << dropped) - 1));
                    kept + u128::from(rest + kept % 2 > 1 << (dropped - 1))
                }
            };
            // The leading digit, and a carry out of it, add to the exponent.
            let bits = (((last_place - least) as u128) << width) + rounded;
            bits.min((infinite << width).into()) as u64
        }
    }
}
