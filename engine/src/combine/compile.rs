//! Finds what an operation does to each part of a type, or why it cannot.

#![forbid(unsafe_code)]

use super::widened::Widened;
use super::{CombineError, Field, Node, Operation, Partials};
use crate::convert::spells_out_complex;
use crate::datatype::{
    ByteOrder, Class, Compound, Datatype, Float, Machine, Member, Number, Packed, printable,
};
use crate::kernel::Simd;
use crate::kernel::combine::{CombineKernel, Lane, Located, PairLayout};
use crate::memory::TryGrow;
use std::sync::Arc;

/// The room for either number of a widened pair.
const PAIR_SLOT: usize = 16;

#[derive(Clone, Copy)]
pub struct Compiler {
    pub operation: Operation,
    pub simd: Simd,
}

/// A number of a pair, and its offset.
type Part<'a> = (usize, &'a Datatype);

impl Compiler {
    pub(super) fn node(self, src: &Datatype, dst: &Datatype) -> Result<Node, CombineError> {
        let (operation, kind) = (self.operation, dst.class().kind());
        let lacks = |member: &&Member| matches!(src.class(), Class::Compound(from) if from.member(&member.name).is_none());
        let lacking = match dst.class() {
            Class::Compound(to) => to.members().iter().find(lacks),
            _ => None,
        };
        if let Some((size, value, location)) = pair_in(dst).filter(|_| operation.locates()) {
            return match lacking {
                Some(half) => Err(CombineError::HalfAPair(printable(&half.name))),
                None => self.pairs(size, value, location),
            };
        }
        match (src.class(), dst.class()) {
            (_, Class::Array(to)) if operation.locates() && is_real(&to.element) => {
                Err(CombineError::NotPairs(operation, kind))
            }
            (Class::Array(from), Class::Array(to)) => self.node(&from.element, &to.element),
            // A complex number converts to an array or a compound that spells one out.
            (_, Class::Array(to)) => self.node(&to.element, &to.element),
            (from, Class::Compound(to)) => match spelled_complex(dst, to) {
                Some(complex) if operation == Operation::Product => match lacking {
                    Some(half) => Err(CombineError::HalfAPair(printable(&half.name))),
                    None => self.numbers(&complex),
                },
                _ => {
                    let from = if let Class::Compound(from) = from { from } else { to };
                    self.records(from, to, dst.size())
                }
            },
            _ if operation.locates() => Err(CombineError::NotPairs(operation, kind)),
            _ => self.numbers(dst),
        }
    }

    fn records(self, from: &Compound, to: &Compound, size: usize) -> Result<Node, CombineError> {
        let mut fields: Vec<Field> = Vec::new();
        let mut last_types = None;
        for member in to.members_by_offset() {
            let Some(partner) = from.member(&member.name) else { continue };
            let (offset, bytes) = (member.offset, member.datatype.size());
            let types = Some((&partner.datatype, &member.datatype));
            match fields.last_mut() {
                Some(last) if last.offset + last.bytes == offset && last_types == types => {
                    last.bytes += bytes
                }
                _ => {
                    let node =
                        self.node(&partner.datatype, &member.datatype).map_err(
                            |error| match error {
                                CombineError::OutOfMemory(_) => error,
                                _ => CombineError::InMember(Box::new((
                                    printable(&member.name),
                                    error,
                                ))),
                            },
                        )?;
                    fields.try_push(Field { offset, bytes, node })?
                }
            }
            last_types = types;
        }
        Ok(match &fields[..] {
            [only] if only.bytes == size => only.node.clone(),
            _ => Node::Records { size, fields: Arc::new(fields) },
        })
    }

    fn numbers(self, datatype: &Datatype) -> Result<Node, CombineError> {
        use Operation::*;
        let Self { operation, simd } = self;
        let undefined = || CombineError::Undefined(operation, datatype.class().kind());
        // On 0 and 1 these agree, but a reduction must also start from one of the two.
        let operation = match operation {
            Sum | Product if datatype.is_logical() => {
                return Err(CombineError::Logicals(operation));
            }
            Min | BitAnd if datatype.is_logical() => LogicalAnd,
            Max if datatype.is_logical() => LogicalOr,
            _ => operation,
        };
        let stored = match (datatype.class(), operation) {
            (Class::Enumeration(_), Sum | Product) => return Err(undefined()),
            (Class::Bitfield(_), Sum | Product | Min | Max) => return Err(undefined()),
            (Class::Enumeration(enumeration), _) => enumeration.base(),
            (Class::Opaque(_), BitAnd | BitOr | BitXor) => &Machine::native(Number::U8).datatype(),
            (Class::Integer(_) | Class::Float(_) | Class::Complex(_) | Class::Bitfield(_), _) => {
                datatype
            }
            _ => return Err(undefined()),
        };
        let (lane, is_native) = self.lane_for(stored)?;
        let is_complex = matches!(stored.class(), Class::Complex(_));
        let working = match stored.class() {
            Class::Complex(_) => Datatype::complex_ieee(lane.size(), ByteOrder::NATIVE),
            Class::Bitfield(_) => Datatype::bitfield(lane.size(), ByteOrder::NATIVE),
            _ => type_of(lane),
        };
        let kernel = CombineKernel::new(operation, lane, is_complex, simd);
        let node = Node::Numbers(kernel.ok_or_else(undefined)?);
        let ignores_order = matches!(operation, BitAnd | BitOr | BitXor)
            && matches!(Packed::of(stored), Some(Packed::Machine(_)));
        if is_native || ignores_order { Ok(node) } else { self.widened(stored, &working, node) }
    }

