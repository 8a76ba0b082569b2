//! Types that differ from another in one property. Apart from the size, a property belongs to the
//! [innermost](Datatype::innermost) type, and those around it grow or shrink to fit.

use super::limits::check_size;
use super::{Bits, ByteOrder, Class, Datatype, Field, Float, Kind, Padding, Text, TypeError};
use super::{Compound, MAX_NUMBER_SIZE};
use crate::memory::with_room;
use std::collections::HashMap;
use std::sync::Arc;

type Result<T> = std::result::Result<T, TypeError>;

const MAX_BITS: usize = 8 * MAX_NUMBER_SIZE;

/// What became of each compound, by its address and size, so that shared parts stay shared.
pub(super) type Rewritten<T> = HashMap<(*const Compound, usize), T>;

impl Datatype {
    /// An enumeration without constants, an array or a sequence like this one, over another base.
    pub(super) fn over(&self, base: Datatype) -> Result<Datatype> {
        match &self.class {
            Class::Array(array) => Datatype::array(base, &array.dims),
            Class::Sequence(_) => Datatype::sequence(base),
            Class::Enumeration(old) if old.constants().is_empty() => Datatype::enumeration(base),
            _ => Err(TypeError::HasConstants),
        }
    }

    fn with_innermost(
        &self,
        change: &mut dyn FnMut(&Datatype) -> Result<Datatype>,
    ) -> Result<Datatype> {
        match self.base() {
            Some(base) => self.over(base.with_innermost(change)?),
            None => change(self),
        }
    }

    /// Changes the size and bits of a number, or of each part of a complex one.
    fn with_bits(&self, change: &dyn Fn(&mut usize, &mut Bits)) -> Result<Datatype> {
        let parts = if self.class.kind() == Kind::Complex { 2 } else { 1 };
        let (mut size, mut class) = (self.size / parts, self.class.clone());
        match &mut class {
            Class::Integer(integer) => change(&mut size, &mut integer.bits),
            Class::Float(float) | Class::Complex(float) => change(&mut size, &mut float.bits),
            Class::Bitfield(bits) | Class::Time(bits) => change(&mut size, bits),
            _ => return Err(self.wrong_kind("a number")),
        }
        Datatype::atomic(size * parts, class)
    }

    /// Refuses a float whose fields end after its value does.
    fn with_fields_inside(self) -> Result<Datatype> {
        if let Some(float) = self.class.float() {
            float.check_fields(float.bits.value().end())?;
        }
        Ok(self)
    }

    /// A number that no longer fits moves down, and then loses precision. A variable-length string
    /// stays as it is.
    pub fn with_size(&self, size: usize) -> Result<Datatype> {
        check_size(size)?;
        match &self.class {
            Class::Integer(_) | Class::Float(_) | Class::Bitfield(_) | Class::Time(_) => {
                if size > MAX_NUMBER_SIZE {
                    return Err(TypeError::NumberTooLarge(size));
                }
                let resized = self.with_bits(&|old, bits| {
                    *old = size;
                    bits.precision = bits.precision.min(8 * size as u16);
                    bits.offset = bits.offset.min(8 * size as u16 - bits.precision);
                });
                resized?.with_fields_inside()
            }
            Class::String(_) | Class::Opaque(_) => Datatype::atomic(size, self.class.clone()),
            Class::VariableString(_) => Ok(self.clone()),
            Class::Enumeration(enumeration) => self.over(enumeration.base().with_size(size)?),
            Class::Compound(compound) => {
                if let Some(last) = compound.members_by_offset().next_back() {
                    super::composite::check_inside(&last.name, last.offset, &last.datatype, size)?;
                }
                Ok(Datatype { size, ..self.clone() })
            }
            _ => Err(TypeError::SizeIsDerived(self.class.kind())),
        }
    }

    /// A value that no longer fits moves down, and then the size grows.
    pub fn with_precision(&self, precision: usize) -> Result<Datatype> {
        let precision = bit_number("value", precision)?;
        self.with_innermost(&mut |inner| match inner.class {
            Class::VariableString(_) if precision == 8 => Ok(inner.clone()),
            _ => inner
                .with_bits(&|size, bits| {
                    bits.precision = precision;
                    bits.offset = bits.offset.min((8 * *size as u16).saturating_sub(precision));
                    *size = (*size).max(usize::from(precision).div_ceil(8));
                })?
                .with_fields_inside(),
        })
    }

    /// The size grows if the value no longer fits. A float's fields stay where they are.
    pub fn with_offset(&self, offset: usize) -> Result<Datatype> {
        let offset = bit_number("offset", offset)?;
        self.with_innermost(&mut |inner| match inner.class {
            Class::VariableString(_) | Class::String(_) if offset == 0 => Ok(inner.clone()),
            _ => inner.with_bits(&|size, bits| {
                bits.offset = offset;
                *size = (*size).max(bits.value().end().div_ceil(8));
            }),
        })
    }

    pub fn with_padding(&self, below: Padding, above: Padding) -> Result<Datatype> {
        self.with_innermost(&mut |inner| match inner.class.text() {
            Some(_) => inner.with_text(&|text| text.character.padding = (below, above)),
            None => inner.with_bits(&|_, bits| (bits.below, bits.above) = (below, above)),
        })
    }

