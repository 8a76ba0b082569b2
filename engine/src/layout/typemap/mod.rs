//! Where basic elements lie, in bytes, as nested loops: what MPI calls a type map. It is made from
//! a selection and a datatype, or from loops that the caller lists.

mod build;
mod runs;

pub use build::{Loops, basics_of};
pub use runs::BasicRun;

use crate::memory::{OutOfMemory, vec_for, with_room};
use std::collections::HashMap;

/// The most loops that may lie one inside the other. It bounds the stack of a walk.
pub const MAX_NESTING: usize = 1024;

#[derive(Debug, thiserror::Error)]
pub enum TypeMapError {
    #[error("the type holds variable-length data, whose elements lie elsewhere")]
    VariableLength,
    #[error("the number of basic elements overflows 64 bits")]
    TooMany,
    #[error("an offset in bytes overflows 63 bits")]
    TooFar,
    #[error("loops are nested more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("there are no loops; at least 1 is needed")]
    NoLoops,
    #[error("the parts of loop {0} do not all come before it")]
    LaterPart(usize),
    #[error("position is {position} but there are only {count} basic elements")]
    PastTheEnd { position: u64, count: u64 },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// A basic type. The tag means nothing here; equal tags are one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Basic {
    pub tag: i64,
    pub size: usize,
}

/// What a loop holds at each turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Basic(Basic),
    /// `len` earlier entries, one after the other. Their offsets count from the turn's.
    Parts {
        first: usize,
        len: usize,
    },
}

/// `count` turns, `stride` bytes apart, from `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub offset: i64,
    pub count: u64,
    pub stride: i64,
    pub turn: Turn,
}

/// Totals over some elements.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    count: u64,
    /// The type of them all, if there is one.
    basic: Option<Basic>,
    /// The lowest byte, and one past the highest.
    low: i64,
    high: i64,
    is_one_run: bool,
    depth: u16,
}

impl Summary {
    fn of(basic: Basic) -> Result<Self, TypeMapError> {
        let high = i64::try_from(basic.size).map_err(|_| TypeMapError::TooFar)?;
        Ok(Self { count: 1, basic: Some(basic), low: 0, high, is_one_run: true, depth: 0 })
    }

    /// Whether the turns of `entry`, each of which this describes, make one run.
    fn fills(&self, entry: &Entry) -> bool {
        self.is_one_run
            && (entry.count == 1 || self.high.checked_sub(self.low) == Some(entry.stride))
    }

    /// All the turns of `entry`, each of which this describes.
    fn looped(self, entry: &Entry) -> Result<Self, TypeMapError> {
        let count = self.count.checked_mul(entry.count).ok_or(TypeMapError::TooMany)?;
        if count == 0 {
            return Ok(Self::default());
        }
        if usize::from(self.depth) == MAX_NESTING {
            return Err(TypeMapError::TooDeep);
        }
        let span = i128::from(entry.count - 1) * i128::from(entry.stride);
        let moved = |byte: i64, by: i128| {
            let moved = by.saturating_add(i128::from(byte) + i128::from(entry.offset));
            i64::try_from(moved).map_err(|_| TypeMapError::TooFar)
        };
        let (low, high) = (moved(self.low, span.min(0))?, moved(self.high, span.max(0))?);
        Ok(Self { count, low, high, is_one_run: self.fills(entry), depth: self.depth + 1, ..self })
    }

    fn followed_by(self, next: Self) -> Result<Self, TypeMapError> {
        if self.count == 0 || next.count == 0 {
            return Ok(if self.count == 0 { next } else { self });
        }
        let basic = self.basic.filter(|_| self.basic == next.basic);
        Ok(Self {
            count: self.count.checked_add(next.count).ok_or(TypeMapError::TooMany)?,
            basic,
            low: self.low.min(next.low),
            high: self.high.max(next.high),
            is_one_run: basic.is_some()
                && self.is_one_run
                && next.is_one_run
                && self.high == next.low,
            depth: self.depth.max(next.depth),
        })
    }
}

/// Loops that are checked, and indexed so that any element is reached by division and search.
#[derive(Debug)]
pub struct TypeMap {
    /// The last is the whole.
    entries: Vec<Entry>,
    /// Of one turn of each entry.
    turns: Vec<Summary>,
    /// The elements in all the entries before each.
    before: Vec<u128>,
    whole: Summary,
}

impl TypeMap {
    /// The last of `entries` is the whole.
    pub fn new(entries: Vec<Entry>) -> Result<Self, TypeMapError> {
        let (mut turns, mut before) = (vec_for::<Summary>(entries.len())?, vec_for(entries.len())?);
        let (mut elements, mut whole) = (0, None);
        let mut shared = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            let turn = match entry.turn {
                Turn::Basic(basic) => Summary::of(basic)?,
                Turn::Parts { first, len } if first.saturating_add(len) > index => {
                    return Err(TypeMapError::LaterPart(index));
                }
                Turn::Parts { first, len } => {
                    match *with_room(&mut shared)?.entry((first, len)).or_insert(index) {
                        earlier if earlier < index => turns[earlier],
                        _ => (first..first + len).try_fold(Summary::default(), |sum, part| {
                            sum.followed_by(turns[part].looped(&entries[part])?)
                        })?,
                    }
                }
            };
            turns.push(turn);
            before.push(elements);
            elements += u128::from(whole.insert(turn.looped(entry)?).count);
        }
        Ok(Self { entries, turns, before, whole: whole.ok_or(TypeMapError::NoLoops)? })
    }

    /// How many basic elements there are.
    pub fn count(&self) -> u64 {
        self.whole.count
    }

    /// Their type, unless they differ or there are none.
    pub fn basic(&self) -> Option<Basic> {
        self.whole.basic
    }
}
