//! The plans with which one rank packs, unpacks and copies.

use super::moves::{Leg, Move, Moves};
use super::planner::Holdings;
use super::record::{self, Record};
use super::survey::Survey;
use super::{ExchangeError, Letter, Part, Result, Side};
use crate::combine::Combiner;
use crate::convert::{Conversion, Hooks};
use crate::datatype::encoding::decode;
use crate::kernel::Simd;
use crate::layout::Layout;
use crate::memory::{TryGrow, vec_for};
use crate::plan::{Sides, Transfer};
use std::rc::Rc;

/// What planning leaves. Buffers are numbered as their parts: first those that are had.
pub struct Routes {
    pub parts: Vec<Part>,
    pub had: usize,
    /// For packed arrays with their dimensions in order.
    pub moves: Rc<Moves>,
    pub combines: bool,
}

impl Routes {
    pub fn new(
        own: &Holdings,
        survey: &Survey,
        answers: &[Letter],
        rank: usize,
        ranks: usize,
    ) -> Result<Self> {
        let [had, wanted] = &own.order.parts;
        let (mut parts, mut moves) = (vec_for(had.len() + wanted.len())?, Moves::default());
        parts.extend(had.iter().chain(wanted).cloned());
        let order = |&Record { side, peer, array, shares: [had, wanted], .. }: &Record| {
            let (from, to) = if side == Side::Have { (rank, peer) } else { (peer, rank) };
            // The ghost cells of one patch are taken together, while they are in the cache.
            let shares = if own.order.rules.is_reversed { [had, wanted] } else { [wanted, had] };
            ((side, (to + ranks - from) % ranks, array), shares)
        };
        let (mut records, combines) = (record::read(answers)?, own.order.rules.operation.is_some());
        records.sort_unstable_by_key(order);
        for records in records.chunk_by(|a, b| order(a).0 == order(b).0) {
            let Record { side, peer, array, .. } = records[0];
            let mut made = Vec::new();
            // A match that crosses cells arrives in several records.
            for records in records.chunk_by(|a, b| a.shares == b.shares) {
                let whole = Record { elements: record::union(records)?, ..records[0] };
                let (index, ..) = own.share(side, whole.shares[side as usize]);
                made.try_push(
                    move_for(own, &whole, rank).map_err(|error| error.in_part(side, index))?,
                )?;
            }
            for twin in (array..).take_while(|&twin| twin == array || survey.is_twin(twin)) {
                for each in &mut made {
                    if twin > array {
                        each.buffers = each.buffers.map(|buffer| own.twins.after(buffer));
                    }
                    moves.computes |= each.plan.transfer().converts() || combines;
                    match peer == rank {
                        true => moves.locals.try_push(each.clone())?,
                        false => {
                            moves.legs[side as usize].try_push(Leg::new(peer, each.clone()))?
                        }
                    }
                }
            }
        }
        Ok(Self { parts, had: had.len(), moves: Rc::new(moves), combines })
    }

    /// The side of a buffer's part, and its number there.
    pub fn part_of(&self, buffer: usize) -> (Side, usize) {
        buffer.checked_sub(self.had).map_or((Side::Have, buffer), |index| (Side::Want, index))
    }
}

fn move_for(own: &Holdings, record: &Record, rank: usize) -> Result<Move> {
    let (&Record { side, peer, .. }, simd) = (record, Simd::current());
    let end = |side: Side| -> Result<(usize, Layout)> {
        let (index, _, share) = own.share(side, record.shares[side as usize]);
        Ok((index + side as usize * own.order.parts[0].len(), share.layout_of(&record.elements)?))
    };
    let (buffer, near) = &end(side)?;
    let datatype = &own.share(side, record.shares[side as usize]).1.datatype;
    if side == Side::Have {
        let gather = Transfer::copying(Sides::Gather { src: near }, datatype.size(), simd)?;
        return Ok(Move::new([*buffer; 2], gather));
    }

    let sent = decode(&record.datatype)?;
    let conversion = Conversion::new(&sent, datatype, simd)
        .map_err(|error| ExchangeError::Conversion { rank: peer, error })?;
    let combiner =
        own.order.rules.operation.map(|op| Combiner::new(op, &sent, datatype, simd)).transpose()?;
    let local = (peer == rank).then(|| end(Side::Have)).transpose()?;
    let (from, sides) = match &local {
        Some((from, src)) => (from, Sides::Between { src, dst: near }),
        None => (buffer, Sides::Scatter { dst: near }),
    };
    let plain = Transfer::new(sides, &conversion, Hooks::none(), simd)?;
    Ok(Move::new([*from, *buffer], combiner.as_ref().map_or(plain, |it| plain.accumulating(it))))
}
