//! Conversions of types that have parts, names or characters.
//!
//! Every `run` here has the contract of [`Conversion::run_parts`], and every `discard` that of
//! [`Conversion::discard`].

mod enumeration;
mod grouped;
mod record;
mod sequence;
mod text;
mod truth;

use super::compile::Compiler;
use super::{Conversion, ConvertError, Hooks, Steps, Stopped};
use crate::datatype::{Charset, Class, Datatype, Float, Text};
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
    Renumbering(Renumbering),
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
            return compiler.conversion(from.base(), dst);
        }
        (Integer(_) | Float(_) | Complex(_), Enumeration(to)) if dst.is_logical() => {
            Composite::Truth(Truth::new(src, to.base(), compiler.simd)?)
        }
        (Enumeration(from), Enumeration(to)) if enumeration::extends(to, from) => {
            return Ok(Conversion::copy(src.size()));
        }
        (Enumeration(from), Enumeration(to)) => {
            Composite::Renumbering(Renumbering::new((src, from), (dst, to))?)
        }
        (String(from), String(to)) | (VariableString(from), VariableString(to))
            if loses_characters(from, to) =>
        {
            return Err(ConvertError::Utf8ToAscii);
        }
        (String(from), String(to)) => {
            Composite::Repadding(Repadding::new((src.size(), from.ending), (dst.size(), to.ending)))
        }
        (Sequence(_) | VariableString(_), Sequence(_) | VariableString(_)) => {
            Composite::Sequence(self::Sequence::new(src, dst, compiler)?)
        }
        (Complex(part), _) if spells_out_complex(dst, part, src.size()) => {
            return Ok(Conversion::copy(src.size()));
        }
        (_, Complex(part)) if spells_out_complex(src, part, dst.size()) => {
            return Ok(Conversion::copy(src.size()));
        }
        (from, to) => return Err(ConvertError::Unsupported { src: from.kind(), dst: to.kind() }),
    };
    Ok(Conversion {
        src_size: src.size(),
        dst_size: dst.size(),
        steps: Steps::Composite(Arc::new(composite)),
    })
}

fn loses_characters(from: &Text, to: &Text) -> bool {
    (from.charset, to.charset) == (Charset::Utf8, Charset::Ascii)
}

/// Whether `datatype` is one of the ways in which programs stored complex numbers before they had
/// a class: two floats in an array, or in a record as "real" and "imaginary", cut to any length.
pub fn spells_out_complex(datatype: &Datatype, part: &Float, size: usize) -> bool {
    let is_part = |half: &Datatype| {
        2 * half.size() == size && matches!(half.class(), Class::Float(float) if float == part)
    };
    datatype.size() == size
        && match datatype.class() {
            Class::Array(array) => is_part(&array.element),
            Class::Compound(compound) => {
                compound.members().len() == 2
                    && compound.members().iter().all(|member| {
                        let word: &[u8] = if member.offset == 0 { b"real" } else { b"imaginary" };
                        is_part(&member.datatype) && word.starts_with(&member.name)
                    })
            }
            _ => false,
        }
}

impl Composite {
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
