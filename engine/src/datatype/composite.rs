//! The types that have parts or names.

use super::limits::{Tally, check_size};
use super::{Class, Datatype, Kind, TypeError, printable};
use crate::memory::{OutOfMemory, TryGrow, copy_of, unshared, vec_for};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A user's name for a member: any bytes but zero, in no particular encoding.
pub type Name = Box<[u8]>;

pub(super) fn owned_name(name: &[u8]) -> Result<Name, TypeError> {
    if name.contains(&0) { Err(TypeError::ZeroInName) } else { Ok(copy_of_bytes(name)?) }
}

fn copy_of_bytes(bytes: &[u8]) -> Result<Box<[u8]>, OutOfMemory> {
    copy_of(bytes).map(Box::from)
}

/// Where each item is, by its name or value.
type Index = BTreeMap<Box<[u8]>, usize>;

fn copy_of_index(index: &Index) -> Result<Index, OutOfMemory> {
    let mut copy = Index::new();
    for (key, &place) in index {
        copy.insert(copy_of_bytes(key)?, place);
    }
    Ok(copy)
}

/// Items with different names. The order of their insertion is kept, but equality ignores it.
#[derive(Debug)]
struct Named<T> {
    items: Vec<T>,
    by_name: Index,
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Named { items: Vec::new(), by_name: BTreeMap::new() }
    }
}

impl<T> Named<T> {
    fn sorted(&self) -> impl Iterator<Item = &T> {
        self.by_name.values().map(|&index| &self.items[index])
    }

    fn copy(&self, copy_item: fn(&T) -> Result<T, OutOfMemory>) -> Result<Self, OutOfMemory> {
        // It is copied in order to grow.
        let mut items = vec_for(self.items.len() + 1)?;
        for item in &self.items {
            items.push(copy_item(item)?);
        }
        Ok(Named { items, by_name: copy_of_index(&self.by_name)? })
    }

    /// Adds the item that `make` builds around a copy of `name`, and returns its index.
    fn push(&mut self, name: &[u8], make: impl FnOnce(Name) -> T) -> Result<usize, TypeError> {
        if name.is_empty() {
            return Err(TypeError::EmptyName);
        }
        if self.by_name.contains_key(name) {
            return Err(TypeError::DuplicateName(printable(name)));
        }
        let (key, index) = (owned_name(name)?, self.items.len());
        self.items.try_push(make(owned_name(name)?))?;
        self.by_name.insert(key, index);
        Ok(index)
    }
}

impl<T: Eq> PartialEq for Named<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items.len() == other.items.len() && self.sorted().eq(other.sorted())
    }
}

impl<T: Hash> Hash for Named<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.sorted().for_each(|item| item.hash(state));
    }
}

/// A fixed number of elements of one type, in row-major order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Datatype,
    pub dims: Box<[u64]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: Name,
    pub offset: usize,
    pub datatype: Datatype,
}

impl Member {
    /// The offset of the first byte after it.
    pub fn end(&self) -> usize {
        self.offset + self.datatype.size
    }
}

/// A record. Its members have different names, share no byte and lie within its size.
#[derive(Debug, Default)]
pub struct Compound {
    members: Named<Member>,
    by_offset: BTreeMap<usize, usize>,
}

impl Compound {
    fn copy(&self) -> Result<Self, OutOfMemory> {
        let members = self.members.copy(|Member { name, offset, datatype }| {
            Ok(Member { name: copy_of_bytes(name)?, offset: *offset, datatype: datatype.clone() })
        })?;
        Ok(Compound { members, by_offset: self.by_offset.clone() })
    }

    /// In the order of their insertion.
    pub fn members(&self) -> &[Member] {
        &self.members.items
    }

    /// From the lowest offset to the highest.
    pub fn members_by_offset(&self) -> impl DoubleEndedIterator<Item = &Member> {
        self.by_offset.values().map(|&index| &self.members()[index])
    }

    pub fn index_of(&self, name: &[u8]) -> Option<usize> {
        self.members.by_name.get(name).copied()
    }

    pub fn member(&self, name: &[u8]) -> Option<&Member> {
        self.index_of(name).map(|index| &self.members()[index])
    }
}

impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        self.members == other.members
    }
}

impl Eq for Compound {}

impl Hash for Compound {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.members.hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub name: Name,
    /// One element of the enumeration's base type.
    pub value: Box<[u8]>,
}

/// Named integers. No name or value stands twice.
#[derive(Debug)]
pub struct Enumeration {
    base: Datatype,
    constants: Named<Constant>,
    by_value: Index,
}

