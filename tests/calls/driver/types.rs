//! Types, and the calls that make, change and describe them.

use super::c::*;
use super::enums::{self, Enum};
use super::ids::Picked;
use super::numbers::{BYTE, NUMBERS};
use super::strings::Text;
use super::{World, succeeds};
use std::collections::BTreeMap;
use std::rc::Rc;

const MOST_BYTES: usize = 160;
const NAMES: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// An index into [`NUMBERS`].
    Number(usize),
    Enum(Rc<Enum>),
    Text(Text),
    Sequence(Rc<Type>),
    Array(Box<Type>, usize),
    /// The size, and each member's offset and type by its one-letter name.
    Compound(usize, BTreeMap<u8, (usize, Type)>),
}

impl Type {
    pub fn size(&self) -> usize {
        match self {
            Self::Number(number) => NUMBERS[*number].size(),
            Self::Enum(model) => NUMBERS[model.base].size(),
            Self::Text(text) => text.size.unwrap_or(size_of::<*const u8>()),
            Self::Sequence(_) => size_of::<hvl_t>(),
            Self::Array(element, count) => element.size() * count,
            Self::Compound(size, _) => *size,
        }
    }

    /// The number that it is stored as.
    pub fn number(&self) -> Option<usize> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Enum(model) => Some(model.base),
            _ => None,
        }
    }

    /// What a sequence or a string is made of.
    pub fn item(&self) -> Option<&Self> {
        match self {
            Self::Sequence(item) => Some(item),
            Self::Text(_) => Some(&Self::Number(BYTE)),
            _ => None,
        }
    }

    pub fn holds_pointers(&self) -> bool {
        match self {
            Self::Number(_) | Self::Enum(_) => false,
            Self::Text(text) => text.size.is_none(),
            Self::Sequence(_) => true,
            Self::Array(element, _) => element.holds_pointers(),
            Self::Compound(_, members) => members.values().any(|member| member.1.holds_pointers()),
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Number(_) | Self::Enum(_) | Self::Text(_) => 0,
            Self::Sequence(item) => 1 + item.depth(),
            Self::Array(element, _) => 1 + element.depth(),
            Self::Compound(_, members) => {
                1 + members.values().map(|m| m.1.depth()).max().unwrap_or(0)
            }
        }
    }

    fn with_member(&self, name: u8, offset: usize, member: &Type) -> Option<Self> {
        let Self::Compound(size, members) = self else { return None };
        let end = offset + member.size();
        let is_free = members.values().all(|(at, other)| end <= *at || at + other.size() <= offset);
        let mut members = members.clone();
        let is_new = members.insert(name, (offset, member.clone())).is_none();
        (is_free && is_new && end <= *size).then_some(Self::Compound(*size, members))
    }
}

/// A predefined number, or a type from the pool.
pub fn pick(World { dice, types, .. }: &mut World) -> Picked<Type> {
    if dice.one_in(3) {
        return types.pick(dice);
    }
    let number = dice.below(NUMBERS.len());
    (NUMBERS[number].id, Some(Type::Number(number).into()))
}

/// Makes the type, inserting members in the order of their names. The caller closes it.
pub fn build(model: &Type) -> hid_t {
    match model {
        Type::Number(number) => call!(H5Tcopy(NUMBERS[*number].id)),
        Type::Enum(model) => model.build(),
        Type::Text(text) => text.build(),
        Type::Sequence(item) => {
            let item = build(item);
            let sequence = call!(H5Tvlen_create(item));
            succeeds(call!(H5Tclose(item)), true);
            sequence
        }
        Type::Array(element, count) => {
            let element = build(element);
            let array = call!(H5Tarray_create2(element, 1, &(*count as u64)));
            succeeds(call!(H5Tclose(element)), true);
            array
        }
        Type::Compound(size, members) => {
            let compound = call!(H5Tcreate(H5T_COMPOUND, *size));
            for (&name, (offset, member)) in members {
                let member = build(member);
                succeeds(
                    call!(H5Tinsert(compound, [name, 0].as_ptr().cast(), *offset, member)),
                    true,
                );
                succeeds(call!(H5Tclose(member)), true);
            }
            compound
        }
    }
}

/// Lays out members in any order, with a few gaps.
fn compound(world: &mut World, mut members: Vec<(u8, Type)>) -> Type {
    let (mut end, mut placed, has_gaps) = (0, BTreeMap::new(), world.dice.one_in(2));
    if world.dice.one_in(2) {
        members.sort_by_cached_key(|_| world.dice.below(8));
    }
    for (name, member) in members {
        let offset = end + if has_gaps { world.dice.pick(&[0, 0, 1, 4]) } else { 0 };
        end = offset + member.size();
        placed.insert(name, (offset, member));
    }
    Type::Compound((end + world.dice.pick(&[0, 0, 3, 8])).max(1), placed)
}

/// A type that `model` most often converts to.
fn relative(world: &mut World, model: &Type) -> Type {
    match model {
        _ if world.dice.one_in(4) => model.clone(),
        Type::Number(number) if NUMBERS[*number].is_integer() && world.dice.one_in(8) => {
            Type::Enum(Enum::random(&mut world.dice).into())
        }
        Type::Enum(model) if !world.dice.one_in(4) => {
            Type::Enum(model.relative(&mut world.dice).into())
        }
        Type::Number(_) | Type::Enum(_) => Type::Number(world.dice.below(NUMBERS.len())),
        Type::Text(text) if !world.dice.one_in(12) => Type::Text(text.relative(&mut world.dice)),
        Type::Text(_) | Type::Sequence(_) => {
            Type::Sequence(relative(world, model.item().unwrap()).into())
        }
        Type::Array(element, count) => Type::Array(relative(world, element).into(), *count),
        Type::Compound(_, members) => {
            let mut kept = vec![];
            for (&name, (_, member)) in members {
                if !world.dice.one_in(6) {
                    kept.push((name, relative(world, member)));
                }
            }
            compound(world, kept)
        }
    }
}

