//! Fits the routes to the buffers of a run. A run on buffers that lie as earlier ones did only
//! compares them with those, so its cost is linear in its parts.

use super::aliasing::{self, Area};
use super::moves::{Move, Moves};
use super::routes::Routes;
use super::{ExchangeError, Part, Result, Side};
use crate::layout::{Layout, StrideError, Strides};
use crate::memory::{TryGrow, copy_of, vec_for};
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::rc::Rc;

/// How many sets of buffers are remembered, for programs that take turns among a few.
const REMEMBERED: usize = 8;

/// The array of one part in one run.
#[derive(Clone, Copy)]
pub struct Buffer<'a> {
    pub address: *mut u8,
    /// `None` if they are those that were planned.
    pub dims: Option<&'a [u64]>,
    /// In bytes. `None` if it is packed.
    pub strides: Option<&'a [i64]>,
    /// 0 if it is not known.
    pub element_size: usize,
}

impl Buffer<'_> {
    pub fn packed(address: *mut u8) -> Self {
        Self { address, dims: None, strides: None, element_size: 0 }
    }
}

/// What each run checks of a part's buffer, kept close together.
struct Need {
    elements: u64,
    size: usize,
    rank: u32,
    is_used: bool,
    has_shape: bool,
}

/// The shape and the strides of an array, in the order of its part's dimensions.
struct Array(SmallVec<[u64; 4]>, SmallVec<[i64; 4]>);

/// The routes within arrays that have certain strides.
pub struct Placed {
    /// For each buffer that has strides: its number, its rank, its dimensions and those strides.
    key: Vec<i64>,
    arrays: Vec<Option<Array>>,
    /// All of each part.
    pub layouts: Vec<Layout>,
    pub moves: Rc<Moves>,
}

/// The same for buffers at certain distances from each other.
pub struct Bound {
    placed: Rc<Placed>,
    distances: Vec<usize>,
    pub moves: Rc<Moves>,
}

pub struct Binder {
    pub routes: Routes,
    needs: Vec<Need>,
    /// The most that a run may keep of what it overwrites.
    most_saved: usize,
    /// The latest first.
    known: VecDeque<Rc<Bound>>,
    key: Vec<i64>,
}

impl Binder {
    pub fn new(routes: Routes, most_saved: usize) -> Result<Self> {
        let mut needs = vec_for(routes.parts.len())?;
        needs.extend(routes.parts.iter().map(|part| {
            let (memory, size) = (&part.elements.memory, part.datatype.size());
            let (elements, rank) = (memory.array_elements(), memory.dims().len() as u32);
            Need {
                elements,
                size,
                rank,
                is_used: memory.count() > 0,
                has_shape: !part.elements.shape.is_empty(),
            }
        }));
        Ok(Self { routes, needs, most_saved, known: VecDeque::new(), key: Vec::new() })
    }

    /// Makes `addresses` those of the buffers, and null for the parts without elements. `buffer` is
    /// told the side and the number of a part, and the rank that was planned for its array.
    #[inline(always)]
    pub fn bind<'a>(
        &mut self,
        buffer: impl Fn(Side, usize, usize) -> Result<Buffer<'a>>,
        addresses: &mut Vec<*mut u8>,
    ) -> Result<Rc<Bound>> {
        let (had, wanted) = self.needs.split_at(self.routes.had);
        self.key.clear();
        addresses.clear();
        addresses.make_room(self.needs.len())?;
        for (side, needs) in [(Side::Have, had), (Side::Want, wanted)] {
            for (index, need) in needs.iter().enumerate() {
                let number = addresses.len();
                let address = buffer(side, index, need.rank as usize).and_then(|buffer| {
                    need.accept(&self.routes.parts, number, buffer, &mut self.key)
                });
                addresses.push(address.map_err(|error| error.in_part(side, index))?);
            }
        }
        self.recall(addresses)
    }

    fn recall(&mut self, addresses: &[*mut u8]) -> Result<Rc<Bound>> {
        let first = addresses.iter().find(|at| !at.is_null()).map_or(0, |at| at.addr());
        let distance = |at: &*mut u8| if at.is_null() { 0 } else { at.addr().wrapping_sub(first) };
        let lies_alike = |bound: &Rc<Bound>| {
            let pairs = addresses.iter().map(distance).zip(&bound.distances);
            bound.placed.key == self.key && pairs.fold(0, |differ, (a, b)| differ | (a ^ b)) == 0
        };
        if let Some(at) = self.known.iter().position(lies_alike) {
            self.known.make_contiguous()[..=at].rotate_right(1);
            return Ok(self.known[0].clone());
        }
        let placed = match self.known.iter().find(|bound| bound.placed.key == self.key) {
            Some(bound) => bound.placed.clone(),
            None => Rc::new(Placed::new(&self.routes, &self.key)?),
        };
        let moves = aliasing::resolved(&self.routes, &placed, addresses, self.most_saved)?;
        let mut distances = vec_for(addresses.len())?;
        distances.extend(addresses.iter().map(distance));
        self.known.truncate(REMEMBERED - 1);
        self.known.push_front(Rc::new(Bound { placed, distances, moves }));
        Ok(self.known[0].clone())
    }

    /// Refuses a run that writes what an `earlier` one uses, or reads what that writes.
    pub fn check_apart(
        &self,
        run: (&Bound, &[*mut u8]),
        earlier: (&Bound, &[*mut u8]),
    ) -> Result<()> {
        let [own, others] = [run, earlier].map(|(bound, at)| bound.placed.areas(&self.routes, at));
        let reads = |area: &Area| area.number < self.routes.had;
        aliasing::each_near(own?, others?, |own, other| {
            if reads(own) && reads(other) || !own.overlaps(other)? {
                return Ok(());
            }
            let (side, index) = self.routes.part_of(own.number);
            Err(ExchangeError::InUse.in_part(side, index))
        })
    }
}

