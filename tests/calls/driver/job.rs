//! A transfer as two lists of byte offsets, and what happens to one element.

use super::c::*;
use super::ids::Picked;
use super::numbers::{self, NUMBERS};
use super::space::Space;
use super::types::Type;
use super::{Dice, World, edits, types};
use std::ops::Range;

/// A number in the source's element, and the one that it becomes: each an offset and a kind.
pub type Field = ((usize, usize), (usize, usize));

#[derive(Clone, Debug, Default)]
pub struct Elements {
    pub src_size: usize,
    pub dst_size: usize,
    pub fields: Vec<Field>,
    /// The offsets and sizes of equal types, whose padding is copied too.
    pub copies: Vec<(usize, usize, usize)>,
    pub op: i32,
    /// Whether bytes that no field sets become 0.
    pub clears: bool,
}

impl Elements {
    /// `None` if the types do not convert.
    pub fn of(src: &Picked<Type>, dst: &Picked<Type>) -> Option<Self> {
        let (src, dst) = (src.1.as_deref()?, dst.1.as_deref()?);
        trace!("{src:?} to {dst:?}");
        let mut elements = Self { src_size: src.size(), dst_size: dst.size(), ..Self::default() };
        elements.pair((0, src), (0, dst)).map(|()| elements)
    }

