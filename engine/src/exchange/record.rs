//! What ranks tell each other at planning, as little-endian bytes.

use super::{Letter, Result, Side};
use crate::memory::{TryGrow, vec_for};
use crate::space::encoding::{Encoder, Readers, decode};
use crate::space::{Dataspace, SetOp, Snapshot};
use crate::wire::{Reader, Writer};
use std::collections::BTreeMap;

/// To a directory: `peer` has or wants these elements. From one: the addressee has or wants them,
/// and `peer` is the other end.
#[derive(Clone)]
pub struct Record<'a> {
    pub side: Side,
    pub array: usize,
    pub peer: usize,
    /// The numbers of the share that is had and the one that is wanted, as far as they are known.
    pub shares: [usize; 2],
    /// The encoded type in which the elements are had, or nothing if the addressee has no use for it.
    pub datatype: &'a [u8],
    pub elements: Snapshot,
}

/// Collects one letter for each rank that is written to.
#[derive(Default)]
pub struct Outbox(BTreeMap<usize, Writer>);

impl Outbox {
    pub fn add(&mut self, to: usize, record: &Record) -> Result<()> {
        let &Record { side, array, peer, shares: [had, wanted], datatype, .. } = record;
        let mut elements = Dataspace::from(record.elements.clone());
        let elements =
            Encoder::new(&mut elements, Readers::From1_12, Readers::From1_12)?.to_bytes()?;
        let numbers = [side as usize, array, peer, had, wanted, datatype.len(), elements.len()];
        let out = self.0.entry(to).or_default();
        out.numbers(8, &numbers.map(|number| number as u64))?;
        out.bytes(datatype)?;
        Ok(out.bytes(&elements)?)
    }

    pub fn into_letters(self) -> Result<Vec<Letter>> {
        let mut letters = vec_for(self.0.len())?;
        letters
            .extend(self.0.into_iter().map(|(peer, out)| Letter { peer, bytes: out.into_bytes() }));
        Ok(letters)
    }
}

pub fn read(letters: &[Letter]) -> Result<Vec<Record<'_>>> {
    let mut records = Vec::new();
    for letter in letters {
        let mut rest = &letter.bytes[..];
        while !rest.is_empty() {
            let mut reader = Reader::new(&rest);
            let mut numbers = [0; 7];
            for number in &mut numbers {
                *number = reader.number(8)? as usize;
            }
            let [side, array, peer, had, wanted, type_bytes, space_bytes] = numbers;
            let type_start = reader.position();
            reader.bytes(type_bytes)?;
            let elements = decode(&reader.bytes(space_bytes)?)?.snapshot()?.clone();
            let (datatype, end) = (&rest[type_start..][..type_bytes], reader.position());
            let side = if side == Side::Have as usize { Side::Have } else { Side::Want };
            records.try_push(Record {
                side,
                array,
                peer,
                shares: [had, wanted],
                datatype,
                elements,
            })?;
            rest = &rest[end..];
        }
    }
    Ok(records)
}

/// All the elements of some records of one array, at least one.
pub fn union(records: &[Record]) -> Result<Snapshot> {
    let mut union = Dataspace::from(records[0].elements.clone());
    for record in &records[1..] {
        union.select_with(SetOp::Or, &record.elements)?;
    }
    Ok(union.snapshot()?.clone())
}
