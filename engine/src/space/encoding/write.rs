//! A dataspace to bytes, in the version that HDF5 would choose.

use super::{EncodingError, HAS_MAXIMUM, IS_REGULAR, SIGNATURE, class, kind};
use crate::space::{
    Axes, Axis, Blocks, Dataspace, Extent, ExtentClass, Selection, Spans, UNLIMITED,
};
use crate::wire::{MAX_ENCODING_BYTES, WireError, Writer, largest};
use std::sync::Arc;

type Result<T> = std::result::Result<T, WireError>;

/// A regular hyperslab of more blocks is written by its axes, unless the oldest readers must read it.
const MAX_LISTED_REGULAR_BLOCKS: u64 = 4096;

/// The releases of HDF5 that read an encoding. Later ones know shorter forms, and longer numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readers {
    #[default]
    Any,
    From1_10,
    From1_12,
}

impl std::fmt::Display for Readers {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(match self {
            Self::Any => "1.8",
            Self::From1_10 => "1.10",
            Self::From1_12 => "1.12",
        })
    }
}

/// An encoding whose size is known, and whose points or blocks are not yet spelled out.
pub struct Encoder {
    head: Vec<u8>,
    list: List,
    size: usize,
}

/// What follows the head, and the bytes in each of its numbers.
enum List {
    Nothing,
    Points(Arc<Vec<u64>>, usize),
    Blocks(Blocks, usize),
}

impl Encoder {
    /// The forms of `readers` are taken where they serve, and later ones up to those of `newest`. The
    /// selection's offset is not encoded: the format has no place for it.
    pub fn new(
        space: &mut Dataspace,
        readers: Readers,
        newest: Readers,
    ) -> std::result::Result<Self, EncodingError> {
        let (out, rank) = (Writer::default(), space.extent().rank() as u64);
        let mut head = Head { out, readers, newest, needed: Readers::Any, rank };
        let given = space.regular_as_given()?.unwrap_or_default();
        let snapshot = space.snapshot()?;
        head.extent(snapshot.extent())?;
        let highest = || snapshot.hull().map(|hull| hull.iter().fold(0, |n, b| b.last.max(n)));
        let (list, list_bytes) = match snapshot.selection() {
            Selection::None => head.plain(kind::NONE)?,
            Selection::All => head.plain(kind::ALL)?,
            Selection::Points(points) => head.points(points, highest()?)?,
            Selection::Irregular(tree) => head.blocks(tree.clone(), highest()?)?,
            Selection::Regular(axes) if head.lists(axes, highest()?) => {
                head.blocks(Spans::regular(axes)?, highest()?)?
            }
            Selection::Regular(axes) => head.regular(axes, &given)?,
        };
        if head.needed > newest {
            return Err(EncodingError::TooNew(head.needed));
        }
        let size = list_bytes.saturating_add(head.out.len() as u64);
        if size > MAX_ENCODING_BYTES as u64 {
            return Err(WireError::TooLong.into());
        }
        Ok(Self { head: head.out.into_bytes(), list, size: size as usize })
    }

    /// The length of [`Self::to_bytes`].
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn to_bytes(&self) -> std::result::Result<Vec<u8>, EncodingError> {
        let mut out = Writer::with_capacity(self.size)?;
        out.bytes(&self.head)?;
        match &self.list {
            List::Nothing => {}
            List::Points(points, width) => out.numbers(*width, points)?,
            List::Blocks(blocks, width) => {
                let mut written = Ok(());
                blocks.each(0, blocks.count(), |corners| {
                    written = written.and_then(|()| out.numbers(*width, corners));
                })?;
                written?;
            }
        }
        Ok(out.into_bytes())
    }
}

/// Writes all that comes before a list. Each selection returns its list, and that list's bytes.
struct Head {
    out: Writer,
    readers: Readers,
    newest: Readers,
    /// Who can read what has been written.
    needed: Readers,
    rank: u64,
}

impl Head {
    fn extent(&mut self, extent: &Extent) -> Result<()> {
        let (out, rank) = (&mut self.out, self.rank);
        let max_dims = if extent.lacks_maximum() { &[] } else { extent.max_dims() };
        let flags = if max_dims.is_empty() { 0 } else { HAS_MAXIMUM };
        // Version 1 reads every extent without dimensions as a scalar.
        let fields: &[u64] = match (extent.class(), rank) {
            (ExtentClass::Null, _) => &[2, 0, 0, class::NULL],
            (ExtentClass::Simple, 0) => &[2, 0, 0, class::SIMPLE],
            (ExtentClass::Scalar, _) => &[1, 0, 0, 0, 0, 0, 0, 0],
            (ExtentClass::Simple, _) => &[1, rank, flags, 0, 0, 0, 0, 0],
        };
        out.bytes(&SIGNATURE)?;
        out.numbers(1, &[8])?;
        out.numbers(4, &[fields.len() as u64 + 8 * (rank + max_dims.len() as u64)])?;
        out.numbers(1, fields)?;
        out.numbers(8, extent.dims())?;
        out.numbers(8, max_dims)
    }

