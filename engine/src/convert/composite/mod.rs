//! Conversions of types that have parts, names or characters.
//!
//! Every `run` here has the contract of [`Conversion::run_parts`], and every `discard` that of
//! [`Conversion::discard`].

mod complex;
mod enumeration;
mod grouped;
mod record;
mod sequence;
mod text;
mod truth;

use super::compile::Compiler;
use super::{Conversion, ConvertError, Hooks, Steps, Stopped};
use crate::datatype::{Charset, Class, Datatype, Integer, Text};
pub use complex::spells_out_complex;
use enumeration::Renumbering;
use record::Record;
use sequence::Sequence;
use std::sync::Arc;
use text::Repadding;
use truth::Truth;

#[derive(Debug)]
pub enum Composite {
    /// Each element is `count` packed ones.
    Array {
        count: usize,
        element: Conversion,
    },
    Record(Record),
    Renumbering(Box<Renumbering>),
    Repadding(Repadding),
    Sequence(Sequence),
    Truth(Truth),
}

/// Whether a pair of types is this module's to convert or refuse.
pub fn applies(src: &Datatype, dst: &Datatype) -> bool {
    [src, dst].iter().any(|datatype| {
        use Class::*;
        matches!(
            datatype.class(),
            String(_) | VariableString(_) | Enumeration(_) | Array(_) | Sequence(_) | Compound(_)
        )
    })
}

pub fn compile(
    src: &Datatype,
    dst: &Datatype,
    compiler: Compiler,
) -> Result<Conversion, ConvertError> {
    use Class::*;
    let unsupported =
        || ConvertError::Unsupported { src: src.class().kind(), dst: dst.class().kind() };
    let composite = match (src.class(), dst.class()) {
        (Array(from), Array(to)) if from.dims != to.dims => return Err(ConvertError::ArrayShapes),
        (Array(from), Array(to)) => {
            let element = compiler.conversion(&from.element, &to.element)?;
            if element.is_copy() {
                return Ok(Conversion::copy(src.size()));
            }
            Composite::Array { count: src.size() / element.src_size, element }
        }
        (Compound(_), Compound(_)) => Composite::Record(Record::new(src, dst, compiler)?),
        (Enumeration(from), _) if enumeration::goes_by_number(src, dst) => {
            return compiler.conversion(from.base(), &as_integer(dst));
        }
        (Enumeration(from), Enumeration(to)) if enumeration::extends(to, from) => {
            return Ok(Conversion::copy(src.size()));
        }
        (Integer(_) | Bitfield(_) | Float(_) | Complex(_), Enumeration(to)) if dst.is_logical() => {
            let store = Conversion::new(&truth::BIT, to.base(), compiler.simd)?;
            Composite::Truth(Truth::new(&as_integer(src), store, compiler.simd)?)
        }
        (Enumeration(from), Enumeration(to)) => match enumeration::truth_values(to) {
            Some([no, yes]) if src.is_logical() => {
                let store =
                    Renumbering::of_pairs((&truth::BIT, dst), &mut [(&[0], no), (&[1], yes)])?;
                let store = Composite::Renumbering(store.into()).between(&truth::BIT, dst);
                Composite::Truth(Truth::new(from.base(), store, compiler.simd)?)
            }
            _ => Composite::Renumbering(Renumbering::by_name((src, from), (dst, to))?.into()),
        },
        (Integer(_) | Bitfield(_), Enumeration(to)) => {
            Composite::Renumbering(Renumbering::by_value(src, (dst, to), compiler.simd)?.into())
        }
        (String(from) | VariableString(from), String(to) | VariableString(to))
            if loses_characters(from, to) =>
        {
            return Err(ConvertError::Utf8ToAscii);
        }
        (String(_) | VariableString(_), String(to)) => {
            Composite::Repadding(Repadding::new(src, (dst.size(), to)))
        }
        (Sequence(_) | VariableString(_), Sequence(_) | VariableString(_))
        | (String(_), VariableString(_)) => {
            Composite::Sequence(self::Sequence::new(src, dst, compiler)?)
        }
        (Complex(part), _) if spells_out_complex(dst, part, src.size()) => {
            return Ok(Conversion::copy(src.size()));
        }
        (_, Complex(part)) if spells_out_complex(src, part, dst.size()) => {
            return Ok(Conversion::copy(src.size()));
        }
        (Complex(_), Compound(to)) => {
            let parts = complex::parts_of(to).ok_or_else(unsupported)?;
            Composite::Record(Record::new(&complex::as_record(src, parts)?, dst, compiler)?)
        }
        (Compound(from), Complex(_)) => {
            let parts = complex::parts_of(from).ok_or_else(unsupported)?;
            Composite::Record(Record::new(src, &complex::as_record(dst, parts)?, compiler)?)
        }
        _ => return Err(unsupported()),
    };
    Ok(composite.between(src, dst))
}

