//! Matches what is had with what is wanted, within the cells that one rank keeps.

use super::record::{self, Outbox, Record};
use super::{ExchangeError, Letter, Result, Side};
use crate::layout::{Coordinates, Layout};
use crate::memory::vec_for;
use crate::space::{Dataspace, Hull, MAX_RANK, SetOp, Snapshot};

/// Tells both ends of each match. A rank that is both ends is told once, as the one that wants.
pub fn answer(mut letters: Vec<Letter>) -> Result<Vec<Letter>> {
    // The order makes an error's words independent of when letters arrive.
    letters.sort_unstable_by_key(|letter| letter.peer);
    let mut records = record::read(&letters)?;
    records.sort_unstable_by_key(|record| (record.array, record.side, record.peer, record.shares));
    let mut outbox = Outbox::default();
    for records in records.chunk_by(|a, b| a.array == b.array) {
        let (haves, wants) = records.split_at(records.partition_point(|r| r.side == Side::Have));
        check_disjoint(haves)?;
        let mut hulls = vec_for(haves.len())?;
        for have in haves {
            hulls.push(have.elements.bounds()?);
        }
        for want in wants {
            let hull = want.elements.bounds()?;
            let near = haves.iter().zip(&hulls).filter(|(_, other)| meet(&hull, other));
            if tell_matches(near.map(|(have, _)| have), want, &mut outbox)? < want.elements.count()
            {
                return Err(missing(haves, want)?);
            }
        }
    }
    outbox.into_letters()
}

/// Returns how many of the wanted elements were found.
fn tell_matches<'a>(
    haves: impl Iterator<Item = &'a Record<'a>>,
    want: &Record,
    outbox: &mut Outbox,
) -> Result<u64> {
    let mut found = 0;
    for have in haves {
        let elements = operated(&have.elements, SetOp::And, &want.elements)?;
        if elements.count() == 0 {
            continue;
        }
        found += elements.count();
        let shares = [have.shares[0], want.shares[1]];
        let record = Record { side: Side::Want, shares, elements, ..*have };
        outbox.add(want.peer, &record)?;
        if have.peer != want.peer {
            let record = Record { side: Side::Have, peer: want.peer, datatype: &[], ..record };
            outbox.add(have.peer, &record)?;
        }
    }
    Ok(found)
}

fn check_disjoint(haves: &[Record]) -> Result<()> {
    let are_disjoint = |haves: &[Record]| -> Result<bool> {
        let sum: u128 = haves.iter().map(|have| u128::from(have.elements.count())).sum();
        Ok(haves.len() < 2 || sum == record::union(haves)?.count().into())
    };
    if are_disjoint(haves)? {
        return Ok(());
    }
    // The first `good` records are disjoint, and the first `bad` are not.
    let (mut good, mut bad) = (1, haves.len());
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *(if are_disjoint(&haves[..middle])? { &mut good } else { &mut bad }) = middle;
    }
    let other = &haves[good];
    for one in &haves[..good] {
        let both = operated(&one.elements, SetOp::And, &other.elements)?;
        if both.count() > 0 {
            let (array, element) = (one.array, first_element(&both)?);
            return Err(ExchangeError::HadTwice {
                array,
                element,
                one: one.peer,
                other: other.peer,
            });
        }
    }
    unreachable!("the record meets one before it")
}

#[cold]
fn missing(haves: &[Record], want: &Record) -> Result<ExchangeError> {
    let element = match haves {
        [] => first_element(&want.elements),
        _ => first_element(&operated(&want.elements, SetOp::NotB, &record::union(haves)?)?),
    }?;
    Ok(ExchangeError::Missing { array: want.array, element, rank: want.peer })
}

fn meet(a: &Hull, b: &Hull) -> bool {
    a.iter().zip(b).all(|(a, b)| a.first <= b.last && b.first <= a.last)
}

fn operated(a: &Snapshot, op: SetOp, b: &Snapshot) -> Result<Snapshot> {
    let mut result = Dataspace::from(a.clone());
    result.select_with(op, b)?;
    Ok(result.snapshot()?.clone())
}

fn first_element(selection: &Snapshot) -> Result<Vec<u64>> {
    let (dims, mut point) = (selection.extent().dims(), [0; MAX_RANK]);
    Coordinates::new(dims).write(Layout::of(selection)?.bounds().start, &mut point);
    Ok(point[..dims.len()].to_vec())
}