    fn plain(&mut self, kind: u64) -> Result<(List, u64)> {
        self.out.numbers(4, &[kind, 1, 0, 0])?;
        Ok((List::Nothing, 0))
    }

    fn points(&mut self, points: &Arc<Vec<u64>>, highest: u64) -> Result<(List, u64)> {
        let (width, bytes) = self.list(kind::POINTS, points.len() as u64 / self.rank, highest)?;
        Ok((List::Points(points.clone(), width), bytes))
    }

    fn blocks(&mut self, tree: Arc<Spans>, highest: u64) -> Result<(List, u64)> {
        let blocks = Blocks(tree);
        let (width, bytes) = self.list(kind::HYPERSLAB, blocks.count(), highest)?;
        Ok((List::Blocks(blocks, width), bytes))
    }

    /// Announces `count` points or blocks. Returns the bytes in each number, and in all of them.
    fn list(&mut self, kind: u64, count: u64, highest: u64) -> Result<(usize, u64)> {
        if count > MAX_ENCODING_BYTES as u64 {
            return Err(WireError::TooLong);
        }
        let (out, rank) = (&mut self.out, self.rank);
        let numbers = count * rank * if kind == kind::POINTS { 1 } else { 2 };
        let width = width_for(count.max(highest));
        if width <= 4 && self.readers != Readers::From1_12 {
            out.numbers(4, &[kind, 1, 0, 8 + 4 * numbers, rank, count])?;
            return Ok((4, 4 * numbers));
        }
        self.needed = Readers::From1_12;
        if kind == kind::POINTS {
            out.numbers(4, &[kind, 2])?;
        } else {
            out.numbers(4, &[kind, 3])?;
            out.numbers(1, &[0])?;
        }
        out.numbers(1, &[width as u64])?;
        out.numbers(4, &[rank])?;
        out.numbers(width, &[count])?;
        Ok((width, width as u64 * numbers))
    }

    /// Whether a regular hyperslab goes as a list of blocks, the form that every reader knows.
    fn lists(&self, axes: &[Axis], highest: u64) -> bool {
        let blocks = axes.iter().fold(1, |blocks, axis| axis.count.saturating_mul(blocks));
        highest <= largest(4)
            && match self.readers {
                Readers::Any if self.newest == Readers::Any => true,
                Readers::Any => blocks <= MAX_LISTED_REGULAR_BLOCKS,
                Readers::From1_10 => blocks < 4,
                Readers::From1_12 => false,
            }
    }

    fn regular(&mut self, simplified: &[Axis], given: &[Axis]) -> Result<(List, u64)> {
        let (out, rank) = (&mut self.out, self.rank);
        let as_written = |(&simplified, &given): (&Axis, &Axis)| match simplified.count {
            // Blocks without end stay apart though they touch: each may map to a file of its own.
            _ if given.count == UNLIMITED => given,
            1 => Axis { stride: 1, ..simplified },
            _ => simplified,
        };
        let axes: Axes = simplified.iter().zip(given).map(as_written).collect();
        self.needed = self.readers.max(Readers::From1_10);
        let width = if self.readers == Readers::From1_12 {
            // A count or block of all ones reads as unlimited. That one wraps to 0 here.
            let needs = |axis: &Axis| {
                [axis.start, axis.stride, axis.count.wrapping_add(1), axis.block.wrapping_add(1)]
            };
            let width = width_for(axes.iter().flat_map(needs).fold(0, u64::max));
            out.numbers(4, &[kind::HYPERSLAB, 3])?;
            out.numbers(1, &[IS_REGULAR, width as u64])?;
            out.numbers(4, &[rank])?;
            width
        } else {
            out.numbers(4, &[kind::HYPERSLAB, 2])?;
            out.numbers(1, &[IS_REGULAR])?;
            out.numbers(4, &[4 + 4 * 8 * rank, rank])?;
            8
        };
        for axis in axes {
            out.numbers(width, &[axis.start, axis.stride, axis.count, axis.block])?;
        }
        Ok((List::Nothing, 0))
    }
}

fn width_for(value: u64) -> usize {
    [2, 4].into_iter().find(|&width| value <= largest(width)).unwrap_or(8)
}
