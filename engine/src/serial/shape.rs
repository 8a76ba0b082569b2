//! The parts of an element in the order of a stream, and a walk over them that can pause.

#![forbid(unsafe_code)]

use super::{Result, SerialError};
use crate::datatype::{Class, Datatype, MAX_DEPTH, Reference};
use crate::memory::{TryGrow, vec_for};
use Found::{Bytes, Sequence, Text};
use Part::Leaf;

/// An index into the shapes of one type.
pub type ShapeId = usize;

/// One type of element: the stream's, or that of an array or sequence in it.
#[derive(Debug)]
pub struct Shape {
    /// Its bytes in memory.
    pub size: usize,
    /// Those, and the bytes of what it will be converted to.
    pub cost: usize,
    /// The fewest bytes that it takes in a stream. Never 0.
    pub least: usize,
    parts: Vec<(usize, Part)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Leaf(Found),
    Array(ShapeId, usize),
}

impl Shape {
    /// Whether it is the same in memory and in a stream.
    pub fn is_plain(&self) -> bool {
        self.parts == [(0, Leaf(Bytes(self.size)))]
    }

    fn push(&mut self, offset: usize, part: Part, least: usize) -> Result<()> {
        self.least += least;
        match (self.parts.last_mut(), part) {
            (Some((start, Leaf(Bytes(len)))), Leaf(Bytes(more))) if *start + *len == offset => {
                *len += more
            }
            _ => self.parts.try_push((offset, part))?,
        }
        Ok(())
    }
}

/// What lies at an address that a walk has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    Bytes(usize),
    Text,
    Sequence(ShapeId),
}

/// Elements that a walk has yet to finish.
#[derive(Debug)]
struct Frame {
    shape: ShapeId,
    element: *mut u8,
    left: usize,
    part: usize,
}

/// Goes through elements depth first. It works out addresses, and reads none.
#[derive(Debug)]
pub struct Walk {
    shapes: Vec<Shape>,
    frames: Vec<Frame>,
}

impl Walk {
    /// For elements that will be converted to `target`.
    pub fn new(datatype: &Datatype, target: Option<&Datatype>) -> Result<Self> {
        let mut walk = Self { shapes: Vec::new(), frames: vec_for(MAX_DEPTH + 1)? };
        walk.add_shape(datatype, target)?;
        Ok(walk)
    }

    /// The shape of the stream's own elements.
    pub fn root(&self) -> ShapeId {
        self.shapes.len() - 1
    }

    pub fn shape(&self, id: ShapeId) -> &Shape {
        &self.shapes[id]
    }

    /// Makes `count` packed elements the next to be walked.
    pub fn enter(&mut self, shape: ShapeId, element: *mut u8, count: usize) {
        if count > 0 {
            self.frames.push(Frame { shape, element, left: count, part: 0 });
        }
    }

    #[inline]
    pub fn next(&mut self) -> Option<(*mut u8, Found)> {
        loop {
            let frame = self.frames.last_mut()?;
            let shape = &self.shapes[frame.shape];
            if shape.is_plain() {
                let all = (frame.element, Bytes(frame.left * shape.size));
                self.frames.pop();
                return Some(all);
            }
            let (offset, part) = shape.parts[frame.part];
            let address = frame.element.wrapping_add(offset);
            frame.part += 1;
            if frame.part == shape.parts.len() {
                frame.element = frame.element.wrapping_add(shape.size);
                (frame.left, frame.part) = (frame.left - 1, 0);
                if frame.left == 0 {
                    self.frames.pop();
                }
            }
            match part {
                Leaf(found) => return Some((address, found)),
                Part::Array(item, count) => self.enter(item, address, count),
            }
        }
    }

    fn add_shape(&mut self, datatype: &Datatype, target: Option<&Datatype>) -> Result<ShapeId> {
        let size = datatype.size();
        let cost = size + target.map_or(0, Datatype::size);
        let mut shape = Shape { size, cost, least: 0, parts: Vec::new() };
        self.add_parts(&mut shape, 0, datatype, target)?;
        self.shapes.try_push(shape)?;
        Ok(self.root())
    }

    fn add_parts(
        &mut self,
        shape: &mut Shape,
        offset: usize,
        datatype: &Datatype,
        target: Option<&Datatype>,
    ) -> Result<()> {
        let (size, base) = (datatype.size(), target.and_then(Datatype::base));
        match datatype.class() {
            Class::Reference(Reference::Any) => {
                Err(SerialError::Unsupported("an H5T_STD_REF, which only its library can copy"))
            }
            Class::VariableString(_) => shape.push(offset, Leaf(Text), 1),
            Class::Sequence(item) => {
                shape.push(offset, Leaf(Sequence(self.add_shape(item, base)?)), 1)
            }
            Class::Array(array) => {
                let id = self.add_shape(&array.element, base)?;
                let (item, count) = (self.shape(id), size / array.element.size());
                let part = if item.is_plain() { Leaf(Bytes(size)) } else { Part::Array(id, count) };
                shape.push(offset, part, item.least * count)
            }
            Class::Compound(compound) if compound.members().is_empty() => {
                Err(SerialError::Unsupported("a compound that has no member"))
            }
            Class::Compound(compound) => compound.members_by_offset().try_for_each(|member| {
                let target = match target.map(Datatype::class) {
                    Some(Class::Compound(target)) => target.member(&member.name),
                    _ => None,
                };
                let target = target.map(|target| &target.datatype);
                self.add_parts(shape, offset + member.offset, &member.datatype, target)
            }),
            _ => shape.push(offset, Leaf(Bytes(size)), size),
        }
    }
}
