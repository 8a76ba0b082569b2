//! The steps of planning. After each that may fail, the ranks agree on whether to go on.

use super::part::{Part, Share};
use super::record::{Outbox, Record};
use super::routes::Routes;
use super::survey::Survey;
use super::transport::agree;
use super::{Exchange, ExchangeError, Letter, Result, Side, Team, directory};
use crate::datatype::encoding::encode;

/// This rank's parts and their shares: first those that it has, then those that it wants.
pub(super) struct Holdings {
    pub parts: [Vec<Part>; 2],
    pub shares: [Vec<Share>; 2],
}

/// What one rank allows. The ranks need not agree.
#[derive(Clone, Copy)]
pub struct Settings {
    pub staging_bytes: usize,
    pub shares_memory: bool,
}

/// Plans an exchange with all ranks of `team`. `parts` are those that this rank has and those that
/// it wants, or else the fault in its arguments. If one rank fails, all fail with the same error.
pub async fn plan(
    team: &impl Team,
    parts: Result<[Vec<Part>; 2]>,
    settings: Settings,
) -> Result<Exchange> {
    let (rank, ranks) = (team.rank(), team.ranks());
    let own = agree(team, parts.and_then(Holdings::new)).await?;
    let survey = Survey::take(team, &own.parts, &own.shares[0], settings).await?;

    let questions = agree(team, own.for_directories(&survey, rank, ranks)).await?;
    let answers = delivered(team, questions).await?.and_then(directory::answer);
    let answers = agree(team, answers).await?;
    let answers = delivered(team, answers).await?;
    let routes = answers.and_then(|answers| Routes::new(&own, &answers, rank, ranks));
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

impl Holdings {
    fn new(parts: [Vec<Part>; 2]) -> Result<Self> {
        let mut shares = [Vec::new(), Vec::new()];
        each_part(&parts, |side, index, part| part.add_shares(index, &mut shares[side as usize]))?;
        Ok(Self { parts, shares })
    }

    /// Tells the keeper of each cell what lies in it.
    fn for_directories(&self, survey: &Survey, rank: usize, ranks: usize) -> Result<Vec<Letter>> {
        let mut outbox = Outbox::default();
        each_part(&self.parts, |_, _, part| survey.check(part))?;
        for side in [Side::Have, Side::Want] {
            for (number, share) in self.shares[side as usize].iter().enumerate() {
                let Part { array, ref datatype, .. } = self.parts[side as usize][share.part];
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
