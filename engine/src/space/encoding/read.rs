//! Bytes to a dataspace.

use super::block_list::BlockList;
use super::{EncodingError, HAS_MAXIMUM, IS_REGULAR, SIGNATURE, class, kind};
use crate::memory::vec_for;
use crate::space::{
    Axes, Axis, Dataspace, Extent, ExtentClass, MAX_RANK, PointOp, SetOp, SpaceError, UNLIMITED,
};
use crate::wire::{Reader, Source, WireError, largest, number};

type Result<T> = std::result::Result<T, EncodingError>;

const WIDTHS: &[u64] = &[2, 4, 8];

/// The dataspace that `source` starts with. No byte after its encoding is read.
pub fn decode(source: &dyn Source) -> Result<Dataspace> {
    let reader = &mut Reader::new(source);
    reader.one_of(1, "the first byte, 1 in a dataspace,", &[SIGNATURE[0].into()])?;
    reader.one_of(1, "the header's version", &[SIGNATURE[1].into()])?;
    let mut space = Dataspace::new(extent(reader)?);
    let kinds = [kind::NONE, kind::POINTS, kind::HYPERSLAB, kind::ALL];
    match reader.one_of(4, "the kind of selection", &kinds)? {
        kind::POINTS => points(reader, &mut space)?,
        kind::HYPERSLAB => hyperslab(reader, &mut space)?,
        plain => {
            reader.one_of(4, "the selection's version", &[1])?;
            reader.bytes(8)?;
            if plain == kind::NONE {
                space.select_none();
            }
        }
    }
    // Merging the blocks can fail, and that is this call's failure.
    space.snapshot()?;
    Ok(space)
}

fn extent(reader: &mut Reader) -> Result<Extent> {
    let width = reader.one_of(1, "the width of a size", WIDTHS)? as usize;
    let length = reader.number(4)?;
    let start = reader.position();
    let version = reader.one_of(1, "the extent's version", &[1, 2])?;
    let rank = reader.number(1)? as usize;
    if rank > MAX_RANK {
        return Err(SpaceError::RankTooHigh(rank).into());
    }
    let has_maximum = reader.one_of(1, "the extent's flags", &[0, HAS_MAXIMUM])? == HAS_MAXIMUM;
    let class = match (version, rank) {
        (1, _) => reader.bytes(5).map(|_| if rank == 0 { class::SCALAR } else { class::SIMPLE }),
        (_, 0) => {
            reader.one_of(1, "the extent's class", &[class::SCALAR, class::SIMPLE, class::NULL])
        }
        _ => reader.one_of(1, "the class of an extent with dimensions", &[class::SIMPLE]),
    }?;
    let lists = 1 + usize::from(has_maximum);
    if length != (reader.position() - start + lists * rank * width) as u64 {
        return Err(WireError::Invalid { field: "the extent's length", value: length }.into());
    }
    let (mut dims, mut max_dims) = ([0; MAX_RANK], [0; MAX_RANK]);
    for size in &mut dims[..rank] {
        *size = reader.number(width)?;
    }
    for size in &mut max_dims[..rank * (lists - 1)] {
        *size = maybe_unlimited(reader, width)?;
    }
    Ok(match (class, rank) {
        (class::NULL, _) => Extent::without_dims(ExtentClass::Null),
        (class::SIMPLE, 0) => Extent::without_dims(ExtentClass::Simple),
        _ if has_maximum => Extent::new(&dims[..rank], Some(&max_dims[..rank]))?,
        _ => Extent::without_maximum(&dims[..rank])?,
    })
}

fn maybe_unlimited(reader: &mut Reader, width: usize) -> Result<u64> {
    let value = reader.number(width)?;
    Ok(if value == largest(width) { UNLIMITED } else { value })
}

/// What points and hyperslabs have between their version and their numbers.
struct Frame {
    /// The bytes in each number.
    width: usize,
    /// The bytes from the rank to the end, modulo 2³², in the versions that state it.
    length: Option<u64>,
}

impl Frame {
    fn with_length(reader: &mut Reader, width: usize) -> Result<Self> {
        Ok(Self { width, length: Some(reader.number(4)?) })
    }

    fn with_width(reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            width: reader.one_of(1, "the width of a number", WIDTHS)? as usize,
            length: None,
        })
    }

    /// A damaged count is caught here even if the buffer's size is not known.
    fn check_length(&self, numbers: u64) -> Result<()> {
        let expected = numbers.wrapping_mul(self.width as u64).wrapping_add(4) & largest(4);
        match self.length {
            Some(value) if value != expected => {
                let field = "the selection's length, which does not match its count,";
                Err(WireError::Invalid { field, value }.into())
            }
            _ => Ok(()),
        }
    }

    /// A count, then that many items of `each` numbers.
    fn list<'a>(&self, reader: &mut Reader<'a>, each: usize) -> Result<&'a [u8]> {
        let count = reader.number(self.width)?;
        self.check_length(count.wrapping_mul(each as u64).wrapping_add(1))?;
        Ok(reader.items(count, each * self.width)?)
    }
}

fn rank(reader: &mut Reader, space: &Dataspace) -> Result<usize> {
    match (reader.number(4)? as usize, space.extent().rank()) {
        (_, 0) => Err(SpaceError::NoDimensions.into()),
        (given, rank) if given != rank => Err(SpaceError::RankMismatch { given, rank }.into()),
        (_, rank) => Ok(rank),
    }
}

fn points(reader: &mut Reader, space: &mut Dataspace) -> Result<()> {
    let frame = if reader.one_of(4, "the point list's version", &[1, 2])? == 1 {
        reader.bytes(4)?;
        Frame::with_length(reader, 4)?
    } else {
        Frame::with_width(reader)?
    };
    let rank = rank(reader, space)?;
    let numbers = frame.list(reader, rank)?.chunks_exact(frame.width).map(number);
    let mut coordinates = vec_for(numbers.len())?;
    coordinates.extend(numbers);
    Ok(space.select_points(PointOp::Set, &coordinates)?)
}

fn hyperslab(reader: &mut Reader, space: &mut Dataspace) -> Result<()> {
    let version = reader.one_of(4, "the hyperslab's version", &[1, 2, 3])?;
    let flags = match version {
        1 => reader.bytes(4).map(|_| 0)?,
        _ => reader.one_of(1, "the hyperslab's flags", &[0, IS_REGULAR])?,
    };
    let frame = match version {
        1 => Frame::with_length(reader, 4)?,
        2 => Frame::with_length(reader, 8)?,
        _ => Frame::with_width(reader)?,
    };
    let (rank, width) = (rank(reader, space)?, frame.width);
    if flags != IS_REGULAR {
        return BlockList { bytes: frame.list(reader, 2 * rank)?, width, rank }.select(space);
    }
    frame.check_length(4 * rank as u64)?;
    let mut axes = Axes::new();
    for _ in 0..rank {
        let (start, stride) = (reader.number(width)?, reader.number(width)?);
        let (count, block) = (maybe_unlimited(reader, width)?, maybe_unlimited(reader, width)?);
        axes.push(Axis { start, stride, count, block });
    }
    Ok(space.select_hyperslab(SetOp::Set, &axes)?)
}