    fn pair(&mut self, (from, src): (usize, &Type), (to, dst): (usize, &Type)) -> Option<()> {
        match (src, dst) {
            (Type::Number(a), Type::Number(b)) => self.fields.push(((from, *a), (to, *b))),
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
                self.copies.extend((src == dst).then_some((from, to, *size)));
                for (name, (at, a)) in ours {
                    if let Some((other_at, b)) = theirs.get(name) {
                        self.pair((from + at, a), (to + other_at, b))?;
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Now and then chooses an operation. Returns it, and the elements unless it is refused.
    pub fn with_random_op(this: Option<Self>, dice: &mut Dice) -> (i32, Option<Self>) {
        let Some(this) = this else { return (0, None) };
        let mut kinds = this.fields.iter().map(|(_, (_, kind))| &NUMBERS[*kind]);
        if !dice.one_in(4)
            || this.fields.is_empty()
            || !kinds.clone().all(|kind| kind.can_combine())
        {
            return (H5SLAB_OP_REPLACE, Some(this));
        }
        let op = dice.within(H5SLAB_OP_SUM as u64, H5SLAB_OP_BXOR as u64) as i32;
        trace!("op {op}");
        let suits = op <= H5SLAB_OP_MAX || kinds.all(|kind| kind.is_integer());
        (op, suits.then_some(Self { op, copies: vec![], ..this }))
    }

    /// Each slice starts with its element.
    pub fn apply(&self, src: &[u8], dst: &mut [u8]) {
        if self.clears {
            dst[..self.dst_size].fill(0);
        }
        for &((from, a), (to, b)) in &self.fields {
            let (new, size) = (numbers::convert(&src[from..], a, b), NUMBERS[b].size());
            match self.op {
                H5SLAB_OP_REPLACE => dst[to..to + size].copy_from_slice(&new[..size]),
                op => NUMBERS[b].combine(op, &mut dst[to..], &new),
            }
        }
        for &(from, to, size) in &self.copies {
            dst[to..to + size].copy_from_slice(&src[from..from + size]);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Side {
    /// Of each selected element, in bytes from the buffer's address.
    pub offsets: Vec<isize>,
    /// The bytes that must exist.
    pub span: Range<isize>,
    pub is_packed: bool,
}

impl Side {
    /// Only the bytes from the first selected one to the last exist.
    pub fn at(positions: &[u64], size: usize) -> Self {
        let offsets = Vec::from_iter(positions.iter().map(|&at| at as isize * size as isize));
        let end = offsets.iter().max().map_or(0, |last| last + size as isize);
        Self { span: *offsets.iter().min().unwrap_or(&0)..end, offsets, is_packed: false }
    }

    pub fn packed(count: usize, size: usize) -> Self {
        Self { is_packed: true, ..Self::at(&Vec::from_iter(0..count as u64), size) }
    }
}

/// How one side's array lies in memory. Both lists are empty if it is a plain one.
#[derive(Debug, Default)]
pub struct Memory {
    dims: Vec<u64>,
    strides: Vec<i64>,
}

impl Memory {
    /// Most often a plain array; or else one that is transposed, padded, reversed or reshaped.
    pub fn random(dice: &mut Dice, space: Option<&Space>, size: usize, may_repeat: bool) -> Self {
        let Some(space) = space.filter(|space| space.elements() > 0 && dice.one_in(4)) else {
            return Self::default();
        };
        let mut dims = space.dims.clone();
        if dims.is_empty() || dice.one_in(4) {
            let width = dice.within(1, 12);
            dims = vec![space.elements().div_ceil(width), width];
        }
        let mut order = Vec::from_iter((0..dims.len()).rev());
        order.sort_by_cached_key(|_| dice.below(3));
        let (mut strides, mut step) = (vec![0; dims.len()], size as i64);
        for d in order {
            step += dice.pick(&[0, 0, 0, 1, size as i64]);
            strides[d] = step * dice.pick(&[1, 1, -1, (!may_repeat).into()]);
            step *= dims[d] as i64;
        }
        trace!("memory {dims:?} by {strides:?}");
        Self { dims, strides }
    }

    pub fn as_c(&self, space: Option<&Space>) -> h5slab_memory_t {
        let mut memory = h5slab_memory_t::default();
        if !self.dims.is_empty() {
            memory.strides = self.strides.as_ptr();
            if space.is_none_or(|space| space.dims != self.dims) {
                (memory.dims, memory.rank) = (self.dims.as_ptr(), self.dims.len());
            }
        }
        memory
    }

    pub fn side(&self, positions: &[u64], size: usize) -> Side {
        if self.dims.is_empty() {
            return Side::at(positions, size);
        }
        let axes = || self.dims.iter().zip(&self.strides).rev();
        let offset = |&(mut position): &u64| {
            axes().fold(0, |offset, (&length, &stride)| {
                let index = position % length;
                position /= length;
                offset + index as isize * stride as isize
            })
        };
        let reaches = || axes().map(|(&length, &stride)| (length as isize - 1) * stride as isize);
        let low = reaches().map(|reach| reach.min(0)).sum();
        let high = reaches().map(|reach| reach.max(0)).sum::<isize>() + size as isize;
        Side { offsets: positions.iter().map(offset).collect(), span: low..high, is_packed: false }
    }
}

#[derive(Clone, Debug)]
pub struct Job {
    pub src: Side,
    pub dst: Side,
    pub elements: Elements,
}

impl Job {
    pub fn count(&self) -> usize {
        self.src.offsets.len()
    }
}

/// The arguments of a transfer or a plan, source first.
pub struct Arguments {
    pub spaces: [hid_t; 2],
    pub types: [hid_t; 2],
    pub options: h5slab_plan_options_t,
    /// Whether the options are the defaults.
    pub is_plain: bool,
    /// `None` if the call is refused.
    pub job: Option<Job>,
    pub has_extents: bool,
    /// What `options` points to.
    _memories: [Memory; 2],
}

impl Arguments {
    /// With `H5S_BLOCK` on the side `packed`, if that is 0 or 1.
    pub fn random(world: &mut World, packed: usize) -> Self {
        let first = world.spaces.pick(&mut world.dice);
        let second = if packed < 2 { first.clone() } else { edits::partner(world, &first) };
        let (src_type, dst_type) = types::pair(world);
        let dice = &mut world.dice;
        let mut spaces = if dice.one_in(2) { [first, second] } else { [second, first] };
        let (op, elements) = Elements::with_random_op(Elements::of(&src_type, &dst_type), dice);
        let sizes = elements.as_ref().map_or([1; 2], |them| [them.src_size, them.dst_size]);
        if packed < 2 {
            spaces[packed].0 = H5S_BLOCK;
        } else if spaces[0].0 == spaces[1].0 && dice.one_in(2) {
            spaces[dice.below(2)].0 = H5S_ALL;
        }
        let models = [0, 1].map(|side| spaces[side].1.as_deref());
        let memories = [0, 1].map(|side| {
            let space = models[side].filter(|_| ![H5S_ALL, H5S_BLOCK].contains(&spaces[side].0));
            Memory::random(dice, space, sizes[side], side == 0)
        });
        let side = |side: usize| {
            let positions = models[side]?.positions()?;
            Some(match side == packed {
                true => Side::packed(positions.len(), sizes[side]),
                false => memories[side].side(&positions, sizes[side]),
            })
        };
        let job =
            elements.and_then(|elements| Some(Job { src: side(0)?, dst: side(1)?, elements }));
        let [src, dst] = [0, 1].map(|side| memories[side].as_c(models[side]));
        trace!("spaces {:#x} and {:#x}", spaces[0].0, spaces[1].0);
        Self {
            spaces: [spaces[0].0, spaces[1].0],
            types: [src_type.0, dst_type.0],
            options: h5slab_plan_options_t { src, dst, ..options(op) },
            is_plain: op == 0 && memories.iter().all(|memory| memory.dims.is_empty()),
            job: job.filter(|job| job.count() == job.dst.offsets.len()),
            has_extents: models.iter().flatten().all(|space| space.has_extent()),
            _memories: memories,
        }
    }

    /// For all calls but `H5Dgather`, `H5Dscatter` and their forms without options.
    pub fn needing_extents(self) -> Self {
        Self { job: self.job.filter(|_| self.has_extents), ..self }
    }
}

pub fn options(op: i32) -> h5slab_plan_options_t {
    let (size, plain) = (size_of::<h5slab_plan_options_t>(), h5slab_memory_t::default());
    h5slab_plan_options_t { size, dxpl: H5P_DEFAULT, src: plain, dst: plain, op: op.into() }
}
