//! What all ranks must know of the arrays before any selection is sent.

use super::cells::{Cells, Spread};
use super::part::Part;
use super::planner::Holdings;
use super::transport::agree;
use super::{ExchangeError, Order, Result, Rules, Settings, Team};
use crate::memory::filled;
use crate::notation::Dimension;

/// Where a dimension's numbers are among those of which the minimum is taken. A greatest value is
/// found as the least complement.
const SIZE: usize = 0;
const FIRST: usize = 1;
const NOT_LAST: usize = 2;
const NOT_WIDEST: usize = 3;
const FIELDS: usize = 4;
/// Before an array's dimensions come its rank, the complement of that, and 0 unless it is a twin.
const HEAD: usize = 3;
const IS_TWIN: usize = 2;

pub struct Survey {
    /// The least of any rank.
    pub settings: Settings,
    /// For each array its head, then the fields of each dimension.
    least: Vec<u64>,
    per_array: usize,
}

impl Survey {
    /// Also refuses rules that differ between the ranks.
    pub async fn take(
        team: &impl Team,
        Holdings { order: Order { parts, rules }, twins, .. }: &Holdings,
        Settings { staging_bytes, shares_memory }: Settings,
    ) -> Result<Self> {
        let most = |of: fn(&Part) -> usize| parts.iter().flatten().map(of).max().unwrap_or(0);
        let (arrays, rank) = (most(|part| part.array + 1), most(|part| part.elements.dims.len()));
        let sizes = [staging_bytes as u64, !(arrays as u64), !(rank as u64), shares_memory.into()];
        let choices = choices(rules);
        let both_ways = choices.iter().flat_map(|&(_, value)| [value, !value]);
        let mut sizes = minimum(team, sizes.into_iter().chain(both_ways).collect()).await?;
        for (&(option, _), &[least, not_most]) in
            choices.iter().zip(sizes.split_off(4).as_chunks().0)
        {
            if least != !not_most {
                return Err(ExchangeError::RulesDiffer(option));
            }
        }

        let per_array = HEAD + FIELDS * !sizes[2] as usize;
        let least = filled(u64::MAX, !sizes[1] as usize * per_array);
        let mut least = agree(team, least.map_err(ExchangeError::from)).await?;
        let mut lower = |array: usize, at: usize, value: u64| {
            let known = &mut least[array * per_array + at];
            *known = value.min(*known);
        };
        for array in (0..!sizes[1] as usize).filter(|&array| !twins.is_twin(array)) {
            lower(array, IS_TWIN, 0);
        }
        for part in parts.iter().flatten() {
            lower(part.array, 0, part.elements.dims.len() as u64);
            lower(part.array, 1, !(part.elements.dims.len() as u64));
            for (dimension, &size) in part.elements.dims.iter().enumerate() {
                lower(part.array, HEAD + FIELDS * dimension + SIZE, size);
            }
        }
        let holders = parts[rules.holders() as usize].iter();
        for (array, share) in
            holders.flat_map(|it| it.elements.shares.iter().map(|s| (it.array, s)))
        {
            let hull = share.global.bounds().expect("a share is not empty and has no offset");
            for (dimension, bounds) in hull.iter().enumerate() {
                let at = HEAD + FIELDS * dimension;
                lower(array, at + FIRST, bounds.first);
                lower(array, at + NOT_LAST, !bounds.last);
                lower(array, at + NOT_WIDEST, !(bounds.last - bounds.first));
            }
        }
        let least = minimum(team, least).await?;
        let settings = Settings { staging_bytes: sizes[0] as usize, shares_memory: sizes[3] == 1 };
        Ok(Self { settings, least, per_array })
    }

    /// Whether the array is a twin of the one before it on every rank.
    pub fn is_twin(&self, array: usize) -> bool {
        self.least.get(array * self.per_array + IS_TWIN).is_some_and(|&is| is != 0)
    }

    fn dimensions(&self, array: usize) -> &[[u64; FIELDS]] {
        let numbers = &self.least[array * self.per_array..];
        &numbers[HEAD..].as_chunks().0[..numbers[0] as usize]
    }

    /// Refuses a part whose extent has another rank than some other's, or exceeds it, or whose elements some rank cannot stage.
    pub fn check(&self, part: &Part) -> Result<()> {
        let (array, known) = (part.array, self.dimensions(part.array));
        let (here, highest) =
            (part.elements.dims.len(), !self.least[array * self.per_array + 1] as usize);
        if let Some(other) = [known.len(), highest].into_iter().find(|&other| other != here) {
            return Err(ExchangeError::RanksDiffer { array, here, other });
        }
        for (dimension, (&here, fields)) in part.elements.dims.iter().zip(known).enumerate() {
            let other = fields[SIZE];
            if here != other {
                let dimension = Dimension::new(dimension, known.len());
                return Err(ExchangeError::ExtentsDiffer { array, dimension, here, other });
            }
        }
        let (size, staging) = (part.datatype.size(), self.settings.staging_bytes);
        if size > staging / 2 {
            return Err(ExchangeError::ElementTooLarge { size, staging });
        }
        Ok(())
    }

    /// The cells of an array that this rank has a part of.
    pub fn cells(&self, array: usize, ranks: usize) -> Cells {
        let spread = |fields: &[u64; FIELDS]| Spread {
            first: fields[FIRST],
            last: !fields[NOT_LAST],
            widest: !fields[NOT_WIDEST],
        };
        Cells::new(&self.dimensions(array).iter().map(spread).collect::<Vec<_>>(), ranks)
    }
}

/// Each rule as a number, with the words for it.
fn choices(rules: &Rules) -> [(&'static str, u64); 4] {
    [
        ("op", rules.operation.map_or(0, |operation| 1 + operation as u64)),
        ("the flag H5SLAB_ALLOW_SHARED", rules.allows_shared.into()),
        ("the flag H5SLAB_ALLOW_HOLES", rules.allows_holes.into()),
        ("whether it is the reverse of a halo", rules.is_reversed.into()),
    ]
}

/// Flipping the top bit turns unsigned order into signed order. Both lists reuse the memory of
/// `values`, since a rank that failed here would leave the others waiting.
async fn minimum(team: &impl Team, values: Vec<u64>) -> Result<Vec<u64>> {
    let mut signed: Vec<_> = values.into_iter().map(|value| value as i64 ^ i64::MIN).collect();
    team.minimum(&mut signed).await?;
    Ok(signed.into_iter().map(|value| (value ^ i64::MIN) as u64).collect())
}