/// The unsigned integer with the bits of a bitfield, or any other type as it is.
fn as_integer(datatype: &Datatype) -> Datatype {
    let Class::Bitfield(bits) = *datatype.class() else { return datatype.clone() };
    let integer = Class::Integer(Integer { bits, signed: false });
    Datatype::atomic(datatype.size(), integer).expect("the two have the same rules")
}

fn loses_characters(from: &Text, to: &Text) -> bool {
    (from.charset, to.charset) == (Charset::Utf8, Charset::Ascii)
}

impl Composite {
    fn between(self, src: &Datatype, dst: &Datatype) -> Conversion {
        let steps = Steps::Composite(Arc::new(self));
        Conversion { src_size: src.size(), dst_size: dst.size(), steps }
    }

    /// Whether an element is written in several steps, of which a later one may fail.
    pub fn has_parts(&self) -> bool {
        matches!(self, Composite::Array { .. } | Composite::Record(_))
    }

    pub fn keeps_destination(&self) -> bool {
        match self {
            Composite::Array { element, .. } => element.keeps_destination(),
            Composite::Record(record) => record.keeps_destination,
            _ => false,
        }
    }

    pub fn allocates(&self) -> bool {
        match self {
            Composite::Array { element, .. } => element.allocates(),
            Composite::Record(record) => record.allocates,
            Composite::Sequence(_) => true,
            _ => false,
        }
    }

    pub unsafe fn run(
        &self,
        src: *const u8,
        dst: *mut u8,
        count: usize,
        hooks: &Hooks,
    ) -> Result<(), Stopped> {
        // SAFETY: the same contract, for the same bytes.
        unsafe {
            match self {
                Composite::Array { count: each, element } => {
                    element.run_parts(src, dst, count * each, hooks).map_err(|stopped| {
                        let done = stopped.done / each;
                        element.discard(
                            dst.add(done * each * element.dst_size),
                            stopped.done % each,
                            hooks,
                        );
                        Stopped { done, ..stopped }
                    })
                }
                Composite::Record(record) => record.run(src, dst, count, hooks),
                Composite::Renumbering(renumbering) => renumbering.run(src, dst, count, hooks),
                Composite::Repadding(repadding) => {
                    repadding.run(src, dst, count);
                    Ok(())
                }
                Composite::Sequence(sequence) => sequence.run(src, dst, count, hooks),
                Composite::Truth(truth) => truth.run(src, dst, count),
            }
        }
    }

    pub unsafe fn discard(&self, dst: *mut u8, count: usize, hooks: &Hooks) {
        // SAFETY: the same contract, for the same bytes.
        unsafe {
            match self {
                Composite::Array { count: each, element } => {
                    element.discard(dst, count * each, hooks)
                }
                Composite::Record(record) => record.discard(dst, count, hooks),
                Composite::Sequence(sequence) => sequence.discard(dst, count, hooks),
                Composite::Renumbering(_) | Composite::Repadding(_) | Composite::Truth(_) => {}
            }
        }
    }
}
