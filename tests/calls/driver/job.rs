//! A transfer as two lists of byte offsets, and the arguments that ask for it.

use super::c::*;
use super::elements::Elements;
use super::space::Space;
use super::{Dice, World, edits, types};
use std::ops::Range;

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
    /// Whether the options are the defaults, but for the transfer list.
    pub is_plain: bool,
    /// Whether they are for a call that takes one type.
    pub copies_bytes: bool,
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
        let options = options(op, elements.as_ref());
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
            options: h5slab_plan_options_t { src, dst, ..options },
            is_plain: op == 0 && memories.iter().all(|memory| memory.dims.is_empty()),
            copies_bytes: false,
            job: job.filter(|job| job.count() == job.dst.offsets.len()),
            has_extents: models.iter().flatten().all(|space| space.has_extent()),
            _memories: memories,
        }
    }

    /// Makes them those of a call that takes one type, now and then, if they can be.
    pub fn or_copying_bytes(self, dice: &mut Dice) -> Self {
        if !self.is_plain || self.types[0] != self.types[1] || !dice.one_in(3) {
            return self;
        }
        let job = self.job.map(|job| Job { elements: job.elements.as_bytes(), ..job });
        Self { job, copies_bytes: true, ..self }
    }

    /// For all calls but `H5Dgather`, `H5Dscatter` and their forms without options.
    pub fn needing_extents(self) -> Self {
        Self { job: self.job.filter(|_| self.has_extents), ..self }
    }
}

pub fn options(op: i32, elements: Option<&Elements>) -> h5slab_plan_options_t {
    let (size, plain) = (size_of::<h5slab_plan_options_t>(), h5slab_memory_t::default());
    let dxpl = elements.map_or(H5P_DEFAULT, |elements| elements.dxpl);
    h5slab_plan_options_t { size, dxpl, src: plain, dst: plain, op: op.into() }
}
