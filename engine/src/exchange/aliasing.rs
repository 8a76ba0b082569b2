//! Sees to it that a run writes nothing that it still has to read.

use super::binding::Placed;
use super::moves::{Move, Moves};
use super::routes::Routes;
use super::{ExchangeError, Result};
use crate::layout::{Layout, ListedPoints, placed_overlap};
use crate::memory::{TryGrow, filled, vec_for};
use crate::space::Extent;
use std::ops::Range;
use std::rc::Rc;

/// Elements in memory, and the number of the part or the move whose they are.
pub struct Area<'a> {
    pub number: usize,
    layout: &'a Layout,
    address: usize,
    size: usize,
    bytes: Range<usize>,
}

impl<'a> Area<'a> {
    pub fn new(number: usize, layout: &'a Layout, buffer: *mut u8, size: usize) -> Self {
        let (address, Range { start, end }) = (buffer.addr(), layout.bytes(size));
        let bytes = address.wrapping_add_signed(start)..address.wrapping_add_signed(end);
        Self { number, layout, address, size, bytes }
    }

    /// The source of a move if `end` is 0, and else its destination. `None` if that is packed.
    fn of(number: usize, each: &'a Move, end: usize, addresses: &[*mut u8]) -> Option<Self> {
        let size = <[usize; 2]>::from(each.plan.transfer().sizes())[end];
        Some(Self::new(number, each.layouts()[end]?, addresses[each.buffers[end]], size))
    }

    pub fn overlaps(&self, other: &Self) -> Result<bool> {
        let [own, other] = [self, other].map(|area| (area.layout, area.address, area.size));
        Ok(placed_overlap(own, other)?)
    }
}

/// Visits each pair of one of `these` and one of `those` whose ranges of addresses meet.
pub fn each_near(
    mut these: Vec<Area>,
    mut those: Vec<Area>,
    mut visit: impl FnMut(&Area, &Area) -> Result<()>,
) -> Result<()> {
    these.sort_unstable_by_key(|area| (area.bytes.start, area.number));
    those.sort_unstable_by_key(|area| (area.bytes.start, area.number));
    let (mut these, mut those) = (&these[..], &those[..]);
    // The lowest of all meets those of the other list that start within it.
    while let ([this, later @ ..], [that, others @ ..]) = (these, those) {
        if this.bytes.start <= that.bytes.start {
            let mut near = those.iter().take_while(|that| that.bytes.start < this.bytes.end);
            near.try_for_each(|that| visit(this, that))?;
            these = later;
        } else {
            let mut near = these.iter().take_while(|this| this.bytes.start < that.bytes.end);
            near.try_for_each(|this| visit(this, that))?;
            those = others;
        }
    }
    Ok(())
}

/// The moves for buffers at `addresses`. They leave out the elements that are already in place. If
/// they combine, they first save up to `most_saved` bytes that they would overwrite too soon.
pub fn resolved(
    routes: &Routes,
    placed: &Placed,
    addresses: &[*mut u8],
    most_saved: usize,
) -> Result<Rc<Moves>> {
    let mut overlapping = filled(false, addresses.len())?;
    let mut had = placed.areas(routes, addresses)?;
    let mut wanted = vec_for(had.len())?;
    wanted.extend(had.drain(had.partition_point(|area| area.number < routes.had)..));
    each_near(had, wanted, |have, want| {
        if !(overlapping[have.number] && overlapping[want.number]) && have.overlaps(want)? {
            (overlapping[have.number], overlapping[want.number]) = (true, true);
        }
        Ok(())
    })?;
    if !overlapping.contains(&true) {
        return Ok(placed.moves.clone());
    }

    let mut moves = placed.moves.try_clone()?;
    moves.locals.clear();
    for (local, planned) in placed.moves.locals.iter().zip(&routes.moves.locals) {
        let is_suspect = local.buffers.iter().all(|&buffer| overlapping[buffer]);
        match is_suspect.then(|| displaced(local, addresses)).transpose()?.flatten().as_deref() {
            None => moves.locals.push(local.clone()),
            Some([]) => {}
            Some(ranges) => {
                let [src, dst] =
                    planned.layouts().map(|all| some_of(all.expect("it is local"), ranges));
                moves.locals.push(placed.moving(routes, planned, [Some(&src?), Some(&dst?)])?);
            }
        }
    }
    let spoiled = spoiled(routes, &moves, &overlapping, addresses)?;
    save(&mut moves, &spoiled, addresses.len())?;
    match moves.saved_bytes().fold(0, usize::saturating_add) {
        bytes if bytes > most_saved => {
            Err(ExchangeError::TooMuchToSave { bytes, most: most_saved })
        }
        _ => Ok(Rc::new(moves)),
    }
}