impl Enumeration {
    fn copy(&self) -> Result<Self, OutOfMemory> {
        let constants = self.constants.copy(|Constant { name, value }| {
            Ok(Constant { name: copy_of_bytes(name)?, value: copy_of_bytes(value)? })
        })?;
        let by_value = copy_of_index(&self.by_value)?;
        Ok(Enumeration { base: self.base.clone(), constants, by_value })
    }

    /// An integer type.
    pub fn base(&self) -> &Datatype {
        &self.base
    }

    /// In the order of their insertion.
    pub fn constants(&self) -> &[Constant] {
        &self.constants.items
    }

    pub fn index_of(&self, name: &[u8]) -> Option<usize> {
        self.constants.by_name.get(name).copied()
    }

    pub fn constant(&self, name: &[u8]) -> Option<&Constant> {
        self.index_of(name).map(|index| &self.constants()[index])
    }

    pub fn constant_with_value(&self, value: &[u8]) -> Option<&Constant> {
        self.by_value.get(value).map(|&index| &self.constants()[index])
    }
}

impl PartialEq for Enumeration {
    fn eq(&self, other: &Self) -> bool {
        self.base == other.base && self.constants == other.constants
    }
}

impl Eq for Enumeration {}

impl Hash for Enumeration {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.base, &self.constants).hash(state);
    }
}

/// Returns where a member ends, which must be within `size`.
pub(super) fn check_inside(
    name: &[u8],
    offset: usize,
    member: &Datatype,
    size: usize,
) -> Result<usize, TypeError> {
    let bytes = member.size;
    let end = offset.checked_add(bytes).filter(|&end| end <= size);
    end.ok_or_else(|| TypeError::MemberOutside { name: printable(name), offset, bytes, size })
}

impl Datatype {
    /// A record of `size` bytes, with no members yet.
    pub fn compound(size: usize) -> Result<Datatype, TypeError> {
        check_size(size)?;
        Ok(Datatype::new(size, Class::Compound(Arc::default())))
    }

    /// Adds a member to a compound, which an error leaves unchanged.
    pub fn insert_member(
        &mut self,
        name: &[u8],
        offset: usize,
        datatype: Datatype,
    ) -> Result<(), TypeError> {
        let Class::Compound(compound) = &mut self.class else {
            return Err(self.wrong_kind("compound"));
        };
        let end = check_inside(name, offset, &datatype, self.size)?;
        let before = compound.by_offset.range(..end).next_back();
        let before = before.map(|(_, &index)| &compound.members()[index]);
        if let Some(other) = before.filter(|other| other.end() > offset) {
            return Err(TypeError::MembersOverlap(printable(name), printable(&other.name)));
        }
        let tally = self.tally.with(datatype.tally, name.len())?;
        let compound = unshared(compound, Compound::copy)?;
        let index = compound.members.push(name, |name| Member { name, offset, datatype })?;
        compound.by_offset.insert(offset, index);
        self.tally = tally;
        Ok(())
    }

    /// An enumeration over an integer type, with no constants yet.
    pub fn enumeration(base: Datatype) -> Result<Datatype, TypeError> {
        if base.class.kind() != Kind::Integer {
            return Err(base.wrong_kind("integer"));
        }
        let (size, tally) = (base.size, Tally::leaf(false).with(base.tally, 0)?);
        let empty = Enumeration { base, constants: Named::default(), by_value: BTreeMap::new() };
        Ok(Datatype { size, machine: None, tally, class: Class::Enumeration(Arc::new(empty)) })
    }

    /// Adds a constant to an enumeration, which an error leaves unchanged. `value` is one element.
    pub fn insert_constant(&mut self, name: &[u8], value: &[u8]) -> Result<(), TypeError> {
        let Class::Enumeration(enumeration) = &mut self.class else {
            return Err(self.wrong_kind("enum"));
        };
        if value.len() != self.size {
            let (kind, size, needed) = (Kind::Enumeration, value.len(), self.size);
            return Err(TypeError::WrongSize { kind, size, needed });
        }
        if let Some(other) = enumeration.constant_with_value(value) {
            return Err(TypeError::DuplicateValue(printable(&other.name)));
        }
        let tally = self.tally.with(Tally::leaf(false), name.len() + value.len())?;
        let (key, value) = (copy_of_bytes(value)?, copy_of_bytes(value)?);
        let enumeration = unshared(enumeration, Enumeration::copy)?;
        let index = enumeration.constants.push(name, |name| Constant { name, value })?;
        enumeration.by_value.insert(key, index);
        self.tally = tally;
        Ok(())
    }
}