    pub fn with_sign(&self, signed: bool) -> Result<Datatype> {
        self.with_innermost(&mut |inner| match inner.class {
            Class::Integer(integer) => {
                Datatype::atomic(inner.size, Class::Integer(super::Integer { signed, ..integer }))
            }
            Class::VariableString(_) => inner.with_text(&|text| text.character.signed = signed),
            _ => Err(inner.wrong_kind("integer")),
        })
    }

    /// Changes the format of a float, or of a complex number's parts.
    pub fn with_float(&self, change: &dyn Fn(&mut Float)) -> Result<Datatype> {
        self.with_innermost(&mut |inner| {
            let mut class = inner.class.clone();
            match &mut class {
                Class::Float(float) | Class::Complex(float) => change(float),
                _ => return Err(inner.wrong_kind("float")),
            }
            Datatype::atomic(inner.size, class)
        })
    }

    /// The sign's bit, and the lowest bit and width of the exponent and the mantissa. Positions
    /// count from the start of the element, and each field must end within the value.
    pub fn with_fields(
        &self,
        sign: usize,
        exponent: (usize, usize),
        mantissa: (usize, usize),
    ) -> Result<Datatype> {
        let field = |what, (position, width)| -> Result<Field> {
            Ok(Field { position: bit_number(what, position)?, width: bit_number(what, width)? })
        };
        let sign = bit_number("sign", sign)?;
        let (exponent, mantissa) = (field("exponent", exponent)?, field("mantissa", mantissa)?);
        let changed = self.with_float(&|float| {
            (float.sign_position, float.exponent, float.mantissa) = (sign, exponent, mantissa);
        })?;
        let inner = changed.innermost().clone().with_fields_inside()?;
        let offset = inner.class.bits().map_or(0, |bits| bits.offset.into());
        if exponent.end().min(mantissa.end()).min(sign.into()) < offset {
            return Err(TypeError::FieldBelowOffset(offset));
        }
        Ok(changed)
    }

    pub fn with_text(&self, change: &dyn Fn(&mut Text)) -> Result<Datatype> {
        self.with_innermost(&mut |inner| {
            let mut class = inner.class.clone();
            match &mut class {
                Class::String(text) | Class::VariableString(text) => change(text),
                _ => return Err(inner.wrong_kind("string")),
            }
            Datatype::atomic(inner.size, class)
        })
    }

    pub fn with_tag(&self, tag: &[u8]) -> Result<Datatype> {
        self.with_innermost(&mut |inner| match inner.class {
            Class::Opaque(_) => Datatype::opaque(inner.size, tag),
            _ => Err(inner.wrong_kind("opaque")),
        })
    }

    /// Gives every number and string in the type this order, in compounds too.
    pub fn with_order(&self, order: ByteOrder) -> Result<Datatype> {
        self.reordered(order, &mut Rewritten::new())
    }

    fn reordered(&self, order: ByteOrder, done: &mut Rewritten<Datatype>) -> Result<Datatype> {
        self.with_innermost(&mut |inner| match &inner.class {
            Class::Compound(compound) => once(done, compound, inner.size, |done| {
                if compound.members().is_empty() {
                    return Err(TypeError::NoMembers(Kind::Compound));
                }
                let mut new = Datatype::compound(inner.size)?;
                for old in compound.members() {
                    new.insert_member(&old.name, old.offset, old.datatype.reordered(order, done)?)?;
                }
                Ok(new)
            }),
            class if class.bits().is_some() => inner.with_bits(&|_, bits| bits.order = order),
            class if class.text().is_some() => {
                inner.with_text(&|text| text.character.order = Some(order))
            }
            _ => Ok(inner.clone()),
        })
    }

    /// Closes the gaps in every compound, whose members then go in the order of their offsets.
    pub fn packed(&self) -> Result<Datatype> {
        self.without_gaps(&mut Rewritten::new())
    }

    fn without_gaps(&self, done: &mut Rewritten<Datatype>) -> Result<Datatype> {
        let inner = self.innermost();
        let Class::Compound(compound) = &inner.class else { return Ok(self.clone()) };
        let packed = once(done, compound, inner.size, |done| {
            let (mut new, mut end) = (Datatype::compound(inner.size)?, 0);
            for old in compound.members_by_offset() {
                let datatype = old.datatype.without_gaps(done)?;
                let offset = end;
                end += datatype.size;
                new.insert_member(&old.name, offset, datatype)?;
            }
            let new = new.with_size(end.max(1))?;
            // A compound that had no gap keeps the order of its members.
            Ok(if new == *inner { inner.clone() } else { new })
        })?;
        self.with_innermost(&mut |_| Ok(packed.clone()))
    }
}

/// Runs `rewrite`, unless it has already run for this compound.
pub(super) fn once<T: Clone>(
    done: &mut Rewritten<T>,
    compound: &Arc<Compound>,
    size: usize,
    rewrite: impl FnOnce(&mut Rewritten<T>) -> Result<T>,
) -> Result<T> {
    let key = (Arc::as_ptr(compound), size);
    if let Some(known) = done.get(&key) {
        return Ok(known.clone());
    }
    let new = rewrite(done)?;
    with_room(done)?.insert(key, new.clone());
    Ok(new)
}

fn bit_number(what: &'static str, end: usize) -> Result<u16> {
    if end > MAX_BITS {
        return Err(TypeError::BitsOutside { what, end, limit: MAX_BITS });
    }
    Ok(end as u16)
}
