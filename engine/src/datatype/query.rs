//! Questions that look through a type to its parts.

use super::{Bits, ByteOrder, Class, Datatype, Float, Kind, Text};

/// The byte orders of the numbers in a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ordering {
    /// It holds no number, and no string that was given an order.
    None,
    All(ByteOrder),
    Mixed,
}

impl Class {
    /// Where a number's value lies. For a complex number, that of each part.
    pub const fn bits(&self) -> Option<Bits> {
        match self {
            Class::Integer(integer) => Some(integer.bits),
            Class::Float(float) | Class::Complex(float) => Some(float.bits),
            Class::Bitfield(bits) | Class::Time(bits) => Some(*bits),
            _ => None,
        }
    }

    /// The format of a float, or of a complex number's parts.
    pub const fn float(&self) -> Option<Float> {
        match self {
            Class::Float(float) | Class::Complex(float) => Some(*float),
            _ => None,
        }
    }

    pub const fn text(&self) -> Option<Text> {
        match self {
            Class::String(text) | Class::VariableString(text) => Some(*text),
            _ => None,
        }
    }
}

impl Datatype {
    /// The type that an enumeration, array or sequence is made over.
    pub fn base(&self) -> Option<&Datatype> {
        match &self.class {
            Class::Enumeration(enumeration) => Some(enumeration.base()),
            Class::Array(array) => Some(&array.element),
            Class::Sequence(element) => Some(element),
            _ => None,
        }
    }

    /// The last of the bases, or the type itself if it has none.
    pub fn innermost(&self) -> &Datatype {
        self.base().map_or(self, Datatype::innermost)
    }

    /// The type of each part of a complex number.
    pub fn complex_part(&self) -> Option<Datatype> {
        let Class::Complex(float) = self.class else { return None };
        Some(Datatype::new(self.size / 2, Class::Float(float)))
    }

    /// Whether `test` holds for the type, or for a base or member at any depth.
    pub fn any_part(&self, test: &dyn Fn(&Datatype) -> bool) -> bool {
        test(self)
            || match &self.class {
                Class::Compound(compound) => {
                    compound.members().iter().any(|member| member.datatype.any_part(test))
                }
                _ => self.base().is_some_and(|base| base.any_part(test)),
            }
    }

    /// Whether it is the enumeration that stands for Fortran's `logical`: `.FALSE.` is 0 and
    /// `.TRUE.` is 1, over an integer in the CPU's byte order.
    pub fn is_logical(&self) -> bool {
        let Class::Enumeration(enumeration) = &self.class else { return false };
        let has = |name: &[u8], value: u8| {
            let lowest = if ByteOrder::NATIVE == ByteOrder::Big { self.size - 1 } else { 0 };
            enumeration.constant(name).is_some_and(|constant| {
                let mut bytes = constant.value.iter().enumerate();
                bytes.all(|(at, &byte)| byte == if at == lowest { value } else { 0 })
            })
        };
        enumeration.constants().len() == 2
            && has(b".FALSE.", 0)
            && has(b".TRUE.", 1)
            && self.ordering() == Ordering::All(ByteOrder::NATIVE)
    }

    pub fn holds(&self, kind: Kind) -> bool {
        self.any_part(&|part| part.class.kind() == kind)
    }

    pub fn ordering(&self) -> Ordering {
        let class = &self.innermost().class;
        let Class::Compound(compound) = class else {
            let order =
                class.bits().map(|bits| bits.order).or_else(|| class.text()?.character.order);
            return order.map_or(Ordering::None, Ordering::All);
        };
        let orderings = compound.members().iter().map(|member| member.datatype.ordering());
        orderings
            .filter(|&ordering| ordering != Ordering::None)
            .reduce(|first, next| if first == next { first } else { Ordering::Mixed })
            .unwrap_or(Ordering::None)
    }
}