    fn pairs(self, size: usize, value: Part, location: Part) -> Result<Node, CombineError> {
        let kernel =
            |layout| Node::Pairs(Located::new(layout, self.operation == Operation::MaxLoc));
        let ((of_value, is_native), (of_location, is_too)) =
            (self.lane_for(value.1)?, self.lane_for(location.1)?);
        if is_native && is_too {
            let (value, location) = ((value.0, of_value), (location.0, of_location));
            return Ok(kernel(PairLayout { size, value, location }));
        }
        let wide = PairLayout {
            size: 2 * PAIR_SLOT,
            value: (0, of_value),
            location: (PAIR_SLOT, of_location),
        };
        let [first, second] = [of_value, of_location].map(type_of);
        let working = pair_type(wide.size, (0, &first), (PAIR_SLOT, &second))?;
        self.widened(&pair_type(size, value, location)?, &working, kernel(wide))
    }

    fn widened(self, stored: &Datatype, wide: &Datatype, node: Node) -> Result<Node, CombineError> {
        if stored.size() > Partials::BYTES {
            return Err(CombineError::TooWide(self.operation, stored.class().kind()));
        }
        Ok(Node::Widened(Arc::new(Widened::new(stored, wide, node, self.simd)?)))
    }

    /// The lane that holds every value of `stored` or of its parts, and whether they are stored so.
    fn lane_for(self, stored: &Datatype) -> Result<(Lane, bool), CombineError> {
        let integer = |precision, signed| match (precision, signed) {
            (..=64, true) => Some(Lane::Machine(Number::I64)),
            (..=64, false) => Some(Lane::Machine(Number::U64)),
            (..=128, true) => Some(Lane::I128),
            (..=128, false) => Some(Lane::U128),
            _ => None,
        };
        // A lane with over twice the digits, or one that rounds to odd, makes two roundings as one.
        let lane = match (Packed::of(stored), stored.class()) {
            (Some(Packed::Machine(machine)), _) => {
                return Ok((Lane::Machine(machine.number), !machine.swapped));
            }
            (Some(Packed::Half(..)), _) => Some(Lane::Machine(Number::F32)),
            (_, Class::Float(float) | Class::Complex(float)) => match float.mantissa.width {
                ..=24 if has_range_within(float, 9) => Some(Lane::Machine(Number::F64)),
                ..=110 if has_range_within(float, 15) => Some(Lane::OddQuad),
                ..=112 if has_range_within(float, 15) => Some(Lane::Quad),
                _ => None,
            },
            (_, Class::Integer(stored)) => integer(stored.bits.precision, stored.signed),
            (_, Class::Bitfield(bits)) => integer(bits.precision, false),
            _ => None,
        };
        Ok((lane.ok_or(CombineError::TooWide(self.operation, stored.class().kind()))?, false))
    }
}

fn type_of(lane: Lane) -> Datatype {
    match lane {
        Lane::Machine(number) => Machine::native(number).datatype(),
        Lane::I128 | Lane::U128 => Datatype::integer(16, lane == Lane::I128, ByteOrder::NATIVE),
        Lane::Quad | Lane::OddQuad => Datatype::ieee(16, ByteOrder::NATIVE),
    }
}

/// Whether an IEEE exponent of `width` bits reaches as far both ways.
fn has_range_within(float: &Float, width: u16) -> bool {
    let half = 1 << (width - 1);
    float.exponent.width <= width
        && float.bias < half
        && 1 << float.exponent.width <= float.bias + half + 1
}

pub(super) fn is_real(datatype: &Datatype) -> bool {
    matches!(datatype.class(), Class::Integer(_) | Class::Float(_))
}

/// The size, the value and the location of the pairs that make up `datatype`, if they do.
pub(super) fn pair_in(datatype: &Datatype) -> Option<(usize, Part<'_>, Part<'_>)> {
    match datatype.class() {
        Class::Array(array) if is_real(&array.element) && array.dims.last() == Some(&2) => {
            let (element, size) = (&array.element, array.element.size());
            Some((2 * size, (0, element), (size, element)))
        }
        Class::Compound(compound) => match compound.members() {
            [a, b] if is_real(&a.datatype) && is_real(&b.datatype) => {
                let (a, b) = if a.offset < b.offset { (a, b) } else { (b, a) };
                Some((datatype.size(), (a.offset, &a.datatype), (b.offset, &b.datatype)))
            }
            _ => None,
        },
        _ => None,
    }
}

/// The complex type that a compound stands for, as in h5py and in any HDF5 before 2.0.
fn spelled_complex(datatype: &Datatype, compound: &Compound) -> Option<Datatype> {
    let part = &compound.members().first()?.datatype;
    let Class::Float(float) = part.class() else { return None };
    spells_out_complex(datatype, float, datatype.size()).then(|| Datatype::complex(part).ok())?
}

fn pair_type(size: usize, value: Part, location: Part) -> Result<Datatype, CombineError> {
    let mut pair = Datatype::compound(size)?;
    pair.insert_member(b"value", value.0, value.1.clone())?;
    pair.insert_member(b"location", location.0, location.1.clone())?;
    Ok(pair)
}