impl Need {
    /// Adds any strides to `key`, and gives the address.
    #[inline(always)]
    fn accept(
        &self,
        parts: &[Part],
        number: usize,
        buffer: Buffer,
        key: &mut Vec<i64>,
    ) -> Result<*mut u8> {
        let Buffer { address, dims, strides, element_size: told } = buffer;
        if address.is_null() && self.is_used {
            return Err(ExchangeError::NullBuffer);
        }
        if told != 0 && told != self.size {
            return Err(StrideError::ElementSize { told, size: self.size }.into());
        }
        if let Some(dims) = dims.filter(|dims| self.has_shape && dims.len() == self.rank as usize)
            && !dims.iter().eq(&parts[number].elements.shape)
        {
            return Err(other_shape(dims, &parts[number]));
        }
        let has = match dims {
            None => self.elements,
            Some(&[count]) => count,
            Some(dims) => Strides { dims, strides, size: self.size }.elements()?,
        };
        if has < self.elements {
            return Err(StrideError::TooSmall { has, needs: self.elements }.into());
        }
        if let Some(strides) = strides.filter(|_| self.is_used) {
            let part = &parts[number];
            let dims = dims.unwrap_or_else(|| part.elements.buffer_dims());
            if strides.len() != dims.len() {
                return Err(StrideError::Rank { dims: dims.len(), strides: strides.len() }.into());
            }
            if dims.len() != self.rank as usize && !part.elements.order.is_empty() {
                return Err(other_shape(dims, part));
            }
            key.make_room(2 + 2 * dims.len())?;
            key.extend([number as i64, dims.len() as i64]);
            key.extend(dims.iter().map(|&dim| dim as i64).chain(strides.iter().copied()));
        }
        Ok(if self.is_used { address } else { std::ptr::null_mut() })
    }
}

impl Placed {
    fn new(routes: &Routes, key: &[i64]) -> Result<Self> {
        let (mut arrays, mut rest) = (vec_for(routes.parts.len())?, key);
        for (number, part) in routes.parts.iter().enumerate() {
            let mut given = None;
            if let [at, rank, ref numbers @ ..] = *rest
                && at == number as i64
            {
                let (own, later) = numbers.split_at(2 * rank as usize);
                (given, rest) = (Some(own.split_at(rank as usize)), later);
            }
            arrays.push(Array::of(part, given));
        }
        let (key, layouts, moves) = (copy_of(key)?, vec_for(arrays.len())?, routes.moves.clone());
        let mut placed = Self { key, arrays, layouts, moves };
        for (number, part) in routes.parts.iter().enumerate() {
            placed.layouts.push(placed.place(routes, number, &part.elements.memory)?);
        }
        if placed.arrays.iter().any(Option::is_some) {
            let mut moves = routes.moves.try_clone()?;
            for each in moves.all_mut() {
                if each.buffers.iter().any(|&number| placed.arrays[number].is_some()) {
                    *each = placed.moving(routes, each, each.layouts())?;
                }
            }
            placed.moves = Rc::new(moves);
        }
        Ok(placed)
    }

    fn place(&self, routes: &Routes, number: usize, layout: &Layout) -> Result<Layout> {
        let Some(Array(dims, strides)) = &self.arrays[number] else { return Ok(layout.clone()) };
        let ((side, index), size) = (routes.part_of(number), routes.parts[number].datatype.size());
        let placed =
            layout.placed(&Strides { dims, strides: Some(strides), size }, side == Side::Want);
        placed.map_err(|error| ExchangeError::from(error).in_part(side, index))
    }

    /// Does what `like` does, to the elements that packed arrays have at `layouts`.
    pub fn moving(
        &self,
        routes: &Routes,
        like: &Move,
        layouts: [Option<&Layout>; 2],
    ) -> Result<Move> {
        let [src, dst] =
            [0, 1].map(|end| layouts[end].map(|it| self.place(routes, like.buffers[end], it)));
        like.between(like.buffers, [src.transpose()?.as_ref(), dst.transpose()?.as_ref()])
    }

    /// Those of the parts that have elements.
    pub fn areas(&self, routes: &Routes, addresses: &[*mut u8]) -> Result<Vec<Area<'_>>> {
        let mut areas = vec_for(self.layouts.len())?;
        for (number, layout) in self.layouts.iter().enumerate().filter(|it| it.1.count() > 0) {
            let size = routes.parts[number].datatype.size();
            areas.push(Area::new(number, layout, addresses[number], size));
        }
        Ok(areas)
    }
}

impl Array {
    /// `given` has the dimensions and the strides, both in the buffer's order. `None` if the array
    /// lies as the routes have it.
    fn of(part: &Part, given: Option<(&[i64], &[i64])>) -> Option<Self> {
        let (planned, order) = (part.elements.memory.dims(), &part.elements.order);
        if order.is_empty() {
            let (dims, strides) = given?;
            return Some(Self(dims.iter().map(|&dim| dim as u64).collect(), strides.into()));
        }
        let (mut strides, mut packed) =
            (SmallVec::from_elem(0, order.len()), part.datatype.size() as i64);
        for (at, &dimension) in order.iter().enumerate().rev() {
            strides[dimension] = given.map_or(packed, |(_, strides)| strides[at]);
            packed *= planned[dimension] as i64;
        }
        Some(Self(planned.into(), strides))
    }
}

#[cold]
fn other_shape(told: &[u64], part: &Part) -> ExchangeError {
    ExchangeError::OtherShape { told: told.to_vec(), planned: part.elements.shape.clone() }
}
