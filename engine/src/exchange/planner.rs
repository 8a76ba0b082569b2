//! The steps of planning. After each that may fail, the ranks agree on whether to go on.

use super::part::{Part, Share};
use super::record::{Outbox, Record};
use super::routes::Routes;
use super::survey::Survey;
use super::transport::agree;
use super::twins::Twins;
use super::{Exchange, ExchangeError, Letter, Result, Side, Team, directory};
use crate::combine::{Combiner, Operation};
use crate::datatype::encoding::encode;
use crate::kernel::Simd;
use crate::memory::TryGrow;

/// What one rank asks for. Each pair has first what is had, and then what is wanted.
#[derive(Clone, Debug, Default)]
pub struct Order {
    pub parts: [Vec<Part>; 2],
    pub rules: Rules,
}

/// What becomes of an element with several holders, or none. The ranks must agree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// Combines what arrives into the wanted element, which it would otherwise replace.
    pub operation: Option<Operation>,
    /// The element comes from the rank itself if it can, and else from the lowest.
    pub allows_shared: bool,
    /// The element is left as it is.
    pub allows_holes: bool,
    /// The parts are matched as if the wanted ones were had: each element that is had goes to its one
    /// holder among them.
    pub is_reversed: bool,
}

/// What one rank allows. The ranks need not agree.
#[derive(Clone, Copy)]
pub struct Settings {
    pub staging_bytes: usize,
    pub shares_memory: bool,
}

/// An order, with a number for each share.
pub(super) struct Holdings {
    pub order: Order,
    /// The number of its part, and its own in that.
    shares: [Vec<(usize, usize)>; 2],
    pub twins: Twins,
}

/// Plans an exchange with all ranks of `team`. `order` is this rank's, or else the fault in its
/// arguments. If one rank fails, all fail with the same error.
pub async fn plan(team: &impl Team, order: Result<Order>, settings: Settings) -> Result<Exchange> {
    let (rank, ranks) = (team.rank(), team.ranks());
    let own = agree(team, order.and_then(Holdings::new)).await?;
    let survey = Survey::take(team, &own, settings).await?;

    let questions = agree(team, own.for_directories(&survey, rank, ranks)).await?;
    let questions = delivered(team, questions).await?;
    let answers = questions.and_then(|questions| directory::answer(questions, own.order.rules));
    let answers = agree(team, answers).await?;
    let answers = delivered(team, answers).await?;
    let routes = answers.and_then(|answers| Routes::new(&own, &survey, &answers, rank, ranks));
    let routes = agree(team, routes).await?;
    agree(team, Exchange::new(team, routes, settings.staging_bytes, survey.settings).await).await
}

/// The inner error is one for the ranks to agree on. After the outer one, that of the transport, the
/// others may still be in the delivery, so a further collective call could wait for ever.
async fn delivered(team: &impl Team, letters: Vec<Letter>) -> Result<Result<Vec<Letter>>> {
    match team.deliver(letters).await {
        Err(broken @ ExchangeError::Transport(_)) => Err(broken),
        outcome => Ok(outcome),
    }
}

impl Rules {
    /// The side among which the other's elements are looked for.
    pub(super) fn holders(&self) -> Side {
        if self.is_reversed { Side::Want } else { Side::Have }
    }

    pub(super) fn takes_every_holder(&self) -> bool {
        self.operation.is_some() && !self.is_reversed
    }
}

impl Holdings {
    fn new(order: Order) -> Result<Self> {
        let mut shares = [Vec::new(), Vec::new()];
        each_part(&order.parts, |side, index, part| {
            part.check()?;
            if let (Some(operation), Side::Want) = (order.rules.operation, side) {
                Combiner::new(operation, &part.datatype, &part.datatype, Simd::current())?;
            }
            let (list, count) = (&mut shares[side as usize], part.elements.shares.len());
            list.make_room(count)?;
            list.extend((0..count).map(|share| (index, share)));
            Ok(())
        })?;
        Ok(Self { twins: Twins::new(&order.parts)?, order, shares })
    }

    /// A share, with its part and the number of that.
    pub fn share(&self, side: Side, number: usize) -> (usize, &Part, &Share) {
        let (index, share) = self.shares[side as usize][number];
        let part = &self.order.parts[side as usize][index];
        (index, part, &part.elements.shares[share])
    }

    /// Tells the keeper of each cell what lies in it.
    fn for_directories(&self, survey: &Survey, rank: usize, ranks: usize) -> Result<Vec<Letter>> {
        let mut outbox = Outbox::default();
        each_part(&self.order.parts, |_, _, part| survey.check(part))?;
        for side in [Side::Have, Side::Want] {
            for number in 0..self.shares[side as usize].len() {
                let (_, &Part { array, ref datatype, .. }, share) = self.share(side, number);
                if survey.is_twin(array) {
                    continue;
                }
                let datatype = &match side {
                    Side::Have => encode(datatype)?,
                    Side::Want => Vec::new(),
                };
                survey.cells(array, ranks).split(&share.global, &mut |cell, elements| {
                    let (shares, elements) = ([number; 2], elements.clone());
                    let record = Record { side, array, peer: rank, shares, datatype, elements };
                    outbox.add((cell % ranks as u64) as usize, &record)
                })?;
            }
        }
        outbox.into_letters()
    }
}

fn each_part(
    parts: &[Vec<Part>; 2],
    mut visit: impl FnMut(Side, usize, &Part) -> Result<()>,
) -> Result<()> {
    for side in [Side::Have, Side::Want] {
        for (index, part) in parts[side as usize].iter().enumerate() {
            visit(side, index, part).map_err(|error| error.in_part(side, index))?;
        }
    }
    Ok(())
}