fn add(world: &mut World, model: Type) -> Picked<Type> {
    if model.size() > MOST_BYTES || model.depth() > 4 {
        return pick(world);
    }
    trace!("{model:?}");
    world.types.add(build(&model), Some(model))
}

/// Two types, of which the first most often converts to the second.
pub fn pair(world: &mut World) -> (Picked<Type>, Picked<Type>) {
    let one = pick(world);
    let other = match (world.dice.below(6), one.1.as_deref()) {
        (0 | 1, _) => one.clone(),
        (2, _) | (_, None) => pick(world),
        (_, Some(model)) => {
            let model = relative(world, model);
            add(world, model)
        }
    };
    if world.dice.one_in(2) { (one, other) } else { (other, one) }
}

/// A type to build another from. Only an `is_rich` one may be a new enum, string or sequence, so
/// that many compounds hold just numbers, as the fastest routes need.
fn part(world: &mut World, is_rich: bool) -> Type {
    match if is_rich { world.dice.below(6) } else { 0 } {
        0..3 => pick(world).1.map_or(Type::Number(0), |model| (*model).clone()),
        3 => Type::Enum(Enum::random(&mut world.dice).into()),
        4 => Type::Text(Text::random(&mut world.dice)),
        _ => Type::Sequence(part(world, true).into()),
    }
}

pub fn create(world: &mut World) {
    let is_rich = world.dice.one_in(3);
    let model = match world.dice.below(10) {
        0..5 => {
            let names = b'a'..b'a' + world.dice.below(NAMES) as u8;
            let members = names.map(|name| (name, part(world, is_rich))).collect();
            compound(world, members)
        }
        5 | 6 => Type::Array(part(world, is_rich).into(), world.dice.pick(&[3, 1, 2, 5, 7, 33])),
        7 => Type::Enum(Enum::random(&mut world.dice).into()),
        8 => Type::Text(Text::random(&mut world.dice)),
        _ => Type::Sequence(part(world, is_rich).into()),
    };
    add(world, model);
}

pub fn change(world: &mut World) {
    let ((member_id, member), (id, model)) = (pick(world), world.types.pick(&mut world.dice));
    let World { dice, types, .. } = world;
    match (dice.below(5), model.as_deref()) {
        (0, _) => _ = types.add(call!(H5Tcopy(id)), model.as_deref().cloned()),
        (1, _) => {
            let (mut bytes, mut size) = (vec![], 0);
            if succeeds(call!(H5Tencode(id, null_mut(), &mut size)), model.is_some()) {
                bytes.resize(size, 0u8);
                succeeds(call!(H5Tencode(id, bytes.as_mut_ptr().cast(), &mut size)), true);
                types
                    .add(call!(H5Tdecode2(bytes.as_ptr().cast(), size)), model.as_deref().cloned());
            }
        }
        (2, Some(Type::Compound(_, members))) => {
            let size = dice.below(MOST_BYTES);
            let fits = size > 0 && members.values().all(|(at, member)| at + member.size() <= size);
            let resized = fits.then(|| Type::Compound(size, members.clone()));
            types.update(id, call!(H5Tset_size(id, size)), resized);
        }
        (2 | 3, Some(Type::Enum(model))) => {
            let (name, value) = enums::random_label(dice);
            let grown = model.with_label(name, value).map(|grown| Type::Enum(grown.into()));
            types.update(id, model.insert(id, name, value), grown);
        }
        _ if member.as_ref().is_some_and(|member| member.depth() > 3) => {}
        (_, model) => {
            let name = b'a' + dice.below(NAMES + 2) as u8;
            let offset = dice.below(model.map_or(0, Type::size));
            let grown = model.zip(member).filter(|_| id != member_id);
            let grown = grown.and_then(|(model, member)| model.with_member(name, offset, &member));
            let status = call!(H5Tinsert(id, [name, 0].as_ptr().cast(), offset, member_id));
            types.update(id, status, grown);
        }
    }
}

pub fn inspect(world: &mut World) {
    let ((id, model), (other_id, other)) = pair(world);
    let are_equal = call!(H5Tequal(id, other_id));
    succeeds(are_equal, model.is_some() && other.is_some());
    let Some((model, other)) = model.zip(other) else { return };
    assert_eq!(are_equal, (model == other).into());
    assert_eq!(call!(H5Tget_size(id)), model.size());
    let members = match &*model {
        Type::Compound(_, members) => members,
        Type::Enum(model) => return model.inspect(id, &mut world.dice),
        _ => return,
    };
    assert_eq!(call!(H5Tget_nmembers(id)), members.len() as i32);
    for (&name, (offset, member)) in members {
        let index = call!(H5Tget_member_index(id, [name, 0].as_ptr().cast())) as u32;
        assert_eq!(call!(H5Tget_member_offset(id, index)), *offset);
        let (found, right) = (call!(H5Tget_member_type(id, index)), build(member));
        assert_eq!(call!(H5Tequal(found, right)), 1);
        assert_eq!((call!(H5Tclose(found)), call!(H5Tclose(right))), (0, 0));
    }
}
