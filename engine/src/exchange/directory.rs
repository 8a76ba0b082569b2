//! Matches what is had with what is wanted, within the cells that one rank keeps.

use super::part::operated;
use super::record::{self, Outbox, Record};
use super::{ExchangeError, Letter, Result, Rules, Side};
use crate::layout::{Coordinates, Layout};
use crate::memory::{TryGrow, vec_for};
use crate::space::{Hull, MAX_RANK, SetOp, Snapshot};

/// Tells both ends of each match. A rank that is both ends is told once, as the one that wants.
pub fn answer(mut letters: Vec<Letter>, rules: Rules) -> Result<Vec<Letter>> {
    // The order makes an error's words independent of when letters arrive.
    letters.sort_unstable_by_key(|letter| letter.peer);
    let mut records = record::read(&letters)?;
    let asks = |record: &Record| record.side != rules.holders();
    records.sort_unstable_by_key(|record| (record.array, asks(record), record.peer, record.shares));
    let (mut outbox, mut near) = (Outbox::default(), Vec::new());
    for records in records.chunk_by(|a, b| a.array == b.array) {
        let (holders, askers) = records.split_at(records.partition_point(|record| !asks(record)));
        if !rules.allows_shared && !rules.takes_every_holder() {
            check_disjoint(holders)?;
        }
        let index = Index::new(holders)?;
        for asker in askers {
            index.find(&asker.elements.bounds()?, &mut near)?;
            near.sort_unstable_by_key(|&at| (holders[at].peer != asker.peer, at));
            tell_matches(near.iter().map(|&at| &holders[at]), asker, rules, &mut outbox)?;
        }
    }
    outbox.into_letters()
}

/// Of several `holders` of an element, the first is preferred.
fn tell_matches<'a>(
    holders: impl Iterator<Item = &'a Record<'a>>,
    asker: &Record,
    rules: Rules,
    outbox: &mut Outbox,
) -> Result<()> {
    let takes_the_first = rules.allows_shared && !rules.takes_every_holder();
    let (mut open, mut found) = (asker.elements.clone(), Vec::new());
    for holder in holders {
        let elements = operated(&holder.elements, SetOp::And, &open)?;
        if elements.count() == 0 {
            continue;
        }
        if takes_the_first {
            open = operated(&open, SetOp::NotB, &elements)?;
        }
        let (have, want) =
            if holder.side == Side::Have { (holder, asker) } else { (asker, holder) };
        let shares = [have.shares[0], want.shares[1]];
        let record = Record { side: Side::Want, shares, elements, ..*have };
        outbox.add(want.peer, &record)?;
        let record = Record { side: Side::Have, peer: want.peer, datatype: &[], ..record };
        if have.peer != want.peer {
            outbox.add(have.peer, &record)?;
        }
        found.try_push(record)?;
        if open.count() == 0 {
            break;
        }
    }
    let is_covered = || -> Result<bool> {
        let counts = found.iter().map(|record| record.elements.count());
        Ok(match rules.takes_every_holder() && found.len() > 1 {
            true => record::union(&found)?.count(),
            false => counts.sum(),
        } == asker.elements.count())
    };
    if rules.allows_holes || is_covered()? { Ok(()) } else { Err(missing(&found, asker)?) }
}

/// The boxes around some records, sorted along the dimension in which they overlap least.
struct Index {
    hulls: Vec<(Hull, usize)>,
    dimension: usize,
    /// The most that one reaches over there, less one.
    widest: u64,
}

impl Index {
    fn new(records: &[Record]) -> Result<Self> {
        let mut hulls: Vec<(Hull, _)> = vec_for(records.len())?;
        for (number, record) in records.iter().enumerate() {
            hulls.push((record.elements.bounds()?, number));
        }
        let spread = |dimension: usize| {
            let all = hulls.iter().map(|(hull, _)| hull[dimension]);
            let (first, last, widest) = all.fold((u64::MAX, 0, 0), |(first, last, widest), it| {
                (it.first.min(first), it.last.max(last), (it.last - it.first).max(widest))
            });
            ((last - first) / (widest + 1), dimension, widest)
        };
        let rank = hulls.first().map_or(0, |(hull, _)| hull.len());
        let (_, dimension, widest) = (0..rank).map(spread).max().unwrap_or_default();
        hulls.sort_unstable_by_key(|(hull, _)| hull[dimension].first);
        Ok(Self { hulls, dimension, widest })
    }

    /// Makes `near` the numbers of those that meet `hull`.
    fn find(&self, hull: &Hull, near: &mut Vec<usize>) -> Result<()> {
        let (bounds, first) = (hull[self.dimension], |it: &(Hull, _)| it.0[self.dimension].first);
        let lowest = bounds.first.saturating_sub(self.widest);
        let later = &self.hulls[self.hulls.partition_point(|it| first(it) < lowest)..];
        near.clear();
        for (other, number) in later.iter().take_while(|it| first(it) <= bounds.last) {
            if hull.iter().zip(other).all(|(a, b)| a.first <= b.last && b.first <= a.last) {
                near.try_push(*number)?;
            }
        }
        Ok(())
    }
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
fn missing(found: &[Record], want: &Record) -> Result<ExchangeError> {
    let element = match found {
        [] => first_element(&want.elements),
        _ => first_element(&operated(&want.elements, SetOp::NotB, &record::union(found)?)?),
    }?;
    Ok(ExchangeError::Missing { array: want.array, element, rank: want.peer })
}

fn first_element(selection: &Snapshot) -> Result<Vec<u64>> {
    let (dims, mut point) = (selection.extent().dims(), [0; MAX_RANK]);
    Coordinates::new(dims).write(Layout::of(selection)?.bounds().start, &mut point);
    Ok(point[..dims.len()].to_vec())
}
