//! An exchange within one process: what one part has of what another wants.

use super::part::operated;
use super::{Elements, Result};
use crate::layout::{Layout, ListedPoints};
use crate::memory::TryGrow;
use crate::space::{Extent, SetOp};

/// Where the elements that both have lie in the memory of each, in the array's order. Those that a
/// list of points repeats follow after them.
pub fn intersection(had: &Elements, wanted: &Elements) -> Result<[Layout; 2]> {
    let mut found = [Vec::new(), Vec::new()];
    for want in &wanted.shares {
        for have in &had.shares {
            let both = operated(&have.global, SetOp::And, &want.global)?;
            if both.count() > 0 {
                found[0].try_push(have.layout_of(&both)?)?;
                found[1].try_push(want.layout_of(&both)?)?;
            }
        }
    }
    Ok([one_after_another(&found[0], &had.memory)?, one_after_another(&found[1], &wanted.memory)?])
}

/// `layouts` lie in the array of `all`. Only lists of points make several.
fn one_after_another(layouts: &[Layout], all: &Layout) -> Result<Layout> {
    match layouts {
        [] => return Ok(all.emptied()),
        [only] => return Ok(only.clone()),
        _ => {}
    }
    let count = layouts.iter().map(Layout::count).sum();
    let mut points = ListedPoints::new(&Extent::new(all.dims(), None)?, count)?;
    for layout in layouts {
        layout
            .each_run(0..layout.count(), |offset, len| points.extend(&[offset], &[len as usize]))?;
    }
    Ok(points.finish()?)
}