/// The elements of a local move that do not lie at their destination. `None` if that is all of them.
/// When a rank wants its whole block with the halo around it, the interior has none.
fn displaced(local: &Move, addresses: &[*mut u8]) -> Result<Option<Vec<Range<u64>>>> {
    let [src, dst] = [0, 1].map(|end| Area::of(0, local, end, addresses).expect("it is local"));
    let transfer = local.plan.transfer();
    if transfer.converts() || !src.overlaps(&dst)? {
        return Ok(None);
    }
    let (mut ranges, mut done) = (Vec::<Range<u64>>::new(), 0);
    transfer.each_paired_run(0..local.count, |run| {
        let at = |area: &Area, offset: i64| area.address.wrapping_add_signed(offset as isize);
        let range = done..done + run.count;
        done = range.end;
        match ranges.last_mut() {
            _ if at(&src, run.src_offset) == at(&dst, run.dst_offset) => {}
            Some(last) if last.end == range.start => last.end = range.end,
            _ => ranges.try_push(range)?,
        }
        Result::Ok(())
    })?;
    Ok((ranges.first() != Some(&(0..local.count))).then_some(ranges))
}

/// The elements of `all` that have these numbers.
fn some_of(all: &Layout, ranges: &[Range<u64>]) -> Result<Layout> {
    let count = ranges.iter().map(|range| range.end - range.start).sum();
    let mut points = ListedPoints::new(&Extent::new(all.dims(), None)?, count)?;
    for range in ranges {
        all.each_run(range.clone(), |offset, len| points.extend(&[offset], &[len as usize]))?;
    }
    Ok(points.finish()?)
}

/// Says of each move whether it reads what some move writes. That is an error unless they combine.
fn spoiled(
    routes: &Routes,
    moves: &Moves,
    overlapping: &[bool],
    addresses: &[*mut u8],
) -> Result<Vec<bool>> {
    let (mut ends, mut buffers) = ([Vec::new(), Vec::new()], Vec::new());
    for (number, each) in moves.all().enumerate() {
        buffers.try_push(each.buffers)?;
        for (end, areas) in ends.iter_mut().enumerate().filter(|it| overlapping[each.buffers[it.0]])
        {
            Area::of(number, each, end, addresses).map_or(Ok(()), |area| areas.try_push(area))?;
        }
    }
    let ([reads, writes], mut spoiled) = (ends, filled(false, buffers.len())?);
    each_near(reads, writes, |read, written| {
        spoiled[read.number] = spoiled[read.number] || read.overlaps(written)?;
        if spoiled[read.number] && !routes.combines {
            let (have, want) = (buffers[read.number][0], buffers[written.number][1] - routes.had);
            return Err(ExchangeError::Overwrites { have, want });
        }
        Ok(())
    })?;
    Ok(spoiled)
}

/// Makes the `spoiled` moves read copies, whose buffers are numbered from `first`.
fn save(moves: &mut Moves, spoiled: &[bool], first: usize) -> Result<()> {
    let mut saves = Vec::new();
    for (each, _) in moves.all_mut().zip(spoiled).filter(|it| *it.1) {
        let (copy, [_, dst]) = (first + saves.len(), each.layouts());
        let [there, _] = each.plan.transfer().by_way_of_a_copy();
        saves.try_push(Move::new([each.buffers[0]; 2], there))?;
        let buffers = [copy, if dst.is_some() { each.buffers[1] } else { copy }];
        *each = each.between(buffers, [Some(&Layout::contiguous(each.count)), dst])?;
    }
    moves.saves = saves;
    Ok(())
}
