//! What a transfer does to one element.

use super::c::*;
use super::ids::Picked;
use super::numbers::{self, NUMBERS};
use super::types::Type;
use super::{Dice, heap};
use std::ops::Range;
use std::rc::Rc;

/// A part of the source's element that is no array or compound, and the part that it becomes.
#[derive(Clone, Debug)]
pub struct Field {
    pub from: Range<usize>,
    pub to: Range<usize>,
    pub src: Type,
    pub dst: Type,
    /// What happens to each item, if the destination points to a copy of them.
    pub item: Option<Rc<Elements>>,
}

#[derive(Clone, Debug)]
pub struct Elements {
    pub src_size: usize,
    pub dst_size: usize,
    pub dst: Type,
    pub fields: Vec<Field>,
    /// The offsets and sizes of equal types without pointers, whose padding is copied too.
    copies: Vec<(usize, usize, usize)>,
    pub op: i32,
    /// Whether bytes that no field sets become 0.
    clears: bool,
    pub dxpl: hid_t,
}

impl Elements {
    /// `None` if the types do not convert.
    pub fn of(src: &Picked<Type>, dst: &Picked<Type>) -> Option<Self> {
        let (src, dst) = (src.1.as_deref()?, dst.1.as_deref()?);
        trace!("{src:?} to {dst:?}");
        Self::between(src, dst)
    }

    fn between(src: &Type, dst: &Type) -> Option<Self> {
        let mut elements = Self {
            src_size: src.size(),
            dst_size: dst.size(),
            dst: dst.clone(),
            fields: vec![],
            copies: vec![],
            op: H5SLAB_OP_REPLACE,
            clears: false,
            dxpl: if dst.holds_pointers() { *heap::COUNTED } else { H5P_DEFAULT },
        };
        elements.pair((0, src), (0, dst)).map(|()| elements)
    }

    fn pair(&mut self, (from, src): (usize, &Type), (to, dst): (usize, &Type)) -> Option<()> {
        match (src, dst) {
            (Type::Array(a, count), Type::Array(b, other)) if count == other => {
                for index in 0..*count {
                    self.pair((from + index * a.size(), a), (to + index * b.size(), b))?;
                }
            }
            (Type::Compound(size, ours), Type::Compound(_, theirs)) => {
                let is_related = ours.keys().any(|name| theirs.contains_key(name));
                if !is_related && !ours.is_empty() && !theirs.is_empty() {
                    return None;
                }
                self.copies
                    .extend((src == dst && !src.holds_pointers()).then_some((from, to, *size)));
                for (name, (at, a)) in ours {
                    if let Some((other_at, b)) = theirs.get(name) {
                        self.pair((from + at, a), (to + other_at, b))?;
                    }
                }
            }
            _ if converts(src, dst) => {
                let item = match src.item().zip(dst.item()).filter(|_| dst.holds_pointers()) {
                    Some((a, b)) => Some(Self::between(a, b)?.into()),
                    None => None,
                };
                let (from, to) = (from..from + src.size(), to..to + dst.size());
                self.fields.push(Field { from, to, src: src.clone(), dst: dst.clone(), item });
            }
            _ => return None,
        }
        Some(())
    }

    /// For the calls that take one type. They copy its bytes, pointers too.
    pub fn as_bytes(&self) -> Self {
        Self { fields: vec![], copies: vec![(0, 0, self.src_size)], ..self.clone() }
    }

    /// For `H5Dfill`, which takes no transfer list.
    pub fn filling(self) -> Self {
        Self { clears: true, dxpl: H5P_DEFAULT, ..self }
    }

    pub fn allocates(&self) -> bool {
        self.fields.iter().any(|field| field.item.is_some())
    }

    /// About how many blocks and items one element's variable-length data has.
    pub fn weight(&self) -> usize {
        let items = self.fields.iter().filter_map(|field| field.item.as_ref());
        items.map(|item| 3 * (item.fields.len() + item.weight()) + 1).sum()
    }

    /// Now and then chooses an operation. Returns it, and the elements unless it is refused.
    pub fn with_random_op(this: Option<Self>, dice: &mut Dice) -> (i32, Option<Self>) {
        let Some(this) = this else { return (0, None) };
        let mut kinds = this.fields.iter().filter_map(|field| field.dst.number());
        if !dice.one_in(4) || this.fields.is_empty() || !kinds.all(|at| NUMBERS[at].can_combine()) {
            return (H5SLAB_OP_REPLACE, Some(this));
        }
        let op = dice.within(H5SLAB_OP_SUM as u64, H5SLAB_OP_BXOR as u64) as i32;
        trace!("op {op}");
        let suits = this.fields.iter().all(|field| match field.dst {
            Type::Number(kind) => op <= H5SLAB_OP_MAX || NUMBERS[kind].is_integer(),
            Type::Enum(_) => op != H5SLAB_OP_SUM && op != H5SLAB_OP_PROD,
            _ => false,
        });
        (op, suits.then_some(Self { op, copies: vec![], ..this }))
    }

