//! The numbers that types are built from, and what conversions and operations make of them.

#[path = "../../../engine/tests/engine/scalar/model.rs"]
mod exact;

use super::Noise;
use super::c::*;
use h5slab_engine::datatype::ByteOrder::{self, Big, Little};
use h5slab_engine::datatype::{Class, Datatype};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Holds any number, in its first bytes.
pub type Bytes = [u8; 16];

pub struct Number {
    pub id: hid_t,
    datatype: Datatype,
    /// Few enough that the exact conversions of them all can be remembered.
    pub samples: Vec<Vec<u8>>,
}

/// The index of the unsigned byte.
pub const BYTE: usize = 3;

pub static NUMBERS: LazyLock<Vec<Number>> = LazyLock::new(|| {
    let (integer, ieee) = (Datatype::integer, Datatype::ieee);
    let all = [
        (H5T_STD_I32LE_g, integer(4, true, Little)),
        (H5T_IEEE_F64LE_g, ieee(8, Little)),
        (H5T_IEEE_F32LE_g, ieee(4, Little)),
        (H5T_STD_U8LE_g, integer(1, false, Little)),
        (H5T_STD_I8LE_g, integer(1, true, Little)),
        (H5T_STD_I16LE_g, integer(2, true, Little)),
        (H5T_STD_U16LE_g, integer(2, false, Little)),
        (H5T_STD_U32LE_g, integer(4, false, Little)),
        (H5T_STD_I64LE_g, integer(8, true, Little)),
        (H5T_STD_U64LE_g, integer(8, false, Little)),
        (H5T_STD_I16BE_g, integer(2, true, Big)),
        (H5T_STD_U16BE_g, integer(2, false, Big)),
        (H5T_STD_I32BE_g, integer(4, true, Big)),
        (H5T_STD_U64BE_g, integer(8, false, Big)),
        (H5T_IEEE_F32BE_g, ieee(4, Big)),
        (H5T_IEEE_F64BE_g, ieee(8, Big)),
        (H5T_IEEE_F16LE_g, ieee(2, Little)),
        (H5T_FLOAT_BFLOAT16LE_g, Datatype::binary_float(8, 7, Little)),
        (H5T_FLOAT_F8E4M3_g, Datatype::binary_float(4, 3, Little)),
        (H5T_NATIVE_LDOUBLE_g, Datatype::LONG_DOUBLE),
    ];
    all.into_iter()
        .map(|(id, datatype)| Number { id, samples: samples(&datatype), datatype })
        .collect()
});

fn samples(datatype: &Datatype) -> Vec<Vec<u8>> {
    let mut noise = Noise(0);
    let edges =
        [0.0, -0.0, 1.0, -1.0, 2.5, 127.5, -129.0, 65535.0, 2f64.powi(31), f64::NAN, f64::INFINITY];
    let from_double = |value: f64| {
        let old = vec![0; datatype.size()];
        exact::convert(&value.to_le_bytes(), &Datatype::ieee(8, Little), &old, datatype).0
    };
    let mut samples = Vec::from(edges.map(from_double));
    for _ in 0..12 {
        samples.push(from_double(noise.below(4000) as f64 / 16.0 - 100.0));
        let mut bytes = vec![0; datatype.size()];
        noise.fill(&mut bytes);
        samples.push(bytes);
    }
    samples
}

/// The number `from` at the start of `src`, as the number `to`.
pub fn convert(src: &[u8], from: usize, to: usize) -> Bytes {
    thread_local!(static KNOWN: RefCell<BTreeMap<(u16, u128), Bytes>> = RefCell::default());
    let padded = |bytes: &[u8]| {
        let mut padded = Bytes::default();
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    };
    let src = &src[..NUMBERS[from].size()];
    if from == to {
        return padded(src);
    }
    let key = ((from * NUMBERS.len() + to) as u16, u128::from_le_bytes(padded(src)));
    KNOWN.with_borrow_mut(|known| {
        if known.len() > 100_000 {
            known.clear();
        }
        *known.entry(key).or_insert_with(|| {
            let (from, to) = (&NUMBERS[from].datatype, &NUMBERS[to].datatype);
            padded(&exact::convert(src, from, &vec![0; to.size()], to).0)
        })
    })
}

impl Number {
    pub fn size(&self) -> usize {
        self.datatype.size()
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.datatype.class(), Class::Integer(_))
    }

    /// Whether [`Self::combine`] knows its arithmetic.
    pub fn can_combine(&self) -> bool {
        self.is_integer() || matches!(self.size(), 4 | 8)
    }

    pub fn is_nan(&self, bytes: &[u8]) -> bool {
        !self.is_integer() && exact::is_nan(&bytes[..self.size()], &self.datatype)
    }

    fn order(&self) -> ByteOrder {
        exact::bits(&self.datatype).order
    }

    /// The bits, with the sign of an integer extended.
    pub fn read(&self, bytes: &[u8]) -> i128 {
        let bytes = exact::reorder(bytes[..self.size()].to_vec(), self.order());
        let is_signed = matches!(self.datatype.class(), Class::Integer(integer) if integer.signed);
        let sign = -i128::from(is_signed && bytes[bytes.len() - 1] > 127);
        bytes.iter().rev().fold(sign, |word, &byte| word << 8 | i128::from(byte))
    }

    /// The low bits of `value`.
    pub fn bytes(&self, value: i128) -> Vec<u8> {
        exact::reorder(value.to_le_bytes()[..self.size()].to_vec(), self.order())
    }

    /// Combines `new` into the number at the start of `old`.
    pub fn combine(&self, op: i32, old: &mut [u8], new: &[u8]) {
        let (a, b) = (self.read(old), self.read(new));
        macro_rules! floats {
            ($float:ty) => {{
                let (a, b) = (<$float>::from_bits(a as _), <$float>::from_bits(b as _));
                let result = match op {
                    H5SLAB_OP_SUM => a + b,
                    H5SLAB_OP_PROD => a * b,
                    H5SLAB_OP_MIN if b < a || b.is_nan() => b,
                    H5SLAB_OP_MAX if b > a || b.is_nan() => b,
                    _ => a,
                };
                result.to_bits().into()
            }};
        }
        let result: i128 = match op {
            _ if !self.is_integer() && self.size() == 4 => floats!(f32),
            _ if !self.is_integer() => floats!(f64),
            H5SLAB_OP_SUM => a + b,
            H5SLAB_OP_PROD => a.wrapping_mul(b),
            H5SLAB_OP_MIN => a.min(b),
            H5SLAB_OP_MAX => a.max(b),
            H5SLAB_OP_LAND => (a != 0 && b != 0).into(),
            H5SLAB_OP_LOR => (a != 0 || b != 0).into(),
            H5SLAB_OP_LXOR => ((a != 0) != (b != 0)).into(),
            H5SLAB_OP_BAND => a & b,
            H5SLAB_OP_BOR => a | b,
            _ => a ^ b,
        };
        old[..self.size()].copy_from_slice(&self.bytes(result));
    }
}