    /// Sets all of `dst` that can be foreseen. Each slice starts with its element.
    pub fn apply(&self, src: &[u8], dst: &mut [u8]) {
        if self.clears {
            dst[..self.dst_size].fill(0);
        }
        for field in self.fields.iter().filter(|field| field.item.is_none()) {
            field.apply(self.op, &src[field.from.clone()], &mut dst[field.to.clone()]);
        }
        for &(from, to, size) in &self.copies {
            dst[to..to + size].copy_from_slice(&src[from..from + size]);
        }
    }

    /// Takes the rest from the `actual` element: which NaN came out, and the addresses of copies
    /// of variable-length data. Checks those copies.
    pub fn settle(&self, dxpl: hid_t, src: &[u8], expected: &mut [u8], actual: &[u8]) {
        for field in &self.fields {
            let (expected, actual) = (&mut expected[field.to.clone()], &actual[field.to.clone()]);
            if let Some(item) = &field.item {
                let items = heap::contents(&field.src, &src[field.from.clone()]);
                let address = heap::address(actual);
                let (length, address) = item.check_copy(dxpl, items, &field.dst, address);
                heap::point(expected, length, address);
            } else if let Type::Number(kind) = field.dst
                && actual != expected
                && (field.src != field.dst || self.op != H5SLAB_OP_REPLACE)
                && NUMBERS[kind].is_nan(actual)
                && NUMBERS[kind].is_nan(expected)
            {
                expected.copy_from_slice(actual);
            }
        }
    }

    /// Returns the length and the address that the `owner` of a copy of `items` must have.
    fn check_copy(
        &self,
        dxpl: hid_t,
        items: Option<&[u8]>,
        owner: &Type,
        address: usize,
    ) -> (usize, usize) {
        let terminator = usize::from(matches!(owner, Type::Text(_)));
        let Some(items) = items.filter(|items| items.len() + terminator > 0) else { return (0, 0) };
        let length = items.len() / self.src_size;
        let mut expected = vec![0; length * self.dst_size + terminator];
        let actual = heap::allocated(dxpl, address, expected.len());
        assert_ne!(actual.as_ptr(), items.as_ptr(), "the source's items are shared");
        for (index, src) in items.chunks(self.src_size).enumerate() {
            let to = index * self.dst_size;
            self.apply(src, &mut expected[to..]);
            self.settle(dxpl, src, &mut expected[to..], &actual[to..]);
        }
        assert_eq!(actual, expected, "the items of {owner:?}");
        (length, address)
    }

    /// The pointers that the transfer has set in `element`, with zeros around them.
    pub fn pointers(&self, element: &[u8]) -> Vec<u8> {
        let mut pointers = vec![0; self.dst_size];
        for Field { to, .. } in self.fields.iter().filter(|field| field.item.is_some()) {
            pointers[to.clone()].copy_from_slice(&element[to.clone()]);
        }
        pointers
    }
}

/// Whether they make a field, if their items convert.
fn converts(src: &Type, dst: &Type) -> bool {
    match (src, dst) {
        (Type::Number(_) | Type::Enum(_), Type::Number(_)) => true,
        (Type::Number(kind), Type::Enum(_)) => NUMBERS[*kind].is_integer(),
        (Type::Enum(a), Type::Enum(b)) => a.shares_a_name(b),
        (Type::Text(a), Type::Text(b)) => b.is_utf8 || !a.is_utf8,
        // As in HDF5, a variable-length string is also a sequence of bytes.
        (Type::Text(text), Type::Sequence(_)) | (Type::Sequence(_), Type::Text(text)) => {
            text.size.is_none()
        }
        (Type::Sequence(_), Type::Sequence(_)) => true,
        _ => false,
    }
}

impl Field {
    fn apply(&self, op: i32, src: &[u8], dst: &mut [u8]) {
        let Some((from, to)) = self.src.number().zip(self.dst.number()) else {
            return match &self.dst {
                Type::Text(text) if self.src != self.dst => {
                    text.pad(heap::contents(&self.src, src).unwrap_or_default(), dst)
                }
                _ => dst.copy_from_slice(src),
            };
        };
        let new: &[u8] = match (&self.src, &self.dst) {
            (Type::Enum(a), Type::Enum(b)) => {
                &NUMBERS[to].bytes(b.by_name(a, NUMBERS[from].read(src)))
            }
            (_, Type::Enum(b)) => &NUMBERS[to].bytes(b.by_value(NUMBERS[from].read(src))),
            _ => &numbers::convert(src, from, to),
        };
        match op {
            H5SLAB_OP_REPLACE => dst.copy_from_slice(&new[..dst.len()]),
            op => NUMBERS[to].combine(op, dst, new),
        }
    }
}
